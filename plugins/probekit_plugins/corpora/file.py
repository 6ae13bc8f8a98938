"""The user's own usages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

from probekit import ProbekitError, Provenance, Usage, option
from probekit.readers.guards import is_from_our_table, without_guards
from probekit.readers.tables import read_table
from probekit.readers.usages import REQUIRED_COLUMNS, under_one_spelling, usages_from_rows
from probekit.readers.where import Where
from probekit.system.paths import short_names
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

    def streamed(self) -> Iterator[Usage]:
        """With each word spelled as it is in the file."""
        where, notes = Where(self.where), list[str]()
        yield from filter(where.keeps, self._read(notes))
        self._notes = [*notes, *where.outcome()]

    def provenance(self) -> Provenance:
        return Provenance(self._notes, self.path, formats={"usages": list(short_names(self.path).values())})

    def _read(self, notes: list[str]) -> Iterator[Usage]:
        paths = {name: path for path, name in short_names(self.path).items()}
        tables = (
            read_table(path, REQUIRED_COLUMNS, self.encoding, notes, name) for name, path in paths.items()
        )
        usages = (
            without_guards(usage)
            if is_from_our_table(usage, paths[usage.source.rpartition(", ")[0]])
            else usage
            for usage in usages_from_rows(chain.from_iterable(tables), self.language, notes)
        )
        if not (first := next(usages, None)):
            raise ProbekitError(f"There are no usages in {self.path[0]}.")
        return chain([first], usages)

    @cached_property
    def _usages(self) -> list[Usage]:
        notes = self._notes = []
        return under_one_spelling(
            Where(self.where).among(list(self._read(notes)), notes), self.language, notes
        )
