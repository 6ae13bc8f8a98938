"""Choosing words, and showing their usages by cluster."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TypeVar

import numpy as np

from probekit import Points, ProbekitError, Usage, stats
from probekit.errors import suggest
from probekit.points import NOISE
from probekit.protocols import Array
from probekit.results import Cluster, count_of
from probekit.sampling import Reservoir, lot
from probekit.tokens import fold

T = TypeVar("T", bound=Sequence[Usage])


def only(words: Mapping[str, T], wanted: Collection[str], corpus: str) -> dict[str, T]:
    """The wanted words, in any letter case. `bank` takes `bank.n` and `bank.v`."""
    chosen: dict[str, T] = {}
    for name in wanted:
        matches = {key: us for key, us in words.items() if fold(name) in (fold(key), fold(us[0].word))}
        if not matches:
            raise ProbekitError(f"{corpus} has no word '{name}'. {suggest(name, words)[:200]}")
        chosen |= matches
    return chosen


def by_size(labels: Array) -> Array:
    """The same clusters, numbered from the largest."""
    found, first, sizes = np.unique(labels[labels != NOISE], return_index=True, return_counts=True)
    numbers = {int(found[index]): rank for rank, index in enumerate(np.lexsort((first, -sizes)))}
    return np.array([numbers.get(int(label), NOISE) for label in labels], dtype=np.int64)


def principal_places(vectors: Array) -> Array:
    """The first two principal components, each scaled to run from 0 to 1."""
    left, _, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    places = np.pad(left[:, :2], ((0, 0), (0, 2 - left[:, :2].shape[1])))
    return (places - places.min(axis=0)) / np.where(np.ptp(places, axis=0) > 0, np.ptp(places, axis=0), 1)


def clusters_of(
    usages: Sequence[Usage], points: Points, labels: Array, scatter: bool = True
) -> list[Cluster]:
    """The largest cluster first, and in each the usages nearest to its centre first."""
    numbers = by_size(labels)
    places = principal_places(points.vectors) if scatter else None
    clusters = []
    for number in sorted(set(numbers.tolist()), key=lambda n: (n == NOISE, n)):
        inside = np.flatnonzero(numbers == number)
        inside = inside[points.squared_distances[np.ix_(inside, inside)].sum(axis=1).argsort(kind="stable")]
        name = "In no cluster" if number == NOISE else f"Cluster {number + 1}"
        title = f"{name}: {count_of(len(inside), 'usage')} ({len(inside) / len(usages):.0%})"
        dots = [] if places is None else [(float(x), float(y)) for x, y in places[inside]]
        clusters.append(Cluster(title, [usages[index] for index in inside], places=dots))
    return clusters


def by_form(
    usages: Iterable[Usage], forms: Collection[str], limit: int | None, seed: int
) -> dict[str, list[Usage]]:
    """A seeded sample of each form's usages, in any letter case and whatever their lemma."""
    samples: dict[str, Reservoir[Usage]] = {fold(form): Reservoir(limit) for form in forms}
    for usage in usages:
        if sample := samples.get(fold(usage.form)):
            sample.offer(lot(seed, usage.text, usage.start), usage)
    return {form: samples[fold(form)].in_order() for form in forms}


def sense_sizes(usages: Iterable[Usage]) -> Counter[str]:
    return Counter(usage.sense for usage in usages if usage.sense)


def agreement(usages: Sequence[Usage], labels: Array) -> dict[str, float]:
    """ARI and B-cubed on the labelled usages. With one sense, or no two that share one, they say nothing."""
    labelled = [index for index, usage in enumerate(usages) if usage.sense]
    senses = [usages[index].sense for index in labelled]
    if not 1 < len(set(senses)) < len(senses):
        return {}
    return {
        "ari": stats.adjusted_rand(senses, labels[labelled]),
        "b_cubed": stats.b_cubed(senses, labels[labelled]),
    }
