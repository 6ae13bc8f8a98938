"""Where each value of a recipe came from: for error messages, and for resolving relative paths."""

from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Any

import tomlkit

from probekit.errors import ProbekitError

Place = tuple[str | int, ...]


@dataclass
class Origin:
    file: Path | None = None
    text: str = ""
    #: Places that the caller replaced, each with the flag that did it.
    overrides: dict[Place, str] = field(default_factory=dict)
    #: A command's recipe is not cited, since the user never wrote its lines.
    is_command: bool = False
    #: For a saved run, which has no file: its recipe's name, and the folder that its paths start from.
    name: str | None = None
    base: Path | None = None

    def folder(self, place: Place) -> Path:
        base = self.file.parent if self.file else self.base
        return base if base and not self._override(place) else Path.cwd()

    def error(self, place: Place, message: str) -> ProbekitError:
        dotted = ".".join(map(str, place))
        if flag := self._override(place):
            return ProbekitError(f"{flag}: {message}")
        if not self.file or self.is_command:
            return ProbekitError(f"{dotted}: {message}" if dotted else message)
        line = self._line(place)
        where = f"{self.file}{f', line {line}' if line else ''}{f' ({dotted})' if dotted else ''}"
        return ProbekitError(f"{where}: {message}")

    def _override(self, place: Place) -> str | None:
        flags = [flag for start, flag in self.overrides.items() if place[: len(start)] == start]
        return flags[-1] if flags else None

    def _line(self, place: Place) -> int | None:
        """No TOML parser keeps line numbers, so edit the item and see which line changes first."""
        document = tomlkit.parse(self.text)
        parent: Any = None
        node: Any = document
        key: Any = None
        for step in place:
            steps = range(len(node)) if isinstance(node, list) else node if isinstance(node, dict) else ()
            if step not in steps:
                break
            parent, key, node = node, step, node[step]
        if parent is None:
            return None
        if isinstance(node, tomlkit.items.Table | tomlkit.items.AoT) or not hasattr(node, "as_string"):
            del parent[key]
        else:
            parent[key] = "\0"
        pairs = zip_longest(self.text.split("\n"), document.as_string().split("\n"))
        return next((number for number, (old, new) in enumerate(pairs, 1) if old != new), None)
