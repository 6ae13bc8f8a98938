"""SelfSim by polysemy band: section 4.1 of Garí Soler and Apidianaki (2021)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from probekit import Named, Plan, Result, Study, option
from probekit.protocols import Corpus, Metric, Words
from probekit.results import Figure, Section
from probekit_plugins.experiments.common import encoders, measuring, significance
from probekit_plugins.experiments.common.frames import panels
from probekit_plugins.experiments.common.layers import at_typical_layer
from probekit_plugins.experiments.common.pools import BANDS, PoolOptions, Pools, usages_in


@dataclass
class PolysemyBands(PoolOptions):
    metric: Named[Metric] = option("selfsim", "What is measured on each pool, and put in the selfsim column.")
    other_pools: Sequence[Literal["poly-same", "poly-bal"]] = option(
        ("poly-same", "poly-bal"), "Pools to measure besides poly-rand."
    )

    def _groups(self, pools: Pools) -> dict[tuple[str, ...], Words]:
        bands = pools.require_bands()
        groups = significance.paper_groups(pools)
        for pool in self.other_pools:
            groups |= {(pool, band): words for band, words in bands[pool].items()}
        return groups

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[Pools]:
        measuring.check_stands_alone(self.metric)
        pools = self.pools_of(corpus, seed)
        return Plan(
            usages_in(*self._groups(pools).values()), pools, notes=pools.notes, allows_word_transforms=False
        )

    def run(self, studies: Sequence[Study[Pools]]) -> Result:
        measured = pd.concat(
            measuring.per_word(study, vectors, self.metric, self._groups(study.details), ("pool", "band"))
            for study in studies
            for vectors in study.encoders
        )
        words = measured[measured.band != ""].reset_index(drop=True)
        means = measuring.means(words, ["pool", "band"], studies[0].seed)
        tests = significance.paper_tests(measured)
        natural, controlled = means[means.pool == "poly-rand"], means[means.pool != "poly-rand"]
        findings = []
        for (corpus, encoder), rows in natural.groupby(["corpus", "encoder"], sort=False):
            steps = "; ".join(
                significance.where_significant(tests, corpus, encoder, *step)
                for step in significance.BAND_STEPS
            )
            findings.append(
                f"On {corpus}, with {encoder}, comparing {measuring.in_words(self.metric)} by number of "
                f"senses: the order {significance.where_ordered(rows, 'band', BANDS)}. Step by step: "
                f"{steps}."
            )
        compared = encoders.separation(studies, words[words.pool == "poly-rand"], "band", "low", "high")
        figures = [
            Figure(
                "bands",
                "Mean SelfSim by polysemy band in poly-rand, with 95% intervals (the paper's Figures 3b "
                "and 4).",
                panels(natural, "selfsim", self.metric.label, "band"),
            ),
            Figure(
                "bands-by-pool",
                "The same where a pool holds one sense, or as many as possible (the paper's Figure 5).",
                panels(controlled, "selfsim", self.metric.label, "band", per=("corpus", "encoder", "pool")),
            ),
        ]
        sections = [
            Section("SelfSim by band", figures),
            Section("Significance", [significance.overview(tests)]),
            *compared.sections,
        ]
        tables = {"bands": means, "tests": tests, "words": words, **compared.tables}
        findings += [*compared.findings, *measuring.gaps(words)]
        return Result("Levels of polysemy", findings, tables, sections, at_typical_layer(natural))
