"""Helpers that tests import."""

import base64
import gzip
import os
import re
import zlib
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

import probekit
from probekit import Usage

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
SHARED = Path(os.environ.get("PROBEKIT_SHARED") or ROOT.parent / "shared")


def lacking(what):
    """Outside data is optional on a laptop, and required in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def install_plugin(monkeypatch, folder, package, module):
    monkeypatch.syspath_prepend(folder)
    points = [*entry_points(group="probekit"), EntryPoint(package, module, "probekit")]
    monkeypatch.setattr("probekit.engine.registry.entry_points", lambda group: points)


def marked(text, word=None, **fields):
    """A usage whose target stands between « and »."""
    start, end = text.index("«"), text.index("»") - 1
    plain = text.replace("«", "").replace("»", "")
    return Usage(word or plain[start:end].lower(), plain, start, end, **fields)


def noise(key, *shape):
    return np.random.default_rng(zlib.crc32(str(key).encode())).normal(size=shape)


class Oracle:
    """Knows the gold senses: layer 0 is noise round the word, and each layer up adds more of the sense."""

    def __init__(self, strength=1.0, fingerprint=None):
        self.strength, self._fingerprint, self.calls = strength, fingerprint, []

    def layers(self):
        return [0, 1, 2, 3]

    def fingerprint(self):
        return self._fingerprint

    def encode(self, usages, runtime):
        self.calls.append(list(usages))
        depth = self.strength * np.arange(4)[:, None]
        return np.array(
            [
                noise(u.word, 1, 32) + depth * noise(u.sense, 1, 32) + 0.5 * noise((u.text, u.start), 4, 32)
                for u in usages
            ]
        )

    @property
    def seen(self):
        return [usage for call in self.calls for usage in call]


@cache
def _word_vector(word):
    return noise(word, 64)


class Bag:
    """The target and the words round it, so that usages in like contexts get like vectors."""

    def layers(self):
        return [0, 1]

    def encode(self, usages, runtime):
        def context(usage):
            words = usage.text.lower().split()
            return sum(map(_word_vector, words)) / len(words) ** 0.5

        parts = ((_word_vector(usage.word), context(usage)) for usage in usages)
        return np.array([[word + 0.1 * around, 0.5 * word + around] for word, around in parts])


class Given:
    """A corpus of ready usages."""

    def __init__(self, usages, language=None):
        self._usages, self.language = list(usages), language

    def usages(self):
        return self._usages


def two_sense_word(word="bank", each=6):
    return [
        marked(f"The {topic} «{word}» number {index}.", word, id=f"{topic}{index}", sense=f"{word}-{topic}")
        for topic in ("river", "money")
        for index in range(each)
    ]


def plain_loop(folder, usages, device="cpu"):
    """The independent reference: one sentence at a time through transformers, with the pieces averaged."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = AutoModel.from_pretrained(folder, dtype=torch.float32).to(device)
    model = model.get_encoder() if getattr(model.config, "is_encoder_decoder", False) else model
    # The tokenizers of GPT-2 and SmolLM2 add no special token at all.
    bos = "" if tokenizer("").input_ids else tokenizer.bos_token or ""
    vectors = []
    for usage in usages:
        batch = tokenizer(bos + usage.text, return_offsets_mapping=True, return_tensors="pt")
        # GPT-2 would add an embedding for these, and BERT's are zero anyway.
        batch.pop("token_type_ids", None)
        offsets = batch.pop("offset_mapping")[0].tolist()
        pieces = [
            index
            for index, (start, end) in enumerate(offsets)
            if start - len(bos) < usage.end
            and end - len(bos) > usage.start
            and batch.tokens()[index].strip("▁Ġ")
        ]
        with torch.no_grad():
            states = model(**batch.to(device), output_hidden_states=True).hidden_states
        vectors.append(torch.stack([state[0, pieces] for state in states]).mean(dim=1).cpu().numpy())
    return np.array(vectors)


def everything_in(folder):
    text = "".join(file.read_text(errors="replace") for file in Path(folder).rglob("*.*"))
    packed = re.findall(r"H4sI[\w+/]+=*", text)
    return text + "".join(gzip.decompress(base64.b64decode(part)).decode(errors="replace") for part in packed)


def spacy_model(language):
    name = {"en": "en_core_web_sm", "de": "de_core_news_sm"}[language]
    if not find_spec("spacy") or not find_spec(name):
        lacking(f"spaCy and its model {name}")
    return _built(f"spacy:{name}")


@cache
def _built(analyser):
    """Once, since a pipeline takes a second to load."""
    return {"name": probekit.build("analyser", analyser).component, "label": analyser}
