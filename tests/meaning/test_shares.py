from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from probekit.meaning.tags import UNCHECKED, Tagged, estimate_shares
from probekit.meaning.tags.estimator import shares_in_the_text


def tagged(random, truth, confusion, count, checked):
    """By a tagger that is sure of itself, and wrong as often as the confusion matrix says."""
    senses = random.choice(len(truth), count, p=truth)
    tags = (random.random((count, 1)) > np.cumsum(confusion, axis=1)[senses]).sum(axis=1)
    is_random = np.arange(count) < checked
    chances = 0.1 / len(truth) + 0.9 * np.eye(len(truth))[tags]
    return Tagged(tags, chances, np.where(is_random, senses, UNCHECKED), is_random, np.arange(1.0, count + 1))


def estimated(usages):
    return estimate_shares(usages, np.full(len(usages.tags), -1))


def test_with_every_usage_checked_the_interval_is_jeffreys_s():
    usages = tagged(np.random.default_rng(0), [0.7, 0.3], np.eye(2), 80, 80)
    shares, hits = estimated(usages), (usages.labels == 0).sum()
    assert (shares.share[0], shares.status) == (hits / 80, "all checked")
    assert [shares.low[0], shares.high[0]] == pytest.approx(
        stats.beta.ppf([0.025, 0.975], hits + 0.5, 80.5 - hits)
    )


def test_the_estimate_is_the_textbook_s_difference_estimator():
    usages = tagged(np.random.default_rng(0), [0.5, 0.5], [[0.9, 0.1], [0.3, 0.7]], 400, 40)
    residuals = (usages.labels[:40] == 0) - usages.chances[:40, 0]
    share = usages.chances[:, 0].mean() + residuals.mean()
    margin = stats.t.ppf(0.975, 39) * np.sqrt((1 - 40 / 400) * (residuals.var(ddof=1) + 1 / 39) / 40)
    ours = shares_in_the_text(usages)
    assert [ours.share[0], ours.low[0], ours.high[0]] == pytest.approx(
        [share, share - margin, share + margin]
    )


def test_a_random_sample_corrects_a_slanted_tagger():
    random, confusion, held, errors = np.random.default_rng(0), [[0.95, 0.05], [0.5, 0.5]], [], []
    for _ in range(200):
        usages = tagged(random, [0.44, 0.56], confusion, 400, 30)
        shares = estimated(usages)
        held.append(shares.low[0] <= 0.44 <= shares.high[0])
        errors.append([shares.share[0] - 0.44, (usages.tags == 0).mean() - 0.44])
    corrected, counted = np.mean(errors, axis=0)
    assert np.mean(held) >= 0.92 and abs(corrected) < 0.02 and counted > 0.2


def test_intervals_narrow_with_the_sample_and_a_draft_is_as_counted():
    widths = []
    for checked in (0, 19, 30, 200):
        usages = tagged(np.random.default_rng(1), [0.5, 0.5], np.eye(2), 2000, checked)
        shares = estimated(usages)
        widths.append(shares.high[0] - shares.low[0])
        assert (shares.status == "draft") == (checked < 20)
        assert checked >= 20 or shares.share[0] == pytest.approx((usages.tags == 0).mean())
    assert widths[0] > widths[1] > 0.3 > widths[2] > 2 * widths[3]


def test_chosen_checks_neither_join_the_sample_nor_end_it():
    usages = tagged(np.random.default_rng(1), [0.5, 0.5], np.eye(2), 2000, 30)
    assert estimated(replace(usages, is_random=np.zeros(2000, bool))).status == "draft"
    is_random = usages.is_random & (np.arange(2000) != 4)
    assert list(replace(usages, is_random=is_random).sample) == [*range(4), *range(5, 30)]


def test_the_sample_ends_at_a_skipped_usage():
    usages = tagged(np.random.default_rng(1), [0.5, 0.5], np.eye(2), 200, 30)
    usages.labels[7], usages.is_random[7] = UNCHECKED, False
    assert list(usages.sample) == list(range(7))


def test_a_sentence_is_drawn_once_and_in_proportion_to_its_copies():
    random, firsts = np.random.default_rng(0), []
    for _ in range(400):
        keys = random.exponential(size=51).repeat([50, *[1] * 50])
        order = replace(tagged(random, [0.5, 0.5], np.eye(2), 100, 0), keys=keys).order
        assert len(order) == 51
        firsts.append(order[0] == 0)
    assert np.mean(firsts) == pytest.approx(0.5, abs=0.07)


def test_a_period_that_is_checked_in_full_does_not_dilute_another_s_correction():
    random, errors = np.random.default_rng(0), []
    for _ in range(100):
        # Every tag is 0. That is right in the first period, and wrong in the second.
        senses, keys = np.repeat([0, 1], 300), random.exponential(size=600)
        is_random = (senses == 0) | (keys < np.sort(keys[300:])[30])
        labels = np.where(is_random, senses, UNCHECKED)
        errors.append(
            estimated(Tagged(senses * 0, np.eye(2)[senses * 0], labels, is_random, keys)).share[1] - 0.5
        )
    assert abs(np.mean(errors)) < 0.04


def test_a_sense_that_few_documents_hold_gets_a_wider_interval():
    senses = np.repeat([0, 1], [40, 160])
    usages = Tagged(senses, np.eye(2)[senses], senses, np.zeros(200, bool))
    spread, bunched, few = (
        estimate_shares(usages, documents)
        for documents in (np.arange(200) % 10, np.arange(200) // 20, np.arange(200) // 50)
    )
    assert bunched.high[0] - bunched.low[0] > 3 * (spread.high[0] - spread.low[0])
    assert few.high[0] == estimated(usages).high[0]
