"""Several senses, a gap and first in: each where it is false, and where it is true."""

import numpy as np
import pandas as pd
import pytest

import probekit
from probekit import Points, ProbekitError
from samples import KITCHEN, MONEY, RIVER, bank_inventory, bank_usages
from support import Bag, noise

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
    assert f"first in {first}" in run.report.read_text("utf-8")
    assert run.tables["shares_by"].value.iloc[0].endswith(first) or first == "1999"


def test_too_many_usages_of_a_word_are_refused_before_any_is_encoded():
    with pytest.raises(ProbekitError, match=r"bank \(5,020\).*--usages"):
        probekit.senses(pd.DataFrame(bank_usages(RIVER, 5020)), encoder=Bag(), language="de")
