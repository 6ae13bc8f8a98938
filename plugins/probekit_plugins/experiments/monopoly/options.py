"""The groups of options that Mono-Poly's experiments hold as fields."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from probekit import Named, Study, Unavailable, Usage, option
from probekit.analysis import Lookup, frequencies
from probekit.analysis.measures import check_stands_alone
from probekit.analysis.pools import BANDS, PoolOptions
from probekit.analysis.standings import Measure, Standing, standings
from probekit.protocols import Corpus, HasPools, KnowsFrequency, Metric


def pools_in_words(options: PoolOptions, studies: Sequence[Study[Any]]) -> str:
    """For `methods.md`."""
    are_ready_made = [isinstance(study.corpus.component, HasPools) for study in studies]
    sentences = []
    if not all(are_ready_made):
        low, mid = options.band_edges
        sentences.append(
            f"We built pools of {options.pool_size} usages a word, from sentences of at most "
            f"{options.max_tokens} tokens. The bands have 2 to {low} senses, {low + 1} to {mid}, and more."
        )
    if any(are_ready_made):
        sentences.append("Ready-made pools were used as they are.")
    return " ".join(sentences)


@dataclass
class Similarity:
    """How alike a pool's usages are, by a metric of similarity or of spread."""

    metric: Named[Metric] = option("selfsim", "What is measured on each pool, and put in the selfsim column.")

    def __post_init__(self) -> None:
        check_stands_alone(self.metric)

    @property
    def sign(self) -> int:
        """The sign that makes the metric rise as usages grow alike."""
        return -1 if self.metric.traits.is_a_spread else 1

    @property
    def expected_trend(self) -> str:
        """What the metric should do as senses grow, to follow "Does"."""
        is_selfsim = self.metric.name == "selfsim"
        name = "SelfSim (how alike a word's usages are)" if is_selfsim else self.metric.label
        return f"{name} {'fall' if self.sign > 0 else 'rise'}"

    def band_standings(self, words: pd.DataFrame, name: str, seed: int) -> list[Standing]:
        """Each encoder's rho between the dissimilarity of a word's usages and its polysemy band."""
        ranked = words.assign(value=-self.sign * words.selfsim, gold=words.band.map(BANDS.index))
        return standings(ranked, Measure(name, "spearman", 0), ["layer"], seed)


@dataclass
class Frequencies:
    frequencies: Sequence[Named[KnowsFrequency]] = option(
        ("oscar", "wordfreq"), "The first that knows nine in ten of a corpus's words is used.", min_length=1
    )

    def look_up(self, corpus: Named[Corpus], usages: Sequence[Usage]) -> Lookup:
        if not (lookup := frequencies(corpus, usages, self.frequencies)).values:
            raise Unavailable("No lexicon has its words' frequencies.")
        return lookup
