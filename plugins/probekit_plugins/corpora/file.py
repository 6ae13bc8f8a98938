"""The user's own usages."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from probekit import ProbekitError, Provenance, Usage, option
from probekit.readers.tables import read_table
from probekit.readers.usages import REQUIRED_COLUMNS, usages_from_rows
from probekit.tokens import language_code


@dataclass
class UsagesFile:
    path: Sequence[Path] = option(doc="One or more CSV, TSV, JSON Lines or Parquet files.", min_length=1)
    language: str | None = option(None, "Its language code. Without one, it meets every encoder.")
    encoding: str = option("utf-8", "The file's encoding.")

    def __post_init__(self) -> None:
        self.language = self.language and language_code(self.language)

    def usages(self) -> list[Usage]:
        return self._usages

    def provenance(self) -> Provenance:
        return Provenance(files=self.path)

    @cached_property
    def _usages(self) -> list[Usage]:
        rows = (row for path in self.path for row in read_table(path, REQUIRED_COLUMNS, self.encoding))
        usages = list(usages_from_rows(rows))
        if not usages:
            raise ProbekitError(f"There are no usages in {self.path[0]}.")
        return usages
