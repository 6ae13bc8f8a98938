"""The options, the plan and the run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from probekit import Named, Plan, Result, Study
from probekit.analysis import measures
from probekit.analysis.sampling import usages_in
from probekit.present import caveats
from probekit.present.answers import HOW_CHOSEN, with_answer
from probekit.present.citing import mention
from probekit.protocols import Corpus
from probekit_plugins.citations import cited
from probekit_plugins.experiments.monopoly import comparisons
from probekit_plugins.experiments.monopoly.comparisons_report import with_comparison
from probekit_plugins.experiments.monopoly.frequency_pos import measure, report
from probekit_plugins.experiments.monopoly.options import Frequencies, MeasuredPools


@dataclass
class FrequencyPos(Frequencies, MeasuredPools):
    citations = cited("garisoler2021")
    may_cite = cited("benjamini1995")

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[measure.Bands]:
        pools = self.pools_of(corpus, seed)
        members = pools.require_bands()["poly-rand"]
        usages = usages_in(*members.values())
        frequencies = self.frequencies_of(corpus, usages)
        bands = measure.Bands.of(corpus.label, members, frequencies.values, seed)
        notes = [*caveats.of_pools(pools), caveats.of_lookup("Frequencies", frequencies)] + [
            f"There is no {setting}: its words have one {factor}, or none that every band has."
            for setting, factor in measure.SETTINGS.items()
            if not bands.words[setting].any()
        ]
        return Plan(usages, bands, notes=notes, allows_word_transforms=False)

    def methods_paragraph(self, studies: Sequence[Study[Any]]) -> str:
        return (
            f"{self.pools_in_words(studies)} The bands were cut to equally many words in each quartile of "
            f"frequency, or in each part of speech. We measured {mention(self.metric)} in poly-rand, and "
            "compared neighbouring bands by Welch's test with the correction of @benjamini1995. An encoder's "
            f"score is Spearman's rho of the usages' unlikeness with the band. {HOW_CHOSEN}"
        )

    def run(self, studies: Sequence[Study[measure.Bands]]) -> Result:
        words = pd.concat(
            measures.per_word(s, self.metric, "selfsim", s.details.members, ["band"]).merge(s.details.words)
            for s in studies
        ).reset_index(drop=True)
        compared = comparisons.separation(studies, words[words["FREQ-bal"]], "selfsim", "band", "low", "high")
        result = report.result(measure.tables(studies, words), self.metric.label, self.likeness > 0)
        result = with_comparison(result, compared, has_findings=False)
        best = [
            standing
            for setting, factor in report.BALANCED_FOR.items()
            for standing in self.band_standings(
                words[words[setting]], f"rho with bands balanced for {factor}", studies[0].seed
            )
        ]
        question = f"Does {self.falls} with more senses, when frequency or part of speech is held even?"
        return with_answer(result, studies, question, best, asks_whether=True)
