"""What a run's folder gives away, and what a later run may do to it."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import probekit
from probekit import ProbekitError, Result
from probekit.system.paths import short_names, shortener
from samples import bank_inventory, running_text
from support import Bag, Given, Oracle, everything_in, two_sense_word

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
SECRET = "tell tale"


@pytest.fixture
def private(tmp_path, monkeypatch, tiny_bert):
    """The home folder, with inputs in it. The working folder and the data folder are beside it."""
    home = tmp_path / SECRET
    for name in ("first", "second"):
        shutil.copytree(tiny_bert, home / "models" / name / "model")
    for name, lines in (("old", running_text()[::2]), ("new", running_text()[1::2])):
        (home / f"{name}.txt").write_text("\n".join(lines))
    pd.DataFrame(bank_inventory()).to_csv(home / "senses.csv", index=False)
    (home / "words.txt").write_text("bank")
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PROBEKIT_DATA", str(tmp_path / f"{SECRET} data"))
    return home


def write_graphs(folder, ending=""):
    (folder / "data/bank").mkdir(parents=True)
    texts = [
        f"The bank {' '.join(letter * size for size in range(1, 9))}{ending}." for letter in "bcdfghjklmnp"
    ]
    rows = [f"u{at}\t{text}\t4:8\t{at % 2 + 1}" for at, text in enumerate(texts)]
    lines = ["identifier\tcontext\tindexes_target_token\tgrouping", *rows]
    (folder / "data/bank/uses.csv").write_text("\n".join(lines))
    return texts


def shared_text(folder):
    """The names and contents of all that is passed on."""
    copy = shutil.copytree(folder, f"{folder}-sent", ignore=shutil.ignore_patterns("run.json"))
    return everything_in(copy) + " ".join(map(str, Path(copy).rglob("*")))


def leaks(text, tmp_path):
    return [word for word in (SECRET, "tell-tale", "models/", tmp_path.name) if word in text]


@pytest.mark.parametrize(("command", "start"), [("senses", "~"), ("tag", f"../{SECRET}"), ("change", "{}")])
def test_no_file_names_a_folder_above_an_input(cli, tmp_path, private, command, start):
    start = start.format(private)
    flags = ["--senses", f"{start}/senses.csv"] if command == "tag" else ["--words", f"{start}/words.txt"]
    encoder = f"hf:{start}/models/first/model"
    cli(command, f"{start}/old.txt", f"{start}/new.txt", *flags, "--encoder", encoder, "--out", "out")
    text = shared_text("out")
    assert not leaks(text, tmp_path) and "hf:model" in text and "old.txt" in text
    record = json.loads(Path("out/run.json").read_text())
    assert record["recipe"]["encoders"][0]["model"] == "~/models/first/model"


@pytest.mark.parametrize("is_in_the_data_folder", [True, False])
def test_a_source_starts_at_the_name_of_its_corpus(tmp_path, private, is_in_the_data_folder):
    write_graphs((tmp_path / f"{SECRET} data" if is_in_the_data_folder else private) / "graphs")
    corpus = "wug:graphs" if is_in_the_data_folder else f"wug:{private}/graphs"
    run = probekit.senses(corpus, "bank", encoder=Bag(), out="out")
    probekit.find(corpus, "bank", out="out/found.csv")
    text = shared_text("out") + run._repr_html_()
    assert not leaks(text, tmp_path) and '"graphs/data/bank/uses.csv, ' in text


def test_a_sentence_that_holds_a_path_stays_whole(private):
    texts = write_graphs(private / "graphs", f" is in {private}/graphs/data")
    probekit.senses(f"wug:{private}/graphs", "bank", encoder=Bag(), out="out")
    assert set(probekit.load("out").tables["senses"].text) == set(texts)
    entry = json.loads(Path("out/entries.dmlex.json").read_text())["entries"][0]
    quoted = {example["text"] for sense in entry["senses"] for example in sense["examples"]}
    assert quoted and quoted <= set(texts)


def test_namesakes_stay_apart_through_controls_and_a_comparison(tmp_path, private):
    usages = [usage for word in ("bank", "river", "money") for usage in two_sense_word(word)]
    columns = ("word", "text", "start", "end", "sense")
    table = pd.DataFrame({column: [getattr(usage, column) for usage in usages] for column in columns})
    table.to_csv(private / "gold.csv", index=False)
    encoders = [f"hf:{private}/models/{name}/model" for name in ("first", "second")]
    recipe = {"corpora": [f"file:{private}/gold.csv"], "experiment": "benchmark", "layers": [3]}
    probekit.run(recipe, encoders=encoders, controls=True, out="both")
    probekit.run(recipe, encoders=[Oracle()], out="other")
    compared = probekit.compare(["both", "other"], out="compared")
    assert set(compared.tables["standings"].encoder) == {"hf:first/model", "hf:second/model", "Oracle"}
    assert not leaks(shared_text("both") + shared_text("compared"), tmp_path)


def test_a_lens_names_no_folder(private):
    encoder = f"hf:{private}/models/first/model"
    probekit.train_lens(encoder, "my.lens", "semcor-sample", texts=400, set={"experiment.dictionary": None})
    stored = Path("my.lens").read_bytes()
    assert b"hf:model" in stored and SECRET.encode() not in stored


def test_a_short_label_never_becomes_another_component_s(private):
    folder = str(private / "gpt2")
    specs = [
        {"name": "hf", "label": f"hf:{model}", "model": model} for model in (folder, "gpt2", "owner/gpt2")
    ]
    shorten = shortener(specs)
    assert [shorten(spec["label"]) for spec in specs] == ["hf:gpt2 (2)", "hf:gpt2", "hf:owner/gpt2"]


def test_a_folder_that_all_inputs_are_in_is_never_named():
    paths = [Path("/home/anna", name) for name in ("news.txt", "old/news.txt")]
    assert list(short_names(paths).values()) == ["news.txt", "old/news.txt"]


class Sheets:
    """An experiment that hands out a sheet to rate, as `change` does."""

    uses_encoders = False

    def __init__(self, key):
        self.key = key

    def plan(self, corpus, seed):
        return probekit.Plan([], None)

    def run(self, studies):
        files = {"durel-uses.csv": self.key, "durel-judgments.csv": "judgment\n"} if self.key else {}
        table = pd.DataFrame({"word": ["bank", "river"], "sense": ["a", "b"]})
        return Result("Sheets", [], {"inventory": table}, files=files)


def hand_out(key):
    return probekit.run({"corpora": [Given(two_sense_word())], "experiment": Sheets(key)}, out="out")


@pytest.mark.parametrize("later_key", ["second", None])
@pytest.mark.parametrize(
    "name",
    [
        "durel-judgments-anna.csv",
        "Copy of durel-judgments.ods",
        "anna.xlsx",
        "raters/anna.csv",
        "durel-judgments.csv",
        "tables/inventory.csv",
    ],
)
def test_a_run_spares_what_people_filled_in_and_its_key(name, later_key):
    hand_out("first")
    (filled := Path("out", name)).parent.mkdir(exist_ok=True)
    filled.write_text("judgment\n4\n")
    with pytest.raises(ProbekitError, match=filled.name):
        hand_out(later_key)
    assert Path("out/durel-uses.csv").read_text() == "first" and filled.read_text() == "judgment\n4\n"


def test_a_key_that_nobody_has_used_is_replaced():
    hand_out("first")
    Path("out/notes.txt").write_text("To do")
    hand_out("second")
    assert Path("out/durel-uses.csv").read_text() == "second"


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-9],
        lambda data: b"",
        lambda data: data.replace(b",", b";"),
        lambda data: data + b'"',
    ],
    ids=["cut short", "emptied", "saved again", "unreadable"],
)
def test_a_table_that_changed_is_not_loaded(damage):
    hand_out(None)
    table = Path("out/tables/inventory.csv")
    table.write_bytes(damage(table.read_bytes()))
    for read in (probekit.load, lambda folder: probekit.compare([folder, folder])):
        with pytest.raises(ProbekitError, match=r"inventory\.csv has changed"):
            read("out")


def test_a_run_that_went_through_git_is_loaded():
    hand_out(None)
    table = Path("out/tables/inventory.csv")
    table.write_bytes(table.read_bytes().replace(b"\r\n", b"\n"))
    assert list(probekit.load("out").tables["inventory"].word) == ["bank", "river"]
