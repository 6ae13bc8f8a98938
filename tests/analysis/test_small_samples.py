"""Intervals keep their coverage, and tests their level, down to four values."""

import numpy as np
import pytest
from scipy import stats as scipy_stats

from probekit.analysis import stats
from probekit.analysis.correlations import spearman
from probekit_plugins.experiments.rank.agreement import beyond_baseline
from probekit_plugins.experiments.separability.measure import proportion_with_copies
from support import noise

SIZES = [4, 10, 40]


def coverage(draw, trials=2000):
    """`draw` gives an estimate and the truth. An estimate with no interval claims nothing."""
    random = np.random.default_rng(0)
    drawn = [draw(random) for _ in range(trials)]
    covered = [it.low <= truth <= it.high for it, truth in drawn if np.isfinite(it.low)]
    print(f"coverage {np.mean(covered):.3f}")
    assert len(covered) > 0.9 * trials
    return np.mean(covered)


def with_rhos(random, n, rhos):
    """Normal columns whose true Spearman correlations are given."""
    return random.multivariate_normal(np.zeros(len(rhos)), 2 * np.sin(np.pi * np.array(rhos) / 6), n).T


def a_mean(random, n):
    return stats.mean(random.normal(3, 2, n), 0), 3


def a_difference(random, n):
    return stats.difference(random.normal(1, 1, n), random.normal(0, 2, n), 0), 1


def a_paired_difference(random, n):
    shared = random.normal(0, 5, n)
    return stats.paired_difference(shared + random.normal(1, 1, n), shared + random.normal(0, 1, n), 0), 1


def a_share(random, n):
    truth = random.random()
    return stats.share(random.random(n) < truth, 0), truth


def a_rho(random, n):
    truth = random.uniform(-0.9, 0.9)
    return spearman(*with_rhos(random, n, [[1, truth], [truth, 1]]), 0), truth


@pytest.mark.parametrize("n", SIZES)
@pytest.mark.parametrize("draw", [a_mean, a_difference, a_paired_difference, a_share, a_rho])
def test_intervals_cover_93_to_98_percent(draw, n):
    assert 0.93 <= coverage(lambda random: draw(random, n)) <= 0.98


@pytest.mark.parametrize(("part", "n"), [(0, 10), (0, 40), (1, 5), (1, 10), (1, 40)])
def test_the_gain_over_a_baseline_and_the_partial_rho(part, n):
    truth = [0.6 - 0.4, (0.6 - 0.12) / np.sqrt(0.91 * 0.84)][part]
    rhos = [[1, 0.3, 0.6], [0.3, 1, 0.4], [0.6, 0.4, 1]]
    assert 0.93 <= coverage(lambda r: (beyond_baseline(*with_rhos(r, n, rhos), 0)[part], truth), 1000) <= 0.98


@pytest.mark.parametrize("n", SIZES)
def test_the_intervals_are_scipy_s(n):
    a, b = noise("a", n), 2 * noise("b", n + 1)
    for ours, theirs in (
        (stats.mean(a, 0), scipy_stats.ttest_1samp(a, 0)),
        (stats.paired_difference(a, b[1:], 0), scipy_stats.ttest_rel(a, b[1:])),
        (stats.difference(a, b, 0), scipy_stats.ttest_ind(a, b, equal_var=False)),
    ):
        assert (ours.low, ours.high) == pytest.approx(tuple(theirs.confidence_interval()))
    for hits in (0, 1, n):
        wilson = scipy_stats.binomtest(hits, n).proportion_ci(method="wilson")
        assert stats.proportion(hits, n)[1:3] == pytest.approx(tuple(wilson))


@pytest.mark.parametrize("y", [[1, 2, 3, 4], [4, 3, 2, 1], [2, 1, 4, 3, 6, 5], [1, 1, 1, 2, 2, 2]])
def test_a_small_rho_has_the_exact_p(y):
    x = np.arange(len(y))
    exact = scipy_stats.permutation_test(
        (y,),
        lambda order: abs(scipy_stats.spearmanr(x, order)[0]),
        permutation_type="pairings",
        alternative="greater",
    )
    rho = spearman(x, y, 0)
    assert rho.p == pytest.approx(exact.pvalue) and rho.high - rho.low > 0.5
    assert rho.p < 0.05 or rho.low <= 0 <= rho.high


def test_a_perfect_order_is_never_certain():
    assert all(spearman(range(n), range(n), 0).p > 0 for n in range(3, 60, 7))
    assert spearman(range(12), range(12), 0).low < 0.99
    assert spearman([0] * 5 + [1] * 5, [0] * 5 + [1] * 5, 0).p == pytest.approx(2 / 252)


def test_the_sign_flip_test_is_exact():
    a, b = noise("a", 9) + 1, noise("b", 9)
    exact = scipy_stats.permutation_test((a, b), lambda x, y: np.mean(x - y), permutation_type="samples")
    assert stats.paired_difference(a, b, 0).p == pytest.approx(exact.pvalue)


def test_a_few_equal_values_prove_nothing():
    assert np.isnan(stats.mean([0.1] * 4, 0).low) and stats.share([1] * 4, 0).low < 0.5


@pytest.mark.parametrize(("n", "least"), [(4, 0.86), (10, 0.89), (40, 0.92)])
def test_skewed_values_are_covered_less(n, least):
    assert least <= coverage(lambda random: (stats.mean(random.exponential(size=n), 0), 1)) <= 0.95


def test_many_words_of_which_few_differ_are_a_small_sample():
    assert stats.share([1] * 60, 0).low < 0.95 and np.isnan(beyond_baseline(*noise(0, 3, 9), 0)[0].low)
    assert coverage(lambda random: (stats.share(random.random(60) < 0.03, 0), 0.03), 500) >= 0.93
    assert coverage(lambda random: (spearman(random.normal(size=60), np.arange(60) < 2, 0), 0), 500) >= 0.93


def test_copies_are_no_evidence():
    hits = np.arange(20) < 15
    assert proportion_with_copies(np.tile(hits, 5), np.tile(np.arange(20), 5)) == stats.proportion(15, 20)

    def draw(random):
        rows = np.concatenate([np.arange(220), random.integers(20, size=180)])
        return proportion_with_copies((random.random(220) < 0.7)[rows], rows), 0.7

    assert 0.93 <= coverage(draw) <= 0.98
