"""A run loads a model once, keeps no more than fits, and loads none if its vectors are cached."""

import subprocess
import sys
import weakref

import pandas as pd
import pytest

import probekit
import tiny_models
from probekit_plugins.encoders.huggingface import loading
from samples import bank_dictionary, bank_inventory

USAGES = pd.DataFrame(bank_inventory(8)).drop(columns="sense")


@pytest.fixture
def loads(monkeypatch):
    """For each load, how many earlier models were still in memory."""
    load, models, alive = loading.load, [], []

    def counted(*arguments):
        alive.append(sum(model() is not None for model in models))
        models.append(weakref.ref(model := load(*arguments)))
        return model

    monkeypatch.setattr(loading, "load", counted)
    return alive


def tag(*folders):
    encoders = [f"hf:{folder}" for folder in folders]
    return probekit.tag(USAGES, pd.DataFrame(bank_dictionary()), encoder=encoders)


def test_each_model_is_loaded_once(tiny_bert, tmp_path, loads):
    run = tag(tiny_bert, tiny_models.transformer(tmp_path / "other", seed=1))
    assert sum(bool(each["encoded"]) for each in run.record["encodings"]) >= 6
    assert len(loads) == 2


def test_a_recipe_does_every_corpus_with_one_model_before_it_loads_the_next(tiny_bert, tmp_path, loads):
    encoders = [f"hf:{folder}" for folder in (tiny_bert, tiny_models.transformer(tmp_path / "other", seed=1))]
    for name, rows in (("a", USAGES[::2]), ("b", USAGES[1::2])):
        rows.to_csv(f"{name}.csv", index=False)
    probekit.run("clusterability.toml", corpora=["file:a.csv", "file:b.csv"], encoders=encoders)
    assert loads == [0, 0]


def test_a_model_that_leaves_no_room_is_freed_before_the_next_loads(tiny_bert, tmp_path, loads, monkeypatch):
    monkeypatch.setattr("probekit.engine.workers.this_machine._SHARE_FOR_WEIGHTS", 0)
    tag(tiny_bert, tiny_models.transformer(tmp_path / "other", seed=1))
    assert len(loads) > 1 and not any(loads)


def test_a_cached_command_does_not_import_torch(tiny_bert):
    USAGES.to_csv("usages.csv", index=False)
    pd.DataFrame(bank_dictionary()).to_csv("senses.csv", index=False)
    flags = ["tag", "usages.csv", "--senses", "senses.csv", "--encoder", f"hf:{tiny_bert}", "--out", "out"]
    program = (
        "import atexit, sys; from probekit.__main__ import main; "
        "atexit.register(lambda: print('torch' in sys.modules)); main()"
    )
    runs = [
        subprocess.run([sys.executable, "-c", program, *flags], capture_output=True, text=True) for _ in "ab"
    ]
    assert [(run.returncode, run.stdout.split()[-1]) for run in runs] == [(0, "True"), (0, "False")]
