"""Unassigned usages, the split that was refused, and a given number of senses."""

import pandas as pd
import pytest

import probekit
from support import Bag

TOPICS = ("muddy river water", "loan money interest")
SENTENCES = [f"{words} bank {words} {number} ." for words in TOPICS for number in range(10)]
ODD = "Pilots steeply bank their aeroplanes when turning westwards over mountains ."


def senses(sentences=SENTENCES, **options):
    return probekit.senses(sentences, "bank", encoder=Bag(), **options)


def test_an_odd_usage_is_shown_as_unassigned_and_teaches_nothing():
    run = senses([*SENTENCES, ODD], out="out")
    usages = run.tables["senses"]
    assert list(usages.text[usages.sense.isna()]) == [ODD] and "Unassigned: 1." in run.findings[0]
    assert run.tables["words"].noise[0] == pytest.approx(1 / 21)
    assert "Unassigned: 1 usage" in run.report.read_text(encoding="utf-8")
    with pytest.warns(UserWarning, match="no sense in 1 of its rows"):
        assert list(probekit.Inventory("out/tables/senses.csv", encoder=Bag()).senses.usages) == [10, 10]


def test_one_sense_comes_with_the_nearest_split_and_no_stability():
    run = senses(split=-0.5)
    [word] = run.tables["words"].to_dict("records")
    assert word["senses"] == 1 and "stability" not in run.tables["clusters"]
    assert "river" in word["split_into"] and "loan" in word["split_into"]
    assert any(str(word["splits_at"]) in note and word["split_into"] in note for note in run.notes)
    counts = [senses(split=word["splits_at"] - less).tables["words"].senses[0] for less in (0.01, 0)]
    assert counts == [1, 2]


@pytest.mark.parametrize("count", [1, 2, 4])
def test_a_count_gives_so_many_senses(cli, tiny_bert, count):
    pd.DataFrame({"word": "bank", "text": SENTENCES}).to_csv("usages.csv", index=False)
    assert senses(count=count).tables["senses"].sense.nunique() == count
    cli("senses", "usages.csv", "--count", count, "--encoder", f"hf:{tiny_bert}", "--out", "out")
    assert pd.read_csv("out/tables/words.csv").senses[0] == count
