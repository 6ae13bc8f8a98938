import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import probekit
from probekit.notes import Notes
from probekit.readers.usages import read_usages
from samples import running_text
from support import Bag, spacy_model

TEXT = "=The Bank and the banks shut. She took the cost into account.\nThe bank is \x1b[31mred."


@pytest.mark.parametrize("name", ["u.csv", "u.tsv", "u.jsonl", "u.parquet", "u.csv.gz"])
def test_a_found_file_is_read_back_whole(cli, tmp_path, name):
    pd.DataFrame({"text": [TEXT], "source": "Times", "sense": "x", "year": 1999}).to_csv("d.csv", index=False)
    told = cli(
        "find", "d.csv", "--word", "bank", "--word", "take ... into account", "--word", "zebra", "--out", name
    )
    assert "Bank (1), banks (1) and bank (1)" in told.out and "[took] the cost [into account]" in told.out
    assert "Not found: zebra" in told.out and "\x1b" not in told.out
    with Notes().collecting() as notes:
        usages = read_usages(name)
    assert [usage.shown_form for usage in usages] == ["Bank", "banks", "took … into account", "bank"]
    assert usages[0].meta | {"source": ""} == {
        "source": "",
        "meta_source": "Times",
        "meta_sense": "x",
        "year": "1999",
    }
    assert usages[0].meta["source"].endswith("d.csv, row 2") and not notes


def test_find_loads_no_model(tmp_path):
    (tmp_path / "t.txt").write_text(TEXT)
    code = "import sys, probekit; probekit.find('t.txt'); assert not {'torch', 'spacy'} & {*sys.modules}"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_find_overwrites_only_its_own_files(cli, tmp_path):
    (tmp_path / "t.txt").write_text(TEXT)
    (tmp_path / "mine.csv").write_text("word,text,sense\nbank,A bank.,money\n")
    for _ in range(2):
        cli("find", "t.txt", "--word", "bank", "--out", "u.csv")
    assert "may hold senses" in cli("find", "t.txt", "--word", "bank", "--out", "mine.csv", status=2).err
    assert "one of the inputs" in cli("find", "u.csv", "--out", "u.csv", status=2).err
    assert "Nothing was found" in cli("find", "t.txt", "--word", "zebra", "--out", "u.csv", status=2).err
    assert len(pd.read_csv("u.csv")) == 3 and "money" in (tmp_path / "mine.csv").read_text()


def test_notes_come_before_any_model_loads(cli, tmp_path, tiny_bert):
    (tmp_path / "t.txt").write_text("\n".join(running_text()))
    told = cli(
        "senses", "t.txt", "--word", "bank", "--word", "zebra", "--encoder", f"hf:{tiny_bert}", "--dry-run"
    ).out
    assert "Not found: zebra" in told


def test_where_and_pos_for_usages_that_are_ready(tmp_path):
    rows = [
        {"word": "run", "text": f"A run {n}.", "pos": "NOUN" if n else "VB", "year": n % 2} for n in range(7)
    ]
    pd.DataFrame(rows).to_csv("u.csv", index=False)
    for source in ("u.csv", rows):
        assert len(probekit.senses(source, "run.n", where="year=0", encoder=Bag()).tables["senses"]) == 3
        with pytest.raises(probekit.ProbekitError, match="no use for 'analyser'"):
            probekit.senses(source, analyser="simple", encoder=Bag())


def test_a_gapped_target_s_vector_pools_its_parts(tmp_path, tiny_bert):
    (tmp_path / "t.txt").write_text("She liked the flat but gave it up in June.")
    found = probekit.find("t.txt", "give up", analyser=spacy_model("en"))
    parts = [{"word": word, "text": found.text[0]} for word in ("gave", "up")]
    whole, apart = (probekit.embed(own, {"name": f"hf:{tiny_bert}"}).vectors for own in (found, parts))
    pooled = np.linalg.lstsq(apart[:, -1].T, whole[0, -1], rcond=None)[0]
    assert pooled.min() > 0.1 and pooled.sum() == pytest.approx(1, abs=1e-3)
    assert "knows only the first" in str(probekit.embed(found, Bag()).notes)


def test_a_found_file_is_kept_once_it_is_edited(cli, tmp_path):
    (tmp_path / "t.txt").write_text(TEXT)
    for _ in range(2):
        cli("find", "t.txt", "--word", "bank", "--out", "u.csv")
    (tmp_path / "u.csv").write_bytes(checked := b"".join(Path("u.csv").read_bytes().splitlines(True)[:-1]))
    assert "not as `find` wrote it" in cli("find", "t.txt", "--word", "bank", "--out", "u.csv", status=2).err
    assert Path("u.csv").read_bytes() == checked
