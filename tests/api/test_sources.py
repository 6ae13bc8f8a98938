"""Every function takes paths, a DataFrame or sentences, and a run can be read again."""

import numpy as np
import pandas as pd
import pytest

import probekit
from probekit import ProbekitError
from support import Bag

pytestmark = [
    pytest.mark.usefixtures("undrawn_figures"),
    pytest.mark.filterwarnings("ignore::probekit.errors.ProbekitWarning"),
]
TOPICS = ("muddy river water", "loan money interest")
SENTENCES = [f"The {words} bank {words} {number} ." for words in TOPICS for number in range(12)]
FRAME = pd.DataFrame({"text": SENTENCES, "year": [-600, 2001] * 12}, index=[f"r{at}" for at in range(24)])
INVENTORY = pd.DataFrame({"word": "bank", "text": SENTENCES, "sense": np.repeat(["river", "money"], 12)})
USAGE_TABLES = {
    "find": lambda source: probekit.find(source, "bank"),
    "embed": lambda source: probekit.embed(source, Bag(), word="bank").usages,
    "induce": lambda source: probekit.induce(source, "bank", encoder=Bag()).usages,
    "senses": lambda source: probekit.senses(source, "bank", encoder=Bag()).tables["senses"],
    "tag": lambda source: probekit.tag(source, INVENTORY, encoder=Bag()).tables["tags"],
    "inventory": lambda source: probekit.Inventory(INVENTORY, encoder=Bag()).tag(source),
}
every_function = pytest.mark.parametrize("table_of", USAGE_TABLES.values(), ids=USAGE_TABLES)


@every_function
def test_each_kind_of_source_gives_the_same_usages(table_of):
    FRAME.to_csv("texts.csv", index=False)
    for source in (SENTENCES, "texts.csv"):
        assert sorted(table_of(source).text) == sorted(SENTENCES)
    for frame in (FRAME, FRAME.assign(word="bank")):
        table = table_of(frame)
        assert table.text.to_dict() == FRAME.text.to_dict() and "tmp" not in table.to_csv()


@every_function
@pytest.mark.parametrize("path", ["txets.csv", "my texts/2020", "corpus/"])
def test_a_mistyped_path_does_not_exist(table_of, path):
    with pytest.raises(ProbekitError, match="does not exist"):
        table_of(path)


def test_embedding_a_word_is_embedding_its_usages():
    found = probekit.embed(SENTENCES, Bag(), word="bank")
    np.testing.assert_array_equal(found.vectors, probekit.embed(found.usages, Bag()).vectors)


def test_a_folder_named_like_the_word_is_no_word_list():
    first, second = (probekit.senses(FRAME, "bank", encoder=Bag(), out="bank") for _ in range(2))
    assert first.findings == second.findings


def test_a_saved_run_is_loaded_whole():
    run = probekit.senses(FRAME.assign(text="=" + FRAME.text), "bank", encoder=Bag(), out="out")
    loaded = probekit.load("out")
    assert (list(loaded.findings), loaded.notes) == (list(run.findings), run.notes)
    assert loaded.tables.keys() == run.tables.keys() and "Word senses" in loaded._repr_html_()
    for column in ("text", "start", "sense"):
        assert list(loaded.tables["senses"][column]) == list(run.tables["senses"][column])
    assert probekit.load(loaded.save("copy").report).findings == loaded.findings
    with pytest.raises(ProbekitError, match="does not exist"):
        probekit.load("uot")


def test_an_inventory_has_an_encoding_of_its_own():
    INVENTORY.replace("river", "rivière").to_csv("senses.csv", encoding="cp1252", index=False)
    tags = probekit.tag(SENTENCES, "senses.csv", senses_encoding="cp1252", encoder=Bag()).tables["tags"]
    assert set(tags.sense) == {"rivière", "money"}


def test_a_cut_before_the_year_one_stands_beside_a_day():
    run = probekit.change(FRAME, "bank", by="year", cut=["-500", "2000-03-25"], encoder=Bag())
    assert list(run.tables["change"].loc[0, ["first", "second"]]) == [
        "-600-01-01 to -600-12-31",
        "2001-01-01 to 2001-12-31",
    ]
