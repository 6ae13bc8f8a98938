"""The user's own usages."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from probekit import ProbekitError, Provenance, Usage, option
from probekit.tabular import read_table
from probekit.usage_table import REQUIRED_COLUMNS, usages_from_rows


@dataclass
class UsagesFile:
    path: Path = option(doc="A CSV, TSV, JSON Lines or Parquet file.")
    language: str | None = option(None, "Its language code. Without one, it meets every encoder.")
    encoding: str = option("utf-8", "The file's encoding.")

    def usages(self) -> list[Usage]:
        return self._usages

    def provenance(self) -> Provenance:
        return Provenance(files=[self.path])

    @cached_property
    def _usages(self) -> list[Usage]:
        usages = list(usages_from_rows(read_table(self.path, REQUIRED_COLUMNS, self.encoding)))
        if not usages:
            raise ProbekitError(f"There are no usages in {self.path}.")
        return usages
