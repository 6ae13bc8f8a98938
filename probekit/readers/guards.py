"""The apostrophe that keeps a spreadsheet from running a cell as a formula."""

import re
from dataclasses import replace

from probekit.usage import Usage

_FORMULA = re.compile(r"\s*(?!-\d+([.,]\d+)?\Z)[=+@-]")


def needs_guard(value: object) -> bool:
    return isinstance(value, str) and bool(_FORMULA.match(value))


def unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and cell[1:].lstrip()[:1] in tuple("=+@-") else cell


def without_guards(usage: Usage) -> Usage:
    """The usage as it was before it was saved as CSV."""
    text = unguarded(usage.text) if usage.start else usage.text
    (start, end), *rest = (tuple(at - len(usage.text) + len(text) for at in span) for span in usage.spans)
    names = {
        "word": unguarded(usage.word),
        "id": unguarded(usage.id),
        "sense": usage.sense and unguarded(usage.sense),
    }
    meta = {unguarded(key): unguarded(cell) for key, cell in usage.meta.items()}
    return replace(usage, text=text, start=start, end=end, rest=tuple(rest), meta=meta, **names)  # type: ignore[arg-type]
