"""Getting an encoder's vectors into the cache, and out of it."""

import gc
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from probekit.components import Named
from probekit.engine.cache.keys import identity, usage_keys
from probekit.engine.cache.shards import Damaged, Item, Slot
from probekit.engine.cache.store import Store, vectors_folder
from probekit.engine.encoding.composing import composed
from probekit.engine.encoding.tally import Tally
from probekit.engine.workers.machines import Machines, Order
from probekit.errors import ProbekitError
from probekit.protocols import Array, Encoder, Precision
from probekit.system import progress
from probekit.system.files import digest
from probekit.usage import Usage

#: Bounds the vectors in memory: 330 MB for BERT base.
_CHUNK_USAGES = 8192
#: A chunk is what an interruption can lose: a few seconds' work.
CPU_CHUNK_CHARACTERS = 40_000
GPU_CHUNK_CHARACTERS = 1_200_000


class CachedEncoder:
    """An encoder's vectors for a fixed set of usages, down to a fixed depth."""

    def __init__(
        self,
        encoder: Named[Encoder],
        usages: Iterable[Usage],
        depth: int,
        precision: Precision,
        machines: Machines,
    ) -> None:
        self.encoder, self._machines = encoder, machines
        self._order = Order(encoder, identity(encoder), precision, depth)
        self._word_scope = encoder.traits.scope == "word"
        self._units = self._group(map(composed, usages))
        keyed = (zip(unit, usage_keys(encoder, unit), strict=True) for unit in self._units)
        self._keys = {usage: key for pairs in keyed for usage, key in pairs}
        self._scratch = None if self._order.identity else tempfile.TemporaryDirectory(prefix="probekit-")
        self._store = Store(Path(self._scratch.name)) if self._scratch else store_for(self._order)

    def _group(self, usages: Iterable[Usage]) -> list[list[Usage]]:
        """What must be encoded together: a word's usages under word scope, and otherwise a text's."""
        units: dict[str, list[Usage]] = defaultdict(list)
        for usage in dict.fromkeys(usages):
            units[usage.key if self._word_scope else usage.text].append(usage)
        return list(units.values())

    def _slot(self, usage: Usage) -> Slot | None:
        if usage not in self._keys and (usage := composed(usage)) not in self._keys:
            raise ProbekitError(f"The experiment reads {usage.where}, which its plan did not list.")
        return self._store.slot(self._keys[usage], self._order.depth)

    def missing(self) -> list[list[Usage]]:
        """What is left to encode, longest texts first so that a lack of memory shows at once."""
        units, slot, depth = [], self._store.slot, self._order.depth
        for unit in self._units:
            absent = {key: usage for usage in unit if not slot(key := self._keys[usage], depth)}
            if absent:
                units.append(unit if self._word_scope else list(absent.values()))
        return sorted(units, key=lambda unit: (-len(unit[0].text), unit[0].text))

    def fill(self, description: str) -> Tally:
        """Encode what is missing. Each chunk is written while the next is encoded."""
        units, started = self.missing(), time.perf_counter()
        if units:
            # A word-scope encoder gets one word a call.
            chunks = units if self._word_scope else list(chunks_of(units, self._machines))
            results = self._machines.encode(self._order, chunks)
            total = sum(map(_characters, chunks))
            with (
                progress.task(description, total) as advance,
                ThreadPoolExecutor(1) as writer,
                _old_objects_set_aside(),
            ):
                writing: Future[None] | None = None
                for chunk, items in zip(chunks, results, strict=True):
                    if writing:
                        writing.result()
                    writing = writer.submit(self._save, chunk, items)
                    advance(_characters(chunk))
                if writing:
                    writing.result()
        self._store.touch(self._keys.values())
        return self._tally(sum(map(len, units)), time.perf_counter() - started)

    def _save(self, chunk: Sequence[Usage], items: Sequence[Item]) -> None:
        self._store.add({self._keys[usage]: item for usage, item in zip(chunk, items, strict=True)})

    def _tally(self, encoded: int, seconds: float) -> Tally:
        tally, traits = Tally(0, encoded, seconds), self.encoder.traits
        for key, usage in {key: usage for usage, key in self._keys.items()}.items():
            slot = self._store.slot(key, self._order.depth)
            tally.add(usage, slot.declined if slot else None, slot.notes if slot else (), traits)
        return tally

    def item(self, usage: Usage) -> Item:
        """A row that is damaged, or that another run has pruned, is encoded again."""
        for _ in range(3):
            if slot := self._slot(usage):
                try:
                    return slot.read()
                except Damaged:
                    self._store.salvage(slot.shard)
            self.fill(f"Replacing damaged vectors ({self.encoder.label})")
        raise ProbekitError(f"The cache in {self._store.folder} keeps losing vectors. Check the disk.")

    def read(self, usages: Sequence[Usage], layers: Sequence[int]) -> tuple[Sequence[Usage], Array]:
        """The usages that were not declined, and their vectors at these positions among the layers."""
        return stacked(self.encoder, usages, map(self.item, usages), layers)


def store_for(order: Order) -> Store:
    folder = vectors_folder() / digest(order.identity, order.precision)[:32]
    return Store(folder, f"{order.encoder.label} in {order.precision}")


def stacked(
    encoder: Named[Encoder], usages: Sequence[Usage], items: Iterable[Item], layers: Sequence[int]
) -> tuple[Sequence[Usage], Array]:
    kept: list[Usage] = []
    vectors = np.empty((0, len(layers), 0), np.float32)
    for usage, item in zip(usages, items, strict=True):
        if item.declined:
            continue
        if not kept:
            vectors = np.empty((len(usages), len(layers), item.vectors.shape[1]), np.float32)
        if item.vectors.shape[1] != vectors.shape[2]:
            raise ProbekitError(
                f"The encoder {encoder.label} gave vectors of different widths. If it was changed, "
                "change its fingerprint; if its vectors compare only within a word, set scope = 'word'."
            )
        vectors[len(kept)] = item.vectors[list(layers)]
        kept.append(usage)
    return kept, vectors[: len(kept)]


@contextmanager
def _old_objects_set_aside() -> Iterator[None]:
    """The garbage collector would otherwise spend a fifth of the time scanning PyTorch's objects."""
    if is_ours := not gc.get_freeze_count():
        gc.freeze()
    try:
        yield
    finally:
        if is_ours:
            gc.unfreeze()


def _characters(usages: Sequence[Usage]) -> int:
    return sum(map(len, {usage.text for usage in usages}))


def chunks_of(units: Iterable[list[Usage]], machines: Machines) -> Iterator[list[Usage]]:
    characters = GPU_CHUNK_CHARACTERS if machines.devices[0].startswith("cuda") else CPU_CHUNK_CHARACTERS
    chunk: list[Usage] = []
    size = 0
    for unit in units:
        chunk += unit
        size += len(unit[0].text)
        if size >= characters or len(chunk) >= _CHUNK_USAGES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
