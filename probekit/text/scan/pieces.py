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
    #: For each piece in the text, which of those it is.
    kinds: Array
    #: Where each piece and each sentence starts, if the sentences are joined by spaces.
    starts: Array
    sentence_starts: Array

    @staticmethod
    def of(texts: Sequence[str]) -> "Pieces | None":
        if not texts:
            return None
        # Arrow's converters would import pandas, so its arrays are made from buffers and read through DLPack.
        joined = " ".join(texts).encode()
        offsets = pa.py_buffer(np.array([0, len(joined)], np.int32))
        text = pa.StringArray.from_buffers(1, offsets, pa.py_buffer(joined))
        coded = pc.split_pattern(text, " ").values.dictionary_encode()
        kinds: Array = np.from_dlpack(coded.indices)
        lengths = np.from_dlpack(pc.utf8_length(coded.dictionary))
        sentence_lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        starts = starts_of(lengths.take(kinds) + 1), starts_of(sentence_lengths + 1)
        return Pieces(coded.dictionary.to_pylist(), kinds, *starts)

    def sentences_of(self, pieces: Array) -> Array:
        return np.searchsorted(self.sentence_starts, self.starts[pieces], side="right") - 1


def starts_of(sizes: Array) -> Array:
    """Where each run begins, if runs of these sizes follow each other."""
    return np.asarray(sizes.cumsum() - sizes)
