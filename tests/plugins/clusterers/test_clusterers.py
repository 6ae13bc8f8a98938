import warnings

import chinese_whispers
import hdbscan
import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import cluster
from sklearn.metrics import adjusted_rand_score, silhouette_score

import probekit
from probekit import Points, Undefined
from probekit.engine.recipe.builder import Builder
from probekit.engine.registry import Registry
from probekit_plugins.clusterers.chinese_whispers import whisper
from support import noise

BUILDER = Builder(Registry())
GROUPS = np.repeat([0, 1, 2], [20, 15, 10])
seeds = st.integers(0, 1000)


def blobs(seed=0, spread=1.0):
    return 12 * np.eye(12)[GROUPS] + spread * noise(seed, len(GROUPS), 12)


def run(name, vectors, **options):
    return BUILDER.build("clusterer", {"name": name, **options}).component.cluster(Points(vectors), 0)


def same(first, second):
    return adjusted_rand_score(first, second) == 1


def partitions(count, k):
    """Every way to put the points into k clusters."""
    ways = [[0]]
    for _ in range(count - 1):
        ways = [[*way, label] for way in ways for label in range(min(max(way) + 2, k))]
    return [np.array(way) for way in ways if max(way) == k - 1]


def loss(vectors, labels):
    return sum(
        ((vectors[labels == label] - vectors[labels == label].mean(0)) ** 2).sum() for label in set(labels)
    )


@given(seeds, st.integers(2, 5))
def test_kmeans_on_a_few_points_is_the_optimum(seed, k):
    vectors = noise(seed, 7, 3)
    found = run("kmeans", vectors, k=k)
    for labels, clusters in ((found.labels, k), (found.coarser, k - 1)):
        assert loss(vectors, labels) == pytest.approx(
            min(loss(vectors, way) for way in partitions(7, clusters))
        )


@given(seeds, st.integers(2, 9))
def test_kmeans_on_ten_points_never_loses_to_scikit_learn(seed, k):
    vectors = noise(seed, 10, 30)
    assert (
        loss(vectors, run("kmeans", vectors, k=k).labels)
        <= cluster.KMeans(k, n_init=10).fit(vectors).inertia_ + 1e-9
    )


def test_kmeans_on_more_points_is_as_good_as_scikit_learn():
    ratios = [
        loss(vectors, run("kmeans", vectors, k=k).labels)
        / cluster.KMeans(k, n_init=10, random_state=0).fit(vectors).inertia_
        for vectors in (blobs(seed, 3) for seed in range(5))
        for k in (2, 4, 7)
    ]
    assert np.mean(ratios) < 1.005 and max(ratios) < 1.04


@given(seeds, st.sampled_from([("average", "cosine"), ("complete", "euclidean"), ("ward", "euclidean")]))
def test_agglomerative_is_scikit_learn_s_best_cut(seed, method):
    vectors, (linkage, distance) = noise(seed, 14, 5), method
    cuts = [
        cluster.AgglomerativeClustering(k, metric=distance, linkage=linkage).fit_predict(vectors)
        for k in range(1, 11)
    ]
    best = max(range(1, 10), key=lambda index: silhouette_score(vectors, cuts[index], metric=distance))
    found = run("agglomerative", vectors, linkage=linkage, distance=distance)
    assert same(found.labels, cuts[best]) and same(found.coarser, cuts[best - 1])


@pytest.mark.parametrize("name", ["kmeans", "agglomerative", "merging"])
def test_copies_and_pairs_have_no_clustering(name):
    with pytest.raises(Undefined, match="same vector"):
        run(name, np.tile(noise(0, 8), (10, 1)) * (1 + 1e-7 * noise(1, 10, 8)))
    with pytest.raises(Undefined, match="fewer than"):
        run(name, noise(0, 2, 8))


@pytest.mark.parametrize(
    ("name", "options", "reference"),
    [
        ("affinity-propagation", {}, cluster.AffinityPropagation(random_state=0)),
        ("dbscan", {"eps": 3.0, "distance": "chebyshev"}, cluster.DBSCAN(3.0, metric="chebyshev")),
        ("hdbscan", {}, hdbscan.HDBSCAN()),
        (
            "hdbscan",
            {"selection_epsilon": 9.0, "min_samples": 2},
            hdbscan.HDBSCAN(5, 2, cluster_selection_epsilon=9.0),
        ),
        ("mean-shift", {}, cluster.MeanShift()),
        ("mean-shift", {"bandwidth": 6.0}, cluster.MeanShift(bandwidth=6)),
        (
            "mean-shift",
            {"bandwidth": 9.0, "min_bin_frequency": 1},
            cluster.MeanShift(bandwidth=9, bin_seeding=True),
        ),
    ],
)
def test_a_clusterer_matches_its_package(name, options, reference):
    for vectors in (blobs(seed, 1.3) for seed in range(3)):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            expected = reference.fit_predict(vectors)
        assert len(set(expected)) > 1 and same(run(name, vectors, **options).labels, expected)


def test_not_converging_is_not_one_sense():
    with pytest.raises(Undefined, match="did not converge"):
        run("affinity-propagation", blobs(), max_iterations=3)


@pytest.mark.parametrize("seed", range(4))
def test_plain_whispers_match_the_package(seed):
    graph = networkx.planted_partition_graph(4, 12, 0.9, 0.03, seed=seed)
    for first, second, edge in graph.edges(data=True):
        edge["weight"] = abs(noise((first, second), 1)[0]) * 0.1 + (1 if first // 12 == second // 12 else 0.2)
    ours = whisper(graph, 20, seed)
    chinese_whispers.chinese_whispers(graph, weighting="top", iterations=20, seed=seed)
    assert len(set(ours)) == 4 and same(ours, [graph.nodes[node]["label"] for node in graph])


def test_the_modified_whispers():
    assert same(run("chinese-whispers", blobs(), cutoff=0.5).labels, GROUPS)
    assert same(run("chinese-whispers", blobs(), cutoff=0.5, hubs=8).labels, GROUPS)
    assert run("chinese-whispers", blobs(), cutoff=0.5, min_size=11).k == 2
    assert run("chinese-whispers", blobs(), cutoff=0.5, min_size=50).k == 1
    assert run("chinese-whispers", blobs(), cutoff=3.0, hubs=200).k == 18


def test_merging_can_answer_one_and_its_threshold_only_adds_clusters():
    assert same(run("merging", blobs()).labels, GROUPS)
    assert run("merging", blobs()[:20]).k == 1
    counts = [run("merging", blobs(0, 3), threshold=float(t)).k for t in np.linspace(-1, 1, 11)]
    assert counts == sorted(counts) and counts[0] == 1 < counts[-1]


def test_build_is_public():
    assert probekit.build("clusterer", "ward", k=3).component.cluster(Points(blobs()), 0).k == 3
