"""Highest, follows frequency, agrees, and beats guessing: each where it is false, and where it is true."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import t, ttest_ind

from probekit_plugins.experiments.rank import agreement, report
from probekit_plugins.experiments.rank.polysemy import spread_in_lens

CLAIMS = ["highest for polysemy", "tend to score", "the score agrees", "which beats"]


def findings(words, seed, is_real):
    """If it is real, words differ in spread, and frequency, the counts and the predictor follow that."""
    random = np.random.default_rng(seed)
    spreads = random.random(words)
    scores = [spread_in_lens(random.normal(size=(20, 32)) * (1 + is_real * spread)) for spread in spreads]
    frequency, reference, predicted = (
        1 + (8 * (spreads if is_real else random.random(words))).astype(int) for _ in range(3)
    )
    table = pd.DataFrame(scores, columns=["polysemy", "low", "high"]).assign(
        word=[f"w{number}" for number in range(words)],
        usages=20,
        reason=None,
        frequency=frequency,
        reference=reference // 3,
        predicted_senses=predicted,
        predicted_polysemous=predicted // 3 > 1,
    )
    measures = pd.DataFrame(agreement.measures(table, seed)).set_index("measure")
    return " ".join(report._findings(table.sort_values("polysemy", ascending=False), measures))


def test_words_that_are_alike_earn_no_claim():
    said = [findings(30, seed, is_real=False) for seed in range(40)]
    assert all(np.mean([claim in text for text in said]) <= 0.125 for claim in CLAIMS)


def test_words_that_differ_earn_them_all():
    assert all(claim in findings(30, 0, is_real=True) for claim in CLAIMS)


def test_for_two_words_the_anova_is_welch_s_test():
    samples = np.random.default_rng(0).normal([[0], [0.5]], [[1], [2]], (2, 20))
    means, margins = samples.mean(axis=1), t.ppf(0.975, 19) * samples.std(axis=1, ddof=1) / 20**0.5
    table = pd.DataFrame({"polysemy": means, "high": means + margins, "usages": 20})
    assert agreement.equal_scores_p(table) == pytest.approx(ttest_ind(*samples, equal_var=False).pvalue)
