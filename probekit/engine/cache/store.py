"""The vector cache: a folder of shards for each encoder, and its upkeep."""

import errno
import os
import re
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from probekit.engine.cache.shards import SUFFIX, Damaged, Item, Slot, read_slots, write_shard
from probekit.errors import ProbekitError
from probekit.system.folders import cache_folder, digests_folder

LIMIT_VARIABLE = "PROBEKIT_CACHE_LIMIT"
_DESCRIPTION = "encoder.txt"
_ABANDONED_AFTER_SECONDS = 3600


def vectors_folder() -> Path:
    return cache_folder() / "vectors-1"


def journals_folder() -> Path:
    """What streaming runs have done so far."""
    return cache_folder() / "journals-1"


def unwritable(folder: Path, error: Exception) -> ProbekitError:
    cures = {
        errno.ENOSPC: "Free some space (`probekit cache prune`), or point",
        errno.EDQUOT: "Free some space (`probekit cache prune`), or point",
        errno.EFBIG: "Raise the limit on a file's size (`ulimit -f`), or point",
    }
    cause = error.strerror or error if isinstance(error, OSError) else "it was emptied meanwhile"
    return ProbekitError(
        f"Vectors cannot be written to {folder}: {cause}. {cures.get(getattr(error, 'errno', 0), 'Point')} "
        "PROBEKIT_CACHE at another folder. What was already cached is kept, so the next run resumes."
    )


@contextmanager
def _writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, Damaged) as error:
        raise unwritable(folder, error) from None


class Store:
    """One encoder's vectors. Only the index is held in memory.

    What it lacks is read from the folder `borrows_from`, if that has it.
    """

    def __init__(self, folder: Path, description: str = "", borrows_from: Path | None = None) -> None:
        self.folder = folder
        self._description = description
        self._slots: dict[str, Slot] = {}
        for place in filter(None, (borrows_from, folder)):
            for path in sorted(place.glob(f"*{SUFFIX}")):
                with suppress(Damaged):
                    self._index(path)

    def _index(self, path: Path) -> None:
        for key, slot in read_slots(path).items():
            if key not in self._slots or self._slots[key].layers <= slot.layers:
                self._slots[key] = slot

    def slot(self, key: str, depth: int) -> Slot | None:
        """The item's place, if it holds at least the first `depth` layers or was declined."""
        slot = self._slots.get(key)
        return slot if slot and (slot.declined or slot.layers >= depth) else None

    def is_borrowed(self, key: str) -> bool:
        return key in self._slots and self._slots[key].shard.parent != self.folder

    def add(self, items: Mapping[str, Item], is_for_later_runs: bool = False) -> None:
        """What is only for later runs is left out of the index, which would grow with it."""
        with _writing_to(self.folder):
            shard = write_shard(self.folder, items)
            if not is_for_later_runs:
                self._index(shard)
            if not (self.folder / _DESCRIPTION).exists():
                (self.folder / _DESCRIPTION).write_text(self._description, encoding="utf-8")

    def salvage(self, shard: Path) -> None:
        """Forget what is damaged in a shard, and move the rest to a new one."""
        self._slots = {key: slot for key, slot in self._slots.items() if slot.shard != shard}
        sound = {}
        with suppress(Damaged):
            for key, slot in read_slots(shard).items():
                with suppress(Damaged):
                    sound[key] = slot.read()
        if sound:
            with _writing_to(shard.parent):
                self._index(write_shard(shard.parent, sound))
        with suppress(OSError):
            shard.unlink()

    def touch(self, keys: Iterable[str]) -> None:
        """Mark shards as used now, so that pruning takes others first."""
        for shard in {self._slots[key].shard for key in keys if key in self._slots}:
            with suppress(OSError):
                os.utime(shard)


def describe() -> list[tuple[str, int, int]]:
    """For each encoder: its description, the usages that it holds, and its bytes."""
    rows = []
    for folder in sorted(path for path in vectors_folder().glob("*") if path.is_dir()):
        description = folder.name
        with suppress(OSError, ValueError):
            description = (folder / _DESCRIPTION).read_text(encoding="utf-8")
        if size := sum(size for _, size, _ in _files(folder, f"*{SUFFIX}")):
            rows.append((description, len(Store(folder)._slots), size))
    return rows


def prune(limit: int) -> int:
    """Delete the least recently used shards until the rest fit in `limit` bytes. Returns the bytes freed."""
    stale = time.time() - _ABANDONED_AFTER_SECONDS
    doomed = [file for file in _files(vectors_folder(), "*/.*.part") if file[0] < stale]
    total = 0
    shards = [
        path for folder in (vectors_folder(), journals_folder()) for path in _files(folder, f"*/*{SUFFIX}")
    ]
    for file in sorted(shards, reverse=True):
        total += file[1]
        if total > limit:
            doomed.append(file)
    for _, _, path in doomed:
        path.unlink(missing_ok=True)
    return sum(size for _, size, _ in doomed)


def clear() -> int:
    """Delete only what probekit wrote: the variable may point at a folder that holds other things."""
    freed = 0
    for folder in (vectors_folder(), journals_folder(), digests_folder(), cache_folder() / "trials-1"):
        freed += sum(size for _, size, path in _files(folder, "**/*") if path.is_file())
        if folder.exists():
            shutil.rmtree(folder)
    return freed


def configured_limit() -> int | None:
    text = os.environ.get(LIMIT_VARIABLE)
    return parse_size(text) if text else None


def parse_size(text: str) -> int:
    if not (match := re.fullmatch(r"(\d+(?:\.\d+)?)\s*(?:([KMGT])B?|B)", text.strip().upper())):
        raise ProbekitError(f"'{text}' is no cache size. Write a number and a unit, such as 500MB or 20GB.")
    return int(float(match[1]) * 1000 ** " KMGT".index(match[2] or " "))


def _files(folder: Path, pattern: str) -> list[tuple[float, int, Path]]:
    found = []
    for path in folder.glob(pattern):
        with suppress(FileNotFoundError):
            status = path.stat()
            found.append((status.st_mtime, status.st_size, path))
    return found
