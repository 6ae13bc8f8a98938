from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

import probekit
import tiny_models
from probekit import ProbekitError, Runtime, Usage
from probekit.engine.encoding.composing import composed
from probekit_plugins.encoders.huggingface import inputs
from probekit_plugins.encoders.huggingface.general_pass import GeneralPass
from probekit_plugins.encoders.huggingface.packed_pass import PackedPass
from support import Given, marked, plain_loop

USAGES = [
    marked("Die «Bank» steht vor der Bank."),
    marked("Die Bank steht vor der «Bank»."),
    marked("Cafe\u0301 an der «Bank»"),
    marked("«Unbelievably» good."),
    marked("Two  spaces, a smile 😀 and «漢字» by the old bank."),
    marked("We sat on the old «river bank» and watched the boats go by until it was too dark to see them."),
    marked("They sat on the old «river» bank and watched the boats go by until it was dark to see them."),
]


def encoder(model, **options):
    return probekit.build("encoder", f"hf:{model}", **options).component


@pytest.mark.parametrize(
    "model",
    [
        "google-bert/bert-base-uncased",
        pytest.param("FacebookAI/roberta-base", marks=pytest.mark.paper),
        pytest.param("FacebookAI/xlm-roberta-base", marks=pytest.mark.paper),
        "openai-community/gpt2",
        pytest.param("answerdotai/ModernBERT-base", marks=pytest.mark.paper),
        pytest.param("HuggingFaceTB/SmolLM2-135M", marks=pytest.mark.paper),
        pytest.param("google-t5/t5-small", marks=pytest.mark.paper),
    ],
)
def test_real_models_match_a_plain_loop(downloaded, model):
    embedding = probekit.embed(USAGES, downloaded(f"hf:{model}"))
    expected = plain_loop(model, map(composed, USAGES))
    # A few dimensions of these models run into the thousands, where float32 has no fourth decimal.
    scale = np.maximum(1, np.abs(expected).max(axis=2, keepdims=True) / 50)
    np.testing.assert_allclose(embedding.vectors / scale, expected / scale, atol=1e-4, rtol=0)
    assert (inputs.LEFT_ONLY in embedding.notes) == ("gpt2" in model or "Smol" in model)
    with_spaces = [replace(USAGES[0], start=3, end=9)]
    np.testing.assert_allclose(
        probekit.embed(with_spaces, f"hf:{model}").vectors[0] / scale[0], expected[0] / scale[0], atol=1e-4
    )


@pytest.mark.parametrize("family", ["bert", "roberta", "albert", "distilbert", "gpt2", "llama", "fnet"])
@pytest.mark.parametrize("depth", [1, 2, 4])
def test_any_family_at_any_depth_matches_a_plain_loop(tmp_path, family, depth):
    names = {"model_input_names": ["input_ids"]}
    folder = tiny_models.transformer(tmp_path / "model", family, tokenizer=names)
    vectors = encoder(folder).encode(USAGES, Runtime(depth=depth)).vectors
    np.testing.assert_allclose(vectors, plain_loop(folder, USAGES)[:, :depth], atol=1e-4)


@pytest.fixture(scope="module")
def both_passes(tiny_bert):
    return encoder(tiny_bert, batch_pieces=40), encoder(tiny_bert, fast=False)


@given(
    st.lists(
        st.lists(st.sampled_from([*tiny_models.WORDS, "zebra", "[PAD]"]), min_size=1, max_size=30),
        min_size=1,
        max_size=8,
    )
)
def test_the_packed_pass_matches_the_general_one(both_passes, sentences):
    usages = [Usage("w", " ".join(words), 0, len(words[0])) for words in sentences]
    fast, general = (own.encode(usages, Runtime()).vectors for own in both_passes)
    np.testing.assert_allclose(fast, general, atol=1e-4)
    assert [type(own._loaded.model._forward) for own in both_passes] == [
        PackedPass,
        GeneralPass,
    ]


def test_each_text_is_encoded_once_and_no_deeper_than_asked(tiny_bert):
    own = encoder(tiny_bert, fast=False)
    own.encode(USAGES[:1], Runtime())
    rows = {0: [], 1: []}
    for number, block in enumerate(own._loaded.model._forward._model.encoder.layer[:2]):
        block.register_forward_hook(
            lambda module, given, output, number=number: rows[number].append(len(given[0]))
        )
    own.encode(USAGES[:2] * 5, Runtime(depth=2))
    assert rows == {0: [1], 1: []}


def test_pooling(tiny_bert):
    whole, first, last = (marked(text) for text in ("the «xyz» bank", "the «x»yz bank", "the xy«z» bank"))
    for pooling, piece in (("first", first), ("last", last)):
        vectors = encoder(tiny_bert, pooling=pooling).encode([whole], Runtime()).vectors
        np.testing.assert_allclose(vectors, plain_loop(tiny_bert, [piece]), atol=1e-4)


@pytest.mark.parametrize(("family", "positions"), [("bert", 512), ("roberta", 514)])
def test_a_long_text_gets_a_window_as_wide_as_the_model_allows(tmp_path, family, positions):
    folder = tiny_models.transformer(tmp_path / "model", family, max_position_embeddings=positions)
    usages = [marked("old " * 600 + "«bank» of"), marked("old " * 600 + "«bank»" + " river" * 600)]
    windows = [marked("old " * 508 + "«bank» of"), marked("old " * 254 + "«bank»" + " river" * 255)]
    np.testing.assert_allclose(
        probekit.embed(usages, f"hf:{folder}").vectors, plain_loop(folder, windows), atol=1e-4
    )
    run = probekit.run("clusterability.toml", corpora=Given([*usages, USAGES[0]]), encoders=f"hf:{folder}")
    assert run.record["encodings"][0]["notes"] == {inputs.WINDOWED: 2}


def test_an_experiment_drops_an_invisible_target_and_tells_of_a_decoder(tmp_path):
    folder = tiny_models.transformer(tmp_path / "model", "gpt2")
    usages = [*USAGES[:3], marked("a «\u200b» bank", "bank")]
    run = probekit.run("clusterability.toml", corpora=Given(usages), encoders=f"hf:{folder}", out="out")
    assert run.record["encodings"][0]["dropped"] == {"the tokenizer drops the target": 1}
    assert "sees only the left context" in run.report.read_text()


@pytest.mark.parametrize(
    ("text", "earlier"),
    [
        ("L'avocat mange un «avocat».", 1),
        ("L'«avocat» mange un avocat.", 0),
        ("L’«AVOCAT» mange… un avocat.", 0),
        ("Un cafe\u0301 漢 „avocat“ … un  «avocat» ! avocat", 1),
    ],
)
def test_flaubert_s_tokenizer_has_no_offsets(tmp_path, text, earlier):
    folder = tiny_models.flaubert(tmp_path / "model")
    usage, tokenizer = marked(text), transformers.AutoTokenizer.from_pretrained(folder)
    tokens = tokenizer.tokenize(usage.text.lower())
    start = [index for index, token in enumerate(tokens) if token == "avo"][earlier]
    found = [start, start + 1]
    assert not tokenizer.is_fast and tokens[start + 1] == "cat</w>"
    with torch.no_grad():
        model = transformers.AutoModel.from_pretrained(folder)
        states = model(
            tokenizer(usage.text.lower(), return_tensors="pt").input_ids, output_hidden_states=True
        ).hidden_states
    vectors = probekit.embed([usage], {"name": "flaubert", "model": str(folder)}).vectors
    np.testing.assert_allclose(
        vectors[0], torch.stack(states)[:, 0, [i + 1 for i in found]].mean(1), atol=1e-4
    )


@pytest.mark.parametrize(
    ("preset", "typed", "seen"),
    [("greek-bert", "Η «Τράπεζα»", "η «τραπεζα»"), ("beto", "El «Baño»", "el «baño»")],
)
def test_a_preset_s_casing(tmp_path, preset, typed, seen):
    folder = tiny_models.transformer(tmp_path / "model", tokenizer={"do_lower_case": False})
    vectors = probekit.embed([marked(typed)], {"name": preset, "model": str(folder)}).vectors
    np.testing.assert_allclose(vectors, plain_loop(folder, [marked(seen)]), atol=1e-4)


def test_running_out_of_memory_halves_the_batch(tiny_bert, monkeypatch):
    own = encoder(tiny_bert)
    expected, forward, room = own.encode(USAGES, Runtime()).vectors, PackedPass.__call__, [90]

    def cramped(self, inputs, picks, depth):
        if sum(map(len, inputs)) > room[0]:
            raise torch.OutOfMemoryError("CUDA out of memory")
        return forward(self, inputs, picks, depth)

    monkeypatch.setattr(PackedPass, "__call__", cramped)
    np.testing.assert_allclose(own.encode(USAGES, Runtime()).vectors, expected, atol=1e-5)
    room[0] = 5
    with pytest.raises(ProbekitError, match="runs out of memory on one text"):
        own.encode(USAGES, Runtime())


def test_missing_or_damaged_weights_are_refused(tmp_path):
    folder = tiny_models.transformer(tmp_path / "model")
    config = folder / "config.json"
    config.write_text(config.read_text().replace('"num_hidden_layers": 3', '"num_hidden_layers": 4'))
    with pytest.raises(ProbekitError, match="would be random"):
        probekit.embed(USAGES, f"hf:{folder}")
    (folder / "model.safetensors").write_bytes(b"half a file")
    with pytest.raises(ProbekitError, match="cannot be loaded"):
        probekit.embed(USAGES, f"hf:{folder}")
