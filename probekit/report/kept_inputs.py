"""Copies of the user's files in a run's folder, so that the run can be repeated once they are gone."""

import filecmp
import shutil
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path
from typing import Any

from probekit.report.sharing import rewritten

#: A larger file is a published dictionary or the like, and stays where it is.
_MAX_BYTES = 100_000_000


def with_copies_of(files: Iterable[Path], folder: Path, record: Mapping[str, Any]) -> dict[str, Any]:
    """Copies the files into the folder, and gives the record with the copies in their place."""
    folder = folder.resolve()
    copies = {
        str(file): str(_copy(file, folder))
        for file in files
        if folder not in file.parents and file.stat().st_size <= _MAX_BYTES
    }
    return dict(rewritten(record, lambda text: copies.get(text, text)))


def _copy(file: Path, folder: Path) -> Path:
    """Each version goes in a numbered folder, so that none replaces an earlier one."""
    places = (folder / "inputs" / str(number) / file.name for number in count(1))
    copy = next(place for place in places if not place.exists() or filecmp.cmp(file, place, shallow=False))
    copy.parent.mkdir(parents=True, exist_ok=True)
    return shutil.copyfile(file, copy)
