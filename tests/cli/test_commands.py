import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from probekit.engine.registry import Registry
from samples import running_text
from support import marked, plain_loop


@pytest.mark.parametrize("arguments", [["list"], ["--help"], ["recipe", "--help"]])
def test_listing_imports_nothing_heavy(arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "probekit", *arguments], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "typer" in imported
    assert not imported & {
        "torch",
        "transformers",
        "sklearn",
        "pandas",
        "numpy",
        "scipy",
        "matplotlib",
        "nltk",
    }


def test_list_as_json(cli):
    listed = json.loads(cli("list", "encoders", "--json").out)
    assert {
        "kind": "encoder",
        "name": "bert",
        "summary": "BERT base, uncased",
        "package": "probekit-core",
    } in listed
    assert "Did you mean 'encoder'" in cli("list", "encodr", status=2).err


def test_info_works_for_everything_listed(cli):
    for entry in json.loads(cli("list", "--json").out):
        assert entry["summary"] and entry["summary"] in cli("info", entry["name"]).out
    assert "mean | first | last" in cli("info", "hf:gpt2").out
    assert cli("info", "variance.toml").out == Registry().find("recipe", "variance.toml").item.read_text()


def test_a_dry_run_loads_and_writes_nothing(cli, tiny_bert, tmp_path, monkeypatch):
    monkeypatch.setattr("probekit_plugins.encoders.huggingface.loading.load", None)
    shown = cli(
        "recipe",
        "clusterability.toml",
        "--dry-run",
        "--encoder",
        f"hf:{tiny_bert}",
        "--encoder",
        "hf:no/such",
    )
    assert "799 usages" in shown.out and "after downloading" in shown.out
    assert "probekit data get usim" in shown.err
    assert {path.parent.name for path in tmp_path.rglob("*") if path.is_file()} <= {"digests"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["recipe", "clusterabilty.toml"], "Did you mean 'clusterability.toml'"),
        (["recipe", "clusterability.toml", "--strict"], "data get usim"),
        (["recipe", "clusterability.toml", "--corpus", "file:none.csv"], "does not exist"),
        (["recipe", "clusterability.toml", "--encoder", "hf:./none"], "no such folder"),
        (["recipe", "clusterability.toml", "--precision", "fp16"], "no precision"),
        (["recipe", "clusterability.toml", "--device", "tpu"], "not a device"),
        (["recipe", "clusterability.toml", "--set", "seed"], "KEY=VALUE"),
        (["rank", "~nobody-here/u.csv"], "does not exist"),
        (["rank", "nowhere"], "does not exist"),
        (["rank", ".", "--language", "German"], "no language code"),
        (["rank", "semcor-sample", "--fit"], "--reference"),
        (["new", "encoder", "bert"], "is taken"),
        (["new", "encoder", "My Model"], "small letters"),
    ],
)
def test_a_mistake_is_a_short_message(cli, arguments, message):
    error = cli(*arguments, status=2).err
    assert message in error and "Traceback" not in error


def test_two_cold_runs_with_one_seed_write_the_same_files(cli, tiny_bert, tmp_path, monkeypatch):
    for name, seed in (("a", 0), ("b", 0), ("c", 1)):
        monkeypatch.setenv("PROBEKIT_CACHE", str(tmp_path / f"cache-{name}"))
        small = ["--set", "experiment.max_words=6", "--set", f"seed={seed}"]
        shown = cli("recipe", "clusterability.toml", "--encoder", f"hf:{tiny_bert}", *small, "--out", name)
    assert "small sample" in shown.out and shown.out.strip().endswith("report.html")
    a, b, c = ({p.name: p.read_bytes() for p in (tmp_path / name).glob("*/*")} for name in "abc")
    assert a == b != c and {"clusterability.csv", "standings.tex", "by-layer.svg", "by-layer.pdf"} <= set(a)
    record = json.loads((tmp_path / "a" / "run.json").read_text())
    assert (record["format"], record["seed"], record["precision"]) == (1, 0, "float32")
    assert record["versions"]["torch"] and record["corpora"]["semcor-sample"]["sha256"]
    assert record["skipped"][0]["name"] == "usim"


def test_embed(cli, tiny_bert, tmp_path):
    text = "Die Bank steht vor der Bank."
    (tmp_path / "u.csv").write_text(f"id,word,text,start,end\nlast,Bank,{text},23,27\n007,Bank,{text},4,8\n")
    cli("embed", "u.csv", "--encoder", f"hf:{tiny_bert}", "--out", "new/v.npz")
    saved = np.load(tmp_path / "new" / "v.npz")
    assert (list(saved["ids"]), list(saved["layers"])) == (["last", "007"], [0, 1, 2, 3])
    usages = [marked("Die Bank steht vor der «Bank»."), marked("Die «Bank» steht vor der Bank.")]
    np.testing.assert_allclose(saved["vectors"], plain_loop(tiny_bert, usages), atol=1e-4)
    assert not np.allclose(*saved["vectors"], atol=0.01)


def test_embed_refuses_a_target_that_the_tokenizer_drops(cli, tiny_bert, tmp_path):
    (tmp_path / "u.csv").write_text("word,text,start,end\nbank,a bank,2,6\nx,a \u200b bank,2,3\n")
    error = cli("embed", "u.csv", "--encoder", f"hf:{tiny_bert}", "--out", "v.npz", status=2).err
    assert "row 3" in error and "tokenizer drops" in error and not (tmp_path / "v.npz").exists()


def test_rank_and_senses_from_text(cli, tiny_bert, tmp_path):
    (tmp_path / "text.txt").write_text(
        "\n".join([*running_text(), "One lone otter swam."]), encoding="utf-16"
    )
    (tmp_path / "words.txt").write_text("bank\nkettle\notter\n[bold]x\n", encoding="utf-16")
    common = ["text.txt", "--words", "words.txt", "--encoder", f"hf:{tiny_bert}", "--encoding", "utf-16"]
    preview = cli("rank", *common, "--dry-run").out
    assert "banks (" in preview and "otter (1)" in preview and "Not found: [bold]x" in preview
    cli("rank", *common)
    (ranking,) = map(pd.read_csv, tmp_path.glob("probekit-results/rank-*/tables/ranking.csv"))
    assert dict(zip(ranking.word, ranking.usages, strict=True)) == {"bank": 20, "kettle": 20}
    cli("senses", *common, "--split", "-1", "--out", "senses")
    senses = pd.read_csv(tmp_path / "senses" / "tables" / "senses.csv")
    assert set(senses.cluster.dropna()) == {1}
    assert {row.text[row.start : row.end] for row in senses.itertuples()} == {
        "bank",
        "banks",
        "kettle",
        "otter",
    }
