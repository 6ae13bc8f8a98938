import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

from probekit import Points, Undefined
from probekit.points import NOISE
from probekit_plugins.clusterers.merging import Merging
from support import noise


def senses(*sizes, seed=0):
    """Unrelated senses of these sizes, and their labels."""
    labels = np.repeat(np.arange(len(sizes)), sizes)
    return Points(noise(seed, len(sizes), 200)[labels] + 0.6 * noise((seed, 1), len(labels), 200)), labels


def test_clear_senses_are_scikit_learn_s_and_odd_points_are_in_none():
    points, gold = senses(30, 12, 6, 1, 1, 2)
    labels = Merging().cluster(points, 0).labels
    theirs = AgglomerativeClustering(None, metric="cosine", linkage="average", distance_threshold=0.65)
    assert adjusted_rand_score(theirs.fit_predict(points.vectors)[:48], labels[:48]) == 1
    assert list(labels == NOISE) == list(gold > 2)


def test_the_threshold_follows_a_word_whose_usages_are_all_alike():
    points, gold = senses(20, 20)
    close = Points(points.vectors + 0.9 * noise("core", 1, 200))
    across = 1 - close.distances("cosine")[:20, 20:].mean()
    assert across > Merging().threshold
    assert adjusted_rand_score(gold, Merging().cluster(close, 0).labels) == 1


@given(st.lists(st.integers(1, 12), min_size=1, max_size=5), st.integers(1, 6), st.integers(0, 9))
def test_a_count_is_met_exactly(sizes, count, seed):
    points, _ = senses(6, *sizes, seed=seed)
    assert Merging(count=count).cluster(points, 0).k == count


def test_a_count_is_not_spent_on_odd_points():
    points, gold = senses(20, 20, 1, 1)
    labels = Merging(count=2).cluster(points, 0).labels
    assert adjusted_rand_score(gold[:40], labels[:40]) == 1
    with pytest.raises(Undefined, match="fewer than 50"):
        Merging(count=50).cluster(points, 0)


@given(st.permutations(range(40)))
def test_the_order_of_the_points_does_not_matter(order):
    points, _ = senses(20, 12, 7, 1)
    shuffled = Merging().cluster(Points(points.vectors[list(order)]), 0).labels
    assert adjusted_rand_score(Merging().cluster(points, 0).labels[list(order)], shuffled) == 1
