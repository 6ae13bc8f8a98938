"""SelfSim by pool and layer: section 3 of Garí Soler and Apidianaki (2021)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import pandas as pd

from probekit import Named, Plan, Result, Study
from probekit.analysis import frames, significance, stats
from probekit.analysis.agreement import sense_sizes
from probekit.analysis.comparisons import separation
from probekit.analysis.layers import at_typical_layer
from probekit.analysis.measures import per_word
from probekit.analysis.pools import POLY_POOLS, POOLS, Pools
from probekit.analysis.sampling import usages_in
from probekit.present import caveats
from probekit.present.comparisons import with_comparison
from probekit.present.plots import layer_plot
from probekit.present.significance import overview, where_ordered, where_significant
from probekit.protocols import Corpus, Words
from probekit.results import Section, Table
from probekit_plugins.experiments.options import MeasuredPools

_TITLE = "Monosemous and polysemous words"
_MEANS = (
    "Means by pool, with 95% intervals (the paper's Figures 1 to 3). mono has words with one sense. "
    "poly-same shows one sense of a polysemous word, poly-rand its natural mix, and poly-bal as many senses "
    "as possible."
)
_SHARES = "The commonest sense's share of a pool. The paper has .71 for poly-rand and .47 for poly-bal."


@dataclass
class MonoPoly(MeasuredPools):
    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[Pools]:
        pools = self.pools_of(corpus, seed)
        notes = caveats.of_pools(pools)
        if not pools.by_band:
            notes.append("Its bands are not here, so the FDR correction covers the mono/poly tests alone.")
        return Plan(usages_in(*_groups(pools).values()), pools, notes=notes, allows_word_transforms=False)

    def run(self, studies: Sequence[Study[Pools]]) -> Result:
        by = ["pool", "band"]
        measured = pd.concat(per_word(s, self.metric, "selfsim", _groups(s.details), by) for s in studies)
        words = measured[measured.band == ""].drop(columns="band").reset_index(drop=True)
        means, shares = frames.means(words, "selfsim", ["pool"], studies[0].seed), _commonest_shares(studies)
        steps = significance.between(words, "selfsim", "pool", list(pairwise(POOLS)), same_words=POLY_POOLS)
        families = significance.paper_tests(measured, "selfsim"), significance.corrected(steps, "pools")
        tests = pd.concat(families, ignore_index=True)
        findings = [
            f"This compares {self.measure} for words with one sense (mono) and with several (poly). "
            f"On {key['corpus']}, with {key['encoder']}, "
            f"{where_significant(frames.matching(tests, **key), 'mono', 'poly-rand')}. "
            f"The order {where_ordered(rows, 'selfsim', 'pool', POOLS)}."
            for key, rows in frames.grouped(means, ["corpus", "encoder"])
        ] + caveats.of_gaps(words)
        plot = layer_plot("selfsim", _MEANS, means, "selfsim", self.metric.label, "pool")
        sections = [Section("SelfSim by pool", [plot]), Section("Significance", [overview(tests)])]
        sections.append(Section("What the pools hold", [Table(_SHARES, shares)]))
        tables = {"selfsim": means, "tests": tests, "pools": shares, "words": words}
        result = Result(_TITLE, findings, tables, sections, at_typical_layer(means))
        return with_comparison(result, separation(studies, words, "selfsim", "pool", "mono", "poly-rand"))


def _groups(pools: Pools) -> dict[tuple[str, str], Words]:
    return {(pool, ""): pools.by_pool[pool] for pool in POOLS} | significance.paper_groups(pools)


def _commonest_shares(studies: Sequence[Study[Pools]]) -> pd.DataFrame:
    rows = []
    for study in studies:
        for pool, words in study.details.by_pool.items():
            shares = [
                max(sense_sizes(usages).values(), default=len(usages)) / len(usages)
                for usages in words.values()
            ]
            estimate = frames.estimated("commonest_sense_share", stats.mean(shares, study.seed).within(0, 1))
            rows.append({"corpus": study.corpus.label, "pool": pool} | estimate)
    return frames.tidy(rows)
