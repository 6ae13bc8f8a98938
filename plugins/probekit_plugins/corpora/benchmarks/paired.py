"""What corpora of pairs share."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from probekit import ProbekitError, Provenance, Usage
from probekit.analysis.sampling import without_copies
from probekit.gold import Pair, Pairs
from probekit.notes import Notes
from probekit.system.files import open_text
from probekit_plugins.corpora.stored import StoredCorpus


class PairedCorpus(StoredCorpus):
    credit = ""
    graded = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self._notes = Notes()

    def read(self) -> Iterable[Pair]:
        raise NotImplementedError

    def pairs(self) -> Pairs:
        return self._pairs

    def usages(self) -> list[Usage]:
        """Each usage once, though it may be in several pairs."""
        sides = (usage for pair in self._pairs.items for usage in (pair.first, pair.second))
        return list(self._notes.during(without_copies(sides)))

    def provenance(self) -> Provenance:
        return Provenance(self._notes, self._files, self._dropped, self.credit or None)

    @cached_property
    def _pairs(self) -> Pairs:
        return Pairs(list(self._notes.during(self.read())), self.graded)

    def _rows(self, path: Path, width: int) -> Iterator[tuple[str, list[str]]]:
        """Tab-separated lines with no quoting, each with where it is."""
        self._files.append(path)
        with open_text(path) as stream:
            for number, line in enumerate(stream, 1):
                if len(cells := line.rstrip("\n").split("\t")) == width:
                    yield f"{path}, line {number}", cells
                elif line.strip():
                    raise ProbekitError(
                        f"{path}, line {number}: there should be {width} tab-separated columns."
                    )
