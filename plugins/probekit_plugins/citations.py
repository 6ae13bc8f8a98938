"""The BibTeX entries that the built-in components declare."""

from functools import cache
from pathlib import Path


def cited(*keys: str) -> tuple[str, ...]:
    return tuple(_entries()[key] for key in keys)


@cache
def _entries() -> dict[str, str]:
    entries = Path(__file__).with_name("references.bib").read_text(encoding="utf-8").strip().split("\n\n")
    return {entry.partition("{")[2].partition(",")[0]: entry for entry in entries}
