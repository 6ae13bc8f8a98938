"""The start of a file, from which its format is recognised."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from probekit.errors import ProbekitError
from probekit.notes import Notes
from probekit.readers.headers import Shape, shape_of
from probekit.readers.rows import Row
from probekit.readers.tables import open_table
from probekit.system.files import open_text

_CHARACTERS = 30_000
_LINES = 200
_FIRST_ELEMENT = re.compile(r"<!--.*?-->|<(?:\w+:)?(\w[\w.-]*)", re.S)


@dataclass
class Start:
    path: Path
    encoding: str

    @cached_property
    def text(self) -> str:
        with open_text(self.path, self.encoding) as stream:
            return stream.read(_CHARACTERS)

    @cached_property
    def lines(self) -> list[str]:
        """The first non-empty lines."""
        return [line for line in self.text.split("\n") if line.strip()][:_LINES]

    @cached_property
    def shape(self) -> Shape | None:
        return shape_of(self.lines)

    @cached_property
    def root(self) -> str:
        """The first element's name, if the file is markup."""
        names = _FIRST_ELEMENT.findall(self.text) if self.text.lstrip().startswith("<") else []
        return next(filter(None, names), "")

    @cached_property
    def rows(self) -> list[Row]:
        """The first rows, as far as the file can be read as a table."""
        rows: list[Row] = []
        with suppress(ProbekitError), Notes().collecting(), open_table(self.path, self.encoding) as table:
            rows.extend(islice(table.rows(["text"] if table.has("text") else ()), _LINES))
        return rows
