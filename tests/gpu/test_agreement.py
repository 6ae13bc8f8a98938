"""Every built-in encoder and precision on a device, against float32 on the CPU. No network is needed."""

import random

import numpy as np
import pytest
import torch

import tiny_models
from probekit import Patch, Runtime, Usage
from probekit.engine.encoding import cached as encoding
from support import marked, noise, plain_loop
from tests.gpu import direct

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
WRAPPERS = ("echo gpt2", "prompt gpt2", "prompt llama", "random bert", "random elmo", "static bert")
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
# A second target in each of some texts, for those encoders that share a text's work.
USAGES += [Usage("", u.text, 0, u.text.index(" ")) for u in USAGES[10:30]]


def built(name, folder):
    wrapper, _, name = name.rpartition(" ")
    if wrapper in ("random", "static"):
        return direct.encoder(wrapper, encoder=built(name, folder))
    if name in FAMILIES:
        tiny_models.transformer(folder, name, initializer_range=0.05, **FAMILIES[name])
        return direct.encoder(wrapper or "hf", model=str(folder))
    if name in ("elmo", "context2vec"):
        return direct.encoder(name, folder=getattr(tiny_models, name)(folder))
    if name == "flaubert":
        pytest.importorskip("sacremoses")
        return direct.encoder(name, model=str(tiny_models.flaubert(folder)))
    tiny_models.transformer(folder, PRESETS.get(name, "bert"), initializer_range=0.05)
    if name == "in-memory":
        model, tokenizer = tiny_models.loaded(folder)
        return direct.encoder(name, model=model, tokenizer=tokenizer)
    return direct.encoder(name, model=str(folder))


def test_no_built_in_encoder_is_left_out():
    wrappers = (name.split()[0] for name in WRAPPERS)
    assert set(direct.BY_NAME) == {*PRESETS, *OTHERS, *WITH_NO_NETWORK, *wrappers, "hf"}


@pytest.mark.parametrize("name", [*PRESETS, *FAMILIES, *OTHERS, *WRAPPERS])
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
            # A recurrent network carries its rounding along the whole sentence.
            assert cosines.min() >= (0.99 if "elmo" in name else 0.999), (precision, depth)


@pytest.mark.parametrize(("family", "head"), [("bert", True), ("gpt2", "causal"), ("llama", "causal")])
def test_patches_cost_the_same_on_a_device(device, tmp_path, family, head):
    folder = tiny_models.transformer(tmp_path, family, head=head)
    intervene = direct.encoder("hf", model=str(folder)).traits.intervene
    push, donor = noise("patches", 2, 32).astype(np.float32)
    usage = marked("The old money on the «bay» of the river and a bank.")
    patches = [Patch(1), Patch(1, push=push), Patch(2, donor=donor)]
    expected, found = (intervene(usage, patches, Runtime(own)).total for own in ("cpu", device))
    np.testing.assert_allclose(found, expected, atol=1e-3, rtol=0)
    assert np.abs(found[1:] - found[0]).min() > 1e-2


def test_many_batches_on_every_card_reach_the_cache_in_order(device, tmp_path, monkeypatch):
    for name in ("CPU_CHUNK_CHARACTERS", "GPU_CHUNK_CHARACTERS"):
        monkeypatch.setattr(encoding, name, 2000)
    folder = tiny_models.transformer(tmp_path / "model")
    read = direct.into_the_cache(direct.encoder("hf", model=str(folder), batch_pieces=200), USAGES, device)
    np.testing.assert_allclose(read(USAGES), plain_loop(folder, USAGES), atol=1e-4, rtol=0)


def test_a_card_that_runs_out_of_memory_halves_its_batches(device, tmp_path):
    if not device.startswith("cuda"):
        pytest.skip("only a card's memory can be limited")
    folder = tiny_models.transformer(tmp_path, intermediate_size=16_384, initializer_range=0.02)
    usages = [marked(f"{usage.text} «bank» {n}") for n in range(10) for usage in USAGES]
    encoder = direct.encoder("hf", model=str(folder), batch_pieces=1 << 16).component
    expected, card = encoder.encode(usages, Runtime(device)).vectors, torch.cuda.current_device()
    torch.cuda.empty_cache()
    failures = torch.cuda.memory_stats(card)["num_ooms"]
    torch.cuda.set_per_process_memory_fraction(5e8 / torch.cuda.mem_get_info(card)[1], card)
    try:
        found = encoder.encode(usages, Runtime(f"cuda:{card}")).vectors
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0, card)
    assert torch.cuda.memory_stats(card)["num_ooms"] > failures
    np.testing.assert_allclose(found, expected, atol=1e-4, rtol=0)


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
