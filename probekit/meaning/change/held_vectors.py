"""Short vectors in memory, for screening more usages than the cache should take."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from probekit.analysis.spaces import UNSCALED
from probekit.meaning.space import Space
from probekit.points import Array, unit
from probekit.study import Vectors, WordVectors
from probekit.system.files import digest
from probekit.usage import Usage


class HeldVectors:
    """`vectors` and `space` stand in for the encoder's own, for the usages that have been added."""

    def __init__(self, vectors: Vectors, space: Space) -> None:
        self._source, self._source_space = vectors, space
        self._rows: dict[Usage, tuple[Array, float] | None] = {}
        self.vectors = vectors.from_reader(self._read)
        self.space = replace(space, lens=None, layers=slice(None), scale=UNSCALED)

    def add(self, usages: Iterable[Usage], description: str) -> None:
        """A sentence is encoded once for all its words. The longest come first, as they batch best so."""
        new = sorted({usage for usage in usages if usage not in self._rows}, key=_by_text)
        key = digest("held", self._source_space.key())
        for part in self._source.stream(new, self._reduce, description, key) if new else ():
            for usage, row in zip(part.usages, part.rows, strict=True):
                # Half precision is enough for a direction, but may not hold a length.
                self._rows[usage] = None if row is None else (row[1:].astype(np.float16), float(row[0]))

    def _reduce(self, usages: WordVectors) -> Array:
        vectors = self._source_space.vectors(usages)
        return np.column_stack([np.linalg.norm(vectors, axis=1), unit(vectors)])

    def _read(self, usages: Sequence[Usage]) -> tuple[Sequence[Usage], Array]:
        kept = [(usage, row) for usage in usages if (row := self._rows[usage])]
        vectors = np.array([direction.astype(np.float32) * length for _, (direction, length) in kept])
        return [usage for usage, _ in kept], vectors[:, None]


def _by_text(usage: Usage) -> tuple[int, str, int, str, str]:
    return -len(usage.text), usage.text, usage.start, usage.key, usage.id
