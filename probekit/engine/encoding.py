"""Getting an encoder's vectors into the cache, and out of it."""

import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from probekit.components import Named
from probekit.engine.cache import Store, vectors_folder
from probekit.engine.cache_keys import identity, usage_keys
from probekit.engine.composing import composed
from probekit.engine.machines import Machines, Order
from probekit.engine.shards import Damaged, Item, Slot
from probekit.errors import ProbekitError
from probekit.protocols import Array, Encoder, Precision
from probekit.system import progress
from probekit.system.files import digest
from probekit.usage import Usage

#: Bounds the vectors in memory: 160 MB for BERT base.
_CHUNK_USAGES = 4096
#: A chunk is what an interruption can lose: a few seconds' work.
CPU_CHUNK_CHARACTERS = 40_000
GPU_CHUNK_CHARACTERS = 600_000
_FORMS_NOTED = 50
_ONE_SPAN = "the target has several parts, and this encoder knows only the first"


@dataclass
class Tally:
    """Counts of distinct usages, for the record of the run."""

    usages: int = 0
    encoded: int = 0
    seconds: float = 0.0
    dropped: Counter[str] = field(default_factory=Counter)
    notes: Counter[str] = field(default_factory=Counter)
    #: The commonest forms that each note is about, unless it is about every one of many.
    noted: dict[str, list[str]] = field(default_factory=dict)


class CachedEncoder:
    """An encoder's vectors for a fixed set of usages, down to a fixed depth."""

    def __init__(
        self, encoder: Named[Encoder], usages: Iterable[Usage], depth: int, precision: Precision
    ) -> None:
        self.encoder = encoder
        self._order = Order(encoder, identity(encoder), precision, depth)
        self._word_scope = encoder.traits.scope == "word"
        self._units = self._group(map(composed, usages))
        keyed = (zip(unit, usage_keys(encoder, unit), strict=True) for unit in self._units)
        self._keys = {usage: key for pairs in keyed for usage, key in pairs}
        if self._order.identity:
            folder = vectors_folder() / digest(self._order.identity, precision)[:32]
        else:
            self._scratch = tempfile.TemporaryDirectory(prefix="probekit-")
            folder = Path(self._scratch.name)
        self._store = Store(folder, f"{encoder.label} in {precision}")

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
        units = []
        for unit in self._units:
            absent = {self._keys[usage]: usage for usage in unit if not self._slot(usage)}
            if absent:
                units.append(unit if self._word_scope else list(absent.values()))
        return sorted(units, key=lambda unit: (-len(unit[0].text), unit[0].text))

    def fill(self, machines: Machines, description: str) -> Tally:
        """Encode what is missing. Each chunk is written while the next is encoded."""
        units, started = self.missing(), time.perf_counter()
        if units:
            size = GPU_CHUNK_CHARACTERS if machines.devices[0].startswith("cuda") else CPU_CHUNK_CHARACTERS
            # A word-scope encoder gets one word a call.
            chunks = units if self._word_scope else list(_chunks(units, size))
            results = machines.encode(self._order, chunks)
            total = sum(map(_characters, chunks))
            with progress.task(description, total) as advance, ThreadPoolExecutor(1) as writer:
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
        usages, traits = {key: usage for usage, key in self._keys.items()}, self.encoder.traits
        tally = Tally(len(usages), encoded, seconds)
        forms: dict[str, Counter[str]] = defaultdict(Counter)
        for key, usage in usages.items():
            if slot := self._store.slot(key, self._order.depth):
                tally.dropped.update([slot.declined] if slot.declined else [])
                one_span = _ONE_SPAN if usage.rest and not traits.reads_rest else None
                for note in filter(None, [*slot.notes, one_span, traits.caveat(usage)]):
                    forms[note][usage.shown_form] += 1
        for note, own in forms.items():
            tally.notes[note] = own.total()
            is_general = own.total() == len(usages) and len(own) > 8
            tally.noted[note] = [] if is_general else [form for form, _ in own.most_common(_FORMS_NOTED)]
        return tally

    def item(self, usage: Usage, machines: Machines) -> Item:
        """A row that is damaged, or that another run has pruned, is encoded again."""
        for _ in range(3):
            if slot := self._slot(usage):
                try:
                    return slot.read()
                except Damaged:
                    self._store.salvage(slot.shard)
            self.fill(machines, f"Replacing damaged vectors ({self.encoder.label})")
        raise ProbekitError(f"The cache in {self._store.folder} keeps losing vectors. Check the disk.")

    def read(
        self, usages: Sequence[Usage], layers: Sequence[int], machines: Machines
    ) -> tuple[Sequence[Usage], Array]:
        """The usages that were not declined, and their vectors at these positions among the layers."""
        kept: list[Usage] = []
        vectors = np.empty((0, len(layers), 0), np.float32)
        for usage in usages:
            item = self.item(usage, machines)
            if item.declined:
                continue
            if not kept:
                vectors = np.empty((len(usages), len(layers), item.vectors.shape[1]), np.float32)
            if item.vectors.shape[1] != vectors.shape[2]:
                raise ProbekitError(
                    f"The encoder {self.encoder.label} gave vectors of different widths. If it was changed, "
                    "change its fingerprint; if its vectors compare only within a word, set scope = 'word'."
                )
            vectors[len(kept)] = item.vectors[list(layers)]
            kept.append(usage)
        return kept, vectors[: len(kept)]


def _characters(usages: Sequence[Usage]) -> int:
    return sum(map(len, {usage.text for usage in usages}))


def _chunks(units: Iterable[list[Usage]], characters: int) -> Iterator[list[Usage]]:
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
