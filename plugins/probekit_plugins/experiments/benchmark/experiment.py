"""The options, the plan and the run."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from probekit import Named, Notes, Plan, ProbekitError, Result, Study, Unavailable, note, option, with_notes
from probekit.defaults import CLUSTERER, DICTIONARY
from probekit.errors import suggest
from probekit.present.answers import CORRECTIONS
from probekit.present.citing import code, mention, mentions
from probekit.present.wording import listed
from probekit.protocols import Clusterer, Corpus, Defines, Encoder, Metric, Transform
from probekit.study import bound, fit_on
from probekit.system import progress
from probekit_plugins.citations import cited
from probekit_plugins.experiments.benchmark import figures, measure, raters, report, stimuli
from probekit_plugins.experiments.benchmark.contests import contests
from probekit_plugins.experiments.benchmark.predict import Methods, Predicted, predictions
from probekit_plugins.experiments.benchmark.spaces import Spaces
from probekit_plugins.experiments.benchmark.tables import Tables
from probekit_plugins.experiments.benchmark.tasks import (
    Problem,
    Selection,
    SenseSources,
    problems_of,
    with_shuffled_labels,
)


@dataclass
class Benchmark:
    quick: bool = option(False, "Take a random sample of each set: 1,000 pairs, or 40 usages a word.")
    sample: int | None = option(None, "Take a random sample of this many pairs, or usages a word.", ge=1)
    words: Sequence[str] = option((), "Only these words. By default, all.")
    by: str | None = option(None, "A column of your own pairs, whose conditions are scored and compared.")
    spaces: Mapping[str, Sequence[Named[Transform]]] = option(
        {"raw": [], "standardised": ["standardise:background"], "lens": ["lens"]},
        "Each space's transforms. The lens space is skipped for an encoder with no lens.",
        min_length=1,
    )
    only_spaces: Sequence[str] = option((), "A space to score: raw, standardised or lens. By default, all.")
    clusterer: Named[Clusterer] = option(CLUSTERER, "For sense induction, as in `senses`.")
    change_metric: Named[Metric] = option("prototype-distance", "For graded change, as in `change`.")
    baseline_clusterer: Named[Clusterer] = option("ward", "The baseline method for sense induction.")
    baseline_metric: Named[Metric] = option("mean-distance", "The baseline for change, as in published work.")
    examples: Named[Corpus] = option(
        {"name": "semcor", "multiwords": "keep"}, "Sense-tagged examples for disambiguation."
    )
    dictionary: Named[Defines] | None = option(DICTIONARY, "Defines the senses of those examples.")

    uses_lenses = allows_bfloat16 = True
    draw_controls = staticmethod(figures.with_controls)
    retired: ClassVar = {"change_evens_forms": "The form correction is always applied, as in `change`."}

    may_cite = cited("hubert1985", "bagga1998", "benjamini1995", "periti2024")

    def __post_init__(self) -> None:
        if self.change_metric.traits.reads_senses or not self.change_metric.traits.needs_clustering:
            raise ProbekitError(
                f"The metric {self.change_metric.label} is not a distance between groups of vectors."
            )
        self._sources = SenseSources(self.examples.component, self.dictionary)
        self._selection = Selection(self.words, self.sample, self.quick)
        self.by = self.by and self.by.strip().lower()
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

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[Sequence[Problem]]:
        problems = []
        for problem in problems_of(corpus, self._sources, self._selection, seed):
            items = measure.Items.of(problem, seed)
            # A wrong column is best known before anything is encoded.
            stimuli.conditions_of(items, self.by)
            if problem.task != "cosine" and (reason := items.why_not()):
                note(f"The task {problem.task} is left out, as {reason}.")
            else:
                problems.append(problem)
        if not problems:
            raise Unavailable(with_notes("It has no pairs, judgments or senses to score against."))
        is_fitted = any(fit_on(step) == "background" for steps in self.spaces.values() for step in steps)
        usages = list(dict.fromkeys(usage for problem in problems for usage in problem.usages))
        # The threshold between senses is calibrated on the background.
        has_background = is_fitted or any(problem.task == "induction" for problem in problems)
        return Plan(
            usages, problems, compares_words=True, allows_word_transforms=False, background=has_background
        )

    def methods_paragraph(self, studies: Sequence[Study[Any]]) -> str:
        tasks = {problem.task for study in studies for problem in study.details}
        spaces = (
            f"{code(name)} ({mentions(steps) or 'no transform'})" for name, steps in self.spaces.items()
        )
        ways = {
            "same-sense": "Two usages were classed as one sense if their cosine was above a threshold.",
            "similarity": "Cosines were correlated with human ratings, by Spearman's rho.",
            "induction": (
                f"Senses were induced by {mention(self.clusterer)}, with the baseline method "
                f"{mention(self.baseline_clusterer)}, and scored by the adjusted Rand index [@hubert1985] "
                "and B-cubed [@bagga1998]."
            ),
            "disambiguation": "Each usage was given the sense with the nearest examples or definition.",
            "change": (
                f"Change was measured by {mention(self.change_metric)}, with the baseline method "
                f"{mention(self.baseline_metric)} as in @periti2024, and correlated with the gold by "
                "Spearman's rho."
            ),
        }
        sentences = [
            "We compared usages at each of those layers, in each of these spaces that the encoder has: "
            f"{listed(spaces, 100)}.",
            *(way for task, way in ways.items() if task in tasks),
            *dict.fromkeys(sentence for study in studies for sentence in self._what_was_scored(study)),
            self._selection.in_words(),
            report.HOW_CHOSEN if tasks != {"cosine"} else "",
            report.how_compared(set(tasks)) if self.by else "",
            "Intervals and paired tests are from a jackknife over lemmas, with the "
            f"false discovery rate controlled after @benjamini1995. {CORRECTIONS}",
        ]
        return " ".join(filter(None, sentences))

    def _what_was_scored(self, study: Study[Sequence[Problem]]) -> list[str]:
        # The run has given these notes already.
        with Notes().collecting():
            views = {vectors.label: Spaces.of(vectors, self.spaces) for vectors in study.encoders}
            sentences = [lens.in_words() for spaces in views.values() for lens in spaces.lenses]
            sentences += ["A lens was scored only on lemmas that it was not fitted on."] if sentences else []
            for problem in (problem for problem in study.details if problem.task != "cosine"):
                items = measure.Items.of(problem, study.seed)
                sentences += [raters.IN_WORDS[kind] for kind in raters.references(items)]
                sentences += [contest.in_words() for contest in contests(study.corpus, items, views)]
        return sentences

    def run(self, studies: Sequence[Study[Sequence[Problem]]]) -> Result:
        tables = Tables(self.by)
        for study in progress.track(studies, "Scoring", len(studies)):
            views = {vectors.label: Spaces.of(vectors, self.spaces) for vectors in study.encoders}
            self._note_spaces(study, views)
            for problem in with_shuffled_labels(study) if study.shuffle else study.details:
                predicted = {label: self._predict(problem, spaces, study) for label, spaces in views.items()}
                items = measure.Items.of(problem, study.seed)
                if problem.task == "cosine":
                    tables.add_cosines(study.corpus, items, predicted, names_corpus=len(studies) > 1)
                else:
                    for contest in contests(study.corpus, items, views):
                        tables.add(study.corpus, contest, predicted)
        if not tables.parts:
            raise Unavailable(with_notes("There is nothing to score."))
        note(*filter(None, [self._selection.in_words()]))
        return report.result(tables.frames(), report.costs(studies), self.by, studies[0].seed)

    def _note_spaces(self, study: Study[Sequence[Problem]], views: Mapping[str, Spaces]) -> None:
        for name in self.spaces:
            if lacking := [label for label in views if name in views[label].lacking]:
                reason = views[lacking[0]].lacking[name]
                note(f"The space '{name}' is left out for {listed(lacking, 3)}. {reason}")
        scored = [usage for problem in study.details for usage in problem.usages]
        for spaces in views.values():
            always, here = spaces.remarks((), None), spaces.remarks(scored, study.corpus.traits.language)
            note(*always)
            note(*(f"{study.corpus.label}: {remark}" for remark in here if remark not in always))

    def _predict(self, problem: Problem, spaces: Spaces, study: Study[Any]) -> Predicted:
        predict = partial(predictions, problem, spaces, workers=study.workers, seed=study.seed)
        plain = Methods(self.baseline_clusterer, self.baseline_metric, is_plain=True)
        other = {"induction": plain.clusterer.label, "change": plain.metric.label}.get(problem.task)
        ours = predict(Methods(self.clusterer, self.change_metric))
        return Predicted(spaces.settings, ours, {other: predict(plain)} if other else {})
