"""Encoding that an experiment asks for while it runs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from probekit.components import Named
from probekit.engine.derived import Substituting
from probekit.engine.encoding import CachedEncoder, Tally
from probekit.engine.machines import Machines
from probekit.protocols import Encoder, Precision
from probekit.study import Reader, Substitutes
from probekit.usage import Usage


@dataclass(frozen=True)
class Later:
    encoder: Named[Encoder]
    positions: Sequence[int]
    machines: Machines
    precision: Precision
    #: Is given what was encoded, and its tally.
    record: Callable[[str, Tally], None]

    def reader(self, usages: Sequence[Usage], description: str) -> Reader:
        cached = CachedEncoder(self.encoder, usages, max(self.positions) + 1, self.precision)
        if usages:
            self.record(
                description, cached.fill(self.machines, f"Encoding {description} with {self.encoder.label}")
            )
        return partial(cached.read, layers=self.positions, machines=self.machines)

    def substitutes(self, usages: Sequence[Usage]) -> Substitutes:
        cached = CachedEncoder(Substituting(self.encoder).named("substitutes"), usages, 1, self.precision)
        cached.fill(self.machines, f"Finding substitutes with {self.encoder.label}")
        items = {usage: cached.item(usage, self.machines) for usage in usages}
        return {
            usage: {} if item.declined else dict(zip(item.notes, item.vectors[0].tolist(), strict=False))
            for usage, item in items.items()
        }
