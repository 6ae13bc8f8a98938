"""A usage is left out only on evidence, a copy counts once, and a refusal gives its true cause."""

from pathlib import Path

import pandas as pd
import pytest

import probekit
from probekit import ProbekitError
from support import Bag

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize(
    ("language", "word", "usages", "others"),
    [
        ("en", "rose", ["It is a red rose.", "This rose is red.", "Her rose died."], ["She rose."]),
        ("en", "rose", ["We have rose bushes."], []),
        ("en", "rose", ["I grew a big red rose the size of a plate.", "Buy one rose every day."], []),
        ("en", "saw", ["Use that old saw.", "Tom's saw broke."], ["They saw nothing.", "Ann saw them."]),
        ("en", "shot", ["What a good shot.", "One shot rang out."], ["Ann shot the deer."]),
        ("en", "thought", ["Thought is free.", "It is food for thought."], ["I thought so."]),
        ("en", "fighting", ["There was fighting in town."], ["Stop fighting him."]),
        ("de", "soll", ["Er soll kommen."], []),
        ("fr", "été", ["Un bel été commence."], []),
    ],
)  # fmt: skip
def test_the_form_that_was_asked_for_is_left_out_only_on_evidence(language, word, usages, others):
    assert list(probekit.find(usages + others, word, language=language).text) == usages


POSTS = [
    *(f"RT @user{n}: The bank is shut today https://t.co/{n}" for n in range(8)),
    "We sat on the bank of the river.",
    "My bank pays no interest.",
]


@pytest.mark.parametrize("kind", ["text", "file", "frame"])
def test_copies_count_once_whatever_the_source(kind):
    frame = probekit.find(POSTS, "bank", out="found.csv")
    source = {"text": POSTS, "file": "found.csv", "frame": frame}[kind]
    assert len(probekit.senses(source, "bank", encoder=Bag()).tables["senses"]) == 3
    assert len(probekit.find(source, "bank", usages=5)) == 3
    assert len(probekit.find(source, "bank")) == 10
    with pytest.raises(ProbekitError, match=r"bank \(3\)"):
        probekit.rank(source, "bank", encoder=Bag(), usages=5)


def test_embed_keeps_every_column():
    rows = {"word": "bank", "text": ["A bank.", "We bank."], "pos": ["n", "v"], "sense": ["firm", None]}
    pd.DataFrame(rows | {"year": [1990, 2001]}).to_csv("a.csv", index=False)
    table = probekit.embed("a.csv", Bag()).usages.fillna("")
    assert table[["pos", "sense", "year"]].to_numpy().tolist() == [["n", "firm", "1990"], ["v", "", "2001"]]


@pytest.fixture
def failing_hub(monkeypatch):
    """No model is installed, and a download fails as the hub's client does with no network."""

    def download(name, local_files_only, **options):
        cause = None if local_files_only else ConnectionError("Name or service not known")
        raise FileNotFoundError("Cannot find the snapshot folder") from cause

    monkeypatch.setattr("probekit_plugins.analysers.spacy_files.find_spec", lambda name: None)
    monkeypatch.setattr("huggingface_hub.snapshot_download", download)


def test_a_failed_download_gives_its_cause(failing_hub):
    with pytest.raises(ProbekitError, match=r"downloaded: Name or service not known.*spacy download"):
        probekit.find(["It was a good run."], "run.n")


def test_the_file_that_needs_a_grammar_is_named(failing_hub):
    Path("brown").mkdir()
    for name in ("ca01.txt", "ca02.txt"):
        Path("brown", name).write_text("The/at run/nn was/bedz long/jj ./.\n" * 9)
    Path("brown/samples.txt").write_text("The samples run to 2,000 words each.\n")
    with pytest.raises(ProbekitError, match=r"(?s)samples.txt.*--format"):
        probekit.find("brown", "run.n")
    assert len(probekit.find("brown", "run.n", format="tagged")) == 18
