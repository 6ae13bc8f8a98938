"""What the corpora that are read from files share."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from probekit import Notes, ProbekitError, Provenance, Usage
from probekit.system.files import open_text


class StoredCorpus:
    """Reads its usages once, and records the files read and the usages left out."""

    #: For the report: a sentence on who made the data, and the name of its release.
    credit = ""
    version = ""

    def __post_init__(self) -> None:
        self._files: list[Path] = []
        self._dropped: Counter[str] = Counter()
        self._notes = Notes()

    def provenance(self) -> Provenance:
        # A corpus that an option named, but that was never read, gets no credit.
        if not self._files:
            return Provenance()
        notes = [self.credit, *self._notes] if self.credit else self._notes
        return Provenance(notes, self._files, self._dropped, self.version or None)

    def usages(self) -> list[Usage]:
        return self._usages

    def _read_usages(self) -> Iterable[Usage]:
        raise NotImplementedError

    @cached_property
    def _usages(self) -> list[Usage]:
        return list(self._read_usages())

    def _recorded(self, path: Path) -> Path:
        self._files.append(path)
        return path

    def _lines(self, path: Path, width: int) -> Iterator[tuple[str, list[str]]]:
        """The cells of tab-separated lines with no quoting, each line with its place."""
        with open_text(self._recorded(path)) as stream:
            for number, line in enumerate(stream, 1):
                where = f"{path}, line {number}"
                if len(cells := line.rstrip("\n").split("\t")) == width:
                    yield where, cells
                elif line.strip():
                    raise ProbekitError(f"{where} should hold {width} tab-separated columns.")
