"""What an encoder says of each item, in every space and at every layer."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from probekit import Named, Points, Unavailable, Undefined, Usage
from probekit.analysis import agreement
from probekit.analysis.change import Distance
from probekit.protocols import Array, Clusterer, Layer, Transform
from probekit.study import Vectors, Workers
from probekit_plugins.experiments.benchmark.tasks import Problem

_USAGES_AT_ONCE = 512
DistanceIn = Callable[[Sequence[Usage], Array], Distance]


@dataclass(frozen=True)
class Spaces:
    """An encoder's vectors in several spaces. A setting is a space with one of its layers."""

    vectors: Vectors
    settings: Sequence[tuple[str, Layer]]
    maps: Sequence[Callable[[Array], Array]]
    transforms: Sequence[Named[Transform]]
    #: Why some spaces are left out.
    lacking: Sequence[str]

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
        added = [own for view in views.values() for own in view.transforms[len(vectors.transforms) :]]
        return Spaces(vectors, settings, [view.since(vectors) for view in views.values()], added, lacking)

    def remarks(self, usages: Sequence[Usage], language: str | None) -> list[str]:
        """What the spaces' transforms say of these usages. With none, what they always say."""
        return [own for transform in self.transforms for own in transform.traits.remarks(usages, language)]

    def read(self, usages: Sequence[Usage]) -> tuple[Sequence[Usage], list[Array]]:
        """The usages that have vectors, and for each space their array of (usages, layers, dimensions)."""
        word = self.vectors.read(usages)
        return word.usages, [apply(word.vectors) for apply in self.maps] if word.usages else []

    def missing(self, items: int) -> Array:
        return np.full((len(self.settings), items), np.nan)


def predictions(
    problem: Problem,
    spaces: Spaces,
    clusterer: Named[Clusterer],
    distance: DistanceIn,
    workers: Workers,
    seed: int,
) -> Sequence[Array]:
    """Arrays of (settings, items): one for ARI and one for B-cubed in induction, and otherwise just one."""
    if problem.pairs:
        starts = range(0, len(problem.pairs), _USAGES_AT_ONCE // 2)
        return [np.hstack([_cosines(problem, start, spaces) for start in starts])]
    if problem.task == "induction":
        words = map(spaces.read, problem.words.values())
        scored = workers.map(
            partial(_clustered, clusterer, len(spaces.settings), seed), words, len(problem.words)
        )
        return list(np.stack(list(scored), axis=2))
    predict: Callable[..., Array] = partial(_change, distance) if problem.task == "change" else _hits
    return [np.hstack([predict(problem, word, spaces) for word in problem.words])]


def _unit(vectors: Array) -> Array:
    with np.errstate(invalid="ignore"):
        return np.asarray(vectors / np.sqrt(np.einsum("...d,...d", vectors, vectors))[..., None])


def _cosines(problem: Problem, start: int, spaces: Spaces) -> Array:
    pairs = problem.pairs[start : start + _USAGES_AT_ONCE // 2]
    kept, arrays = spaces.read(
        list(dict.fromkeys(own for pair in pairs for own in (pair.first, pair.second)))
    )
    row, cosines = {usage: at for at, usage in enumerate(kept)}, spaces.missing(len(pairs))
    if known := [
        (at, row[p.first], row[p.second]) for at, p in enumerate(pairs) if {p.first, p.second} <= row.keys()
    ]:
        columns, first, second = np.array(known).T
        # Rounding would otherwise order pairs whose vectors are equal, as at a static layer.
        products = [
            np.einsum("pld,pld->lp", own[first], own[second], dtype=float) for own in map(_unit, arrays)
        ]
        cosines[:, columns] = np.vstack(products).round(6)
    return cosines


def _clustered(
    clusterer: Named[Clusterer], settings: int, seed: int, word: tuple[Sequence[Usage], Sequence[Array]]
) -> Array:
    usages, arrays = word
    scores = np.full((2, settings), np.nan)
    for at, vectors in enumerate(layer for own in arrays for layer in own.swapaxes(0, 1)):
        try:
            labels = clusterer.component.cluster(Points(vectors), seed).labels
        except Undefined:
            labels = np.zeros(len(usages), int)
        if found := agreement.with_gold(usages, labels):
            scores[:, at] = found["ari"], found["b_cubed"]
    return scores


def _mean_of(usages: Iterable[Usage], spaces: Spaces) -> list[Array]:
    """For each space, the mean over the usages, which are read a few at a time. None may have a vector."""
    sums: list[Array] = []
    count, remaining = 0, iter(usages)
    while part := list(islice(remaining, _USAGES_AT_ONCE)):
        kept, arrays = spaces.read(part)
        added = [own.sum(axis=0, dtype=float) for own in arrays]
        sums, count = (
            [a + b for a, b in zip(sums, added, strict=True)] if sums and kept else sums or added,
            count + len(kept),
        )
    return [own / count for own in sums]


def _change(distance: DistanceIn, problem: Problem, word: str, spaces: Spaces) -> Array:
    usages, arrays = spaces.read(problem.words[word])
    groups = [usage.meta.get(problem.change.by if problem.change else "") for usage in usages]
    second, scores = np.array([[group != groups[0] for group in groups]]), spaces.missing(1)
    for at, vectors in enumerate(layer for own in arrays if second.any() for layer in own.swapaxes(0, 1)):
        with suppress(Undefined):
            scores[at] = distance(usages, vectors)(~second, second)
    return scores.round(6)


def _hits(problem: Problem, word: str, spaces: Spaces) -> Array:
    """Whether the sense whose examples' mean is nearest is a right one."""
    usages, examples = problem.words[word], problem.examples.get(word, ())
    senses = [sense for sense, _ in agreement.sense_sizes(examples).most_common()]
    fallback = senses[0] if senses else problem.first.get(word)
    hits = np.tile(
        [float(fallback in problem.right[usage.id]) for usage in usages], (len(spaces.settings), 1)
    )
    if len(senses) < 2:
        return hits
    means = {sense: _mean_of((u for u in examples if u.sense == sense), spaces) for sense in senses}
    kept, arrays = spaces.read(usages)
    if kept and (senses := [sense for sense in senses if means[sense]]):
        centres = [_unit(np.stack([means[sense][space] for sense in senses])) for space in range(len(arrays))]
        nearness = [
            np.einsum("uld,sld->lus", _unit(own), theirs) for own, theirs in zip(arrays, centres, strict=True)
        ]
        is_right = np.array([[sense in problem.right[usage.id] for sense in senses] for usage in kept])
        nearest = np.vstack(nearness).round(6).argmax(axis=2)
        hits[:, [usages.index(usage) for usage in kept]] = is_right[np.arange(len(kept)), nearest]
    return hits
