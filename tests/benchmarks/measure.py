"""Timing, and the models and usages that benchmarks share."""

import os
import subprocess
import sys
import time

import probekit
from probekit.analysis.pools import PoolOptions
from probekit.analysis.sampling import usages_in


def timed(function, *arguments, **options):
    started = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - started, result


def in_a_process(*arguments):
    """The seconds, and the peak megabytes, of a Python process."""
    # A forked child would start with this process's peak, so a small one stands between them.
    watcher = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, "
        "stdout=subprocess.DEVNULL);print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", watcher, sys.executable, *map(str, arguments)]
    seconds, done = timed(subprocess.run, command, capture_output=True, text=True, env=os.environ)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return seconds, int(done.stdout) / (1e6 if sys.platform == "darwin" else 1e3)


def english_pools(words=None):
    """The corpus's name and its pools' usages: Mono-Poly's own, or else the bundled sample's."""
    for name in ("monopoly:en", "semcor-sample"):
        try:
            pools = PoolOptions(max_words=words).pools_of(probekit.build("corpus", name), 0)
        except probekit.Unavailable:
            continue
        return name, usages_in(*pools.by_pool.values())
    raise AssertionError("the bundled sample is always there")


def bert_or_its_shape(scratch, usages):
    """BERT's id. If it cannot be downloaded, a folder with random weights and the usages' own words."""
    try:
        probekit.build("encoder", "bert").component.prepare(download=True)
    except probekit.Unavailable:
        from transformers import BertConfig, BertModel, BertTokenizer

        print("BERT cannot be downloaded, so these are random weights in its shape.")
        words = sorted({word for usage in usages for word in usage.text.lower().replace("_", " ").split()})
        tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words][:30_000]
        BertTokenizer(vocab={token: index for index, token in enumerate(tokens)}).save_pretrained(
            scratch / "bert"
        )
        BertModel(BertConfig()).save_pretrained(scratch / "bert")
        return str(scratch / "bert")
    return "google-bert/bert-base-uncased"
