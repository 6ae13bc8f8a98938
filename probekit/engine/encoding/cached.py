"""Getting an encoder's vectors into the cache, and out of it."""

import gc
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from probekit.components import Named
from probekit.engine.cache.keys import usage_keys
from probekit.engine.cache.shards import Damaged, Item, Slot
from probekit.engine.cache.store import Store, vectors_folder
from probekit.engine.encoding import needs
from probekit.engine.encoding.composing import composed
from probekit.engine.encoding.tally import Tally
from probekit.engine.workers.machines import Machines, Order
from probekit.errors import ProbekitError
from probekit.protocols import Array, Encoder
from probekit.system import progress
from probekit.system.files import digest
from probekit.usage import Usage

#: These bound the vectors in memory, and are the same for BERT base.
_CHUNK_USAGES, _CHUNK_BYTES = 8192, 330_000_000
#: A chunk is what an interruption can lose: a few seconds' work.
CPU_CHUNK_CHARACTERS = 40_000
GPU_CHUNK_CHARACTERS = 1_200_000


class CachedEncoder:
    """An encoder's vectors for a fixed set of usages, down to a fixed depth."""

    def __init__(self, order: Order, usages: Iterable[Usage], machines: Machines) -> None:
        encoder = order.encoder
        self.encoder, self.order, self._machines = encoder, order, machines
        self._word_scope = encoder.traits.scope == "word"
        self._units = self._group(map(composed, usages))
        keyed = (zip(unit, usage_keys(encoder, unit), strict=True) for unit in self._units)
        self._keys = {usage: key for pairs in keyed for usage, key in pairs}
        self._scratch = None if self.order.identity else tempfile.TemporaryDirectory(prefix="probekit-")
        self._store = Store(Path(self._scratch.name)) if self._scratch else store_for(self.order)
        #: Those that one pass of the model fills.
        self._sharing: list[CachedEncoder] = []
        #: What has been encoded for it since its last tally, and how long that took.
        self._encoded, self._seconds = 0, 0.0

    @staticmethod
    def share_passes(encoders: Iterable["CachedEncoder"]) -> None:
        """Those that differ only in their usages and their `read` are then filled together."""
        stores: dict[Path, Store] = {}
        groups: list[tuple[Any, list[CachedEncoder]]] = []
        for cached in encoders:
            cached._store = stores.setdefault(cached._store.folder, cached._store)
            if cached.encoder.traits.encode_reads and not cached._word_scope:
                model = _apart_from_read(cached.encoder)
                group = next((group for other, group in groups if other == model), [])
                groups += [] if group else [(model, group)]
                group.append(cached)
                cached._sharing = group

    def share_like(self, earlier: "CachedEncoder") -> None:
        """The reads that shared a pass with `earlier` will be asked for these usages too."""
        orders = {other.encoder: other.order for other in earlier._sharing if other.order.identity}
        others = (order for encoder, order in orders.items() if encoder is not earlier.encoder)
        alike = [CachedEncoder(order, self._keys, self._machines) for order in others]
        self.share_passes([self, *alike])

    def _group(self, usages: Iterable[Usage]) -> list[list[Usage]]:
        """What must be encoded together: a word's usages under word scope, and otherwise a text's."""
        units: dict[str, list[Usage]] = defaultdict(list)
        for usage in dict.fromkeys(usages):
            units[usage.key if self._word_scope else usage.text].append(usage)
        return list(units.values())

    def _slot(self, usage: Usage) -> Slot | None:
        if usage not in self._keys and (usage := composed(usage)) not in self._keys:
            raise ProbekitError(f"The experiment reads {usage.where}, which its plan did not list.")
        return self._store.slot(self._keys[usage], self.order.depth)

    def missing(self) -> list[list[Usage]]:
        """What is left to encode."""
        units, slot, depth = [], self._store.slot, self.order.depth
        for unit in self._units:
            absent = {key: usage for usage in unit if not slot(key := self._keys[usage], depth)}
            if absent:
                units.append(unit if self._word_scope else list(absent.values()))
        return units

    def unwritten(self) -> needs.Unwritten:
        """It is empty if the encoder cannot tell its size."""
        if not (units := self.missing()) or not (own := self.encoder.traits.footprint(self.order.precision)):
            return {}
        places = ((self._store.folder, self._keys[usage]) for unit in units for usage in unit)
        return dict.fromkeys(places, self.order.depth * own.width * own.value_bytes)

    def fill(self, description: str) -> Tally:
        """Encode what is missing."""
        if self.missing():
            members = [self, *(other for other in self._sharing if other is not self and other.missing())]
            needs.check_memory(self.order, self._machines)
            needs.check_disk(self.unwritten())
            others = f", and {len(members) - 1} more in the same pass" if members[1:] else ""
            self._encode(members, description + others)
        self._store.touch(self._keys.values())
        return self._tally()

    def _encode(self, members: Sequence["CachedEncoder"], description: str) -> None:
        """Each chunk is written while the next is encoded."""
        self._machines.prepare(self.order)
        by_depth = sorted((member.order for member in members), key=lambda order: order.depth)
        deepest = {order.encoder.traits.read: order for order in by_depth}
        reads = {read: order.depth for read, order in deepest.items()}
        order = replace(
            self.order, depth=reads[self.encoder.traits.read], reads=reads if len(reads) > 1 else {}
        )
        units = _longest_first(
            self._group(u for member in members for unit in member.missing() for u in unit)
        )
        # A word-scope encoder gets one word a call.
        chunks = units if self._word_scope else list(chunks_of(units, self._machines, deepest.values()))

        def save(chunk: Sequence[Usage], items: Sequence[Item]) -> None:
            for member in members:
                start = len(chunk) * list(reads).index(member.encoder.traits.read)
                member._save(chunk, items[start : start + len(chunk)])

        started = time.perf_counter()
        with (
            progress.task(description, sum(map(_characters, chunks))) as advance,
            ThreadPoolExecutor(1) as writer,
            _old_objects_set_aside(),
        ):
            writing: Future[None] | None = None
            for chunk, items in zip(chunks, self._machines.encode(order, chunks), strict=True):
                if writing:
                    writing.result()
                writing = writer.submit(save, chunk, items)
                advance(_characters(chunk))
            if writing:
                writing.result()
        seconds_a_usage = (time.perf_counter() - started) / sum(map(len, units))
        for member in members:
            member._seconds = member._encoded * seconds_a_usage

    def _save(self, chunk: Sequence[Usage], items: Sequence[Item]) -> None:
        """A shared pass brings usages that are another's, or that this one has already."""
        own = {
            self._keys[usage]: item for usage, item in zip(chunk, items, strict=True) if usage in self._keys
        }
        if self._sharing:
            own = {key: item for key, item in own.items() if not self._store.slot(key, self.order.depth)}
        if own:
            self._store.add(own)
        self._encoded += len(own)

    def _tally(self) -> Tally:
        tally, traits = Tally(0, self._encoded, self._seconds), self.encoder.traits
        self._encoded, self._seconds = 0, 0.0
        for key, usage in {key: usage for usage, key in self._keys.items()}.items():
            slot = self._store.slot(key, self.order.depth)
            tally.in_float32 += self._store.is_borrowed(key)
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


def _apart_from_read(encoder: Named[Any]) -> Any:
    """Equal for encoders whose other options are all the same. A ready object equals only itself."""
    options = {key: _apart_from_read(v) if isinstance(v, Named) else v for key, v in encoder.options.items()}
    return (encoder.factory, options | {"read": None}) if encoder.factory else encoder


def store_for(order: Order, *keys: object, parent: Path | None = None, holds: str = "") -> Store:
    """With `keys`, it is for something that is made from the vectors."""

    def folder(precision: str) -> Path:
        return (parent or vectors_folder()) / digest(order.identity, precision, *keys)[:32]

    description = f"{order.encoder.label} in {order.precision}{holds}"
    return Store(folder(order.precision), description, folder("float32") if order.takes_float32 else None)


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


def _longest_first(units: Iterable[list[Usage]]) -> list[list[Usage]]:
    """So that a lack of memory shows at once."""
    return sorted(units, key=lambda unit: (-len(unit[0].text), unit[0].text))


def _characters(usages: Sequence[Usage]) -> int:
    return sum(map(len, {usage.text for usage in usages}))


def chunks_of(
    units: Iterable[list[Usage]], machines: Machines, orders: Iterable[Order]
) -> Iterator[list[Usage]]:
    footprints = [(order.depth, order.encoder.traits.footprint(order.precision)) for order in orders]
    usage_bytes = sum(4 * depth * footprint.width for depth, footprint in footprints if footprint)
    chunk: list[Usage] = []
    size = 0
    for unit in units:
        chunk += unit
        size += len(unit[0].text)
        characters = GPU_CHUNK_CHARACTERS if machines.has_cards else CPU_CHUNK_CHARACTERS
        if size >= characters or len(chunk) >= _CHUNK_USAGES or len(chunk) * usage_bytes >= _CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
