"""The user's own sense counts or frequencies."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from probekit import ProbekitError, Provenance, option
from probekit.readers import Row
from probekit.readers.tables import open_table
from probekit.tokens import fold
from probekit_plugins.lexicons.parts_of_speech import wordnet_pos

_VALUE_COLUMNS = ("count", "senses", "frequency")


@dataclass
class Counts:
    """Rows that differ only in letter case or part of speech are summed, unless a lookup names the latter."""

    path: Path = option(doc="Rows of a word and a number, or a table with word, count and optionally pos.")
    encoding: str = option("utf-8", "The file's encoding.")

    lists_names = True

    def source(self, language: str | None) -> str:
        _ = self._counts
        return self.path.name

    def frequency(self, word: str, language: str | None) -> float | None:
        by_pos = self._counts.get(fold(word))
        return sum(by_pos.values()) if by_pos else None

    def sense_count(self, word: str, pos: str | None, language: str | None) -> int | None:
        by_pos = self._counts.get(fold(word), {})
        count = by_pos.get(wordnet_pos(pos), by_pos.get(None, 0)) if pos else sum(by_pos.values())
        if count % 1:
            raise ProbekitError(f"{self.path}: '{word}' has {count} senses. Sense counts are whole numbers.")
        return int(count) or None

    def provenance(self) -> Provenance:
        return Provenance(files=[self.path] if self.path.is_file() else [])

    @cached_property
    def _counts(self) -> dict[str, dict[str | None, float]]:
        counts: dict[str, dict[str | None, float]] = defaultdict(lambda: defaultdict(float))
        seen: dict[tuple[str, str], float] = {}
        for row in self._rows():
            word, pos, value = row.text("word"), row.text("pos"), _number(row)
            if not pos and (tagged := re.fullmatch(r"(.{2,})\.([nvar])", word)):
                word, pos = tagged.groups()
            is_a_sum = fold(word) == "total" and len(seen) > 1 and value == sum(seen.values())
            if value is None or is_a_sum or seen.get((word, pos)) == value:
                continue
            if not word:
                raise ProbekitError(f"{row.where}: there is a number and no word.")
            if (word, pos) in seen:
                raise ProbekitError(f"{row.where}: '{word}' already has another number. Keep one row for it.")
            seen[word, pos] = value
            counts[fold(word)][wordnet_pos(pos) if pos else None] += value
        if not counts:
            raise ProbekitError(f"{self.path} has no rows of a word and a number.")
        return counts

    def _rows(self) -> Iterator[Row]:
        with open_table(self.path, self.encoding) as table:
            if table.has_named_cells or any(table.header(("word", column)) for column in _VALUE_COLUMNS):
                yield from table.rows(("word",))
                return
            rows = table.headless()
        started = False
        for number, cells in rows:
            started = started or (len(cells) > 1 and bool(re.fullmatch(r"[\d\s.,'eE+-]*\d", cells[-1])))
            if started and cells:
                if len(cells) != 2:
                    raise ProbekitError(
                        f"{self.path}, row {number}: expected a word and a number. "
                        "For more columns, add a header that names word and count."
                    )
                yield Row(f"{self.path}, row {number}", dict(zip(("word", "count"), cells, strict=True)))


def _number(row: Row) -> float | None:
    columns = [column for column in _VALUE_COLUMNS if column in row.cells]
    if len(columns) > 1:
        raise ProbekitError(f"{row.where}: both '{columns[0]}' and '{columns[1]}' could be meant. Keep one.")
    if not columns or not (text := row.text(columns[0])):
        return None
    could_be_thousands = re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text)
    plain = re.fullmatch(r"\+?\d*[.,]?\d+([eE][+-]?\d+)?", text)
    if could_be_thousands or not plain or not math.isfinite(value := float(text.replace(",", "."))):
        raise ProbekitError(
            f"{row.where}: write {text!r:.40} as a plain number, with no thousands separator."
        )
    return value
