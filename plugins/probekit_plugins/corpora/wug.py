"""Word usage graphs in the format of DWUG (Schlechtweg et al., 2021), in any language."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from probekit import Judgment, Judgments, ProbekitError, Provenance, Unavailable, Usage, option
from probekit.readers.tables import Row, bounded_lines, records
from probekit.system.files import open_text
from probekit.system.folders import data_folder

_UNASSIGNED = "-1"


@dataclass
class WordUsageGraphs:
    """A word is named by its folder, and its senses are the gold clusters."""

    folder: str = option(doc="A folder, or the name of one under PROBEKIT_DATA.", may_be_path=True)
    language: str | None = option(None, "Its language code. Without one, it meets every encoder.")

    def __post_init__(self) -> None:
        self._root = data_folder() / self.folder
        self._files: list[Path] = []
        self._dropped: Counter[str] = Counter()

    def usages(self) -> list[Usage]:
        return self._usages

    def judgments(self) -> Judgments:
        return self._judgments

    def provenance(self) -> Provenance:
        return Provenance(files=self._files, dropped=self._dropped)

    def _words(self) -> list[Path]:
        if not (words := sorted(path.parent for path in self._root.glob("data/*/uses.csv"))):
            raise Unavailable(
                f"{self._root} has no data/WORD/uses.csv. Check the folder; "
                "`probekit data get dwug_en` fetches the English set."
            )
        return words

    @cached_property
    def _usages(self) -> list[Usage]:
        return [usage for word in self._words() for usage in self._read_uses(word)]

    def _read_uses(self, word: Path) -> Iterator[Usage]:
        clusters = self._rows(self._root / "clusters" / "opt" / f"{word.name}.csv", ("identifier", "cluster"))
        senses = {row.text("identifier"): row.text("cluster") for row in clusters}
        for row in self._rows(word / "uses.csv", ("identifier", "context", "indexes_target_token")):
            if not (span := re.fullmatch(r"(\d+):(\d+)", row.text("indexes_target_token"))):
                raise ProbekitError(f"{row.where}: indexes_target_token should be start:end.")
            identifier = row.text("identifier")
            sense = None if senses.get(identifier) == _UNASSIGNED else senses.get(identifier)
            start, end = map(int, span.groups())
            meta = {column: row.text(column) for column in ("date", "grouping") if column in row.cells}
            text = row.raw("context")
            yield Usage(word.name, text, start, end, identifier, sense=sense, source=row.where, meta=meta)

    @cached_property
    def _judgments(self) -> Judgments:
        by_word = {word.name: list(self._read_judgments(word)) for word in self._words()}
        return Judgments((1, 4), {word: judgments for word, judgments in by_word.items() if judgments})

    def _read_judgments(self, word: Path) -> Iterator[Judgment]:
        for row in self._rows(
            word / "judgments.csv", ("identifier1", "identifier2", "annotator", "judgment")
        ):
            rating = 0 if row.text("judgment").lower() == "nan" else row.whole_number("judgment")
            if not rating:
                self._dropped['"cannot decide" judgments'] += 1
            elif not 1 <= rating <= 4:
                raise ProbekitError(f"{row.where}: the judgment {rating} is not from 1 to 4.")
            else:
                yield Judgment(
                    row.text("identifier1"), row.text("identifier2"), rating, row.text("annotator")
                )

    def _rows(self, path: Path, required: Sequence[str]) -> Iterator[Row]:
        """The format has no quoting: a quote is part of the text that offsets count in."""
        if not path.exists():
            return
        self._files.append(path)
        with open_text(path, newline="") as stream:
            reader = csv.DictReader(bounded_lines(stream, path), delimiter="\t", quoting=csv.QUOTE_NONE)
            yield from records(str(path), enumerate(reader, 2), required)
