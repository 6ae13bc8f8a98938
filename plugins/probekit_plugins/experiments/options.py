"""The options that Mono-Poly's experiments share, with the built-in components as their defaults."""

from collections.abc import Sequence
from dataclasses import dataclass

from probekit import Named, Unavailable, Usage, option
from probekit.analysis import lexicons
from probekit.analysis.measures import check_stands_alone
from probekit.analysis.pools import PoolOptions
from probekit.protocols import Corpus, CountsSenses, KnowsFrequency, Metric


@dataclass
class PaperPools(PoolOptions):
    fallback_counts: Named[CountsSenses] | None = option("wordnet", "For a corpus that has none.")


@dataclass
class MeasuredPools(PaperPools):
    metric: Named[Metric] = option("selfsim", "What is measured on each pool, and put in the selfsim column.")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_stands_alone(self.metric)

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
