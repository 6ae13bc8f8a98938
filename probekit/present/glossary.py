"""The terms that reports define, and readable names for their columns, from `glossary.toml`."""

import tomllib
from collections.abc import Collection, Iterable
from pathlib import Path

from probekit.results import Term

_GLOSSARY = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
TERMS = tuple(Term(**term | {"columns": tuple(term.get("columns", ()))}) for term in _GLOSSARY["terms"])
_HEADINGS = _GLOSSARY["headings"]


def headings(columns: Iterable[object], labels: Collection[str] = ()) -> list[str]:
    """`labels` are names that the user chose, such as an encoder's, and stay as they are."""
    names = [str(column) for column in columns]
    spaced = [name.replace("_", " ") for name in names]
    return [
        name if name in labels else _HEADINGS.get(name, with_spaces[:1].upper() + with_spaces[1:])
        for name, with_spaces in zip(names, spaced, strict=True)
    ]
