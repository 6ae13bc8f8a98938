"""The user's own usages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from probekit import ProbekitError, Provenance, Usage, option
from probekit.readers import Where, is_from_our_table, without_guards
from probekit.readers.tables import read_table
from probekit.readers.usages import REQUIRED_COLUMNS, under_one_spelling, usages_from_rows
from probekit.system import short_names
from probekit.tokens import language_code
from probekit_plugins.corpora.stored import StoredCorpus


@dataclass
class UsagesFile(StoredCorpus):
    path: Sequence[Path] = option(
        doc="One or more CSV, TSV, JSON Lines, Parquet or xlsx files.", min_length=1
    )
    language: str | None = option(None, "Its language code. Without one, any encoder is accepted.")
    encoding: str = option("utf-8", "The file's encoding.")
    where: Sequence[str] = option((), "Conditions on the other columns, each as COLUMN=VALUE.")

    def __post_init__(self) -> None:
        super().__post_init__()
        self.language = self.language and language_code(self.language)

    def streamed(self) -> Iterator[Usage]:
        """With each word spelled as it is in the file."""
        return self._notes.during(self._read())

    def provenance(self) -> Provenance:
        files = [path for path in self.path if isinstance(path, Path)]
        return Provenance(self._notes, files, formats={"usages": list(short_names(self.path).values())})

    def _read(self) -> Iterator[Usage]:
        paths = {name: path for path, name in short_names(self.path).items()}
        tables = (read_table(path, REQUIRED_COLUMNS, self.encoding, name) for name, path in paths.items())
        where, usage = Where(self.where), None
        for usage in usages_from_rows(chain.from_iterable(tables), self.language):
            path = usage.origin and paths[usage.origin.input]
            if where.keeps(usage):
                yield without_guards(usage) if path and is_from_our_table(usage, path) else usage
        if usage is None:
            raise ProbekitError(f"There are no usages in {self.path[0]}.")
        where.conclude()

    def _read_usages(self) -> list[Usage]:
        with self._notes.collecting():
            return under_one_spelling(list(self._read()), self.language)
