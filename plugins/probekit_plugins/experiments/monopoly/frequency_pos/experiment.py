"""The options, the plan and the run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from probekit import Named, Plan, Result, Study, method
from probekit.analysis import measures
from probekit.analysis.pools import PoolOptions
from probekit.analysis.sampling import usages_in
from probekit.present import caveats
from probekit.present.answers import HOW_CHOSEN, with_answer
from probekit.present.citing import mention
from probekit.protocols import Corpus
from probekit_plugins.citations import cited
from probekit_plugins.experiments.monopoly.frequency_pos import measure, report
from probekit_plugins.experiments.monopoly.options import Frequencies, Similarity, pools_in_words


@dataclass
class FrequencyPos:
    pools: PoolOptions = method(PoolOptions, fallback_counts="wordnet")
    similarity: Similarity = method(Similarity)
    frequency: Frequencies = method(Frequencies)

    citations = cited("garisoler2021")
    may_cite = cited("benjamini1995")

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[measure.Bands]:
        pools = self.pools.pools_of(corpus, seed)
        members = pools.require_bands()["poly-rand"]
        usages = usages_in(*members.values())
        frequencies = self.frequency.look_up(corpus, usages)
        bands = measure.Bands.of(corpus.label, members, frequencies.values, seed)
        notes = [*caveats.of_pools(pools), caveats.of_lookup("Frequencies", frequencies)] + [
            f"There is no {setting}: all words have the same {factor}, or no {factor} occurs in every band."
            for setting, factor in measure.SETTINGS.items()
            if not bands.words[setting].any()
        ]
        return Plan(usages, bands, notes=notes, allows_word_transforms=False)

    def methods_paragraph(self, studies: Sequence[Study[Any]]) -> str:
        return (
            f"{pools_in_words(self.pools, studies)} We subsampled the bands to equally many words in each "
            f"frequency quartile or part of speech. We measured {mention(self.similarity.metric)} "
            "in poly-rand, and compared neighbouring bands by Welch's test with the correction of "
            "@benjamini1995. An encoder's score is Spearman's rho between the dissimilarity of a word's "
            f"usages and its band. {HOW_CHOSEN}"
        )

    def run(self, studies: Sequence[Study[measure.Bands]]) -> Result:
        metric = self.similarity.metric
        words = pd.concat(
            measures.per_word(s, metric, "selfsim", s.details.members, ["band"]).merge(s.details.words)
            for s in studies
        ).reset_index(drop=True)
        result = report.result(measure.tables(studies, words), metric.label, self.similarity.sign > 0)
        best = []
        for setting, factor in report.BALANCED_FOR.items():
            name = f"rho with bands balanced for {factor}"
            best += self.similarity.band_standings(words[words[setting]], name, studies[0].seed)
        trend = self.similarity.expected_trend
        question = f"Does {trend} with more senses, once frequency or part of speech is controlled for?"
        return with_answer(result, studies, question, best, asks_whether=True)
