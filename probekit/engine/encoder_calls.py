"""One call to an encoder, with its output checked before anything can be cached."""

from collections.abc import Sequence
from dataclasses import is_dataclass

import numpy as np

from probekit.components import Named, plain
from probekit.engine.options import options_of
from probekit.engine.shards import Item
from probekit.errors import ProbekitError
from probekit.files import digest
from probekit.protocols import Encoded, Encoder, Runtime
from probekit.usage import Usage


def has_word_scope(encoder: Named[Encoder]) -> bool:
    return getattr(encoder.component, "scope", None) == "word"


def identity(encoder: Named[Encoder]) -> str | None:
    """Everything about an encoder that changes a vector, or None if it gives no fingerprint."""
    fingerprint = getattr(encoder.component, "fingerprint", lambda: None)()
    if not fingerprint:
        return None
    component, kind = encoder.component, type(encoder.component)
    if encoder.factory:
        declared, values = options_of(encoder.factory), encoder.options
    else:
        # A ready dataclass shows its options in its fields. Any other object's fingerprint must cover them.
        declared = options_of(kind) if is_dataclass(kind) else {}
        values = {key: getattr(component, key, None) for key in declared}
    changing = {
        key: value for key, value in values.items() if key in declared and declared[key].changes_vectors
    }
    options = {key: plain(value) for key, value in changing.items() if value is not None}
    return digest(kind.__module__.partition(".")[0], kind.__qualname__, fingerprint, options)


def encode_checked(encoder: Named[Encoder], usages: Sequence[Usage], runtime: Runtime) -> list[Item]:
    output = Encoded.of(encoder.component.encode(usages, runtime))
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
