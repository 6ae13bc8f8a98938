import numpy as np
import pytest
from scipy.stats import beta

from probekit.meaning.tags import UNCHECKED, Tagged, estimate_shares


def tagged(random, truth, confusion, count, checked):
    """By a tagger that is sure of itself, and wrong as often as the confusion matrix says."""
    senses = random.choice(len(truth), count, p=truth)
    tags = (random.random((count, 1)) > np.cumsum(confusion, axis=1)[senses]).sum(axis=1)
    is_random = np.arange(count) < checked
    chances = 0.1 / len(truth) + 0.9 * np.eye(len(truth))[tags]
    return Tagged(tags, chances, np.where(is_random, senses, UNCHECKED), is_random)


def test_with_every_usage_checked_the_interval_is_jeffreys_s():
    usages = tagged(random := np.random.default_rng(0), [0.7, 0.3], np.eye(2), 80, 80)
    share, low, high = (values[0] for values in estimate_shares(usages, random))
    hits = (usages.labels == 0).sum()
    assert share == hits / 80
    assert [low, high] == pytest.approx(beta.ppf([0.025, 0.975], hits + 0.5, 80.5 - hits), abs=0.01)


def test_a_random_sample_corrects_a_slanted_tagger():
    random, confusion, held, errors = np.random.default_rng(0), [[0.95, 0.05], [0.5, 0.5]], [], []
    for _ in range(100):
        usages = tagged(random, [0.44, 0.56], confusion, 400, 30)
        share, low, high = (values[0] for values in estimate_shares(usages, random))
        held.append(low <= 0.44 <= high)
        errors.append([share - 0.44, (usages.tags == 0).mean() - 0.44])
    corrected, counted = np.mean(errors, axis=0)
    assert np.mean(held) >= 0.9 and abs(corrected) < 0.05 and counted > 0.2


def test_intervals_narrow_with_the_sample_and_an_unchecked_share_is_as_counted():
    random, widths = np.random.default_rng(0), []
    for checked in (0, 30, 200):
        usages = tagged(np.random.default_rng(1), [0.5, 0.5], np.eye(2), 2000, checked)
        share, low, high = estimate_shares(usages, random)
        widths.append(high[0] - low[0])
        assert checked or share[0] == (usages.tags == 0).mean()
    assert widths[0] > 0.3 > widths[1] > 2 * widths[2]


def test_chosen_checks_are_no_evidence_about_the_other_usages():
    usages = tagged(np.random.default_rng(1), [0.5, 0.5], np.eye(2), 2000, 30)
    chosen = Tagged(usages.tags, usages.chances, usages.labels, np.zeros(2000, bool))
    _, low, high = estimate_shares(chosen, np.random.default_rng(0))
    assert high[0] - low[0] > 0.3


def test_rare_errors_that_a_sample_may_miss_are_allowed_for():
    random, confusion, held = np.random.default_rng(0), [[1, 0], [0.1, 0.9]], []
    for _ in range(100):
        _, low, high = estimate_shares(tagged(random, [0.5, 0.5], confusion, 3000, 30), random)
        held.append(low[0] <= 0.5 <= high[0])
    assert np.mean(held) >= 0.9
