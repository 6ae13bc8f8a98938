"""The options, the plan and the run."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from probekit import Named, Plan, Result, Study
from probekit.analysis import comparisons, measures
from probekit.analysis.sampling import usages_in
from probekit.present import caveats
from probekit.present.comparisons import with_comparison
from probekit.protocols import Corpus
from probekit_plugins.experiments.frequency_pos import measure, report
from probekit_plugins.experiments.options import Frequencies, MeasuredPools


@dataclass
class FrequencyPos(Frequencies, MeasuredPools):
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

    def run(self, studies: Sequence[Study[measure.Bands]]) -> Result:
        words = pd.concat(
            measures.per_word(s, self.metric, "selfsim", s.details.members, ["band"]).merge(s.details.words)
            for s in studies
        ).reset_index(drop=True)
        compared = comparisons.separation(studies, words[words["FREQ-bal"]], "selfsim", "band", "low", "high")
        return with_comparison(report.result(measure.tables(studies, words), self.metric.label), compared)
