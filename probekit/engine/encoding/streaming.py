"""Feeding an experiment any number of usages, a part at a time, with no vector kept.

What the experiment makes of a part is written to a journal, from which an interrupted run resumes.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from pathlib import Path

import numpy as np

from probekit.engine.cache import store as cache
from probekit.engine.cache.keys import usage_keys
from probekit.engine.cache.shards import SUFFIX, Damaged, Item, read_slots, write_shard
from probekit.engine.encoding.cached import chunk_size, chunks_of, stacked, store_for
from probekit.engine.encoding.composing import composed
from probekit.engine.encoding.tally import Tally
from probekit.engine.workers.machines import Machines, Order
from probekit.errors import ProbekitError
from probekit.protocols import Array
from probekit.study import Part
from probekit.system.files import digest
from probekit.usage import Usage

Reduce = Callable[[Sequence[Usage], Array], Array]


@dataclass
class _Waiting:
    usages: Sequence[Usage]
    file: Path | None
    #: For each usage its result, if the journal has the part, and otherwise any vectors that are cached.
    items: list[Item | None]
    is_done: bool


@dataclass
class Streamer:
    order: Order
    positions: Sequence[int]
    machines: Machines
    #: The folders that it has written to, which can go once the results are safe.
    journals: list[Path] = field(default_factory=list)

    @cached_property
    def _store(self) -> cache.Store | None:
        return store_for(self.order) if self.order.identity else None

    def parts(self, usages: Iterable[Usage], reduce: Reduce, key: str | None, tally: Tally) -> Iterator[Part]:
        """`key` stands for all that `reduce` depends on. Without it there is no journal."""
        order, folder = self.order, None
        if order.encoder.traits.scope == "word":
            raise ProbekitError(f"{order.encoder.label} must see all of a word at once, so it cannot stream.")
        if key and order.identity:
            folder = (
                cache.journals_folder() / digest(order.identity, order.precision, self.positions, key)[:32]
            )
            self.journals.append(folder)
        waiting: deque[_Waiting] = deque()

        def to_encode() -> Iterator[list[Usage]]:
            texts = (list(of_one_text) for _, of_one_text in groupby(usages, lambda usage: usage.text))
            for chunk in chunks_of(texts, chunk_size(self.machines)):
                waiting.append(part := self._look_up(chunk, folder))
                yield [composed(usage) for usage, item in zip(chunk, part.items, strict=True) if not item]

        started, traits = time.perf_counter(), order.encoder.traits
        for encoded in self.machines.encode(order, to_encode()):
            part, fresh = waiting.popleft(), iter(encoded)
            items = [item or next(fresh) for item in part.items]
            results = items if part.is_done else self._reduced(part, items, reduce)
            tally.encoded, tally.seconds = tally.encoded + len(encoded), time.perf_counter() - started
            for usage, item in zip(part.usages, results, strict=True):
                tally.add(usage, item.declined, item.notes, traits)
            yield Part(part.usages, [None if item.declined else item.vectors[0] for item in results])

    def _look_up(self, usages: Sequence[Usage], folder: Path | None) -> _Waiting:
        keys = list(usage_keys(self.order.encoder, [composed(usage) for usage in usages]))
        seen = [(usage.key, usage.id, usage.sense, dict(usage.meta)) for usage in usages]
        file = folder / f"{digest(keys, seen)[:32]}{SUFFIX}" if folder else None
        with suppress(Damaged):
            if file and len(slots := read_slots(file)) == len(usages):
                return _Waiting(usages, file, [slot.read() for slot in slots.values()], True)
        return _Waiting(usages, file, list(map(self._cached, keys)), False)

    def _cached(self, key: str) -> Item | None:
        with suppress(Damaged):
            if self._store and (slot := self._store.slot(key, self.order.depth)):
                return slot.read()
        return None

    def _reduced(self, part: _Waiting, items: Sequence[Item], reduce: Reduce) -> list[Item]:
        kept, vectors = stacked(self.order.encoder, part.usages, items, self.positions)
        values = np.asarray(reduce(kept, vectors) if kept else np.empty((0, 0)), np.float32)
        if values.ndim != 2 or len(values) != len(kept):
            raise ProbekitError(f"For {len(kept)} usages, the experiment made the shape {values.shape}.")
        rows = iter(values[:, None])
        results = [item if item.declined else Item(next(rows), None, item.notes) for item in items]
        if part.file:
            try:
                numbered = {str(at): item for at, item in enumerate(results)}
                write_shard(part.file.parent, numbered).replace(part.file)
            except OSError as error:
                raise cache.unwritable(part.file.parent, error) from None
        return results
