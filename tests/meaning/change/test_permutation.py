from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, cosine, jensenshannon, pdist

import probekit
from probekit import Clustering, Points
from probekit.analysis import stats
from probekit.meaning.change.permutation import best_split, distance_of

CENTROIDS = probekit.build("metric", "centroid-distance")


def scored(vectors, groups, documents=None, are_ordered=False, metric=CENTROIDS, permutations=199, seed=0):
    documents = np.arange(len(groups)) if documents is None else documents
    distance = distance_of(metric, Points(vectors))
    return best_split(
        distance, np.array(groups), documents, are_ordered, permutations, np.random.default_rng(seed)
    )


@given(st.integers(2, 40), st.integers(2, 40), st.integers(0, 999))
def test_the_metrics_match_scipy(first, second, seed):
    random = np.random.default_rng(seed)
    a, b = 2 + random.normal(size=(first, 9)), 2 + random.normal(size=9) / 2 + random.normal(size=(second, 9))
    across, within = cdist(a, b, "cosine"), [1 - pdist(own, "cosine").mean() for own in (a, b)]
    expected = {
        "mean-distance": across.mean(),
        "centroid-distance": 1 - (1 - across.mean()) / np.sqrt(np.prod(within)),
        "neighbour-distance": (across.min(axis=0).mean() + across.min(axis=1).mean()) / 2,
        "sense-divergence": jensenshannon(
            *(np.bincount(own.argmax(axis=1), minlength=9) for own in (a, b)), 2
        ),
    }
    points, labels = Points(np.vstack([a, b])), Clustering(np.repeat([0, 1], [first, second]))
    for name, value in expected.items():
        assert probekit.build("metric", name).component.measure(points, labels) == pytest.approx(
            value, abs=1e-7
        )


def test_p_is_that_of_all_permutations_of_the_documents():
    random = np.random.default_rng(3)
    documents = np.repeat(np.arange(8), 4)
    vectors = 2 + random.normal(size=(32, 6)) + 0.6 * random.normal(size=(8, 6))[documents]
    found = scored(vectors, documents // 4, documents, permutations=4999)
    every = [
        CENTROIDS.component.measure(Points(vectors), Clustering(np.isin(documents, chosen)))
        for chosen in combinations(range(8), 4)
    ]
    assert found.p == pytest.approx(np.mean(np.array(every) >= found.value - 1e-9), rel=0.3)


@pytest.mark.parametrize(("groups", "are_ordered"), [(2, False), (6, True), (4, False)])
def test_false_alarms_are_one_in_twenty_whatever_split_is_chosen(groups, are_ordered):
    random, documents, alarms = np.random.default_rng(groups), np.repeat(np.arange(24), 3), []
    for seed in range(400):
        vectors = 1 + random.normal(size=(72, 8)) + random.normal(size=(24, 8))[documents]
        given = (vectors, documents % groups)
        alarms.append([scored(*given, own, are_ordered, seed=seed).p < 0.05 for own in (documents, None)])
    by_document, by_usage = np.mean(alarms, axis=0)
    assert 0.02 < by_document < 0.08 and by_usage > 0.3


def test_documents_that_hold_both_groups_keep_the_rate_too():
    random, documents, alarms = np.random.default_rng(0), np.repeat(np.arange(20), 4), []
    for seed in range(600):
        vectors = 1 + random.normal(size=(80, 8)) + random.normal(size=(20, 8))[documents]
        alarms.append(scored(vectors, random.permutation(80) % 2, documents, seed=seed).p < 0.05)
    assert 0.03 < np.mean(alarms) < 0.07


def test_the_interval_covers_the_true_distance():
    random, groups, covered = np.random.default_rng(0), np.repeat([0, 1], 40), []

    def drawn(groups):
        return 1 + np.outer(groups, [2, -1, 0, 0, 0, 0]) + random.normal(size=(len(groups), 6))

    true = cosine(*(Points(drawn(np.full(100_000, side))).unit_vectors.mean(axis=0) for side in (0, 1)))
    for seed in range(300):
        found = scored(drawn(groups), groups, permutations=19, seed=seed)
        covered.append(found.low <= true <= found.high)
    assert 0.92 <= np.mean(covered) <= 0.985


def test_a_series_turns_where_it_was_made_to_and_any_metric_will_do():
    groups = np.repeat(np.arange(5), 12)
    vectors = 1 + np.random.default_rng(0).normal(size=(60, 8)) / 2 + np.outer(groups >= 3, np.arange(8) - 4)
    for metric in (CENTROIDS, probekit.build("metric", "silhouette")):
        found = scored(vectors, groups, are_ordered=True, metric=metric, permutations=99)
        assert list(found.later) == [False, False, False, True, True] and found.p == 0.01
    apart = scored(vectors, np.minimum(groups, 3), are_ordered=False)
    assert list(apart.later) == [False, False, False, True]


def test_a_share_s_interval_allows_for_documents():
    random, documents, covered = np.random.default_rng(0), np.repeat(np.arange(15), 8), []
    for _ in range(600):
        hits = random.random(120) < random.beta(0.6, 1.4, 15)[documents]
        ours, naive = stats.proportion_in_clusters(hits, documents), stats.proportion(hits.sum(), 120)
        covered.append([own.low <= 0.3 <= own.high for own in (ours, naive)])
    assert np.mean(covered, axis=0)[0] > 0.93 > 0.8 > np.mean(covered, axis=0)[1]
    alone = stats.proportion_in_clusters(np.arange(50) < 10, np.arange(50))
    assert alone[:3] == pytest.approx(stats.proportion(10, 50)[:3], abs=0.003)
