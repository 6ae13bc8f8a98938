"""SelfSim by pool and layer: section 3 of Garí Soler and Apidianaki (2021)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import pandas as pd

from probekit import Named, Plan, Result, Study, option, stats
from probekit.protocols import Corpus, Metric, Words
from probekit.results import Figure, Section, Table
from probekit_plugins.experiments.common import encoders, measuring, significance
from probekit_plugins.experiments.common.frames import estimated, panels, tidy
from probekit_plugins.experiments.common.layers import at_typical_layer
from probekit_plugins.experiments.common.pools import POOLS, PoolOptions, Pools, usages_in


def _groups(pools: Pools) -> dict[tuple[str, ...], Words]:
    own: dict[tuple[str, ...], Words] = {(pool, ""): pools.by_pool[pool] for pool in POOLS}
    return own | significance.paper_groups(pools)


@dataclass
class MonoPoly(PoolOptions):
    metric: Named[Metric] = option("selfsim", "What is measured on each pool, and put in the selfsim column.")

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[Pools]:
        measuring.check_stands_alone(self.metric)
        pools = self.pools_of(corpus, seed)
        smaller_family = ["Its bands are not here, so the FDR correction covers the mono/poly tests alone."]
        notes = [*pools.notes, *([] if pools.by_band else smaller_family)]
        return Plan(usages_in(*_groups(pools).values()), pools, notes=notes, allows_word_transforms=False)

    def run(self, studies: Sequence[Study[Pools]]) -> Result:
        seed = studies[0].seed
        measured = pd.concat(
            measuring.per_word(study, vectors, self.metric, _groups(study.details), ("pool", "band"))
            for study in studies
            for vectors in study.encoders
        )
        words = measured[measured.band == ""].drop(columns="band").reset_index(drop=True)
        means = measuring.means(words, ["pool"], seed)
        steps = significance.corrected(
            list(significance.between(words, "pool", list(pairwise(POOLS)))), "pools"
        )
        tests = pd.concat([significance.paper_tests(measured), steps], ignore_index=True)
        shares = _commonest_sense_shares(studies)
        findings = [
            f"On {corpus}, with {encoder}, comparing {measuring.in_words(self.metric)} for words with one "
            "sense (mono) and with several (poly): "
            f"{significance.where_significant(tests, corpus, encoder, 'mono', 'poly-rand')}. The order "
            f"{significance.where_ordered(rows, 'pool', POOLS)}."
            for (corpus, encoder), rows in means.groupby(["corpus", "encoder"], sort=False)
        ]
        compared = encoders.separation(studies, words, "pool", "mono", "poly-rand")
        caption = (
            "Means by pool, with 95% intervals (the paper's Figures 1 to 3). mono has words with one "
            "sense. poly-same shows one sense of a polysemous word, poly-rand its natural mix, and "
            "poly-bal as many senses as possible."
        )
        shares_caption = (
            "The commonest sense's share of a pool. The paper has .71 for poly-rand and .47 for poly-bal."
        )
        sections = [
            Section(
                "SelfSim by pool",
                [Figure("selfsim", caption, panels(means, "selfsim", self.metric.label, "pool"))],
            ),
            Section("Significance", [significance.overview(tests)]),
            *compared.sections,
            Section("What the pools hold", [Table(shares_caption, shares)]),
        ]
        tables = {"selfsim": means, "tests": tests, "pools": shares, "words": words, **compared.tables}
        findings += [*compared.findings, *measuring.gaps(words)]
        return Result("Monosemous and polysemous words", findings, tables, sections, at_typical_layer(means))


def _commonest_sense_shares(studies: Sequence[Study[Pools]]) -> pd.DataFrame:
    rows = []
    for study in studies:
        for pool, words in study.details.by_pool.items():
            shares = [
                max(Counter(u.sense for u in usages).values()) / len(usages) for usages in words.values()
            ]
            estimate = estimated("commonest_sense_share", stats.mean(shares, study.seed))
            rows.append({"corpus": study.corpus.label, "pool": pool} | estimate)
    return tidy(rows)
