"""The options, the plan and the run."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from probekit import Named, Plan, Points, ProbekitError, Result, Study, Unavailable, Usage, option
from probekit.analysis.change import Distance, distance_of
from probekit.analysis.sampling import by_word
from probekit.analysis.spaces import without_forms
from probekit.errors import suggest
from probekit.protocols import Array, Clusterer, Corpus, Encoder, Metric, Transform, Words
from probekit.study import bound, fit_on
from probekit.system import progress
from probekit_plugins.experiments.benchmark import measure, report
from probekit_plugins.experiments.benchmark.predict import Spaces, predictions
from probekit_plugins.experiments.benchmark.tables import Tables
from probekit_plugins.experiments.benchmark.tasks import Problem, problems_of


@dataclass
class Benchmark:
    quick: bool = option(False, "Take a seeded 1,000 pairs, or 40 usages a word, of each set.")
    spaces: Mapping[str, Sequence[Named[Transform]]] = option(
        {"raw": [], "standardised": ["standardise:background"], "lens": ["lens"]},
        "Each space's transforms. An encoder with no lens goes without that space.",
        min_length=1,
    )
    only_spaces: Sequence[str] = option((), "The names of the spaces to score. By default, all.")
    clusterer: Named[Clusterer] = option("ward", "For sense induction.")
    change_metric: Named[Metric] = option(
        "mean-distance", "Between two periods. Published figures use this one."
    )
    change_evens_forms: bool = option(False, "Take out half of what each form shares, as `change` does.")
    examples: Named[Corpus] = option(
        {"name": "semcor", "multiwords": "keep"}, "Sense-tagged usages, for disambiguation by the nearest."
    )

    def __post_init__(self) -> None:
        if self.change_metric.traits.reads_senses or not self.change_metric.traits.needs_clustering:
            raise ProbekitError(
                f"The metric {self.change_metric.label} is no distance between groups of vectors."
            )
        for name in set(self.only_spaces) - set(self.spaces):
            raise ProbekitError(f"There is no space '{name}'. {suggest(name, self.spaces)}")
        self.spaces = {name: self.spaces[name] for name in self.only_spaces or self.spaces}
        for name, transforms in self.spaces.items():
            if "word" in map(fit_on, transforms):
                raise ProbekitError(
                    f"The space '{name}' is fitted per word, so its cosines would not compare across words. "
                    'Set fit_on = "background".'
                )

    def check_encoder(self, encoder: Named[Encoder]) -> None:
        for transforms in self.spaces.values():
            with suppress(Unavailable):
                for at, transform in enumerate(transforms):
                    bound(transform, encoder, encoder.component.layers(), transforms[:at])

    def _distance(self, usages: Sequence[Usage], vectors: Array) -> Distance:
        return distance_of(
            self.change_metric, Points(without_forms(usages, vectors) if self.change_evens_forms else vectors)
        )

    @cached_property
    def _examples(self) -> Words:
        return by_word((usage for usage in self.examples.component.usages() if usage.sense), None, 0)

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[Sequence[Problem]]:
        notes: list[str] = []
        problems = []
        for problem in problems_of(corpus.component, lambda: self._examples, self.quick, seed, notes):
            if reason := _why_not(measure.Items.of(problem, seed)):
                notes.append(f"The task {problem.task} is left out, as {reason}.")
            else:
                problems.append(problem)
        if not problems:
            raise Unavailable(" ".join(notes) or "It has no pairs, judgments or senses to score against.")
        fitted = any(fit_on(own) == "background" for transforms in self.spaces.values() for own in transforms)
        usages = list(dict.fromkeys(usage for problem in problems for usage in problem.usages))
        return Plan(usages, problems, None, True, False, fitted, notes)

    def run(self, studies: Sequence[Study[Sequence[Problem]]]) -> Result:
        tables = Tables()
        remarks = report.Remarks()
        for study in progress.track(studies, "Scoring", len(studies)):
            views = {vectors.label: Spaces.of(vectors, self.spaces) for vectors in study.encoders}
            scored = [usage for problem in study.details for usage in problem.usages]
            for spaces in views.values():
                always, here = spaces.remarks((), None), spaces.remarks(scored, study.corpus.traits.language)
                remarks.general += [*spaces.lacking, *always]
                remarks.by_set += [(study.corpus.label, own) for own in here if own not in always]
            for problem in study.details:
                items, outcomes = measure.Items.of(problem, study.seed), {}
                for label, spaces in views.items():
                    predicted = predictions(
                        problem, spaces, self.clusterer, self._distance, study.workers, study.seed
                    )
                    outcomes[label] = spaces.settings, measure.outcome(items, predicted)
                tables.add(study.corpus, items, outcomes)
        return report.result(tables.frames(), report.costs(studies), self.quick, remarks)


def _why_not(items: measure.Items) -> str | None:
    if not items.scored.any():
        return "it has nothing to test on"
    if not items.for_development.any() and len(set(items.lemmas)) < 2:
        return "a layer cannot be chosen with one word and no development pairs"
    sides = (items.scored, items.for_development)
    has_gold = items.problem.pairs or items.problem.change
    if has_gold and any(len(set(items.gold[side])) == 1 for side in sides):
        return "all its test or development items have the same gold value"
    return None
