"""Encoding that an experiment asks for while it runs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from probekit.engine.derived import Substituting
from probekit.engine.encoding import CachedEncoder
from probekit.engine.streaming import Reduce, Streamer
from probekit.engine.tally import Tally
from probekit.study import Part, Reader, Substitutes
from probekit.system import progress
from probekit.usage import Usage


@dataclass(frozen=True)
class Later:
    streamer: Streamer
    #: Is given what was encoded, and its tally.
    record: Callable[[str, Tally], None]

    def reader(self, usages: Sequence[Usage], description: str) -> Reader:
        order, machines = self.streamer.order, self.streamer.machines
        cached = CachedEncoder(order.encoder, usages, order.depth, order.precision)
        if usages:
            self.record(
                description, cached.fill(machines, f"Encoding {description} with {order.encoder.label}")
            )
        return partial(cached.read, layers=self.streamer.positions, machines=machines)

    def substitutes(self, usages: Sequence[Usage]) -> Substitutes:
        order, machines = self.streamer.order, self.streamer.machines
        cached = CachedEncoder(Substituting(order.encoder).named("substitutes"), usages, 1, order.precision)
        cached.fill(machines, f"Finding substitutes with {order.encoder.label}")
        items = {usage: cached.item(usage, machines) for usage in usages}
        return {
            usage: {} if item.declined else dict(zip(item.notes, item.vectors[0].tolist(), strict=False))
            for usage, item in items.items()
        }

    def stream(
        self, usages: Iterable[Usage], reduce: Reduce, key: str | None, description: str
    ) -> Iterator[Part]:
        tally = Tally()
        with progress.task(
            f"Encoding {description} with {self.streamer.order.encoder.label}", None
        ) as advance:
            for part in self.streamer.parts(usages, reduce, key, tally):
                advance(len(part.usages))
                yield part
        self.record(description, tally)
