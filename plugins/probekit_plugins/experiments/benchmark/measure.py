"""From predictions to scores, with every choice made away from the items that are scored."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from probekit import Usage
from probekit.analysis import agreement, scores, standings
from probekit.analysis.sampling import usages_in
from probekit.analysis.stats import Estimate
from probekit.protocols import Array
from probekit.tokens import fold
from probekit_plugins.experiments.benchmark.tasks import Problem

#: The first of a task's measures is its headline, and chooses the layer and space.
MEASURES: Mapping[str, Mapping[str, scores.Scorer]] = {
    "same-sense": {"accuracy": scores.mean, "auc": scores.auc},
    "similarity": {"spearman": scores.spearman},
    "induction": {"ari": scores.mean, "b_cubed": scores.mean},
    "disambiguation": {"f1": scores.mean},
    "change": {"spearman": scores.spearman},
}


@dataclass(frozen=True)
class Items:
    """A problem's items: each one's lemma and gold value, and how they are split."""

    problem: Problem
    lemmas: Array
    gold: Array
    for_development: Array
    seed: int

    @staticmethod
    def of(problem: Problem, seed: int) -> "Items":
        usages: Sequence[Usage] = [pair.first for pair in problem.pairs] or [
            usages[0] for usages in problem.words.values()
        ]
        usages = usages_in(problem.words) if problem.task == "disambiguation" else usages
        degrees = problem.change.degrees if problem.change else {}
        gold = [pair.gold for pair in problem.pairs] or [degrees.get(usage.key, 0) for usage in usages]
        for_development = [pair.for_development for pair in problem.pairs] or [False] * len(usages)
        lemmas = [fold(usage.headword[0]) for usage in usages]
        return Items(problem, np.array(lemmas), np.array(gold, float), np.array(for_development), seed)

    @property
    def names(self) -> Array:
        """The same in every run that has the same items."""
        if self.problem.task == "disambiguation":
            return np.array([usage.id for usage in usages_in(self.problem.words)])
        pairs = (f"{pair.first.key} {at}" for at, pair in enumerate(self.problem.pairs, 1))
        return np.array([*pairs, *self.problem.words])

    @property
    def scored(self) -> Array:
        return ~self.for_development

    @cached_property
    def splits(self) -> list[tuple[Array, Array]]:
        """Pairs of masks: the items to choose on, and those that the choice is then used for."""
        if self.for_development.any():
            return [(self.for_development, self.scored)]
        return standings.lemma_splits(self.lemmas, self.seed)

    @cached_property
    def _jackknife(self) -> scores.Jackknife:
        return scores.Jackknife(self.lemmas[self.scored], self.seed)

    def estimate(self, measure: str, values: Array) -> Estimate:
        scorer = MEASURES[self.problem.task][measure]
        return self._jackknife.estimate(scorer, values[self.scored], self.gold[self.scored])

    def difference(self, measure: str, first: Array, second: Array) -> Estimate:
        scorer, scored = MEASURES[self.problem.task][measure], self.scored
        return self._jackknife.difference(scorer, first[scored], second[scored], self.gold[scored])


@dataclass(frozen=True)
class Outcome:
    #: By measure, what its scorer takes: an array of (settings, items), and one of items for the headline.
    by_setting: Mapping[str, Array]
    headline: Mapping[str, Array]
    #: The setting that each split chose, and the best on all the items that may choose.
    choices: Sequence[int]
    best: int
    #: The settings that cannot be told from that one, on those items.
    as_good: Sequence[int]


def outcome(items: Items, predicted: Sequence[Array]) -> Outcome:
    measures = MEASURES[items.problem.task]
    is_binary, scorer = items.problem.task == "same-sense", next(iter(measures.values()))
    arrays = [np.full_like(predicted[0], np.nan), *predicted] if is_binary else list(predicted)
    choices = []
    for training, testing in items.splits:
        values = _right(predicted[0], items.gold, training) if is_binary else arrays[0]
        arrays[0][:, testing] = values[:, testing]
        choices.append(standings.best_setting(scorer, values, items.gold, training))
    headline = {
        measure: standings.pooled(measure_scorer, array, choices, items.splits)
        for (measure, measure_scorer), array in zip(measures.items(), arrays, strict=True)
    }
    choosing = items.for_development if items.for_development.any() else items.scored
    values = _right(predicted[0], items.gold, choosing) if is_binary else arrays[0]
    best = standings.best_setting(scorer, values, items.gold, choosing)
    jackknife = scores.Jackknife(items.lemmas[choosing], items.seed)
    as_good = standings.as_good_as(best, jackknife, scorer, values[:, choosing], items.gold[choosing])
    return Outcome(dict(zip(measures, arrays, strict=True)), headline, choices, best, list(as_good))


def _right(cosines: Array, gold: Array, training: Array) -> Array:
    """Whether each pair is answered rightly, by each setting's best threshold on the training pairs."""
    cuts = np.array(
        [scores.best_threshold(pair_cosines[training], gold[training]) for pair_cosines in cosines]
    )
    return np.where(np.isfinite(cosines), (cosines > cuts[:, None]) == gold, np.nan)


def baselines(items: Items) -> Iterator[tuple[str, str, Array]]:
    """Answers that need no encoder: their name, measure and values."""
    problem = items.problem
    if problem.task == "induction":
        found = [agreement.with_gold(usages, np.zeros(len(usages), int)) for usages in problem.words.values()]
        for measure in MEASURES["induction"]:
            yield "One cluster per word", measure, np.array([clustering[measure] for clustering in found])
    if problem.task == "disambiguation":
        hits = [problem.first.get(usage.key) in problem.right[usage.id] for usage in usages_in(problem.words)]
        yield "The first sense", "f1", np.array(hits, float)
    if problem.task == "same-sense":
        yield (
            "The commoner answer",
            "accuracy",
            (items.gold == (items.gold[items.scored].mean() >= 0.5)) * 1.0,
        )
