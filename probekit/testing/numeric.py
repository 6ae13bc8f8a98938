"""Checks for metrics, clusterers and transforms, which are pure functions of arrays."""

from contextlib import suppress
from typing import Any

import numpy as np

from probekit.errors import Undefined
from probekit.points import NOISE, Clustering, Points
from probekit.protocols import Array
from probekit.study import bound
from probekit.testing.base import Checks, require
from probekit.traits import Range

_LABELS = np.repeat([0, 1, 2], 10)


def _blobs() -> Array:
    random = np.random.default_rng(0)
    return np.asarray(5 * np.eye(8)[_LABELS] + 1 + random.normal(0, 0.3, (len(_LABELS), 8)))


def _awkward() -> list[Array]:
    """Two usages, ten copies of one, and three of which two are the same."""
    return [_blobs()[:2], np.tile(_blobs()[0], (10, 1)), _blobs()[[0, 0, 15]]]


class MetricChecks(Checks):
    kind = "metric"

    def measure(self, points: Points, labels: Array) -> Array:
        clustering = Clustering(labels, coarser=np.minimum(labels, max(labels.max() - 1, 0)))
        given = clustering if self.named.traits.needs_clustering else None
        value = np.asarray(self.subject.measure(points, given), dtype=float)
        require(
            np.isfinite(value).all(),
            "It gives NaN or infinity. Raise probekit.Undefined with the reason instead.",
        )
        return value

    def test_is_pure(self) -> None:
        points = Points(_blobs())
        require(
            np.array_equal(self.measure(points, _LABELS), self.measure(points, _LABELS)),
            "Two calls disagree.",
        )
        require(np.array_equal(points.vectors, _blobs()), "It changes its input, which other metrics share.")

    def test_awkward_words(self) -> None:
        for vectors in _awkward():
            with suppress(Undefined):
                self.measure(Points(vectors), np.arange(len(vectors)) % 2)

    def test_noise(self) -> None:
        for labels in (np.where(_LABELS == 2, NOISE, _LABELS), np.full(len(_LABELS), NOISE)):
            with suppress(Undefined):
                self.measure(Points(_blobs()), labels)

    def test_works_from_distances_if_it_says_so(self) -> None:
        if not self.named.traits.needs_vectors:
            self.measure(Points(distances=Points(_blobs()).distances()), _LABELS)


class ClustererChecks(Checks):
    kind = "clusterer"

    def cluster(self, points: Points, clusterer: Any = None) -> Array:
        clustering = (clusterer or self.subject).cluster(points, 0)
        require(isinstance(clustering, Clustering), "cluster() should return a probekit.Clustering.")
        require(clustering.labels.shape == (len(points),), "There should be one label for each point.")
        require(clustering.labels.min() >= NOISE, "Labels count from 0, with -1 for noise.")
        return np.asarray(clustering.labels)

    def test_is_pure_and_seeded(self) -> None:
        points = Points(_blobs())
        require(np.array_equal(self.cluster(points), self.cluster(points)), "One seed gives two clusterings.")
        untouched = np.array_equal(points.distances(), Points(_blobs()).distances())
        require(
            untouched and np.array_equal(points.vectors, _blobs()),
            "It changes its input, which others share.",
        )

    def test_awkward_words(self) -> None:
        for vectors in _awkward():
            with suppress(Undefined):
                self.cluster(Points(vectors))

    def test_works_from_distances_if_it_says_so(self) -> None:
        if not self.named.traits.needs_vectors:
            self.cluster(Points(distances=Points(_blobs()).distances()))

    def test_search_space_names_its_options(self) -> None:
        for name, values in self.named.traits.search_space().items():
            require(hasattr(self.subject, name), f"The search space has '{name}', which is no option.")
            for value in (values.low, values.high) if isinstance(values, Range) else values:
                with suppress(Undefined):
                    self.cluster(Points(_blobs()), self.named.but(**{name: value}).component)


class TransformChecks(Checks):
    kind = "transform"

    #: For a transform with `for_encoder`: a built encoder that it suits, with 2 layers of width 4.
    encoder: Any = None

    def apply(self, fitted_on: Array, vectors: Array) -> Array:
        labels = list(range(vectors.shape[1]))
        require(self.encoder or not self.named.traits.for_encoder, "It has for_encoder, so set `encoder`.")
        named = bound(self.named, self.encoder, labels, ())
        result = np.asarray(named.component.fit(fitted_on)(vectors))
        layers = len((named.traits.relabel or list)(labels))
        require(
            result.ndim == 3 and result.shape[:2] == (len(vectors), layers),
            f"The shape is {result.shape}, not ({len(vectors)}, {layers}, dimensions). If it merges layers, "
            "add relabel().",
        )
        require(np.isfinite(result).all(), "It gives NaN or infinity.")
        return result

    def test_is_pure(self) -> None:
        vectors = _blobs().reshape(-1, 2, 4)
        require(
            np.array_equal(self.apply(vectors, vectors), self.apply(vectors, vectors)), "Two calls disagree."
        )
        require(np.array_equal(vectors.ravel(), _blobs().ravel()), "It changes its input.")

    def test_applies_to_each_usage_alone(self) -> None:
        vectors = _blobs().reshape(-1, 2, 4)
        alike = np.allclose(self.apply(vectors, vectors)[:3], self.apply(vectors, vectors[:3]), atol=1e-5)
        require(alike, "A usage's result depends on the others that it is applied with. Learn only in fit().")

    def test_awkward_words(self) -> None:
        for vectors in (vectors.reshape(-1, 2, 4) for vectors in _awkward()):
            self.apply(vectors, vectors)

    def test_says_what_it_fits_on(self) -> None:
        fit_on = self.named.traits.fit_on
        require(
            fit_on in ("word", "background", "nothing"),
            f"fit_on is {fit_on!r}, not word, background or nothing.",
        )
