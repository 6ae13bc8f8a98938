"""What every built-in network runs under."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TypeVar

from probekit.system.devices import is_out_of_memory

T = TypeVar("T")


@contextmanager
def full_float32() -> Iterator[None]:
    """By default cuDNN rounds float32 to TF32's ten bits, and a user may have let products do so too."""
    import torch

    convolutions, products = True, "highest"
    # PyTorch refuses to tell if they were set in both its old way and its new.
    with suppress(RuntimeError):
        products = torch.get_float32_matmul_precision()
        convolutions = torch.backends.cudnn.allow_tf32
    torch.backends.cudnn.allow_tf32 = False
    torch.set_float32_matmul_precision("highest")
    try:
        yield
    finally:
        torch.backends.cudnn.allow_tf32 = convolutions
        torch.set_float32_matmul_precision(products)


def in_halves(function: Callable[[Sequence[T]], None], batch: Sequence[T]) -> None:
    """Call it on the batch or, if memory runs out, on each half."""
    try:
        return function(batch)
    except (RuntimeError, MemoryError) as error:
        if len(batch) == 1 or not is_out_of_memory(error):
            raise
    # Only here has the error let go of the tensors that it held.
    in_halves(function, batch[: len(batch) // 2])
    in_halves(function, batch[len(batch) // 2 :])
