"""Saving replaces nothing that was not read."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import probekit
from probekit import ProbekitError
from probekit.readers import inventory as reader
from support import Bag

pytestmark = pytest.mark.filterwarnings("ignore::probekit.errors.ProbekitWarning")
BANK = "word,sense,text\nbank,shore,A muddy bank.\nbank,firm,The bank shut.\n"
DEFINED = "word,sense,definition,text\nbank,shore,a side,\nbank,shore,,A muddy bank.\n"


def opened(text, name="mine.csv", **options):
    Path(name).write_text(text, encoding="utf-8")
    return probekit.Inventory(name, encoder=Bag(), **options)


def assert_is_refused(thing, name="mine.csv"):
    before = Path(name).read_bytes()
    with pytest.raises(ProbekitError, match="is there already"):
        thing.save(name)
    assert Path(name).read_bytes() == before


@pytest.mark.parametrize(
    "text",
    [
        DEFINED + "plant,1,a factory,\n",
        "word,sense,definition\nbank,shore,a side\nplant,1,a factory\n",
        "word,sense,definition,text,note\nbank,shore,a side,,ask Ann\n",
        "word,sense,definition,text,example\nbank,shore,a side,,The shore was wet.\n",
        "word,sense,definition,text,language\nbank,shore,a side,,en\nbank,seat,Sitz,,de\n",
        "word,sense,definition,text\nbank¹,shore,a side,\nbank²,firm,a lender,\n",
        "Checked by Ann in May\n" + BANK,
    ],
)
def test_a_file_that_was_read_in_part_is_kept(text):
    assert_is_refused(opened(text, words="bank"))


@pytest.mark.parametrize(
    "text",
    [
        BANK.replace("bank", "plant"),
        BANK.replace("firm", "lender"),
        BANK + "bank,firm,A rich bank.\n",
        "word,sense,text,checked\nbank,shore,A muddy bank.,random\nbank,firm,The bank shut.,\n",
        "word,sense,text,definition\nbank,shore,A muddy bank.,a side\n",
        "word,sense,text\nbank,,A muddy bank.\n",
        "<lift></lift>",
        "milk\neggs\n",
    ],
)
def test_other_work_is_kept(text):
    inventory = opened(BANK)
    Path("other.csv").write_text(text)
    assert_is_refused(inventory, "other.csv")


def test_a_file_that_changed_is_kept():
    inventory = opened(BANK)
    Path("mine.csv").write_text(BANK.removesuffix("bank,firm,The bank shut.\n"))
    assert_is_refused(inventory)
    inventory.save("saved.csv")
    probekit.Inventory("saved.csv").rename("firm", "lender").save("saved.csv")
    assert_is_refused(inventory, "saved.csv")


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "parquet", "csv.gz"])
@pytest.mark.parametrize("text", [DEFINED, "word,pos,sense,text,year\nbank,n,shore,=A bank; =1,1990\n"])
def test_what_was_read_can_be_saved_again(text, suffix):
    for _ in range(2):
        opened(text).save(name := f"saved.{suffix}")
    again = probekit.Inventory(name, encoder=Bag())
    again.rename("shore", "side").save(name)
    again.rename("side", "edge").save(name)
    opened(text).rename("shore", "edge").save("mine.csv")
    assert [set(probekit.Inventory(file).usages.sense) for file in (name, "mine.csv")] == [{"edge"}] * 2


def test_a_table_of_usages_keeps_its_other_words():
    opened(BANK + "plant,works,The plant shut.\n", words="bank").save("mine.csv")
    assert list(pd.read_csv("mine.csv").word) == ["bank", "bank", "plant"]


def test_vectors_replace_only_vectors():
    Path("mine.csv").write_text(BANK)
    embedding = probekit.embed("mine.csv", Bag())
    np.savez("mine.npz", vectors=[1], labels=[2])
    for name in ("mine.csv", "mine.npz"):
        assert_is_refused(embedding, name)
    for _ in range(2):
        embedding.save("vectors.npz")


@pytest.mark.parametrize("column", ["text", "example"])
def test_too_many_rows_are_refused_before_any_is_searched(monkeypatch, column):
    monkeypatch.setattr(reader, "ROW_LIMIT", 3)
    with pytest.raises(ProbekitError, match="limit of 3 rows"):
        opened(f"word,sense,{column}\n" + "bank,1,No such word.\n" * 3)
