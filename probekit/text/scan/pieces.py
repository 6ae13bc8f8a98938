"""Sentences cut at their spaces, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from probekit.protocols import Array


@dataclass(frozen=True)
class Pieces:
    distinct: Sequence[str]
    #: For each piece in the text: which of those it is, and how many characters the pieces before it have.
    kinds: Array
    characters_before: Array
    #: For each sentence, the position of its first piece. One more follows the last.
    firsts: Array

    @staticmethod
    def of(texts: Sequence[str]) -> "Pieces | None":
        if not texts:
            return None
        split = pc.split_pattern(pa.array(texts, pa.string()), " ")
        coded = split.values.dictionary_encode()
        kinds = coded.indices.to_numpy()
        if all(map(str.isascii, texts)):
            before = np.frombuffer(split.values.buffers()[1], np.int32)
        else:
            before = np.append(0, pc.utf8_length(coded.dictionary).to_numpy().take(kinds).cumsum())
        distinct = coded.dictionary.to_numpy(zero_copy_only=False).tolist()
        return Pieces(distinct, kinds, before, split.offsets.to_numpy())

    def sentences_of(self, pieces: Array) -> Array:
        """The pieces are in order."""
        return np.repeat(np.arange(len(self.firsts) - 1), np.diff(np.searchsorted(pieces, self.firsts)))

    def starts_of(self, pieces: Array, sentences: Array) -> Array:
        first = self.firsts[sentences]
        return self.characters_before[pieces] - self.characters_before[first] + (pieces - first)
