"""The options, the plan and the run."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from probekit import Named, Plan, Result, Study, Unavailable, method, option
from probekit.analysis.measures import check_stands_alone
from probekit.analysis.pools import PoolOptions
from probekit.analysis.sampling import usages_in
from probekit.present import caveats
from probekit.present.answers import HOW_TESTED, with_comparison
from probekit.present.citing import mentions
from probekit.protocols import Corpus, Metric
from probekit_plugins.citations import cited
from probekit_plugins.experiments.monopoly.classification import measure, report
from probekit_plugins.experiments.monopoly.options import Frequencies, pools_in_words


@dataclass
class Classification:
    pools: PoolOptions = method(PoolOptions, fallback_counts="wordnet")
    frequency: Frequencies = method(Frequencies)
    features: Sequence[Named[Metric]] = option(
        ("selfsim", "paircos"), "A classifier is trained on each.", min_length=1
    )
    folds: int = option(5, "Folds in the cross-validation.", ge=3)
    repeats: int = option(3, "Repeats of the cross-validation, each with new folds.", ge=1)

    citations = cited("garisoler2021")
    may_cite = cited("pedregosa2011")

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[measure.Tasks]:
        check_stands_alone(*self.features)
        pools = self.pools.pools_of(corpus, seed)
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
            lookup = self.frequency.look_up(corpus, usages)
            frequencies, note = lookup.values, caveats.of_lookup("Frequencies", lookup)
        except Unavailable as error:
            frequencies, note = {}, f"There is no frequency baseline. {error}"
        details = measure.Tasks(tasks, frequencies)
        return Plan(usages, details, notes=[*notes, note], allows_word_transforms=False)

    def methods_paragraph(self, studies: Sequence[Study[Any]]) -> str:
        return (
            f"{pools_in_words(self.pools, studies)} We trained a logistic regression [@pedregosa2011] on "
            f"each of {mentions(self.features)}, to classify words as monosemous or polysemous, and into "
            f"the four bands, with classes of equal size. Accuracy is from {self.folds}-fold "
            f"cross-validation, grouped by lemma and repeated {self.repeats} times. The scaling was fitted, "
            f"and the layer chosen, on the training folds. {HOW_TESTED}"
        )

    def run(self, studies: Sequence[Study[measure.Tasks]]) -> Result:
        table, curves, scored = measure.tables(studies, self.features, self.folds, self.repeats)
        return with_comparison(report.result(table, curves), scored, studies[0].seed)
