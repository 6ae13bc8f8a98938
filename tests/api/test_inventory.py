"""From sentences to senses, edits and tags, with no file in between."""

import re

import numpy as np
import pandas as pd
import pytest

import probekit
from probekit import ProbekitError
from support import ROOT, Bag

pytestmark = pytest.mark.filterwarnings("ignore::probekit.errors.ProbekitWarning")
TOPICS = {"river": "muddy river water", "money": "loan money interest", "snow": "white snow drift"}
SENTENCES = [f"The {words} bank {words} {number} ." for words in TOPICS.values() for number in range(8)]
LABELLED = pd.DataFrame({"word": "bank", "text": SENTENCES, "sense": np.repeat(list(TOPICS), 8)})


def sizes(inventory):
    return dict(zip(inventory.senses.sense, inventory.senses.usages, strict=True))


@pytest.fixture
def inventory():
    return probekit.Inventory(LABELLED, encoder=Bag())


def test_induce_gives_the_senses_of_the_command_and_writes_nothing(tmp_path):
    induced = probekit.induce(SENTENCES, "bank", encoder=Bag())
    assert {path.name for path in tmp_path.iterdir()} <= {"cache"}
    run = probekit.senses(SENTENCES, "bank", encoder=Bag())
    assert list(induced.usages.sense) == list(run.tables["senses"].sense)
    assert list(induced.senses.usages) == [8, 8, 8] and induced.senses.stability.min() > 0.9
    assert "river" in induced.tag(["The muddy river water bank ."]).sense[0]


def test_induce_takes_the_command_s_flags_and_makes_a_report_only_for_out(tmp_path, monkeypatch):
    probekit.induce(iter(SENTENCES), "bank", encoder=Bag(), out="out")
    assert (tmp_path / "out" / "report.html").is_file()
    monkeypatch.delattr("probekit.meaning.Entries.of")
    senses = probekit.induce(
        SENTENCES, "bank", encoder=Bag(), count=2, set={"experiment.resamples": 0}
    ).senses
    assert len(senses) == 2 and "stability" not in senses


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cuont": 2}, "count"),
        ({"usages": 3}, "fewer than 6"),
        ({"encoder": [{"name": Bag(), "label": label} for label in "ab"]}, "one encoder"),
    ],
)
def test_induce_names_a_mistake(options, message):
    with pytest.raises(ProbekitError, match=message):
        probekit.induce(SENTENCES, "bank", **{"encoder": Bag()} | options)


def test_a_renamed_sense_keeps_its_stability_and_a_merged_one_does_not():
    induced = probekit.induce(SENTENCES, "bank", encoder=Bag())
    first, *others = induced.senses.sense
    senses = induced.rename(first, "kept").merge(*others, name="merged").senses
    assert senses.set_index("sense").stability.notna().to_dict() == {"kept": True, "merged": False}


@pytest.mark.parametrize("options", [{"doubt": 1.5}, {"space": "flat"}, {"lens": "missing.lens"}])
def test_a_bad_option_is_refused_at_once(options):
    with pytest.raises(ProbekitError, match=next(iter(options))):
        probekit.Inventory(LABELLED, encoder=Bag(), **options)


def test_each_edit_changes_the_next_tags(inventory):
    def tagged():
        return inventory.tag([f"The {TOPICS['snow']} bank {TOPICS['snow']} ."]).nearest_sense[0]

    assert tagged() == "snow"
    assert sizes(inventory.rename("snow", "heap")) == {"river": 8, "money": 8, "heap": 8}
    assert tagged() == "heap"
    assert sizes(inventory.merge("river", "heap", name="slope")) == {"slope": 16, "money": 8}
    assert tagged() == "slope"
    inventory.split("slope", "other")
    assert pd.crosstab(inventory.usages.sense, LABELLED.sense.to_numpy()).max().tolist() == [8, 8, 8]
    assert "money" not in sizes(inventory.drop("money")) and len(inventory.usages) == 24
    assert sizes(inventory.move(inventory.usages.id.iloc[8:10], "cash"))["cash"] == 2


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda senses: senses.rename("rivr", "x"), "Did you mean 'river'"),
        (lambda senses: senses.rename("river", "Money"), "merge them"),
        (lambda senses: senses.rename("river", "NA"), "read as no sense"),
        (lambda senses: senses.merge("river"), "at least two"),
        (lambda senses: senses.move("nowhere", "river"), "No usage has the id"),
        (lambda senses: senses.move([], "x"), "at least one usage"),
        (lambda senses: senses.move(None, "x"), "No usage has the id"),
        (lambda senses: senses.move(1, None), "name is text"),
        (lambda senses: senses.move(1, "x", word="bnak"), "no word 'bnak'"),
        (lambda senses: senses.merge(), "at least two"),
        (lambda senses: senses.merge(["river", "snow"]), "at least two"),
        (lambda senses: senses.merge("river", ["snow"]), "name is text"),
        (lambda senses: senses.merge("river", "snow", name=""), "read as no sense"),
        (lambda senses: senses.rename("river", 3), "name is text"),
        (lambda senses: senses.split("river", " "), "read as no sense"),
        (lambda senses: senses.drop(None), "name is text"),
        (lambda senses: senses.plot("bnak"), "Name one word"),
    ],
)
def test_a_mistaken_edit_changes_nothing(inventory, edit, message):
    with pytest.raises(ProbekitError, match=message):
        edit(inventory)
    assert sizes(inventory) == {"river": 8, "money": 8, "snow": 8}


def test_it_shows_plots_and_saves_itself(inventory, tmp_path):
    assert "river" in repr(inventory) and "&lt;b&gt;" in inventory.rename("snow", "<b>")._repr_html_()
    [axes] = inventory.plot("bank").axes
    assert [len(points.get_offsets()) for points in axes.collections] == [8, 8, 8]
    for name in ("bank.csv", "bank.csv", "bank.parquet"):
        inventory.save(name)
        assert sizes(probekit.Inventory(name, encoder=Bag())) == sizes(inventory)
    (tmp_path / "notes.csv").write_text("a,b\n1,2\n")
    with pytest.raises(ProbekitError, match="not an inventory"):
        inventory.save("notes.csv")


def test_the_notebook_page_runs(downloaded):
    downloaded("bert")
    names = {}
    for block in re.findall(r"```python\n(.*?)```", (ROOT / "docs/notebook.md").read_text("utf-8"), re.S):
        exec(block, names)
    assert names["tags"].sense.nunique() == 2 and "my first sense" in set(names["again"].senses.sense)
    assert names["embedding"].vectors.shape == (len(names["inventory"].usages), 1, 128)
    assert list(names["run"].tables["clusters"].usages) == list(names["inventory"].senses.usages)
