import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats as scipy_stats
from sklearn.metrics import adjusted_rand_score

from probekit.analysis import stats
from probekit.analysis.agreement import adjusted_rand, b_cubed
from probekit.analysis.correlations import spearman
from support import noise

labelings = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=20)


@given(labelings)
def test_ari_is_scikit_learn_s(pairs):
    senses, labels = np.array(pairs).T
    assert adjusted_rand(senses, labels) == pytest.approx(adjusted_rand_score(senses, labels))


@given(labelings)
def test_b_cubed_follows_its_definition(pairs):
    senses, labels = np.array(pairs).T
    same_sense, same_label = senses[:, None] == senses, labels[:, None] == labels
    precision, recall = (
        ((same_sense & same_label).sum(1) / side.sum(1)).mean() for side in (same_label, same_sense)
    )
    assert b_cubed(senses, labels) == pytest.approx(2 * precision * recall / (precision + recall))


def test_noise_is_no_cluster():
    labels = np.array([0, 0, 1, 1, -1, -1])
    assert adjusted_rand(["a", "a", "b", "b", "c", "c"], labels) == pytest.approx(
        adjusted_rand_score(["a", "a", "b", "b", "c", "c"], [0, 0, 1, 1, 2, 3])
    )


def test_intervals_agree_with_scipy_s_bootstrap():
    x = noise("x", 80)
    y = x + noise("y", 80)

    def rho(a, b):
        return scipy_stats.spearmanr(a, b).statistic

    for ours, data, statistic in ((stats.mean(x, 0), (x,), np.mean), (spearman(x, y, 0), (x, y), rho)):
        theirs = scipy_stats.bootstrap(
            data, statistic, paired=True, n_resamples=2000, method="percentile", random_state=1
        )
        assert ours.value == pytest.approx(statistic(*data))
        assert (ours.low, ours.high) == pytest.approx(tuple(theirs.confidence_interval), abs=0.025)


def test_missing_and_constant_values():
    assert spearman([1, 2, np.nan, 4, 5], [1, 2, 3, 4, np.nan], 0).n == 3
    assert np.isnan(spearman([1, 1, 1, 1], [1, 2, 3, 4], 0).value)
    assert np.isnan(stats.mean([], 0).value)


def test_paired_difference_agrees_with_a_t_test():
    first = noise("a", 200)
    second = first - 0.12 + noise("b", 200)
    assert stats.paired_difference(first, second, 0).p == pytest.approx(
        scipy_stats.ttest_rel(first, second).pvalue, abs=0.03
    )


def test_fdr_leaves_missing_values_out_of_the_family():
    np.testing.assert_allclose(stats.adjust_fdr([0.01, np.nan, 0.04, 0.03]), [0.03, np.nan, 0.04, 0.04])
