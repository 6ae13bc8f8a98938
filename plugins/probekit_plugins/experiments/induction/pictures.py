"""One word's clusters as sentences, and as PCA and UMAP pictures."""

import warnings
from collections import Counter
from collections.abc import Sequence
from importlib.util import find_spec

import numpy as np

from probekit import Named, Points, Undefined
from probekit.points import NOISE
from probekit.protocols import Array, Clusterer
from probekit.results import Cluster, Panel, Series, WordEntry, count_of
from probekit.study import WordVectors
from probekit_plugins.experiments.common.words import by_size, clusters_of, principal_places

_MOST_COLOURS = 5
_LEAST_FOR_UMAP = 5


def has_umap() -> bool:
    return find_spec("umap") is not None


def cluster_word(
    name: str, word: WordVectors, clusterer: Named[Clusterer], seed: int
) -> tuple[WordEntry, Array | None]:
    points = Points(word.vectors[:, -1])
    try:
        clustering = clusterer.component.cluster(points, seed)
    except Undefined as reason:
        return WordEntry(name, f"not clustered: {reason}", [Cluster("Usages", word.usages)]), None
    summary = f"{count_of(clustering.k, 'cluster')} · {count_of(len(points), 'usage')}"
    return WordEntry(name, summary, clusters_of(word.usages, points, clustering.labels)), by_size(
        clustering.labels
    )


def draw(
    name: str, word: WordVectors, labels: Array, colours: Sequence[str], umap: bool, seed: int
) -> list[Panel]:
    vectors = word.vectors[:, -1]
    groups = {
        "sense": [usage.sense or "no label" for usage in word.usages],
        "cluster": ["noise" if label == NOISE else f"cluster {label + 1}" for label in labels],
        "pos": [f"part of speech {usage.pos}" if usage.pos else "no label" for usage in word.usages],
    }
    projections = {"PCA": principal_places(vectors)}
    if umap and len(vectors) >= _LEAST_FOR_UMAP:
        projections["UMAP"] = _umap(vectors, seed)
    return [
        Panel(f"{name} · {method} by {colour}", f"{method} 1", f"{method} 2", _series(places, groups[colour]))
        for method, places in projections.items()
        for colour in colours
    ]


def _series(places: Array, groups: Sequence[str]) -> list[Series]:
    commonest = [group for group, _ in Counter(groups).most_common(_MOST_COLOURS)]
    shown = np.array([group if group in commonest else "others" for group in groups])
    return [
        Series(group, places[shown == group, 0], places[shown == group, 1], style="points")
        for group in [*commonest, "others"]
        if group in shown
    ]


def _umap(vectors: Array, seed: int) -> Array:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from umap import UMAP

        model = UMAP(n_neighbors=min(15, len(vectors) - 1), random_state=seed, n_jobs=1)
        return np.asarray(model.fit_transform(vectors))
