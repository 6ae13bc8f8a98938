"""Encoders that differ only in what they read load one model, and pass each text through it once."""

import gc
import weakref
from collections import Counter

import numpy as np
import pytest

import probekit
import tiny_models
from probekit import Runtime
from probekit.engine.encoding import cached
from probekit_plugins.encoders.huggingface import loading, session
from support import Given, two_sense_word

pytestmark = pytest.mark.usefixtures("undrawn_figures")
BANK, RIVER = two_sense_word(), two_sense_word("river")
READS = ("residual", "attention", "mlp", "head:0", "head:1")


@pytest.fixture
def passes(monkeypatch):
    """For each model that is loaded, how often each input went through it."""
    counts, start = {}, session.Session._start

    def counted(self, batch, depths):
        counts.setdefault(self, Counter()).update(ids for ids, _ in batch)
        return start(self, batch, depths)

    monkeypatch.setattr(session.Session, "_start", counted)
    return counts


def run(encoders, corpora=(BANK,), **keys):
    named = [{"name": Given(usages), "label": f"c{at}"} for at, usages in enumerate(corpora)]
    return probekit.run({"corpora": named, "encoders": encoders, "experiment": "clusterability"} | keys)


def reading(name, reads=READS, **options):
    return [{"name": name, "label": read, "read": read, **options} for read in reads]


def encoded(finished):
    return [entry["encoded"] for entry in finished.record["encodings"]]


def test_reads_and_corpora_share_one_model_and_each_has_its_own_cache(tiny_bert, passes):
    encoders = reading(f"hf:{tiny_bert}")
    assert encoded(run(encoders, [BANK, RIVER + BANK])) == [12] * 10
    [inputs] = passes.values()
    assert len(inputs) == 24 and set(inputs.values()) == {1}
    from_the_cache = [probekit.embed(BANK, spec).vectors for spec in encoders]
    assert len(passes) == 1
    for spec, vectors in zip(encoders, from_the_cache, strict=True):
        alone = probekit.build("encoder", spec).component.encode(BANK, Runtime())
        np.testing.assert_allclose(vectors, alone.vectors, atol=1e-4)


def test_embed_shares_a_pass(tiny_bert, passes):
    assert len(probekit.embed(BANK, f"hf:{tiny_bert}", read="heads")) == 4
    assert [inputs.total() for inputs in passes.values()] == [12]


def test_usages_that_are_asked_for_later_share_a_pass_too(tiny_bert, passes):
    class AsksLater:
        def plan(self, corpus, seed):
            return probekit.Plan(BANK, None)

        def run(self, studies):
            for vectors in studies[0].encoders:
                assert len(vectors.of_others(RIVER, "others").read(RIVER).usages) == 12
            return probekit.Result("Done", findings=[], tables={})

    run(reading(f"hf:{tiny_bert}"), experiment=AsksLater())
    assert [inputs.total() for inputs in passes.values()] == [24]


def test_each_read_gets_only_what_it_lacks(tiny_bert, passes):
    attention, mlp = reading(f"hf:{tiny_bert}", ["attention", "mlp"])
    probekit.embed(BANK[:5], attention)
    probekit.embed(BANK[3:], mlp)
    passes.clear()
    assert encoded(run([attention, mlp])) == [7, 3]
    assert [inputs.total() for inputs in passes.values()] == [10]


def test_other_options_keep_encoders_apart(tiny_bert, passes):
    run([*reading(f"hf:{tiny_bert}", ["mlp"]), *reading(f"hf:{tiny_bert}", ["attention"], pooling="first")])
    assert len(passes) == 2


def test_controls_and_a_model_that_is_not_cached_share_passes_too(tiny_bert, passes):
    model, tokenizer = tiny_models.loaded(tiny_bert)
    model.embeddings.register_forward_hook(lambda module, given, output: output * 2)
    finished = run(reading("in-memory", READS[:3], model=model, tokenizer=tokenizer), controls=True)
    assert encoded(finished) == [12] * 9
    assert sorted(inputs.total() for inputs in passes.values()) == [1, 12, 12]


def test_wide_vectors_come_in_smaller_chunks(tiny_bert, monkeypatch):
    monkeypatch.setattr(cached, "_CHUNK_BYTES", 4 * (4 * 3 * 48))
    probekit.embed(BANK, {"name": f"hf:{tiny_bert}", "read": "neurons"})
    assert len(list(cached.vectors_folder().glob("*/*.vectors"))) == 3


@pytest.mark.parametrize(
    "options", [{}, {"read": "mlp"}, {"device_map": "auto", "max_memory": {"cpu": "50KB"}}]
)
def test_a_model_is_freed_before_the_next_is_loaded(tmp_path, monkeypatch, options):
    folders = [tiny_models.transformer(tmp_path / f"m{seed}", seed=seed) for seed in range(3)]
    prefixes = ("", "" if "device_map" in options else "random:", "")
    blocks, still_alive, load = [], [], loading.load

    def watched(*arguments):
        still_alive.append(sum(block() is not None for block in blocks))
        model = load(*arguments)
        blocks.append(weakref.ref(model.encoder.layer[0]))
        return model

    monkeypatch.setattr(loading, "load", watched)
    gc.disable()
    try:
        run(
            [
                {"name": f"{prefix}hf:{folder}", **options}
                for prefix, folder in zip(prefixes, folders, strict=True)
            ]
        )
    finally:
        gc.enable()
    assert still_alive == [0] * 3
