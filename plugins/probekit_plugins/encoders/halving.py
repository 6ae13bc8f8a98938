"""Smaller batches for a recurrent network that runs out of memory."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from probekit.system.devices import is_out_of_memory

T = TypeVar("T")


def in_halves(function: Callable[[Sequence[T]], None], batch: Sequence[T]) -> None:
    """Encodes the batch or, if memory runs out, each half."""
    try:
        return function(batch)
    except (RuntimeError, MemoryError) as error:
        if len(batch) == 1 or not is_out_of_memory(error):
            raise
    # Outside `except`, so that the traceback no longer holds the tensors.
    in_halves(function, batch[: len(batch) // 2])
    in_halves(function, batch[len(batch) // 2 :])
