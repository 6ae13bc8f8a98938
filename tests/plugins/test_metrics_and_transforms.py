import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA
from sklearn.metrics import calinski_harabasz_score, silhouette_score
from sklearn.preprocessing import StandardScaler, normalize

import probekit
from probekit import Clustering, Points, Undefined
from support import noise

METRICS = {
    name: probekit.build("metric", name).component
    for name in ("selfsim", "paircos", "variance", "silhouette", "variance-ratio", "separability")
}


@given(st.integers(0, 1000), st.sampled_from(["euclidean", "cosine"]))
def test_metrics_match_scikit_learn_and_scipy(seed, distance):
    vectors, labels = noise(seed, 10, 6), np.array([0, 0, 0, 1, 1, 1, 1, 2, 2, 3])
    coarser = np.minimum(labels, 2)

    def loss(parts):
        return sum(vectors[parts == part].var(axis=0).sum() * (parts == part).sum() for part in set(parts))

    expected = {
        "selfsim": 1 - pdist(vectors, "cosine").mean(),
        "paircos": 1 - pdist(vectors, "cosine"),
        "variance": np.sqrt(StandardScaler().fit(vectors).var_).mean(),
        "silhouette": silhouette_score(vectors, labels, metric=distance),
        "variance-ratio": calinski_harabasz_score(vectors, labels) * 3 / 6,
        "separability": loss(labels) / loss(coarser),
    }
    for name, metric in METRICS.items():
        assert metric.measure(Points(vectors), Clustering(labels, distance, coarser)) == pytest.approx(
            expected[name]
        )


def test_noise_is_counted_and_left_out():
    vectors, clustering = noise(0, 6, 4), Clustering([0, 0, 1, 1, -1, -1])
    assert (clustering.k, clustering.noise) == (2, pytest.approx(1 / 3))
    assert METRICS["silhouette"].measure(Points(vectors), clustering) == pytest.approx(
        silhouette_score(vectors[:4], [0, 0, 1, 1])
    )
    with pytest.raises(Undefined, match="one cluster fewer"):
        METRICS["separability"].measure(Points(vectors), clustering)


@pytest.mark.parametrize(
    ("name", "reference"),
    [
        ("standardise", lambda fit, given: StandardScaler().fit(fit).transform(given)),
        ("pca:3", lambda fit, given: PCA(3).fit(fit).transform(given)),
        ("normalise", lambda fit, given: normalize(given)),
    ],
)
def test_transforms_match_scikit_learn_at_each_layer(name, reference):
    fit, other = noise("fit", 20, 2, 6), noise("other", 5, 2, 6)
    ours = probekit.build("transform", name).component.fit(fit)(other)
    for layer in (0, 1):
        np.testing.assert_allclose(ours[:, layer], reference(fit[:, layer], other[:, layer]), atol=1e-5)


def test_averaging_layers():
    vectors, transform = noise(0, 3, 13, 4), probekit.build("transform", "average-layers").component
    np.testing.assert_allclose(transform.fit(vectors)(vectors)[:, 0], vectors[:, 9:].mean(axis=1))
    assert [transform.relabel(layers) for layers in (range(13), [1], [2, 8])] == [
        ["9 to 12"],
        [1],
        ["2 and 8"],
    ]
