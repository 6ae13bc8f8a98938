"""Every built-in encoder and precision on a device, against float32 on the CPU. No network is needed."""

import random

import numpy as np
import pytest
import torch

import probekit
import tiny_models
from probekit import Runtime
from probekit.engine.encoding import cached as encoding
from probekit.engine.registry import Registry
from support import marked, plain_loop

PRESETS = {
    "bert": "bert", "bert-cased": "bert", "mbert": "bert", "beto": "bert", "greek-bert": "bert",
    "xlm-r": "xlm-roberta", "xlm-r-large": "xlm-roberta", "xl-lexeme": "xlm-roberta",
}  # fmt: skip
FAMILIES = {
    "gpt2": {},
    "distilbert": {},
    "llama": {"num_key_value_heads": 4},
    "xlnet": {"d_model": 32, "n_head": 4, "d_inner": 48},
}
OTHERS = ("flaubert", "in-memory", "elmo", "context2vec")
#: These count given substitutes, or rank them through one of the encoders above.
WITH_NO_NETWORK = {"gold-substitutes", "bert-substitutes"}
_draw = random.Random(0)
USAGES = [
    marked(
        " ".join(
            [*_draw.choices(tiny_models.WORDS, k=n % 17), f"«{word}»", *_draw.choices(tiny_models.WORDS, k=n)]
        )
    )
    for n in range(40)
    for word in ("bank", "avocat")
]


def built(name, folder):
    if name in FAMILIES:
        return probekit.build(
            "encoder", f"hf:{tiny_models.transformer(folder, name, initializer_range=0.05, **FAMILIES[name])}"
        )
    if name in ("elmo", "context2vec"):
        return probekit.build("encoder", f"{name}:{getattr(tiny_models, name)(folder)}")
    if name == "flaubert":
        return probekit.build("encoder", name, model=str(tiny_models.flaubert(folder)))
    tiny_models.transformer(folder, PRESETS.get(name, "bert"), initializer_range=0.05)
    if name == "in-memory":
        model, tokenizer = tiny_models.loaded(folder)
        return probekit.build("encoder", name, model=model, tokenizer=tokenizer)
    return probekit.build("encoder", name, model=str(folder))


def test_no_built_in_encoder_is_left_out():
    assert {entry.name for entry in Registry().entries("encoder") if entry.package == "probekit-core"} == {
        *PRESETS, *OTHERS, *WITH_NO_NETWORK, "hf"
    }  # fmt: skip


@pytest.mark.parametrize("name", [*PRESETS, *FAMILIES, *OTHERS])
def test_a_device_agrees_with_the_cpu(device, tmp_path, name):
    encoder = built(name, tmp_path / "model").component
    expected = encoder.encode(USAGES, Runtime()).vectors
    for precision in ("float32", "bfloat16", "float16"):
        for depth in (None, min(2, expected.shape[1])):
            found, theirs = (
                encoder.encode(USAGES, Runtime(device, precision, depth)).vectors,
                expected[:, :depth],
            )
            if precision == "float32":
                np.testing.assert_allclose(found, theirs, atol=1e-4, rtol=0)
            cosines = torch.cosine_similarity(torch.tensor(found), torch.tensor(theirs), dim=2)
            assert cosines.min() >= 0.999, (precision, depth)


def test_many_batches_on_every_card_reach_the_cache_in_order(device, tiny_bert, monkeypatch):
    for name in ("CPU_CHUNK_CHARACTERS", "GPU_CHUNK_CHARACTERS"):
        monkeypatch.setattr(encoding, name, 2000)
    found = probekit.embed(USAGES, {"name": f"hf:{tiny_bert}", "batch_pieces": 200}, device=device).vectors
    np.testing.assert_allclose(found, plain_loop(tiny_bert, USAGES), atol=1e-4, rtol=0)


def test_substitutes(device, tmp_path):
    encoder = probekit.build("encoder", f"hf:{tiny_models.transformer(tmp_path, head=True)}").component
    expected, found = (encoder.substitutes(USAGES[:6], Runtime(own)) for own in ("cpu", device))
    assert all(expected) and found == [pytest.approx(own, abs=1e-3) for own in expected]


@pytest.mark.parametrize("name", ["bert", "gpt2", "elmo"])
def test_the_callers_autocast_tf32_and_default_device_do_not_reach_the_model(device, tmp_path, name):
    encoder = built(name, tmp_path / "model").component
    expected = encoder.encode(USAGES, Runtime(device)).vectors
    torch.set_float32_matmul_precision("medium")
    try:
        with torch.autocast(torch.device(device).type), torch.device(device):
            found = encoder.encode(USAGES, Runtime(device)).vectors
        assert torch.get_float32_matmul_precision() == "medium"
    finally:
        torch.set_float32_matmul_precision("highest")
    np.testing.assert_allclose(found, expected, atol=1e-6, rtol=0)
