"""A vector is the model's own output, whatever the caller has set and whatever else is in the batch."""

import random
from contextlib import contextmanager

import numpy as np
import pytest
import torch
import transformers
from tokenizers import Tokenizer

import probekit
import tiny_models
from probekit import Runtime
from probekit_plugins.encoders.huggingface import session
from probekit_plugins.encoders.huggingface.align import Aligner
from probekit_plugins.encoders.huggingface.general_pass import GeneralPass
from probekit_plugins.encoders.huggingface.precision import cast
from support import marked, plain_loop

USAGES = [marked(f"the {'old ' * n}«bank» by the river") for n in range(20, 26)]


@contextmanager
def changed(getter, setter, value):
    before = getter()
    setter(value)
    try:
        yield
        assert getter() == value
    finally:
        setter(before)


def fp32_precision(owner, value):
    return changed(lambda: owner.fp32_precision, lambda own: setattr(owner, "fp32_precision", own), value)


CALLERS_SETTINGS = {
    "autocast": lambda: torch.autocast("cpu"),
    "default device": lambda: torch.device("meta"),
    "default dtype": lambda: changed(torch.get_default_dtype, torch.set_default_dtype, torch.bfloat16),
    "tf32": lambda: fp32_precision(torch.backends, "tf32"),
    "bf16 products": lambda: fp32_precision(torch.backends.mkldnn.matmul, "bf16"),
}


def precisions():
    owners = (
        torch.backends,
        torch.backends.cuda.matmul,
        torch.backends.cudnn.conv,
        torch.backends.mkldnn.rnn,
    )
    return [own.fp32_precision for own in owners]


@pytest.mark.parametrize("setting", CALLERS_SETTINGS)
@pytest.mark.parametrize("kind", ["transformer", "elmo", "context2vec"])
def test_the_callers_settings_neither_reach_the_model_nor_change(tmp_path, kind, setting):
    folder = getattr(tiny_models, kind)(tmp_path / "m")
    spec = {"name": f"hf:{folder}", "fast": False} if kind == "transformer" else f"{kind}:{folder}"
    expected, usual = (
        probekit.build("encoder", spec).component.encode(USAGES, Runtime()).vectors,
        precisions(),
    )
    with CALLERS_SETTINGS[setting]():
        before = precisions(), torch.is_autocast_enabled("cpu"), torch.empty(0).device
        found = probekit.embed(USAGES, spec).vectors
        assert (precisions(), torch.is_autocast_enabled("cpu"), torch.empty(0).device) == before
    np.testing.assert_allclose(found, expected, atol=1e-6)
    assert precisions() == usual


def test_a_plugins_encoder_is_outside_the_callers_autocast_too():
    class Product:
        def layers(self):
            return [0]

        def encode(self, usages, runtime):
            return (torch.full((len(usages), 1, 2), 1.001) @ torch.eye(2)).float().numpy()

    with torch.autocast("cpu"):
        assert probekit.embed(USAGES, Product()).vectors.min() == pytest.approx(1.001)


@pytest.mark.parametrize(("family", "can_pad"), [("convbert", False), ("electra", True)])
@torch.inference_mode()
def test_padding_is_checked_in_float32(tmp_path, family, can_pad):
    folder = tiny_models.transformer(tmp_path, family, embedding_size=32, initializer_range=0.1)
    model = transformers.AutoModel.from_pretrained(folder, dtype=torch.bfloat16)
    weights = {name: own.clone() for name, own in model.state_dict().items()}
    assert GeneralPass(model, 4, 1, list(range(2, 18))).can_pad == can_pad
    torch.testing.assert_close(dict(model.state_dict()), weights, rtol=0, atol=0)


def test_bigbird_gives_each_text_what_a_fresh_model_would(tmp_path):
    folder = tiny_models.transformer(
        tmp_path, "big_bird", block_size=4, num_random_blocks=1, sep_token_id=3, max_position_embeddings=128
    )
    draw = random.Random(0)
    usages = [marked(" ".join(["«bank»", *draw.choices(tiny_models.WORDS, k=n)])) for n in (90, 82, 24, 28)]
    encoder = probekit.build("encoder", f"hf:{folder}").component
    expected = np.concatenate([plain_loop(folder, [usage]) for usage in usages])
    for _ in range(2):
        np.testing.assert_allclose(encoder.encode(usages, Runtime()).vectors, expected, atol=1e-4)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
@pytest.mark.parametrize(
    ("family", "sizes"), [("llama", {"num_key_value_heads": 4}), ("t5", {"d_kv": 8, "d_ff": 48})]
)
def test_a_loaded_model_is_narrowed_as_transformers_would_load_it(tmp_path, family, sizes, dtype):
    folder = tiny_models.transformer(tmp_path, family, **sizes)
    model, tokenizer = tiny_models.loaded(folder)
    in_memory = probekit.build("encoder", "in-memory", model=model, tokenizer=tokenizer)
    runtime = Runtime("cpu", str(dtype).removeprefix("torch."))
    found, expected = (
        own.component.encode(USAGES, runtime).vectors
        for own in (in_memory, probekit.build("encoder", f"hf:{folder}"))
    )
    np.testing.assert_array_equal(found, expected)
    loaded = transformers.AutoModel.from_pretrained(folder, dtype=dtype)
    ours, theirs = (
        {**dict(m.named_parameters()), **dict(m.named_buffers())} for m in (cast(model, dtype), loaded)
    )
    torch.testing.assert_close(ours, theirs, rtol=0, atol=0)


def test_a_tokenizer_that_is_rebuilt_wrongly_is_taken_from_its_file(tmp_path):
    folder = tiny_models.transformer(tmp_path / "m", "roberta")
    expected = plain_loop(folder, USAGES)
    config = folder / "tokenizer_config.json"
    config.write_text(config.read_text().replace("BertTokenizer", "RobertaTokenizer"))
    text = USAGES[0].text
    saved = Tokenizer.from_file(str(folder / "tokenizer.json")).encode(text).ids
    assert transformers.AutoTokenizer.from_pretrained(folder)(text)["input_ids"] != saved
    np.testing.assert_allclose(probekit.embed(USAGES, f"hf:{folder}").vectors, expected, atol=1e-4)


def test_marks_leave_no_stray_piece_and_the_word_keeps_its_space(downloaded):
    tokenizer = probekit.build("encoder", downloaded("hf:openai-community/gpt2")).component._get_tokenizer()
    usage = marked("The old «mortgage» rate")
    pieces, target, _ = Aligner(tokenizer, False).marked(usage.text, usage.spans, ["*", "*"])
    assert tokenizer.convert_ids_to_tokens(pieces.ids) == ["The", "Ġold", "*", "Ġmortgage", "*", "Ġrate"]
    assert target == [3]


def test_pieces_are_averaged_on_the_cpu_for_a_mac():
    class OnMps:
        device = torch.device("mps")

        def __len__(self):
            return 3

        def cpu(self):
            return torch.tensor([[[1.0]], [[3.0]], [[5.0]]])

    assert session._means(OnMps(), np.array([2, 1])).flatten().tolist() == [2, 5]
