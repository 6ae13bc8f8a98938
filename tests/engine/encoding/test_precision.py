"""The precision that a run chooses for itself, and the float32 vectors that it then takes from the cache."""

import json

import pandas as pd
import pytest
import torch

import probekit
import tiny_models
from probekit.system import devices
from samples import bank_inventory
from support import Bag

pytestmark = [pytest.mark.usefixtures("undrawn_figures"), pytest.mark.filterwarnings("ignore:This processor")]
USAGES = pd.DataFrame(bank_inventory(8))


@pytest.fixture(autouse=True)
def with_bfloat16(fresh_machine, monkeypatch):
    monkeypatch.setattr("probekit.engine.workers.this_machine.has_bfloat16", lambda device: True)


def senses(encoder, usages=USAGES, **options):
    return probekit.senses(
        usages, encoder=encoder, space="raw", set={"experiment.calibrate": False}, **options
    )


def encoded(run):
    return sum(each["encoded"] for each in run.record["encodings"])


def test_commands_take_bfloat16_and_the_papers_recipes_do_not(tiny_bert, monkeypatch):
    run = senses(f"hf:{tiny_bert}")
    assert run.record["precision"] == "bfloat16" and "in bfloat16." in run.record["methods"]
    assert senses(f"hf:{tiny_bert}", precision="float32").record["precision"] == "float32"
    small = {"experiment.smaller": {"semcor-sample": [3, 5]}}
    paper = probekit.run("clusterability.toml", encoders=f"hf:{tiny_bert}", set=small)
    assert paper.record["precision"] == "float32"
    monkeypatch.setattr("probekit.engine.workers.this_machine.has_bfloat16", lambda device: False)
    assert senses(f"hf:{tiny_bert}").record["precision"] == "float32"


def test_one_encoder_that_is_not_known_to_suit_it_keeps_the_run_in_float32(tiny_bert, tmp_path):
    pythia = tiny_models.transformer(tmp_path / "pythia", "gpt_neox")
    for other in (f"hf:{pythia}", Bag()):
        assert senses([f"hf:{tiny_bert}", other]).record["precision"] == "float32"
    config = json.loads((pythia / "config.json").read_text())
    (pythia / "config.json").write_text(json.dumps(config | {"dtype": "bfloat16"}))
    assert senses(f"hf:{pythia}").record["precision"] == "bfloat16"


def test_vectors_in_float32_are_used_and_the_record_says_so(tiny_bert):
    encoder = f"hf:{tiny_bert}"
    exact = senses(encoder, USAGES[:10], precision="float32")
    again = senses(encoder, USAGES[:10])
    assert (encoded(again), again.record["precision"]) == (0, "float32")
    pd.testing.assert_frame_equal(again.tables["senses"], exact.tables["senses"])
    USAGES.to_csv("usages.csv", index=False)
    more = senses(encoder, "usages.csv", out="out")
    assert (encoded(more), more.record["precision"]) == (6, "bfloat16 and float32")
    assert encoded(probekit.rerun("out")) == 0
    # A precision that is named is kept to.
    assert encoded(senses(encoder, precision="bfloat16")) == 10
    assert encoded(senses(encoder, precision="float32")) == 6


def test_tag_takes_the_short_vectors_of_a_run_in_float32(tiny_bert):
    def tag(**options):
        return probekit.tag(USAGES.drop(columns="sense"), USAGES[::2], encoder=f"hf:{tiny_bert}", **options)

    exact, again = tag(precision="float32"), tag()
    assert (encoded(again), again.record["precision"]) == (0, "float32")
    pd.testing.assert_frame_equal(again.tables["tags"], exact.tables["tags"])


@pytest.mark.parametrize(("capability", "expected"), [((7, 5), False), ((8, 0), True)])
def test_a_card_must_compute_in_it(monkeypatch, capability, expected):
    monkeypatch.setattr(devices, "resolve_devices", lambda asked: ["cuda:0", "cuda:1"])
    monkeypatch.setattr(torch.cuda, "get_device_capability", {"cuda:0": (9, 0), "cuda:1": capability}.get)
    assert devices.has_bfloat16(None) is expected
