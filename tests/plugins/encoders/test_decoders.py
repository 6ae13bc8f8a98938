"""echo: and prompt:, against a plain transformers loop."""

import re

import numpy as np
import pytest
import torch
from transformers import AutoModel, BertTokenizer

import probekit
import tiny_models
from probekit import ProbekitError, Runtime, Usage
from probekit_plugins.encoders.huggingface import forks, inputs, templates
from probekit_plugins.encoders.huggingface.general_pass import GeneralPass
from support import marked, plain_loop

TEXT = "the old bank by the river and the bank of money"
SHARED = [Usage(TEXT[a:b], TEXT, a, b) for a, b in ((8, 12), (34, 38), (20, 25), (4, 7))]
USAGES = [
    *SHARED,
    marked("the «bank» of the river"),
    marked("the «bank» of money"),
    marked("é 漢字 😀 «avocat»"),
]
SIZES = {"num_key_value_heads": 4, "head_dim": 8}


@pytest.fixture(scope="module")
def gpt2(tmp_path_factory):
    return tiny_models.transformer(tmp_path_factory.mktemp("gpt2"), "gpt2")


@pytest.fixture
def passes(monkeypatch):
    """The inputs of every pass through a model."""
    seen, forward = [], GeneralPass.__call__
    monkeypatch.setattr(GeneralPass, "__call__", lambda *given: seen.extend(given[1]) or forward(*given))
    return seen


def encoded(name, usages, **options):
    return probekit.build("encoder", name, **options).component.encode(usages, Runtime())


def last_states(folder, texts):
    model, tokenizer = AutoModel.from_pretrained(folder), BertTokenizer.from_pretrained(folder)
    with torch.no_grad():
        ids = (torch.tensor([tokenizer(text).input_ids[:-1]]) for text in texts)
        return np.array(
            [torch.stack(model(row, output_hidden_states=True).hidden_states)[:, 0, -1] for row in ids]
        )


def test_echo_takes_the_target_from_the_second_copy(gpt2):
    found = encoded(f"echo:{gpt2}", USAGES, template="on {text} and {text}")
    shifts = [len(f"on {usage.text} and ") for usage in USAGES]
    twice = [
        Usage("", f"on {u.text} and {u.text}", u.start + shift, u.end + shift)
        for u, shift in zip(USAGES, shifts, strict=True)
    ]
    np.testing.assert_allclose(found.vectors, plain_loop(gpt2, twice), atol=1e-4)
    assert not found.notes


@pytest.mark.parametrize("family", [*forks._FAMILIES, "bloom"])
def test_a_prompt_takes_the_last_position_whether_or_not_its_text_is_shared(tmp_path, passes, family):
    folder = tiny_models.transformer(
        tmp_path, family, **({} if family in ("gpt2", "gpt_neox", "bloom") else SIZES)
    )
    found = encoded(f"prompt:{folder}", USAGES, template="{text} an {word} of")
    expected = last_states(folder, [f"{usage.text} an {usage.form} of" for usage in USAGES])
    np.testing.assert_allclose(found.vectors, expected, atol=1e-4)
    assert sum(len(getattr(ids, "sizes", ())) > 3 for ids in passes) == (family != "bloom")


def test_a_sliding_window_is_never_outgrown_by_a_shared_input(tmp_path):
    folder = tiny_models.transformer(tmp_path, "mistral", sliding_window=6, **SIZES)
    found = encoded(f"prompt:{folder}", SHARED, template="{text} an {word} of")
    np.testing.assert_allclose(
        found.vectors, last_states(folder, [f"{TEXT} an {u.form} of" for u in SHARED]), atol=1e-4
    )


@pytest.mark.parametrize("way", ["echo", "prompt"])
def test_the_whole_text_counts_and_is_read_once_for_all_its_targets(gpt2, passes, way):
    plain = encoded(f"hf:{gpt2}", USAGES)
    assert np.allclose(*plain.vectors[4:6], atol=1e-5) and f"{way}:" in plain.notes[0][0]
    encoder = probekit.build("encoder", f"{way}:{gpt2}").component
    found = encoder.encode(USAGES, Runtime()).vectors
    assert not np.allclose(*found[4:6, -1], atol=1e-2) and not np.allclose(*found[:2, -1], atol=1e-2)
    passes.clear()
    np.testing.assert_allclose(encoder.encode(SHARED, Runtime()).vectors, found[:4], atol=1e-4)
    assert len(passes) == 1


def test_a_template_that_cannot_tell_two_occurrences_apart_says_so(gpt2):
    notes = encoded(f"prompt:{gpt2}", SHARED, template="{text} {word}").notes
    assert notes == {0: [templates.AMBIGUOUS], 1: [templates.AMBIGUOUS]}


def test_a_long_text_is_cut_round_the_target_in_both_copies(gpt2):
    usage = marked("old " * 40 + "the «bank» by" + " river" * 40)
    found = encoded(f"echo:{gpt2}", [usage], max_pieces=12)
    expected = plain_loop(gpt2, [marked("old the bank by river old the «bank» by river")])
    np.testing.assert_allclose(found.vectors, expected, atol=1e-4)
    assert found.notes == {0: [inputs.WINDOWED]}
    asked = encoded(
        f"prompt:{gpt2}", [usage, marked("«abcdefghijkl»")], max_pieces=8, template="{text} {word}"
    )
    np.testing.assert_allclose(
        asked.vectors[:1], last_states(gpt2, ["old the bank by river bank"]), atol=1e-4
    )
    assert asked.declined == {1: templates.TOO_LONG}


def test_the_way_and_the_template_are_in_the_cache_s_key_and_a_lens_s(gpt2):
    specs = [
        f"hf:{gpt2}",
        f"echo:{gpt2}",
        {"name": f"echo:{gpt2}", "template": "{text} on {text}"},
        f"prompt:{gpt2}",
    ]
    assert len({probekit.embed(USAGES, spec).vectors.tobytes() for spec in specs}) == 4
    assert len({probekit.build("encoder", spec).traits.weights_hash() for spec in specs}) == 4


@pytest.mark.parametrize(
    ("way", "template", "message"),
    [
        ("echo", "{text}", "twice"),
        ("echo", "{text} {txt}", "Did you mean 'text'"),
        ("prompt", "{text} means", "to say what is asked"),
        ("prompt", "{text} {word", "lone brace"),
    ],
)
def test_a_faulty_template(gpt2, way, template, message):
    with pytest.raises(ProbekitError, match=message):
        probekit.build("encoder", f"{way}:{gpt2}", template=template)


def test_a_lens_is_trained_on_a_prompt_and_fits_no_other_reading(gpt2, tmp_path):
    probekit.train_lens(
        f"prompt:{gpt2}",
        lens := tmp_path / "my.lens",
        "semcor-sample",
        texts=400,
        set={"experiment.dictionary": None},
    )
    assert probekit.embed(USAGES, f"prompt:{gpt2}", transforms=f"lens:{lens}").vectors.shape[1] == 1
    with pytest.raises(ProbekitError, match="lens"):
        probekit.embed(USAGES, f"hf:{gpt2}", transforms=f"lens:{lens}")


@pytest.mark.parametrize(
    ("text", "word"), [("bank the bank", "bank"), ("bank\nbank\nbank", "bank"), ("银行行长在行走", "行")]
)
def test_each_occurrence_of_a_word_gets_a_phrase_of_its_own(text, word):
    usages = [Usage(word, text, *match.span()) for match in re.finditer(word, text)]
    assert len(set(map(templates._phrase, usages))) == len(usages) > 1
