"""What an encoder says of each item, in every space and at every layer."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from probekit import Named, Points, Unavailable, Undefined, Usage
from probekit.analysis import agreement, calibration
from probekit.analysis.change import distance_of
from probekit.analysis.tagging import nearest_senses
from probekit.gold import Pair
from probekit.meaning.change import change_points
from probekit.meaning.space import sense_points
from probekit.points import unit
from probekit.protocols import Array, Clusterer, Layer, Metric, Transform
from probekit.study import Vectors, Workers
from probekit_plugins.experiments.benchmark.tasks import Problem

_PAIRS_AT_ONCE = 256


@dataclass(frozen=True)
class Methods:
    clusterer: Named[Clusterer]
    metric: Named[Metric]
    #: For a baseline, whose vectors are taken as they are, and not as the commands prepare them.
    is_plain: bool = False


@dataclass(frozen=True)
class Spaces:
    """An encoder's vectors in several spaces. A setting is a space with one of its layers."""

    vectors: Vectors
    settings: Sequence[tuple[str, Layer]]
    maps: Sequence[Callable[[Array], Array]]
    transforms: Sequence[Named[Transform]]
    #: Why some spaces are left out.
    lacking: Sequence[str]
    #: For each setting, the calibration that its transform brings, if any.
    given_scales: Sequence[float | None]

    @staticmethod
    def of(vectors: Vectors, spaces: Mapping[str, Sequence[Named[Transform]]]) -> "Spaces":
        views, lacking = {}, []
        for name, transforms in spaces.items():
            try:
                views[name] = vectors.through(transforms)
            except Unavailable as error:
                lacking.append(f"The space '{name}' is left out. {error}")
        if not views:
            raise Unavailable(" ".join(lacking))
        settings = [(name, layer) for name, view in views.items() for layer in view.layers]
        added = [
            transform for view in views.values() for transform in view.transforms[len(vectors.transforms) :]
        ]
        scales = [
            view.transforms[-1].traits.core_scale if view.transforms else None
            for view in views.values()
            for _ in view.layers
        ]
        return Spaces(
            vectors, settings, [view.since(vectors) for view in views.values()], added, lacking, scales
        )

    @cached_property
    def core_scales(self) -> list[float]:
        """For each setting, as `Space.core_scale`."""
        sample = self.vectors.background()
        by_setting = _by_setting([apply(sample.vectors) for apply in self.maps])
        return [
            given or calibration.of_background(sample.usages, vectors, calibration.OF_A_WORD) or 1.0
            for given, vectors in zip(self.given_scales, by_setting, strict=True)
        ]

    def remarks(self, usages: Sequence[Usage], language: str | None) -> list[str]:
        """What the spaces' transforms say of these usages. With none, what they always say."""
        return [
            remark for transform in self.transforms for remark in transform.traits.remarks(usages, language)
        ]

    def read(self, usages: Sequence[Usage]) -> tuple[Sequence[Usage], list[Array]]:
        """The usages that have vectors, and for each space their array of (usages, layers, dimensions)."""
        word = self.vectors.read(usages)
        return word.usages, [apply(word.vectors) for apply in self.maps] if word.usages else []

    def missing(self, items: int) -> Array:
        return np.full((len(self.settings), items), np.nan)


def predictions(
    problem: Problem, spaces: Spaces, methods: Methods, workers: Workers, seed: int
) -> Sequence[Array]:
    """Arrays of (settings, items): one for ARI and one for B-cubed in induction, and otherwise just one."""
    if problem.pairs:
        starts = range(0, len(problem.pairs), _PAIRS_AT_ONCE)
        return [np.hstack([_cosines(problem.pairs[at : at + _PAIRS_AT_ONCE], spaces) for at in starts])]
    if problem.task == "induction":
        words = map(spaces.read, problem.words.values())
        scored = workers.map(
            partial(_clustered, methods, spaces.core_scales, seed), words, len(problem.words)
        )
        return list(np.stack(list(scored), axis=2))
    predict: Callable[..., Array] = partial(_change, methods) if problem.task == "change" else _hits
    return [np.hstack([predict(problem, word, spaces) for word in problem.words])]


def _by_setting(arrays: Sequence[Array]) -> list[Array]:
    """From each space's (usages, layers, dimensions) to each setting's (usages, dimensions)."""
    return [layer for array in arrays for layer in array.swapaxes(0, 1)]


def _cosines(pairs: Sequence[Pair], spaces: Spaces) -> Array:
    kept, arrays = spaces.read(
        list(dict.fromkeys(usage for pair in pairs for usage in (pair.first, pair.second)))
    )
    row_of, cosines = {usage: at for at, usage in enumerate(kept)}, spaces.missing(len(pairs))
    known = [at for at, pair in enumerate(pairs) if pair.first in row_of and pair.second in row_of]
    firsts, seconds = [row_of[pairs[at].first] for at in known], [row_of[pairs[at].second] for at in known]
    for setting, vectors in enumerate(map(unit, _by_setting(arrays))):
        cosines[setting, known] = np.einsum("pd,pd->p", vectors[firsts], vectors[seconds], dtype=float)
    # Rounding would otherwise order pairs whose vectors are equal, as at a static layer.
    return cosines.round(6)


def _clustered(
    methods: Methods, core_scales: Sequence[float], seed: int, word: tuple[Sequence[Usage], Sequence[Array]]
) -> Array:
    usages, arrays = word
    scores = np.full((2, len(core_scales)), np.nan)
    for setting, vectors in enumerate(_by_setting(arrays)):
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
    for setting, vectors in enumerate(_by_setting(arrays) if is_later.any() else ()):
        points = Points(vectors) if methods.is_plain else change_points(usages, vectors)
        with suppress(Undefined):
            scores[setting] = distance_of(methods.metric, points)(~is_later, is_later)
    return scores.round(6)


def _hits(problem: Problem, word: str, spaces: Spaces) -> Array:
    """Whether the sense that `tag` finds nearest is a right one. With no vector, the commonest is given."""
    usages, examples = problem.words[word], problem.examples.get(word, ())
    senses = [sense for sense, _ in agreement.sense_sizes(examples).most_common()]
    fallback = senses[0] if senses else problem.first.get(word)
    hits = np.tile(
        [float(fallback in problem.right[usage.id]) for usage in usages], (len(spaces.settings), 1)
    )
    if len(senses) < 2:
        return hits
    (kept, arrays), (known, their_arrays) = spaces.read(usages), spaces.read(examples)
    if kept and known:
        senses = [sense for sense in senses if any(example.sense == sense for example in known)]
        labels = np.array([senses.index(str(example.sense)) for example in known])
        columns = list(map(usages.index, kept))
        for setting, (vectors, theirs) in enumerate(
            zip(_by_setting(arrays), _by_setting(their_arrays), strict=True)
        ):
            answers = zip(kept, nearest_senses(theirs, labels, vectors), strict=True)
            hits[setting, columns] = [senses[answer] in problem.right[usage.id] for usage, answer in answers]
    return hits
