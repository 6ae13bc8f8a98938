"""What a command prints before and after it runs."""

import re
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

import probekit
from probekit.meaning.space.lens_files import read_lens

pytestmark = pytest.mark.usefixtures("undrawn_figures")

TOPICS = ("muddy river water", "loan money interest")
TEXTS = [f"The {words} bank and the plant {number} ." for words in TOPICS for number in range(12)]


def save_texts():
    pd.DataFrame({"text": TEXTS, "year": [1950, 2000] * 12}).to_csv("texts.csv", index=False)


def test_each_note_is_printed_once(cli, tiny_bert):
    save_texts()
    words = ("--word", "bank", "--word", "zebra")
    shown = cli("change", "texts.csv", *words, "--by", "year", "--encoder", f"hf:{tiny_bert}").out
    notes = Counter(re.findall(r"^Note: (?:texts\.csv: )?(.*)", shown, re.MULTILINE))
    assert any("zebra" in note for note in notes) and set(notes.values()) == {1}


def test_a_dry_run_counts_the_background_and_lists_the_words(cli, tiny_bert):
    save_texts()
    words, encoder = ("--word", "bank", "--word", "plant"), f"hf:{tiny_bert}"
    shown = cli("senses", "texts.csv", *words, "--encoder", encoder, "--dry-run").out
    run = probekit.senses("texts.csv", ["bank", "plant"], encoder=encoder)
    encoded = sum(encoding["encoded"] for encoding in run.record["encodings"])
    assert encoded > 48 and f"{encoded:,} usages" in shown and "Words: bank and plant" in shown


def test_a_dry_run_answers_before_it_lists_what_is_skipped(cli, tiny_bert):
    shown = cli("benchmark", "--encoder", f"hf:{tiny_bert}", "--dry-run")
    assert "would run" in shown.out.splitlines()[0] and len(shown.err.splitlines()) <= 3


def test_find_replaces_its_own_output_after_the_cache_is_cleared(cli):
    save_texts()
    cli("find", "texts.csv", "--word", "bank", "--out", "found.csv")
    cli("cache", "clear")
    cli("find", "texts.csv", "--word", "plant", "--out", "found.csv")
    assert set(pd.read_csv("found.csv").word) == {"plant"}


def test_train_lens_takes_a_corpus(cli, tiny_bert):
    arguments = ("--corpus", "semcor-sample", "--texts", 400, "--out", "my.lens")
    cli("train", "lens", "--encoder", f"hf:{tiny_bert}", *arguments)
    assert "semcor-sample" in str(read_lens(Path("my.lens")).training)
