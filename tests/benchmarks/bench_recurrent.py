"""ELMo and context2vec at their published sizes, with random weights."""

import probekit
import tiny_models
from measure import english_pools, timed
from probekit import Runtime
from probekit.system.devices import resolve_devices

FILTERS = [(1, 32), (2, 32), (3, 64), (4, 128), (5, 256), (6, 512), (7, 1024)]
ELMO_SIZES = {"small": (1024, 128, 1), "medium": (2048, 256, 1), "original and 5.5B": (4096, 512, 2)}


def run(arguments, scratch):
    usages = english_pools(15)[1]
    runtime, words = (
        Runtime(resolve_devices(arguments.device)[0]),
        [f"w{number}" for number in range(160_000)],
    )
    encoders = {
        f"ELMo, {name}": f"elmo:{tiny_models.elmo(scratch / str(cell), cell, size, FILTERS, highways, 16)}"
        for name, (cell, size, highways) in ELMO_SIZES.items()
    } | {"context2vec, 160,000 words": f"context2vec:{tiny_models.context2vec(scratch / 'c2v', words, 300)}"}
    tokens = sum(len(text.split()) for text in {usage.text for usage in usages})
    for name, spec in encoders.items():
        encoder = probekit.build("encoder", spec).component
        loading = timed(encoder.encode, usages[:1], runtime)[0]
        seconds, output = timed(encoder.encode, usages, runtime)
        print(
            f"{name}: {output.vectors.shape[1:]}, {tokens / seconds:,.0f} tokens/s, after {loading:.1f} s "
            "to load"
        )
