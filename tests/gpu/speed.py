"""BERT base's shape with random weights, on generated sentences of the length of SemCor's."""

import string
import time

import numpy as np
import torch
import transformers

from probekit import Runtime, Usage
from probekit.engine.cache import store
from support import plain_loop
from tests.gpu import direct

#: A word is one piece, and a sentence has 35 pieces and two targets on average, as Mono-Poly's do.
_MEDIAN_WORDS, _TARGETS = 29, 2
_SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]


def run(device, sentences, scratch):
    transformers.logging.disable_progress_bar()
    folder, usages = scratch / "bert", _generated(scratch / "bert", sentences)
    pieces = sum(text.count(" ") + 3 for text in {usage.text for usage in usages})
    name = torch.cuda.get_device_name(device) if device.startswith("cuda") else device
    print(f"\n{name}, PyTorch {torch.__version__}, transformers {transformers.__version__}")
    print(f"{len(usages):,} usages in {sentences:,} sentences of {pieces:,} pieces, at all 13 layers")

    sample = usages[:: max(len(usages) // (20 if device == "cpu" else 1000), 1)]
    plain_loop(folder, sample[:1], device)
    loading, _ = _timed(plain_loop, folder, sample[:1], device)
    seconds, expected = _timed(plain_loop, folder, sample, device)
    print(f"A transformers loop, one usage at a time: {len(sample) / (seconds - loading):,.0f} usages/s")

    for precision in ("float32", "bfloat16", "float16")[: 2 if device == "cpu" else 3]:
        for fast in (True, False):
            encoder = direct.encoder("hf", model=str(folder), fast=fast)
            rate = _rate_in_memory(encoder.component, usages, Runtime(device, precision))
            print(f"{precision}, fast = {str(fast).lower()}: {rate:,.0f} usages/s into memory")
        encoder = direct.encoder("hf", model=str(folder))
        encoder.traits.fingerprint()
        seconds, read = _timed(direct.into_the_cache, encoder, usages, device, precision)
        found = read(sample)
        gap = np.abs(found - expected).max()
        cosine = torch.cosine_similarity(torch.tensor(found), torch.tensor(expected), dim=2).min()
        print(
            f"{precision}: {len(usages) / seconds:,.0f} usages/s into the cache, loading included. "
            f"Against the loop, the largest gap is {gap:.1e} and the least cosine {cosine:.5f}."
        )
        assert gap < 1e-4 if precision == "float32" else cosine > 0.999
        store.clear()


def _rate_in_memory(encoder, usages, runtime):
    """In the engine's chunks, once the model is loaded."""
    encoder.encode(usages[:2], runtime)
    chunks = [usages[start : start + 8192] for start in range(0, len(usages), 8192)]
    seconds, _ = _timed(lambda: [len(encoder.encode(chunk, runtime).vectors) for chunk in chunks])
    return len(usages) / seconds


def _generated(folder, sentences):
    random = np.random.default_rng(0)
    words = sorted({"".join(letters) for letters in random.choice(list(string.ascii_lowercase), (30_000, 5))})
    vocabulary = {token: index for index, token in enumerate([*_SPECIAL, *words])}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    torch.manual_seed(0)
    transformers.BertModel(transformers.BertConfig()).save_pretrained(folder)
    usages = []
    for length in random.lognormal(np.log(_MEDIAN_WORDS), 0.5, sentences).clip(_TARGETS, 400).astype(int):
        text = " ".join(words[index] for index in random.integers(len(words), size=length))
        starts = 6 * random.choice(length, _TARGETS, replace=False)
        usages += [Usage(text[start : start + 5], text, start, start + 5) for start in starts.tolist()]
    return usages


def _timed(function, *arguments):
    started = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - started, result
