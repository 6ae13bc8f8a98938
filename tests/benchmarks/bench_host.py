"""What the host can feed a device: the English pools through a BERT whose pass costs nothing."""

import os
from statistics import median
from unittest.mock import patch

import numpy as np
import torch

import probekit
from measure import bert_or_its_shape, english_pools, timed
from probekit.engine.cache.keys import identity
from probekit.engine.encoding import cached as encoding
from probekit.engine.workers.machines import Order
from probekit.engine.workers.this_machine import ThisMachine
from probekit_plugins.encoders.huggingface import packed_pass, session

CUDA_PIECES = 1 << 16


def run(arguments, scratch):
    corpus, usages = english_pools(arguments.words)
    encoder = probekit.build("encoder", f"hf:{bert_or_its_shape(scratch, usages)}", batch_pieces=CUDA_PIECES)
    machine, ones, batches = ThisMachine("cpu"), torch.ones(8192 * 13 * 768), []
    encoding.CachedEncoder(Order(encoder, identity(encoder), "float32", 1), usages[:1], machine).fill("")

    def free_pass(self, ids, positions, wanted, buckets, depth):
        batches.append(ids.numel())
        return ones[: depth * 768].view(1, depth, 768).expand(len(wanted), -1, -1)

    def free_means(states, sizes):
        return ones[: len(sizes) * states[0].numel()].view(len(sizes), *states.shape[1:])

    def filled(depth):
        cached = encoding.CachedEncoder(Order(encoder, identity(encoder), "float32", depth), usages, machine)
        cached.fill("")
        return cached

    print(
        f"{corpus}: {len(usages):,} usages, from their keys to the cache on disk, in chunks and batches as "
        "for CUDA"
    )
    with (
        patch.object(packed_pass.PackedPass, "_run", free_pass),
        patch.object(session, "_means", free_means),
        patch.object(encoding, "CPU_CHUNK_CHARACTERS", encoding.GPU_CHUNK_CHARACTERS),
    ):
        for depth in (1, 13):
            writing, reading = [], []
            for attempt in range(5):
                os.environ["PROBEKIT_CACHE"] = str(scratch / f"cache-{depth}-{attempt}")
                encoder.traits.fingerprint()
                seconds, cached = timed(filled, depth)
                writing.append(seconds)
                reading.append(timed(cached.read, usages, range(depth))[0])
                probekit.engine.cache.store.clear()
            print(
                f"{depth:2} layers: {len(usages) / median(writing):,.0f} usages/s, and "
                f"{len(usages) / median(reading):,.0f} to read them back"
            )
    print(f"The median batch has {np.median(batches):,.0f} pieces, of {CUDA_PIECES:,}.")
