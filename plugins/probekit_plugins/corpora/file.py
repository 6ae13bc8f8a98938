"""The user's own usages."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from probekit import ProbekitError, Provenance, Usage, option
from probekit.readers.tables import read_table
from probekit.readers.usages import REQUIRED_COLUMNS, under_one_spelling, usages_from_rows
from probekit.readers.where import Where
from probekit.tokens import language_code


@dataclass
class UsagesFile:
    path: Sequence[Path] = option(
        doc="One or more CSV, TSV, JSON Lines, Parquet or xlsx files.", min_length=1
    )
    language: str | None = option(None, "Its language code. Without one, it meets every encoder.")
    encoding: str = option("utf-8", "The file's encoding.")
    where: Sequence[str] = option((), "Conditions on the other columns, each as COLUMN=VALUE.")

    def __post_init__(self) -> None:
        self.language = self.language and language_code(self.language)
        self._notes: list[str] = []

    def usages(self) -> list[Usage]:
        return self._usages

    def provenance(self) -> Provenance:
        return Provenance(self._notes, self.path)

    @cached_property
    def _usages(self) -> list[Usage]:
        notes = self._notes
        rows = (row for path in self.path for row in read_table(path, REQUIRED_COLUMNS, self.encoding, notes))
        usages = list(usages_from_rows(rows, self.language, notes))
        if not usages:
            raise ProbekitError(f"There are no usages in {self.path[0]}.")
        return under_one_spelling(Where(self.where).among(usages, notes), self.language, notes)
