import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import accuracy_score, roc_auc_score

from probekit.analysis import scores

ROWS = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 1), st.integers(0, 3)), max_size=30)


@given(ROWS)
def test_scorers_match_scipy_and_scikit_learn_on_the_weighted_sample(rows):
    values, gold, weights = np.array([*rows, (1, 0, 1), (2, 1, 1)], float).T
    x, y = (np.repeat(side, weights.astype(int)) for side in (values, gold))
    for scorer, expected in ((scores.spearman, stats.spearmanr(x, y)[0]), (scores.auc, roc_auc_score(y, x))):
        assert scores.score(scorer, values, gold, weights[None])[0] == pytest.approx(expected)
    best = max(accuracy_score(gold, values > cut) for cut in range(-1, 7))
    assert accuracy_score(gold, values > scores.best_threshold(values, gold)) == best


def test_a_mean_s_interval_and_test_are_student_s():
    first, second = np.random.default_rng(0).uniform(size=(2, 12))
    jackknife = scores.Jackknife(list("abcdefghijkl"), 0)
    assert jackknife.estimate(scores.mean, first, first)[1:3] == pytest.approx(
        stats.ttest_1samp(first, 0).confidence_interval()
    )
    assert jackknife.difference(scores.mean, first, second, first).p == pytest.approx(
        stats.ttest_rel(first, second).pvalue
    )


@pytest.mark.parametrize(("words", "each"), [(24, 1), (26, 10), (150, 2)])
def test_intervals_cover_and_tests_hold_when_a_word_s_items_are_alike(words, each):
    draw, names = np.random.default_rng(0), np.repeat(np.arange(words), each).astype(str)
    jackknife, covered, false_alarms = scores.Jackknife(names, 0), [], []
    for _ in range(300):
        gold, one, two = draw.normal(size=(3, words)).repeat(each, axis=1) + draw.normal(
            size=(3, words * each)
        )
        found = jackknife.estimate(scores.spearman, gold + one, gold)
        covered.append(found.low < 6 / np.pi * np.arcsin(0.5**0.5 / 2) < found.high)
        false_alarms.append(jackknife.difference(scores.spearman, gold + one, gold + two, gold).p < 0.05)
    print(f"\n{words} words: {np.mean(covered):.1%} covered, {np.mean(false_alarms):.1%} false alarms")
    assert 0.92 <= np.mean(covered) <= 0.98 and np.mean(false_alarms) <= 0.08
