"""SelfSim by polysemy band: section 4.1 of Garí Soler and Apidianaki (2021)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from probekit import Named, Plan, Result, Study, method, note, option
from probekit.analysis import frames, measures
from probekit.analysis.layers import at_typical_layer
from probekit.analysis.pools import BANDS, PoolOptions
from probekit.analysis.sampling import usages_in
from probekit.present import caveats
from probekit.present.answers import HOW_CHOSEN, with_answer, with_prefixes
from probekit.present.citing import mention
from probekit.present.plots import layer_plot, panels
from probekit.protocols import Corpus, Words
from probekit.results import Figure, Section
from probekit_plugins.citations import cited
from probekit_plugins.experiments.monopoly import significance
from probekit_plugins.experiments.monopoly.options import Similarity, pools_in_words
from probekit_plugins.experiments.monopoly.significance import overview, where_ordered, where_significant

Groups = dict[tuple[str, str], Words]
_NATURAL = (
    "Mean SelfSim by polysemy band in poly-rand, with 95% confidence intervals (Garí Soler and Apidianaki, "
    "2021, Figures 3b and 4)."
)
_CONTROLLED = "The same for pools with one sense, and with as many senses as possible (their Figure 5)."


@dataclass
class PolysemyBands:
    pools: PoolOptions = method(PoolOptions, fallback_counts="wordnet")
    similarity: Similarity = method(Similarity)
    other_pools: Sequence[Literal["poly-same", "poly-bal"]] = option(
        ("poly-same", "poly-bal"), "Pools to measure besides poly-rand."
    )

    citations = cited("garisoler2021")
    may_cite = cited("benjamini1995")

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[Groups]:
        pools = self.pools.pools_of(corpus, seed)
        bands, groups = pools.require_bands(), significance.paper_groups(pools)
        groups |= {(pool, band): words for pool in self.other_pools for band, words in bands[pool].items()}
        notes = caveats.of_pools(pools)
        return Plan(usages_in(*groups.values()), groups, notes=notes, allows_word_transforms=False)

    def methods_paragraph(self, studies: Sequence[Study[Any]]) -> str:
        return (
            f"{pools_in_words(self.pools, studies)} We measured {mention(self.similarity.metric)} on each "
            "pool at each layer, and compared neighbouring bands by Welch's test with the correction of "
            "@benjamini1995. An encoder's score is Spearman's rho between the dissimilarity of a word's "
            f"usages and its band, in poly-rand. {HOW_CHOSEN}"
        )

    def run(self, studies: Sequence[Study[Groups]]) -> Result:
        by, metric = ["pool", "band"], self.similarity.metric
        measured = pd.concat(measures.per_word(s, metric, "selfsim", s.details, by) for s in studies)
        words = measured[measured.band != ""].reset_index(drop=True)
        means = frames.means(words, "selfsim", by, studies[0].seed)
        tests = significance.paper_tests(measured, "selfsim")
        natural, controlled = means[means.pool == "poly-rand"], means[means.pool != "poly-rand"]
        findings = []
        for prefix, _, rows in with_prefixes(tests):
            order = where_ordered(rows, BANDS, self.similarity.sign > 0)
            steps = "; ".join(where_significant(rows, *step) for step in significance.BAND_STEPS)
            findings.append(f"{prefix}The order {order}. Between neighbouring bands, {steps}.")
        by_pool = panels(controlled, "selfsim", metric.label, "band", per=("corpus", "encoder", "pool"))
        plot = layer_plot("bands", _NATURAL, natural, "selfsim", metric.label, "band")
        figures = [plot, Figure("bands-by-pool", _CONTROLLED, by_pool)]
        sections = [Section("SelfSim by band", figures), Section("Significance", [overview(tests)])]
        tables = {"bands": means, "tests": tests, "words": words}
        note(*caveats.of_gaps(words))
        mixed = words[words.pool == "poly-rand"]
        result = Result("Levels of polysemy", findings, tables, sections, at_typical_layer(natural))
        best = self.similarity.band_standings(mixed, "rho with the band", studies[0].seed)
        question = f"Does {self.similarity.expected_trend} as a word has more senses?"
        return with_answer(result, studies, question, best, asks_whether=True)
