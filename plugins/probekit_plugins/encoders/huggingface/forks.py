"""Prefix sharing: a decoder reads a prefix once, and each ending attends only to that and itself."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import numpy as np

#: Decoders that obey given position ids and attention masks. Others may add a mask of their own.
_FAMILIES = ("gemma", "gpt2", "gpt_neox", "llama", "mistral", "olmo2", "phi", "qwen2", "qwen3")
#: The mask grows with the square of this.
_LONGEST = 1024


class Forked(tuple[int, ...]):
    """The ids of a shared start, and then of each ending."""

    #: The start's length, and each ending's.
    sizes: Sequence[int]

    @staticmethod
    def of(inputs: Sequence[Sequence[int]]) -> "Forked":
        shared = shared_length(inputs)
        forked = Forked([*inputs[0][:shared], *(piece for ids in inputs for piece in ids[shared:])])
        forked.sizes = [shared, *(len(ids) - shared for ids in inputs)]
        return forked

    @property
    def ends(self) -> list[int]:
        """Where each input's last piece is."""
        return [int(end) - 1 for end in np.cumsum(self.sizes)[1:]]


def shared_length(inputs: Sequence[Sequence[int]]) -> int:
    """Each input keeps at least its last piece to itself."""
    columns = zip(*(ids[:-1] for ids in inputs), strict=False)
    return len(list(takewhile(lambda pieces: len(set(pieces)) == 1, columns)))


def longest_fork(model: Any) -> int:
    """0 if the model cannot fork. A given mask replaces its sliding window, so none may be needed."""
    if model.config.model_type not in _FAMILIES or not type(model).__module__.startswith("transformers."):
        return 0
    return min(_LONGEST, getattr(model.config, "sliding_window", None) or _LONGEST)


def layout(inputs: Sequence[Sequence[int]], length: int) -> tuple[np.ndarray, np.ndarray]:
    """For inputs padded to `length`: each piece's position, and its part, which is 0 for the start."""
    positions, parts = np.zeros((2, len(inputs), length), np.int64)
    for row, ids in enumerate(inputs):
        shared, *endings = ids.sizes if isinstance(ids, Forked) else [len(ids)]
        positions[row, : len(ids)] = [*range(shared), *(shared + at for n in endings for at in range(n))]
        parts[row, shared : len(ids)] = [part for part, n in enumerate(endings, 1) for _ in range(n)]
    return positions, parts
