"""One call to an encoder, with its output checked before anything can be cached."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from probekit.components import Named
from probekit.engine.shards import Item
from probekit.errors import ProbekitError
from probekit.protocols import Encoded, Encoder, Runtime
from probekit.usage import Usage


def encode_checked(encoder: Named[Encoder], usages: Sequence[Usage], runtime: Runtime) -> list[Item]:
    if not usages:
        return []
    # Metadata is no part of the cache key, so an encoder must not see it.
    bare = [replace(usage, meta={}) if usage.meta else usage for usage in usages]
    output = Encoded.of(encoder.component.encode(bare, runtime))
    vectors = np.asarray(output.vectors, dtype=np.float32)
    layers = len(encoder.component.layers())
    shape = vectors.shape
    if len(shape) != 3 or shape[0] != len(usages) or shape[1] not in (layers, runtime.depth):
        raise ProbekitError(
            f"The encoder {encoder.label} returned the shape {shape} for {len(usages)} usages. "
            f"It should be ({len(usages)}, {layers}, dimensions)."
        )
    items = []
    for index, usage in enumerate(usages):
        declined = output.declined.get(index)
        if declined is None and not np.isfinite(vectors[index]).all():
            cure = "Try --precision float32." if runtime.precision != "float32" else "That is its own fault."
            raise ProbekitError(f"The encoder {encoder.label} gave NaN or infinity for {usage.where}. {cure}")
        if declined is None and not vectors[index].any(axis=1).all():
            declined = "the encoder gave a vector of zeros"
        if declined is None:
            items.append(Item(vectors[index], None, tuple(output.notes.get(index, ()))))
        else:
            items.append(Item(np.empty((0, 0), np.float32), declined or "the encoder declined it"))
    return items
