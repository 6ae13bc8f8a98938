"""Feeding an experiment any number of usages, a part at a time, with no full vector kept.

The short vector that the experiment makes of each usage goes in a journal, from which a later run resumes.
"""

import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, groupby
from pathlib import Path

import numpy as np

from probekit.engine.cache import store as cache
from probekit.engine.cache.keys import usage_keys
from probekit.engine.cache.shards import Damaged, Item
from probekit.engine.encoding.cached import chunks_of, stacked, store_for
from probekit.engine.encoding.composing import composed
from probekit.engine.encoding.tally import Tally
from probekit.engine.workers.machines import Machines, Order
from probekit.errors import ProbekitError
from probekit.study import Part, Reduce
from probekit.system.files import digest
from probekit.usage import Usage


@dataclass
class _Waiting:
    usages: Sequence[Usage]
    #: For each usage: its key in the journal, its result if that is there, and else any cached vectors.
    keys: list[str]
    results: list[Item | None]
    cached: list[Item | None]


@dataclass
class Streamer:
    order: Order
    positions: Sequence[int]
    machines: Machines
    #: The journals that can go once the results are safe.
    journals: list[Path] = field(default_factory=list)
    _opened: dict[tuple[str, bool], cache.Store] = field(default_factory=dict)

    @cached_property
    def _store(self) -> cache.Store | None:
        return store_for(self.order) if self.order.identity else None

    def parts(
        self, usages: Iterable[Usage], reduce: Reduce, key: str | None, keep: bool, tally: Tally
    ) -> Iterator[Part]:
        """`key` and `keep` are as for `Vectors.stream`. Without a key there is no journal."""
        order = self.order
        if order.encoder.traits.scope == "word":
            raise ProbekitError(f"{order.encoder.label} must see all of a word at once, so it cannot stream.")
        journal = self._journal(key, keep) if key and order.identity else None
        waiting: deque[_Waiting] = deque()

        def to_encode() -> Iterator[list[Usage]]:
            texts = (list(of_one_text) for _, of_one_text in groupby(usages, lambda usage: usage.text))
            for chunk in chunks_of(texts, self.machines, [order]):
                waiting.append(part := self._look_up(chunk, journal, keep, tally))
                known = zip(chunk, part.results, part.cached, strict=True)
                yield [composed(usage) for usage, result, cached in known if not result and not cached]

        started, traits = time.perf_counter(), order.encoder.traits
        for encoded in self.machines.encode(order, to_encode()):
            part, fresh = waiting.popleft(), iter(encoded)
            missing = [at for at, result in enumerate(part.results) if not result]
            items = [part.cached[at] or next(fresh) for at in missing]
            reduced = self._reduced([part.usages[at] for at in missing], items, reduce)
            new = dict(zip(missing, reduced, strict=True))
            if journal and new:
                journal.add({part.keys[at]: result for at, result in new.items()}, is_for_later_runs=not keep)
            results = [result or new[at] for at, result in enumerate(part.results)]
            tally.encoded, tally.seconds = tally.encoded + len(encoded), time.perf_counter() - started
            for usage, item in zip(part.usages, results, strict=True):
                tally.add(usage, item.declined, item.notes, traits)
            yield Part(part.usages, [None if item.declined else item.vectors[0] for item in results])

    def _journal(self, key: str, keep: bool) -> cache.Store:
        if (key, keep) not in self._opened:
            parent = cache.vectors_folder() if keep else cache.journals_folder()
            journal = store_for(self.order, self.positions, key, keep, parent=parent, holds=", short vectors")
            self._opened[key, keep] = journal
            self.journals += [] if keep else [journal.folder]
        return self._opened[key, keep]

    def _look_up(
        self, usages: Sequence[Usage], journal: cache.Store | None, keep: bool, tally: Tally
    ) -> _Waiting:
        vector_keys = list(usage_keys(self.order.encoder, [composed(usage) for usage in usages]))
        keys = [
            key if keep else digest(key, usage.key, usage.id, usage.sense, dict(usage.meta))[:32]
            for key, usage in zip(vector_keys, usages, strict=True)
        ]
        results = [_read(journal, key, 1) for key in keys]
        if journal:
            journal.touch(keys)
        cached = [
            None if result else _read(self._store, key, self.order.depth)
            for key, result in zip(vector_keys, results, strict=True)
        ]
        for store, its_keys, items in ((journal, keys, results), (self._store, vector_keys, cached)):
            tally.in_float32 += sum(map(store.is_borrowed, compress(its_keys, items))) if store else 0
        return _Waiting(usages, keys, results, cached)

    def _reduced(self, usages: Sequence[Usage], items: Sequence[Item], reduce: Reduce) -> list[Item]:
        kept, vectors = stacked(self.order.encoder, usages, items, self.positions)
        values = np.asarray(reduce(kept, vectors) if kept else np.empty((0, 0)), np.float32)
        if values.ndim != 2 or len(values) != len(kept):
            raise ProbekitError(f"For {len(kept)} usages, the experiment made the shape {values.shape}.")
        rows = iter(values[:, None])
        return [item if item.declined else Item(next(rows), None, item.notes) for item in items]


def _read(store: cache.Store | None, key: str, depth: int) -> Item | None:
    with suppress(Damaged):
        if store and (slot := store.slot(key, depth)):
            return slot.read()
    return None
