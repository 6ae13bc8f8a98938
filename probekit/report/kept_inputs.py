"""Copies of the user's files in a run's folder, so that the run can be repeated once they are gone."""

import filecmp
import shutil
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path
from typing import Any

from probekit.errors import ProbekitError
from probekit.report.sharing import rewritten
from probekit.system.run_files import KEPT_INPUTS

#: A larger file is a published dictionary or the like, and stays where it is.
_MAX_BYTES = 100_000_000


def with_copies_of(files: Iterable[Path], folder: Path, record: Mapping[str, Any]) -> dict[str, Any]:
    """Copies the files into a new numbered folder, and gives the record with the copies in their place."""
    folder = folder.resolve()
    files = [file for file in files if folder not in file.parents and file.stat().st_size <= _MAX_BYTES]
    # The report that is about to be replaced may hold edits that were never downloaded.
    if files and (folder / "report.html").is_file():
        files.append(folder / "report.html")
    places = (folder / KEPT_INPUTS / str(number) for number in count(1))
    place = next(place for place in places if not place.exists())
    copies = {}
    for file in files:
        place.mkdir(parents=True, exist_ok=True)
        copies[str(file)] = str(shutil.copyfile(file, place / file.name))
    return dict(rewritten(record, lambda text: copies.get(text, text)))


def refuse_outdated(files: Iterable[Path], folder: Path) -> None:
    """A browser saves a second download under another name, so the first is easily given again."""
    copies = folder.glob(f"{KEPT_INPUTS}/[0-9]*/*")
    kept = sorted(copies, key=lambda copy: (len(copy.parent.name), copy))
    for file in files:
        versions = [copy for copy in kept if copy.suffix == file.suffix]
        same = [copy for copy in versions if filecmp.cmp(file, copy, shallow=False)]
        if same and same[-1].parent != versions[-1].parent and folder.resolve() not in file.parents:
            raise ProbekitError(
                f"{file} is the file of an earlier round, and {versions[-1]} came after it. Give your newest "
                f"download or, to go back, {same[-1]}."
            )
