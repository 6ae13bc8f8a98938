"""The answer that opens a recipe's report, and that of `compare`: yes or no, which layer, and who leads."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import probekit
from probekit import Result
from probekit.analysis.standings import Measure, standings
from probekit.api.comparing import _result as compared
from probekit.present.answers import with_answer
from simulated import rates, said
from support import Given

STUDY = SimpleNamespace(corpus=probekit.Named("c", "c", Given([])), seed=0)


def answer(statistic, strengths, seed, words=40, are_copies=False):
    """`strengths` has a row for each encoder, and in it how far each layer follows the gold."""
    random, frames = np.random.default_rng(seed), []
    gold = {"mean": np.ones(words), "auc": np.arange(words) % 2, "spearman": random.normal(size=words)}
    for label, by_layer in zip("abcdefghi", strengths, strict=False):
        draw = np.random.default_rng([seed, 1]) if are_copies else random
        values = np.outer(by_layer, gold[statistic]) + draw.normal(size=(len(by_layer), words))
        layer, word = np.indices(values.shape).reshape(2, -1)
        cells = {"layer": layer + 1, "word": word.astype(str), "gold": gold[statistic][word]}
        frames.append(pd.DataFrame(cells | {"corpus": "c", "encoder": label, "value": values.ravel()}))
    found = standings(pd.concat(frames), Measure("m", statistic, 0), ["layer"], 0)
    return with_answer(Result("", [], {}), [STUDY], "", found, asks_whether=True)


@pytest.mark.parametrize("statistic", ["mean", "auc", "spearman"])
def test_the_best_of_twelve_layers_of_noise(statistic):
    def claims(seed):
        return said(answer(statistic, [[0] * 12], seed).findings, "Yes.", "No.", "does best", "Every other")

    assert rates(claims, 20).are_chance()


def test_the_best_of_four_encoders_of_noise():
    def claims(seed):
        result = answer("spearman", [[0] * 3] * 4, seed)
        in_compare = {"leads in compare": "leads" in compared(result.tables["item_scores"], 0).findings[0]}
        return said(result.findings, "Yes.", "leads", "clearly ahead") | in_compare

    assert rates(claims, 12).are_chance()


def test_equally_good_encoders_and_layers():
    def claims(seed):
        result = answer("mean", [[1, 1]] * 2, seed)
        assert result.findings[0].startswith("Yes.")
        in_compare = {"leads in compare": "leads" in compared(result.tables["item_scores"], 0).findings[0]}
        return said(result.findings, "leads", "clearly ahead", "Every other layer") | in_compare

    assert rates(claims, 20).are_chance()


def test_two_copies_of_one_encoder_tie():
    result = answer("spearman", [[0, 1]] * 2, 0, are_copies=True)
    for [finding] in (result.findings, compared(result.tables["item_scores"], 0).findings):
        assert "leads" not in finding and f"b (score {result.tables['standings'].score[1]:.2f})" in finding


def test_one_good_layer_of_twelve_in_one_encoder_of_two():
    def claims(seed):
        result = answer("spearman", [[0] * 8 + [1] + [0] * 3, [0] * 12], seed, words=56)
        found = said(result.findings, "Yes.", "a leads", "best at layer 9", "clearly ahead of b")
        found |= said(result.findings, "Every other layer")
        return found | {"in compare": "a leads" in compared(result.tables["item_scores"], 0).findings[0]}

    found = rates(claims, 4)
    assert found.pop("Every other layer") >= 0.5 and min(found.values()) >= 0.75


def test_the_reverse_is_found():
    assert answer("auc", [[-2]], 0).findings[0].startswith("No.")


def test_an_encoder_that_is_ahead_but_no_better_than_chance_does_not_lead():
    result = answer("mean", [[-1], [-3]], 0)
    for [finding] in (result.findings, compared(result.tables["item_scores"], 0).findings):
        assert "leads" not in finding and "clearly below" in finding and "clearly ahead of b" in finding


def test_runs_that_were_saved_with_no_baseline_still_compare():
    items = answer("mean", [[3], [1]], 0).tables["item_scores"].drop(columns="baseline")
    assert "a leads" in compared(items, 0).findings[0]
