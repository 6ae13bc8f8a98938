"""What keeps a cell of CSV from acting on a spreadsheet or a terminal, and how it is taken off again."""

import re
from dataclasses import replace
from pathlib import Path

from probekit.readers.tables import COLUMNAR, table_suffix
from probekit.usage import Usage

#: A cell that only looks guarded gets an apostrophe too, so that one can always be taken off.
_FORMULA = re.compile(r"\s*(?!-\d+([.,]\d+)?\Z)[=+@-]|'+\s*[=+@-]")
_GUARDED = re.compile(r"'+\s*[=+@-]")
#: A spreadsheet that splits on semicolons ignores the quotes, and would find a formula after this one.
_BEFORE_A_FORMULA = r'(?="?(?:=|[+@-][\w(]))'
#: Unicode holds this for the same character as the semicolon, and no spreadsheet splits on it.
_SEMICOLON = "\u037e"
_PICTURES = {code: 0x2400 + code for code in range(0x20) if chr(code) not in "\t\n\r"}
_CONTROLS = {picture: code for code, picture in _PICTURES.items()}
_NEVER_GUARDED = (".jsonl", ".ndjson", ".json", *COLUMNAR)
#: Matches a cell that `defused` may change.
ACTIVE = "[;\x00-\x08\x0b\x0c\x0e-\x1f\x90\x9b\x9d]"


def needs_guard(value: object) -> bool:
    return isinstance(value, str) and bool(_FORMULA.match(value))


def defused(cell: str) -> str:
    """With a sign such as ␛ for each control character. The length stays, and so do any offsets."""
    cell = re.sub("[\x90\x9b\x9d]", "\ufffd", cell.translate(_PICTURES))
    return re.sub(f";{_BEFORE_A_FORMULA}", _SEMICOLON, cell)


def unguarded(cell: str) -> str:
    if not cell.isascii():
        cell = re.sub(_SEMICOLON + _BEFORE_A_FORMULA, ";", cell.translate(_CONTROLS))
    return cell[1:] if _GUARDED.match(cell) else cell


def is_from_our_table(usage: Usage, path: Path) -> bool:
    """Every table of usages that probekit saves has a column `source`, and only CSV and TSV get guards."""
    has_guards = isinstance(path, Path) and table_suffix(path) not in _NEVER_GUARDED
    return has_guards and "source" in usage.meta


def without_guards(usage: Usage, is_ours: bool = True) -> Usage:
    """The usage as it was before it was saved as CSV. In the user's own table, '-tis is meant as written."""

    def bare(cell: str) -> str:
        return unguarded(cell) if is_ours or not re.match(r"'+-[^\W\d]", cell) else cell

    text = bare(usage.text) if usage.start else usage.text
    (start, end), *rest = (tuple(at - len(usage.text) + len(text) for at in span) for span in usage.spans)
    names = {"word": bare(usage.word), "id": bare(usage.id), "sense": usage.sense and bare(usage.sense)}
    meta = {bare(key): bare(cell) for key, cell in usage.meta.items()}
    return replace(usage, text=text, start=start, end=end, rest=tuple(rest), meta=meta, **names)  # type: ignore[arg-type]
