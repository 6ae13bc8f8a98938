import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr, ttest_rel
from sklearn.metrics import roc_auc_score

from probekit.analysis.standings import Measure, paired_tests, standings


def frame(values, gold=0, encoder="e"):
    """From (layers, words), with layers from 1."""
    layers, words = np.indices(values.shape)
    cells = {"layer": layers + 1, "word": np.char.mod("w%d", words), "value": values}
    cells["gold"] = np.broadcast_to(gold, values.shape)
    return pd.DataFrame({name: cell.ravel() for name, cell in cells.items()}).assign(
        corpus="c", encoder=encoder
    )


@pytest.mark.parametrize("statistic", ["mean", "auc", "spearman"])
def test_a_clear_best_layer_keeps_its_own_score(statistic):
    random = np.random.default_rng(0)
    gold = random.integers(2, size=60) if statistic == "auc" else random.uniform(1, 2, 60)
    values = random.normal(size=(3, 60)) / 5 + np.outer([0, 1, 0], gold) / (2 if statistic == "mean" else 1)
    [found] = standings(frame(values, gold), Measure("m", statistic), ["layer"], 0)
    scorers = {
        "mean": lambda g, v: v.mean(),
        "auc": roc_auc_score,
        "spearman": lambda g, v: spearmanr(g, v)[0],
    }
    expected = scorers[statistic](gold, values[1])
    assert found.best == {"layer": 2} and not found.as_good
    assert (found.score.value, found.best_score) == pytest.approx((expected, expected), abs=1e-5)


def test_choosing_among_equal_layers_flatters_the_best_score_and_not_the_held_out_one():
    random = np.random.default_rng(0)
    runs = [standings(frame(random.normal(size=(8, 30))), Measure("m"), ["layer"], 0)[0] for _ in range(60)]
    assert (
        np.mean([run.best_score for run in runs])
        > 0.2
        > 0.07
        > abs(np.mean([run.score.value for run in runs]))
    )
    assert np.mean([{"layer": 1} in (run.best, *run.as_good) for run in runs]) >= 0.9


def test_a_paired_test_of_means_is_student_s():
    first, second = np.random.default_rng(0).normal(size=(2, 1, 40))
    found = standings(pd.concat([frame(first + 0.5), frame(second, encoder="f")]), Measure("m"), ["layer"], 0)
    tests = paired_tests(pd.concat(standing.items for standing in found), 0)
    assert tests.p[0] == pytest.approx(ttest_rel(first[0] + 0.5, second[0]).pvalue, rel=1e-3)
