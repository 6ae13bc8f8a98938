"""The options, the plan and the run."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from probekit import Named, Plan, Result, Study, Unavailable, option
from probekit.analysis.measures import check_stands_alone
from probekit.analysis.sampling import usages_in
from probekit.present import caveats
from probekit.present.comparisons import with_comparison
from probekit.protocols import Corpus, Metric
from probekit_plugins.experiments.classification import measure, report
from probekit_plugins.experiments.options import Frequencies, PaperPools


@dataclass
class Classification(Frequencies, PaperPools):
    features: Sequence[Named[Metric]] = option(
        ("selfsim", "paircos"), "A classifier is trained on each.", min_length=1
    )
    folds: int = option(5, "Folds in the cross-validation.", ge=3)
    repeats: int = option(3, "How often the folds are drawn anew.", ge=1)

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[measure.Tasks]:
        check_stands_alone(*self.features)
        pools = self.pools_of(corpus, seed)
        wanted = {
            "mono-poly": [pools.by_pool["mono"], pools.by_pool["poly-rand"]],
            "bands": list(pools.by_band.get("poly-rand", {}).values()),
        }
        tasks, notes, least = {}, caveats.of_pools(pools), max(measure.LEAST_WORDS, self.folds)
        for task, classes in wanted.items():
            size = min(map(len, classes), default=0)
            if size >= least:
                tasks[task] = [dict(islice(words.items(), size)) for words in classes]
            else:
                why = f"A class has {size} words, and needs {least}." if classes else pools.why_no_bands
                notes.append(f"The {task} task is left out. {why}")
        if not tasks:
            raise Unavailable(" ".join(notes))
        usages = usages_in(*(words for classes in tasks.values() for words in classes))
        try:
            lookup = self.frequencies_of(corpus, usages)
            frequencies, note = lookup.values, caveats.of_lookup("Frequencies", lookup)
        except Unavailable as error:
            frequencies, note = {}, f"There is no frequency baseline. {error}"
        details = measure.Tasks(tasks, frequencies)
        return Plan(usages, details, notes=[*notes, note], allows_word_transforms=False)

    def run(self, studies: Sequence[Study[measure.Tasks]]) -> Result:
        table, curves, comparison = measure.tables(studies, self.features, self.folds, self.repeats)
        return with_comparison(report.result(table, curves), comparison)
