"""The k-means sweep with all three metrics, beside a scikit-learn loop, on ten usages a word."""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import calinski_harabasz_score, silhouette_score

import probekit
from measure import bert_or_its_shape, english_pools, timed
from probekit import Points
from probekit.study import WordVectors
from probekit_plugins.experiments.clusterability.measure import Scorer

WORDS = 20


def scikit_learn(vectors):
    losses = []
    for layer in vectors.transpose(1, 0, 2):
        most = min(9, len(np.unique(layer, axis=0)))
        fits = {k: KMeans(k, n_init=10, random_state=0).fit(layer) for k in range(2, most + 1)}
        best = max(fits, key=lambda k: silhouette_score(layer, fits[k].labels_))
        calinski_harabasz_score(layer, fits[best].labels_)
        losses.append({k: fit.labels_ for k, fit in fits.items()})
    return losses


def run(arguments, scratch):
    usages = english_pools(WORDS)[1][-10 * WORDS :]
    words = np.split(probekit.embed(usages, f"hf:{bert_or_its_shape(scratch, usages)}").vectors, WORDS)
    kmeans = probekit.build("clusterer", "kmeans")
    scorer = Scorer(
        [kmeans], [probekit.build("metric", m) for m in ("silhouette", "variance-ratio", "separability")], 0
    )

    def ours():
        for index, vectors in enumerate(words):
            scorer.of_vectors(WordVectors(usages[10 * index : 10 * index + 10], vectors, range(13)))

    theirs_seconds, theirs = timed(lambda: list(map(scikit_learn, words)))
    seconds = timed(ours)[0]
    ratios = [
        (points.within_squares(kmeans.but(k=k).component.cluster(points, 0).labels) + 1e-9)
        / (points.within_squares(labels) + 1e-9)
        for vectors, layers in zip(words, theirs, strict=True)
        for points, by_k in zip(map(Points, vectors.transpose(1, 0, 2)), layers, strict=True)
        for k, labels in by_k.items()
    ]
    assert max(ratios) <= 1 + 1e-9
    print(
        f"{1000 * seconds / WORDS:.1f} ms a word against {1000 * theirs_seconds / WORDS:.0f}: "
        f"{theirs_seconds / seconds:.0f} times."
    )
    print(
        f"The loss is never higher, and is lower in {np.mean(np.array(ratios) < 1 - 1e-9):.0%} of "
        f"{len(ratios):,} fits."
    )
