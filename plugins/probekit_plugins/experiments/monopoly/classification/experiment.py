"""The options, the plan and the run."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from probekit import Named, Plan, Result, Study, Unavailable, option
from probekit.analysis.measures import check_stands_alone
from probekit.analysis.sampling import usages_in
from probekit.present import caveats
from probekit.present.answers import with_item_scores
from probekit.present.citing import mentions
from probekit.protocols import Corpus, Metric
from probekit_plugins.citations import cited
from probekit_plugins.experiments.monopoly.classification import measure, report
from probekit_plugins.experiments.monopoly.comparisons_report import with_comparison
from probekit_plugins.experiments.monopoly.options import Frequencies, PaperPools


@dataclass
class Classification(Frequencies, PaperPools):
    features: Sequence[Named[Metric]] = option(
        ("selfsim", "paircos"), "A classifier is trained on each.", min_length=1
    )
    folds: int = option(5, "Folds in the cross-validation.", ge=3)
    repeats: int = option(3, "How often the folds are drawn anew.", ge=1)

    citations = cited("garisoler2021")
    may_cite = cited("pedregosa2011")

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

    def methods_paragraph(self, studies: Sequence[Study[Any]]) -> str:
        return (
            f"{self.pools_in_words(studies)} We trained a logistic regression [@pedregosa2011] on each of "
            f"{mentions(self.features)}, to tell monosemous from polysemous words, and the four bands "
            f"apart, in classes of one size. Accuracy is from {self.folds}-fold cross-validation, repeated "
            f"{self.repeats} times, with a lemma on one side, and the scaling and the layer set inside the "
            "folds."
        )

    def run(self, studies: Sequence[Study[measure.Tasks]]) -> Result:
        table, curves, comparison, scored = measure.tables(studies, self.features, self.folds, self.repeats)
        return with_item_scores(with_comparison(report.result(table, curves), comparison), scored)
