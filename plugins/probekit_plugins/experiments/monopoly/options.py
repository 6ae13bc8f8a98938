"""The options that Mono-Poly's experiments share, with the built-in components as their defaults."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from probekit import Named, Study, Unavailable, Usage, option
from probekit.analysis import lexicons
from probekit.analysis.measures import check_stands_alone
from probekit.analysis.pools import BANDS, PoolOptions
from probekit.analysis.standings import Measure, Standing, standings
from probekit.protocols import Corpus, CountsSenses, HasPools, KnowsFrequency, Metric


@dataclass
class PaperPools(PoolOptions):
    fallback_counts: Named[CountsSenses] | None = option("wordnet", "For a corpus that has none.")

    def pools_in_words(self, studies: Sequence[Study[Any]]) -> str:
        """For `methods.md`."""
        are_given = {isinstance(study.corpus.component, HasPools) for study in studies}
        low, mid = self.band_edges
        built = (
            f"We built pools of {self.pool_size} usages a word, from sentences of at most {self.max_tokens} "
            f"tokens. The bands have 2 to {low} senses, {low + 1} to {mid}, and more."
        )
        given = "Ready-made pools were used as they are."
        return " ".join(text for text, holds in ((built, False), (given, True)) if holds in are_given)


@dataclass
class MeasuredPools(PaperPools):
    metric: Named[Metric] = option("selfsim", "What is measured on each pool, and put in the selfsim column.")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_stands_alone(self.metric)

    @property
    def likeness(self) -> int:
        """The sign that makes the metric rise as usages grow alike."""
        return -1 if self.metric.traits.is_a_spread else 1

    @property
    def falls(self) -> str:
        """What the metric should do as senses grow."""
        return f"{self.measure} {'rise' if self.metric.traits.is_a_spread else 'fall'}"

    def band_standings(self, words: pd.DataFrame, name: str, seed: int) -> list[Standing]:
        """How well unlike usages, by the column `selfsim`, tell a high band."""
        ranked = words.assign(value=-self.likeness * words.selfsim, gold=words.band.map(BANDS.index))
        return standings(ranked, Measure(name, "spearman", 0), ["layer"], seed)

    @property
    def measure(self) -> str:
        explained = "SelfSim (how alike a word's usages are)"
        return explained if self.metric.name == "selfsim" else self.metric.label


@dataclass
class Frequencies:
    frequencies: Sequence[Named[KnowsFrequency]] = option(
        ("oscar", "wordfreq"), "The first that knows nine in ten of a corpus's words is used.", min_length=1
    )

    def frequencies_of(self, corpus: Named[Corpus], usages: Sequence[Usage]) -> lexicons.Lookup:
        if not (lookup := lexicons.frequencies(corpus, usages, self.frequencies)).values:
            raise Unavailable("No lexicon has its words' frequencies.")
        return lookup
