"""Models as researchers have them, each against its own library on a tiny model."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers

import probekit
import tiny_models
from probekit import ProbekitError
from support import marked, two_sense_word

pytestmark = pytest.mark.usefixtures("undrawn_figures")

USAGES = [marked("the old «bank» by the river"), marked("«money» of a bank")]


def reference(model, tokenizer, usages=USAGES):
    rows = []
    for usage in usages:
        inputs = tokenizer(usage.text, return_tensors="pt")
        with torch.no_grad():
            states = torch.stack(model.eval()(**inputs, output_hidden_states=True).hidden_states)
        rows.append(states[:, 0, inputs.char_to_token(usage.start)].numpy())
    return np.array(rows)


def vectors(encoder, usages=USAGES, **options):
    return probekit.embed(usages, encoder, **options).vectors


def in_memory(model, tokenizer):
    return probekit.build("encoder", "in-memory", model=model, tokenizer=tokenizer)


def edited(source, tmp_path, **changes):
    folder = Path(shutil.copytree(source, tmp_path / "edited"))
    (folder / "config.json").write_text(
        json.dumps(json.loads((folder / "config.json").read_text()) | changes)
    )
    return folder


def lora(folder, head):
    import peft

    torch.manual_seed(1)
    loader = transformers.AutoModelForSequenceClassification if head else transformers.AutoModel
    settings = {
        "target_modules": ["query", "dense"],
        "init_lora_weights": False,
        "task_type": "SEQ_CLS" if head else None,
    }
    return peft.get_peft_model(loader.from_pretrained(folder), peft.LoraConfig(r=2, lora_alpha=2, **settings))


def test_a_model_in_memory_is_left_alone_and_cached_by_its_weights(tiny_bert):
    model, tokenizer = tiny_models.loaded(tiny_bert)
    expected = reference(model, tokenizer)
    encoder = in_memory(model.train(), tokenizer)
    assert np.allclose(vectors(encoder), expected, atol=1e-4)
    vectors(encoder, precision="bfloat16")
    assert model.training and model.dtype == torch.float32

    def encoded():
        return probekit.senses(two_sense_word(), encoder=encoder, out="out").record["encodings"][0]["encoded"]

    assert encoded() and not encoded()
    model.embeddings.word_embeddings.weight.data[6, 0] += 1
    assert encoded() and np.allclose(vectors(encoder), reference(model, tokenizer), atol=1e-4)


def test_a_model_with_a_hook_or_an_adapter_is_run_as_it_is_and_not_cached(tiny_bert):
    model, tokenizer = tiny_models.loaded(tiny_bert)
    model.encoder.layer[0].output.register_forward_hook(lambda module, inputs, output: output * 1.001)
    for own in (model, lora(tiny_bert, head=True)):
        assert in_memory(own, tokenizer).traits.fingerprint() is None
        assert np.allclose(vectors(in_memory(own, tokenizer)), reference(own, tokenizer), atol=1e-4)


@pytest.mark.parametrize("head", [False, True])
@pytest.mark.parametrize("beside", [False, True])
def test_an_adapter_gives_peft_s_vectors(tiny_bert, tmp_path, head, beside):
    adapted, (base, tokenizer) = lora(tiny_bert, head), tiny_models.loaded(tiny_bert)
    if beside:
        shutil.copytree(tiny_bert, tmp_path / "adapter")
    adapted.save_pretrained(tmp_path / "adapter")
    expected, without = reference(adapted, tokenizer), reference(base, tokenizer)
    assert np.allclose(vectors("hf:adapter"), expected, atol=1e-4)
    rounded = vectors("hf:adapter", precision="bfloat16")
    assert np.abs(rounded - expected).mean() < np.abs(rounded - without).mean() / 3


def test_the_methods_tell_two_folders_of_one_name_apart(tiny_bert):
    def methods():
        return probekit.rank(two_sense_word(), encoder="hf:./mine", space="raw").record["methods"]

    adapted = lora(tiny_bert, False)
    adapted.save_pretrained("mine")
    first = methods()
    assert methods() == first
    next(weight for name, weight in adapted.named_parameters() if "lora_B" in name).data *= 2
    adapted.save_pretrained("mine")
    assert methods() != first


@pytest.mark.parametrize("file", ["model.safetensors", "pytorch_model.bin", "adapter_model.safetensors"])
def test_weights_that_are_cut_short_are_named(tiny_bert, file):
    shutil.copytree(tiny_bert, "mine")
    if file.startswith("adapter"):
        lora(tiny_bert, False).save_pretrained("mine")
    if file.endswith("bin"):
        Path("mine/model.safetensors").unlink()
        torch.save(tiny_models.loaded(tiny_bert)[0].state_dict(), f"mine/{file}")
    Path("mine", file).write_bytes(Path("mine", file).read_bytes()[:1000])
    with pytest.raises(ProbekitError, match=f"{file} cannot be read"):
        probekit.build("encoder", "hf:./mine").traits.weights_hash()


def test_an_adapter_is_never_dropped(tiny_bert, tmp_path, monkeypatch):
    lora(tiny_bert, False).save_pretrained(folder := shutil.copytree(tiny_bert, tmp_path / "adapter"))
    config = json.loads((folder / "adapter_config.json").read_text())
    (folder / "adapter_config.json").write_text(json.dumps(config | {"target_modules": ["query", "key"]}))
    with pytest.raises(ProbekitError, match="does not fit its base model"):
        vectors("hf:adapter")
    monkeypatch.setattr("probekit_plugins.encoders.huggingface.model_files.find_spec", lambda name: None)
    with pytest.raises(ProbekitError, match="pip install peft"):
        vectors("hf:adapter")


def test_xl_lexeme_marks_its_target_and_pools_the_sentence(tmp_path):
    model, tokenizer = tiny_models.loaded(
        tiny_models.transformer(tmp_path / "m", "xlm-roberta", vocab_size=300)
    )
    tokenizer.add_tokens(["<t>", "</t>"], special_tokens=True)
    tokenizer.save_pretrained(tmp_path / "m")
    usages = [*USAGES, marked("old " * 200 + "«bank» " + "river " * 200)]
    found = vectors({"name": "xl-lexeme", "model": "m"}, usages)
    texts = ["the old <t> bank </t> by the river", "<t> money </t> of a bank"]
    for text, own in zip([*texts, "old " * 61 + "<t> bank </t>" + " river" * 62], found, strict=True):
        with torch.no_grad():
            states = model(tokenizer(text, return_tensors="pt")["input_ids"]).last_hidden_state
        assert np.allclose(own[-1], states[0].mean(dim=0), atol=1e-4)
    with pytest.raises(ProbekitError, match="does not know the mark"):
        vectors({"name": "hf:m", "marks": ["⟦", "⟧"]})


@pytest.mark.parametrize("kind", ["T5Model", "T5EncoderModel"])
def test_byt5_is_aligned_by_bytes(tmp_path, kind):
    tokenizer = transformers.ByT5Tokenizer()
    config = transformers.T5Config(vocab_size=384, d_model=16, d_kv=4, d_ff=16, num_layers=2, num_heads=2)
    model = getattr(transformers, kind)(config).eval()
    model.save_pretrained(tmp_path / "m")
    tokenizer.save_pretrained(tmp_path / "m")
    usages = [marked(text) for text in ("Η παλιά «τράπεζα» έκλεισε", "我去«银行»取钱", "🙂 «voilà» ok")]
    for usage, own in zip(usages, vectors("hf:m", usages), strict=True):
        start, end = (len(usage.text[:edge].encode()) for edge in (usage.start, usage.end))
        with torch.no_grad():
            states = model.encoder(**tokenizer(usage.text, return_tensors="pt")).last_hidden_state
        assert np.allclose(own[-1], states[0, start:end].mean(dim=0), atol=1e-4)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"position_embedding_type": "relative_key_query"}, "relative positions.*transformers 4"),
        ({"auto_map": {"AutoModel": "own.Own"}}, "its own code.*own_code = true"),
        ({"model_type": "flaubert", "pre_norm": True}, "pre_norm.*Use one without"),
    ],
)
def test_what_transformers_would_get_wrong_is_refused(tiny_bert, tmp_path, changes, message):
    with pytest.raises(ProbekitError, match=message):
        vectors(f"hf:{edited(tiny_bert, tmp_path, **changes)}")


def test_a_model_s_own_code_runs_only_when_asked(tiny_bert, tmp_path, monkeypatch):
    monkeypatch.setattr("transformers.dynamic_module_utils.HF_MODULES_CACHE", str(tmp_path / "modules"))
    monkeypatch.setattr("transformers.AutoModel.register", lambda *arguments, **options: None)
    folder = edited(tiny_bert, tmp_path, auto_map={"AutoModel": "own.Own"})
    (folder / "own.py").write_text(
        "from transformers import BertModel\n"
        "class Own(BertModel):\n"
        "    def forward(self, input_ids, **more):\n"
        "        return super().forward(input_ids, token_type_ids=input_ids * 0 + 1, **more)\n"
    )
    stock = reference(*tiny_models.loaded(tiny_bert))
    assert np.allclose(vectors({"name": f"hf:{folder}", "own_code": False}), stock, atol=1e-4)
    assert not np.allclose(vectors({"name": f"hf:{folder}", "own_code": True}), stock, atol=0.1)


def test_a_tokenizer_that_needs_more_packages(tiny_bert, tmp_path, monkeypatch):
    monkeypatch.setattr("probekit_plugins.encoders.huggingface.loading._is_installed", lambda module: False)
    folder = edited(tiny_bert, tmp_path, model_type="xlm-roberta")
    for path in [*folder.glob("tokenizer*"), *folder.glob("vocab*")]:
        path.unlink()
    (folder / "sentencepiece.bpe.model").write_bytes(b"\n\x0e\n\x05<unk>")
    with pytest.raises(ProbekitError, match="pip install sentencepiece protobuf"):
        vectors(f"hf:{folder}")


def test_a_gated_model_says_how_to_get_in(monkeypatch):
    import huggingface_hub as hub

    def refuse(*arguments, **options):
        raise hub.errors.GatedRepoError.__new__(hub.errors.GatedRepoError)

    monkeypatch.setattr(hub, "list_repo_files", refuse)
    with pytest.raises(ProbekitError, match=r"gated. Accept its terms at .*someone/closed.*hf auth login"):
        vectors("hf:someone/closed")
