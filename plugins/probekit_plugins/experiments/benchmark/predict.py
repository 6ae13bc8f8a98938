"""An encoder's prediction for each item, in every space and at every layer."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from probekit import Named, Points, Undefined, Usage, unit
from probekit.analysis import agreement
from probekit.gold import Pair
from probekit.meaning.change import change_points, distance_of
from probekit.meaning.space import sense_points
from probekit.protocols import Array, Clusterer, Metric
from probekit.study import Workers
from probekit_plugins.experiments.benchmark import disambiguation
from probekit_plugins.experiments.benchmark.spaces import Setting, Spaces, by_setting
from probekit_plugins.experiments.benchmark.tasks import Problem

_PAIRS_AT_ONCE = 256


@dataclass(frozen=True)
class Methods:
    clusterer: Named[Clusterer]
    metric: Named[Metric]
    #: A baseline method gets vectors with no form correction or calibration.
    is_plain: bool = False


@dataclass(frozen=True)
class Predicted:
    """One encoder's `predictions` by the benchmark's methods, and by name those of baseline methods."""

    settings: Sequence[Setting]
    arrays: Sequence[Array]
    by_other_methods: Mapping[str, Sequence[Array]]


def predictions(
    problem: Problem, spaces: Spaces, methods: Methods, workers: Workers, seed: int
) -> Sequence[Array]:
    """Arrays of (settings, items): one for ARI and one for B-cubed in induction, and otherwise just one."""
    if problem.pairs:
        starts = range(0, len(problem.pairs), _PAIRS_AT_ONCE)
        return [np.hstack([_cosines(problem.pairs[at : at + _PAIRS_AT_ONCE], spaces) for at in starts])]
    if problem.task == "induction":
        words = map(spaces.read, problem.words.values())
        cluster = partial(_clustered, methods, spaces.core_scales, seed)
        scored = workers.map(cluster, words, len(problem.words))
        return list(np.stack(list(scored), axis=2))
    if problem.task == "disambiguation":
        return [disambiguation.hits(problem, spaces)]
    return [np.hstack([_change(methods, problem, word, spaces) for word in problem.words])]


def _cosines(pairs: Sequence[Pair], spaces: Spaces) -> Array:
    usages = dict.fromkeys(usage for pair in pairs for usage in (pair.first, pair.second))
    kept, arrays = spaces.read(list(usages))
    row_of, cosines = {usage: at for at, usage in enumerate(kept)}, spaces.missing(len(pairs))
    known = [at for at, pair in enumerate(pairs) if pair.first in row_of and pair.second in row_of]
    firsts, seconds = [row_of[pairs[at].first] for at in known], [row_of[pairs[at].second] for at in known]
    for setting, vectors in enumerate(map(unit, by_setting(arrays))):
        cosines[setting, known] = np.einsum("pd,pd->p", vectors[firsts], vectors[seconds], dtype=float)
    # Rounding errors would otherwise order pairs whose vectors are equal, as at a static layer.
    return cosines.round(6)


def _clustered(
    methods: Methods, core_scales: Sequence[float], seed: int, word: tuple[Sequence[Usage], Sequence[Array]]
) -> Array:
    usages, arrays = word
    scores = np.full((2, len(core_scales)), np.nan)
    for setting, vectors in enumerate(by_setting(arrays)):
        points = Points(vectors) if methods.is_plain else sense_points(usages, vectors, core_scales[setting])
        try:
            labels = methods.clusterer.component.cluster(points, seed).labels
        except Undefined:
            labels = np.zeros(len(usages), int)
        if found := agreement.with_gold(usages, labels):
            scores[:, setting] = found["ari"], found["b_cubed"]
    return scores


def _change(methods: Methods, problem: Problem, word: str, spaces: Spaces) -> Array:
    usages, arrays = spaces.read(problem.words[word])
    groups = [usage.meta.get(problem.change.by if problem.change else "") for usage in usages]
    is_later, scores = np.array([[group != groups[0] for group in groups]]), spaces.missing(1)
    for setting, vectors in enumerate(by_setting(arrays) if is_later.any() else ()):
        points = Points(vectors) if methods.is_plain else change_points(usages, vectors)
        with suppress(Undefined):
            scores[setting] = distance_of(methods.metric, points)(~is_later, is_later)
    return scores.round(6)
