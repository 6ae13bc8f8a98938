"""SelfSim by polysemy band: section 4.1 of Garí Soler and Apidianaki (2021)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from probekit import Named, Plan, Result, Study, note, option
from probekit.analysis import frames, measures
from probekit.analysis.layers import at_typical_layer
from probekit.analysis.pools import BANDS
from probekit.analysis.sampling import usages_in
from probekit.present import caveats
from probekit.present.answers import HOW_CHOSEN, with_answer
from probekit.present.citing import mention
from probekit.present.plots import layer_plot, panels
from probekit.protocols import Corpus, Words
from probekit.results import Figure, Section
from probekit_plugins.citations import cited
from probekit_plugins.experiments.monopoly import comparisons, significance
from probekit_plugins.experiments.monopoly.comparisons_report import with_comparison
from probekit_plugins.experiments.monopoly.options import MeasuredPools
from probekit_plugins.experiments.monopoly.significance_report import (
    overview,
    where_ordered,
    where_significant,
)

Groups = dict[tuple[str, str], Words]
_NATURAL = (
    "Mean SelfSim by polysemy band in poly-rand, with 95% intervals (Garí Soler and Apidianaki, 2021, "
    "Figures 3b and 4)."
)
_CONTROLLED = "The same where a pool holds one sense, or as many as possible (their Figure 5)."


@dataclass
class PolysemyBands(MeasuredPools):
    other_pools: Sequence[Literal["poly-same", "poly-bal"]] = option(
        ("poly-same", "poly-bal"), "Pools to measure besides poly-rand."
    )

    citations = cited("garisoler2021")
    may_cite = cited("benjamini1995")

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[Groups]:
        pools = self.pools_of(corpus, seed)
        bands, groups = pools.require_bands(), significance.paper_groups(pools)
        groups |= {(pool, band): words for pool in self.other_pools for band, words in bands[pool].items()}
        notes = caveats.of_pools(pools)
        return Plan(usages_in(*groups.values()), groups, notes=notes, allows_word_transforms=False)

    def methods_paragraph(self, studies: Sequence[Study[Any]]) -> str:
        return (
            f"{self.pools_in_words(studies)} We measured {mention(self.metric)} on each pool at each layer, "
            "and compared neighbouring bands by Welch's test with the correction of @benjamini1995. An "
            "encoder's score is Spearman's rho of the usages' unlikeness with the band, in poly-rand. "
            f"{HOW_CHOSEN}"
        )

    def run(self, studies: Sequence[Study[Groups]]) -> Result:
        by, label = ["pool", "band"], self.metric.label
        measured = pd.concat(measures.per_word(s, self.metric, "selfsim", s.details, by) for s in studies)
        words = measured[measured.band != ""].reset_index(drop=True)
        means = frames.means(words, "selfsim", by, studies[0].seed)
        tests = significance.paper_tests(measured, "selfsim")
        natural, controlled = means[means.pool == "poly-rand"], means[means.pool != "poly-rand"]
        findings = []
        for key, key_tests in frames.grouped(tests, ["corpus", "encoder"]):
            steps = ". Next, ".join(where_significant(key_tests, *step) for step in significance.BAND_STEPS)
            findings.append(
                f"On {key['corpus']}, with {key['encoder']}, the order "
                f"{where_ordered(key_tests, BANDS, self.likeness > 0)}. Step by step, {steps}."
            )
        by_pool = panels(controlled, "selfsim", label, "band", per=("corpus", "encoder", "pool"))
        plot = layer_plot("bands", _NATURAL, natural, "selfsim", label, "band")
        figures = [plot, Figure("bands-by-pool", _CONTROLLED, by_pool)]
        sections = [Section("SelfSim by band", figures), Section("Significance", [overview(tests)])]
        tables = {"bands": means, "tests": tests, "words": words}
        note(*caveats.of_gaps(words))
        mixed = words[words.pool == "poly-rand"]
        compared = comparisons.separation(studies, mixed, "selfsim", "band", "low", "high")
        result = Result("Levels of polysemy", findings, tables, sections, at_typical_layer(natural))
        best = self.band_standings(mixed, "rho with the band", studies[0].seed)
        question = f"Does {self.falls} as a word has more senses?"
        return with_answer(
            with_comparison(result, compared, has_findings=False), studies, question, best, asks_whether=True
        )
