"""The adapter's training, on a tiny model and made-up definitions."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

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
