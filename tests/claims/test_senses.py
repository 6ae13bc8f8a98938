"""Several senses, a gap, a set phrase and first in: each where it is false, and where it is true."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

import probekit
from probekit import Points, ProbekitError
from probekit.meaning.naming import set_phrases
from samples import KITCHEN, MONEY, RIVER, bank_inventory, bank_usages
from support import Bag, Oracle, marked, noise, two_sense_word

MERGING = probekit.build("clusterer", "merging").component


def senses_found(shares, usages, seed):
    """Two usages of a sense have a cosine of about .5, as in SemCor, and two of different senses .15."""
    senses = np.repeat(np.arange(len(shares)), np.round(np.array(shares) * usages).astype(int))
    centres = 0.15**0.5 * noise((seed, "word"), 128) + 0.35**0.5 * noise((seed, "senses"), len(shares), 128)
    return MERGING.cluster(Points(centres[senses] + 0.5**0.5 * noise(seed, len(senses), 128)), seed).k


@pytest.mark.parametrize("usages", [10, 100, 400])
def test_one_sense_is_not_called_several(usages):
    assert np.mean([senses_found([1], usages, seed) > 1 for seed in range(20)]) <= 0.05


def test_a_sense_of_one_usage_in_twenty_is_found():
    assert np.mean([senses_found([0.95, 0.05], 100, seed) == 2 for seed in range(20)]) >= 0.9


def test_senses_that_some_resamples_merge_are_not_stated_as_a_fact():
    usages = [usage for word in ("bank", "band", "bass") for usage in two_sense_word(word, 10)]
    run = probekit.senses(usages, encoder=Oracle(0.35), space="raw", set={"experiment.calibrate": False})
    words = run.tables["words"].set_index("word")
    in_doubt = (words.senses > 1) & (words.senses_low == 1)
    assert in_doubt.to_dict() == {"bank": False, "band": True, "bass": False}
    for entry in run.result.sections[0].blocks[1].entries:
        finding = next(finding for finding in run.findings if finding.startswith(entry.word))
        assert ("may have" in finding) == ("may have" in entry.summary) == in_doubt[entry.word]


def random_usages(count, seed, planted=0):
    """Words are drawn independently, by Zipf's law. The commonest are articles and prepositions."""
    content = ["".join(letters) + "k" for letters in product("bdfglmprst", "aeiou", "bdglmnprt", "aiou")]
    words = ["the", "of", "in", "a", "on", "for", *content]
    rates = 1 / np.arange(1, len(words) + 1)
    rows = np.random.default_rng(seed).choice(words, (count, 20), p=rates / rates.sum())
    rows[:planted, 9] = "under"
    return [marked(f"{' '.join(row[:10])} «board» {' '.join(row[10:])}", "board") for row in rows]


@pytest.mark.parametrize("usages", [20, 100, 300])
def test_chance_neighbours_make_no_set_phrase(usages):
    assert np.mean([bool(set_phrases(random_usages(usages, seed), "en")) for seed in range(20)]) <= 0.05


def test_a_phrase_in_one_usage_of_twenty_is_a_set_phrase():
    found = [[phrase.text for phrase in set_phrases(random_usages(100, seed, 5), "en")] for seed in range(10)]
    assert found.count(["under board"]) >= 9


def tagged(*topics):
    """Eight words, each with the senses river and money in the inventory."""
    words = [f"bank{letter}" for letter in "abcdefgh"]
    text = [row for word in words for topic in topics for row in bank_usages(topic, 15, 2, word)]
    senses = [
        row
        for word in words
        for sense, topic in (("river", RIVER), ("money", MONEY))
        for row in bank_usages(topic, 5, 1, word, sense=sense)
    ]
    return probekit.tag(pd.DataFrame(text), senses=pd.DataFrame(senses), encoder=Bag(), language="en")


def test_a_complete_inventory_has_no_gap():
    run = tagged(RIVER, MONEY)
    assert run.tables["gaps"].empty
    assert not any(finding.startswith("No sense") for finding in run.findings)


def test_a_missing_sense_is_mostly_a_gap():
    assert tagged(RIVER, MONEY, KITCHEN).tables["gaps"].word.nunique() >= 4


@pytest.mark.parametrize(
    ("dates", "first"),
    [
        (["02/01/1999", "01/12/1999", "01/25/1999"], "01/12/1999"),
        (["02/01/1999", "01/12/1999", "25/01/1999"], "02/01/1999"),
        (["02/01/1999", "01/12/1999", "2001-03-04"], "1999"),
    ],
)
def test_an_entry_reads_dates_as_the_corpus_shows_or_keeps_to_the_year(dates, first):
    rows = [row for at, date in enumerate(dates) for row in bank_usages(RIVER, 4, at, date=date)]
    options = {"senses": pd.DataFrame(bank_inventory()), "encoder": Bag(), "language": "de", "out": "out"}
    run = probekit.tag(pd.DataFrame(rows), **options)
    assert f"usage in {first}" in run.report.read_text("utf-8")
    assert run.tables["shares_by"].value.iloc[0].endswith(first) or first == "1999"


def test_too_many_usages_of_a_word_are_refused_before_any_is_encoded():
    with pytest.raises(ProbekitError, match=r"bank \(5,020\).*--usages"):
        probekit.senses(pd.DataFrame(bank_usages(RIVER, 5020)), encoder=Bag(), language="de")
