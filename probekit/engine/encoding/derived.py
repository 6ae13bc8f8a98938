"""Encoders made from another, so that what they give is cached and spread over devices as vectors are."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

import joblib
import numpy as np

from probekit.components import Named, option
from probekit.engine.cache.keys import identity
from probekit.errors import ProbekitError, Unavailable, Undefined
from probekit.protocols import Array, Encoded, Encoder, Runtime
from probekit.study import Patch
from probekit.usage import Usage

_INHERITED = (
    "prepare", "scope", "span_only", "reads_rest", "caveat", "footprint", "places_itself", "suits_bfloat16",
)  # fmt: skip


@dataclass
class _Derived:
    encoder: Named[Encoder] = option(changes_vectors=False)

    def fingerprint(self) -> str | None:
        return identity(self.encoder)

    def __getattr__(self, name: str) -> Any:
        if name not in _INHERITED:
            raise AttributeError(name)
        return getattr(self.encoder.traits, name)

    def named(self, what: str) -> Named[Any]:
        # Without a factory the encoder cannot be built afresh for each device, and so neither can this.
        factory = type(self) if self.encoder.factory else None
        return Named(self.encoder.name, f"{self.encoder.label} ({what})", self, dict(vars(self)), factory)


@dataclass
class SomeLayers(_Derived):
    """The cache otherwise keeps every layer below the deepest that is asked for."""

    positions: Sequence[int] = option()

    def layers(self) -> Sequence[int]:
        return [self.encoder.component.layers()[position] for position in self.positions]

    def encode(self, usages: Sequence[Usage], runtime: Runtime) -> Encoded:
        deep = replace(runtime, depth=max(self.positions) + 1)
        output = Encoded.of(self.encoder.component.encode(usages, deep))
        vectors = np.asarray(output.vectors)
        is_sound = vectors.ndim == 3 and vectors.shape[1] > max(self.positions)
        # Any other shape is passed on, for the usual check to name.
        return replace(output, vectors=vectors[:, list(self.positions)]) if is_sound else output


@dataclass(frozen=True, slots=True, kw_only=True)
class PatchedUsage(Usage):
    patches: Sequence[Patch] = field(compare=False, repr=False)
    #: It stands for the patches in the cache key.
    digest: str

    @staticmethod
    def of(usage: Usage, patches: Sequence[Patch]) -> Usage:
        values = {part.name: getattr(usage, part.name) for part in fields(Usage)}
        return PatchedUsage(**values, patches=patches, digest=joblib.hash(patches))


@dataclass
class Intervening(_Derived):
    """The one vector of a `PatchedUsage` holds its `Losses`, end to end."""

    #: A usage takes many passes, so one word is enough work for a device to be given at once.
    scope = "word"

    def layers(self) -> Sequence[int]:
        return [0]

    def encode(self, usages: Sequence[Any], runtime: Runtime) -> Encoded:
        rows, declined = {}, {}
        for index, usage in enumerate(usages):
            try:
                rows[index] = self._row(usage, replace(runtime, depth=None))
            except Undefined as reason:
                declined[index] = str(reason)
        unused = next(iter(rows.values()), np.zeros(1))
        return Encoded(np.array([[rows.get(index, unused)] for index in range(len(usages))]), declined)

    def _row(self, usage: PatchedUsage, runtime: Runtime) -> Array:
        if not (intervene := self.encoder.traits.intervene):
            raise Unavailable(f"{self.encoder.label} has no `intervene`, so its states cannot be patched.")
        parts = [part for part in intervene(usage, usage.patches, runtime) if part is not None]
        if any(np.shape(part) != (len(usage.patches),) for part in parts):
            raise ProbekitError(f"The encoder {self.encoder.label} must give one loss for each patch.")
        return np.concatenate(parts)
