"""The adapter's training, on a tiny model and made-up definitions."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors import safe_open

import probekit
from probekit import Usage
from samples import MONEY, RIVER, bank_usages
from support import noise

WORDS = ("bank", "bark", "band")


@pytest.fixture
def parts(monkeypatch, tiny_bert):
    """A frozen set, and a function that makes a fresh network."""
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts")
    from adapter import frozen, network, words

    usages = []
    for word in WORDS:
        for sense, topic in (("river", RIVER), ("money", MONEY)):
            for row in bank_usages(topic, 8, word, word):
                start = row["text"].index(word)
                usages.append(Usage(word, row["text"], start, start + 4, sense=f"{word} {sense}"))
    base = frozen.Base(str(tiny_bert), first_tuned=2, first_read=2, rank=4)
    data = frozen.freeze(words.SenseSet(usages, {}), base, "cpu", "float32")
    definitions = {word: ([f"{word} river", f"{word} money"], noise(word, 2, 8)) for word in WORDS}

    def fresh():
        torch.manual_seed(0)
        return network.UpperLayers(base, "cpu", "float32")

    return replace(data, definitions=definitions), fresh


def test_packed_rows_give_the_whole_model_s_vectors_before_any_training(parts):
    data, fresh = parts
    vectors = fresh().vectors(data, range(len(data.states)))
    # The frozen states are kept in bfloat16.
    assert torch.cosine_similarity(vectors, data.vectors).min() > 0.999


def test_an_interrupted_training_goes_on_to_the_same_weights(parts, monkeypatch):
    from adapter import training

    data, fresh = parts
    settings, save, saves = training.Settings(epochs=3, rows=2, rate=1e-2), training.save, []
    training.train(whole := fresh(), data, settings, Path("whole"))

    def interrupt_at_the_third(*arguments):
        saves.append(save(*arguments))
        if len(saves) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(training, "save", interrupt_at_the_third)
    monkeypatch.setattr(training, "_CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        training.train(fresh(), data, settings, Path("parts"))
    training.train(resumed := fresh(), data, settings, Path("parts"))
    one, other = (network.vectors(data, range(len(data.states))) for network in (whole, resumed))
    np.testing.assert_allclose(one, other, atol=1e-6)
    assert (one - data.vectors).abs().max() > 0.1


def test_the_saved_adapter_is_an_encoder_with_the_trained_vectors_and_a_record(parts):
    from adapter import export, training
    from peft.helpers import rescale_adapter_scale

    data, fresh = parts
    settings = training.Settings(epochs=2, rows=2, rate=5e-2)
    training.train(network := fresh(), data, settings, Path("checkpoint"))
    export.export(network, data, settings, 0.5, Path("tuned"))
    with rescale_adapter_scale(network.adapted, 0.5):
        trained = network.vectors(data, range(len(data.states)))
    loaded = probekit.embed(data.usages, "hf:./tuned").vectors[:, 2:].mean(axis=1)
    assert np.abs(loaded - trained.numpy()).max() < (trained - data.vectors).abs().max() / 5
    with safe_open("tuned/adapter_model.safetensors", "numpy") as file:
        record = json.loads(file.metadata()[export.RECORD])
    assert record["lemmas"] == sorted(WORDS) and record["settings"]["strength"] == 0.5


@pytest.mark.filterwarnings("error:.*was renamed")
def test_the_methods_name_an_adapter_s_base(parts, tiny_bert):
    from adapter import export, training

    data, fresh = parts
    network = fresh()
    # By another name than the one that it is loaded under, as with a model from the hub.
    Path("base").symlink_to(tiny_bert)
    network.base = replace(network.base, model="base")
    export.export(network, data, training.Settings(), 1.0, Path("tuned"))
    run = probekit.senses(data.usages, encoder="hf:./tuned", set={"experiment.dictionary": None})
    assert f", an adapter on {tiny_bert.name}`" in run.record["methods"]


def test_the_losses_do_not_push_all_vectors_one_way(parts):
    """The centring undoes such a push, so it would never end."""
    from adapter import heads, losses

    data, _ = parts
    both = losses.Losses(data, heads.fit_heads(data, data.vectors.numpy()), 0.5, "network")
    vectors = data.vectors[:20].clone().requires_grad_()
    sum(both(list(range(20)), vectors, np.random.default_rng(0))).backward()
    assert vectors.grad.sum(0).abs().max() < 1e-4 * vectors.grad.abs().max()
