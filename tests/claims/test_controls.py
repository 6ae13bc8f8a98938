"""The claim that an encoder is above its controls."""

import numpy as np
import pytest

import probekit
from probekit import Result
from probekit.analysis.standings import ITEM_SCORES, Measure, item_scores
from probekit.present.controls import with_controls
from simulated import Noisy, rates, tagged
from support import Given

WORDS = np.arange(26).astype(str)


def scored(values):
    keys, gold = {"corpus": "c", "encoder": "e"}, np.zeros(len(WORDS))
    return Result("", [], {ITEM_SCORES: item_scores(keys, Measure("m"), WORDS, WORDS, gold, values)})


def controlled(ours, *controls):
    return with_controls(scored(ours), {f"k{n}": {"e": scored(own)} for n, own in enumerate(controls)}, {}, 0)


def above(gain, seed):
    ours, *controls = np.random.default_rng(seed).normal(size=(4, len(WORDS)))
    result = controlled(ours + gain, *controls)
    return {"a margin with no doubt": result.findings[0].count("not significant") < len(controls)}


def test_an_encoder_that_is_no_better_than_three_controls():
    assert rates(lambda seed: above(0, seed), 20).are_chance()


def test_one_that_is():
    assert min(rates(lambda seed: above(1.5, seed), 4).values()) == 1


@pytest.mark.parametrize("lacking", [0, 1])
def test_both_scores_and_their_margin_are_of_the_same_words(lacking):
    values = np.random.default_rng(0).random((2, len(WORDS)))
    values[1 - lacking, :5] = 9
    values[lacking, :5] = np.nan
    result, (ours, theirs) = controlled(*values), values[:, 5:].mean(axis=1)
    row = result.tables["controls"].iloc[0]
    assert (row.score, row.control_score, row.margin) == pytest.approx((ours, theirs, ours - theirs))
    assert all(fact in result.findings[0] for fact in (f"{ours:.2f}", "21 words", f"{theirs:.2f}"))


@pytest.mark.parametrize("strength", [0, 2])
def test_the_benchmark_s_controls(strength):
    corpus = Given(usage for word in WORDS[:12] for usage in tagged(f"w{word}", 2, 10))
    settings = {"experiment.spaces": {"raw": []}}
    table = probekit.benchmark(Noisy(0, [strength]), corpus, controls=True, set=settings).tables["controls"]
    assert table.control.nunique() == 3 and set(table.real & (table.margin > 0)) == {bool(strength)}
