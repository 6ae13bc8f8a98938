import json
import shutil

import h5py
import numpy as np
import pytest
import torch

import probekit
import tiny_models
from probekit import ProbekitError, Runtime, Usage
from probekit_plugins.encoders.context2vec import network, training
from probekit_plugins.encoders.elmo.network import Network
from probekit_plugins.encoders.word_tokens import token_spans, tokenise
from samples import running_text
from support import marked


def every_token(sentences):
    usages = []
    for tokens in sentences:
        starts = np.cumsum([0, *(len(token) + 1 for token in tokens)]).tolist()
        usages += [
            Usage("w", " ".join(tokens), start, start + len(t))
            for t, start in zip(tokens, starts, strict=False)
        ]
    return usages


@pytest.mark.parametrize("variant", ["", "_tight_clip"])
def test_elmo_matches_allennlp(shared, tmp_path, variant):
    source = shared / "formats" / "elmo"
    sentences = json.loads((source / "stateless_sentences.json").read_text())
    with h5py.File(source / f"stateless_expected{variant}.hdf5") as file:
        expected = [file[str(index)][()].transpose(1, 0, 2) for index in range(len(sentences))]
    spans = [(row, slot, slot + 1) for row, tokens in enumerate(sentences) for slot in range(len(tokens))]
    model = Network(source / f"options{variant}.json", source / "lm_weights.hdf5", Runtime())
    np.testing.assert_allclose(model.spans(sentences, spans, 3), np.concatenate(expected), atol=1e-5, rtol=0)
    # Through the encoder too, for the sentences that a text can spell.
    shutil.copy(source / f"options{variant}.json", tmp_path)
    shutil.copy(source / "lm_weights.hdf5", tmp_path)
    rows = [row for row, tokens in enumerate(sentences) if " ".join(tokens).split() == tokens]
    vectors = probekit.embed(
        every_token(sentences[row] for row in rows), {"name": "elmo:.", "pretokenised": True}
    ).vectors
    np.testing.assert_allclose(vectors, np.concatenate([expected[row] for row in rows]), atol=1e-5, rtol=0)


def test_elmo_refuses_options_of_another_size(tmp_path):
    options = tiny_models.elmo(tmp_path / "elmo") / "options.json"
    options.write_text(options.read_text().replace('"dim": 16', '"dim": 32'))
    with pytest.raises(ProbekitError, match="does not go with"):
        probekit.embed([marked("a «bank»")], "elmo:elmo")


@pytest.mark.parametrize("model", ["tiny", "tiny_shallow"])
def test_context2vec_matches_the_original(shared, model):
    source = shared / "formats" / "context2vec"
    cases = json.loads((source / f"expected.{model}.json").read_text())
    spec = {
        "name": f"context2vec:{source}/context2vec.{model}.model.params",
        "pretokenised": True,
        "lowercase": False,
    }
    vectors = probekit.embed(every_token(case["tokens"] for case in cases), spec).vectors[:, 0]
    np.testing.assert_allclose(
        vectors, np.concatenate([case["context_vectors"] for case in cases]), atol=1e-4, rtol=0
    )


def test_context2vec_lower_cases_and_ignores_the_target(tmp_path):
    usages = [marked(text) for text in ("The «bank» of", "the «river money» OF", "a «bank» of")]
    first, second, third = probekit.embed(
        usages, f"context2vec:{tiny_models.context2vec(tmp_path / 'm')}"
    ).vectors
    assert np.allclose(first, second, atol=1e-6) and not np.allclose(first, third, atol=1e-3)


def test_saving_keeps_the_network_s_function(tmp_path):
    from probekit_plugins.encoders.context2vec import model_files

    original, targets = network.Network(5, 4, deep=True), np.zeros((5, 8), np.float32)
    network.save(
        original, targets, model_files.write(tmp_path, [*network.SPECIAL_WORDS, "a\u00a0b", "#"], targets)
    )
    loaded, ids = network.load(model_files.locate(tmp_path))
    assert ids["a\u00a0b"] == 3 and ids["#"] == 4
    torch.testing.assert_close(loaded([[3, 4, 3]], [(0, 1, 2)]), original([[3, 4, 3]], [(0, 1, 2)]))


def test_a_trained_model_beats_unigrams_and_is_not_passed_off_as_the_paper_s(cli, tmp_path):
    (tmp_path / "text.txt").write_text("\n".join(running_text(150)))
    scores = training.train(
        [tmp_path / "text.txt"], tmp_path / "model", training.Settings(units=16, epochs=25)
    )
    assert scores.model[0] > 1.5 * scores.unigram[0] and scores.model[1] > scores.unigram[1]
    assert "already there" in cli("train", "context2vec", "text.txt", "--out", "model", status=2).err
    assert (
        "right at first guess" in cli("train", "context2vec", "text.txt", "--epochs", "1", "--units", "4").out
    )
    run = probekit.run(
        "mono-poly.toml", encoders="context2vec:model", set={"experiment.max_words": 5}, out="out"
    )
    assert "It is not the paper" in run.report.read_text()


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Here's one, don't you see?", "Here 's one , do n't you see ?"),
        (
            "Mr. O'Neil (U.S.) paid $1,000.50 for well-known took_place.",
            "Mr. O'Neil ( U.S. ) paid $ 1,000.50 for well-known took_place .",
        ),
        ("`` It is n't Jo 's -- no ''", "`` It is n't Jo 's -- no ''"),
    ],
)
def test_word_tokens(text, tokens):
    assert [text[start:end] for start, end in token_spans(text, False)] == tokens.split()


def test_a_target_inside_a_token_is_cut_out():
    assert tokenise([marked("a river-«bank» b c d")], False, 3).sentences == {
        ("river-", "bank", "b"): [(0, 1, 2)]
    }
