"""The interface that this machine and a Dask cluster both give a run."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from probekit.components import Named
from probekit.engine.cache.shards import Item
from probekit.protocols import Encoder, Precision
from probekit.study import Workers
from probekit.usage import Usage

T = TypeVar("T")


@dataclass(frozen=True)
class Order:
    """How to encode. Every machine must find the same `identity` for the encoder."""

    encoder: Named[Encoder]
    identity: str | None
    precision: Precision
    depth: int
    #: If several reads share the pass, each one's depth. A chunk's items are then each read's in turn.
    reads: Mapping[str, int] = field(default_factory=dict)
    #: Whether vectors that are cached in float32 will do too.
    takes_float32: bool = False
    #: Whether the run may come back to this encoder after using another.
    is_needed_later: bool = False


class Machines(Workers, Protocol):
    @property
    def devices(self) -> Sequence[str]: ...

    @property
    def has_cards(self) -> bool: ...

    def has_bfloat16(self) -> bool:
        """Whether every device is known to compute in it."""

    def prepare(self, order: Order) -> None:
        """Finds the devices, and frees the models that are in this one's way."""

    def encode(self, order: Order, chunks: Iterable[Sequence[Usage]]) -> Iterator[list[Item]]:
        """Chunks are taken only a few ahead of the results. An empty one loads no model."""

    def close(self) -> None: ...


def in_order(submit: Callable[[T], Any], items: Iterable[T], window: int) -> Iterator[Any]:
    """The results of futures in order, with few enough in flight that memory does not follow the input."""
    running: deque[Any] = deque()
    try:
        for item in items:
            running.append(submit(item))
            if len(running) >= window:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        for future in running:
            future.cancel()
