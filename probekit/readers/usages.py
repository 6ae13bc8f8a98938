"""Turning the rows of a usages file or DataFrame into usages."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from probekit.components import plain
from probekit.errors import ProbekitError
from probekit.readers.tables import Row, read_table, records
from probekit.system.files import user_path
from probekit.tokens import cuts_a_word, fold, occurrences
from probekit.usage import Usage

REQUIRED_COLUMNS = ("word", "text")
MAX_TEXT_CHARACTERS = 100_000
_OUR_COLUMNS = (*REQUIRED_COLUMNS, "start", "end", "id", "pos", "sense")
_SPANS = re.compile(r"\[(\s*\[\s*\d+(\.0)?\s*,\s*\d+(\.0)?\s*\]\s*,?)*\s*\]|")


def read_usages(source: Any, encoding: str = "utf-8") -> list[Usage]:
    """Usages from a file, a DataFrame, or a list of `Usage` or of dictionaries."""
    name = "the input"
    if isinstance(source, str | os.PathLike):
        name = os.fspath(source)
        usages = list(usages_from_rows(read_table(user_path(source), REQUIRED_COLUMNS, encoding)))
    else:
        if hasattr(source, "columns"):
            source = source.astype(object).where(source.notna(), None).to_dict("records")
        usages = list(source)
        if not all(isinstance(usage, Usage) for usage in usages):
            if not all(isinstance(usage, Mapping) for usage in usages):
                raise ProbekitError(
                    "Usages are a file, a DataFrame, a list of Usage, or a list of dictionaries."
                )
            rows: list[Any] = usages
            usages = list(usages_from_rows(records(name, enumerate(rows, 1), REQUIRED_COLUMNS)))
    if not usages:
        raise ProbekitError(f"There are no usages in {name}.")
    return usages


def usages_from_rows(rows: Iterable[Row]) -> Iterator[Usage]:
    """A usage with no id gets its position among the usages, from 1."""
    seen: set[tuple[str, str]] = set()
    for position, row in enumerate(rows, 1):
        word, text = row.text("word"), row.raw("text")
        if not word or not text.strip():
            raise ProbekitError(f"{row.where}: '{'text' if word else 'word'}' is empty.")
        if len(text) > MAX_TEXT_CHARACTERS:
            raise ProbekitError(
                f"{row.where}: the text is over the limit of {MAX_TEXT_CHARACTERS:,} characters. "
                "Keep the passage round the word."
            )
        if any("\ud800" <= character <= "\udfff" for character in ("" if text.isascii() else text)):
            raise ProbekitError(
                f"{row.where}: the text holds half of a surrogate pair, which is no character."
            )
        _check_not_cut_short(row)
        meta = {
            _as_text(name): _as_text(cell) for name, cell in row.cells.items() if name not in _OUR_COLUMNS
        }
        # A column of that name that holds anything but spans is the user's own.
        spans = meta.pop("rest", "") if _SPANS.fullmatch(meta.get("rest", "")) else ""
        usage = Usage(
            word,
            text,
            *_span(row, word, text),
            id=row.text("id") or str(position),
            pos=row.text("pos") or None,
            sense=row.text("sense") or None,
            source=row.where,
            meta=meta,
            rest=tuple(re.findall(r"(\d+)(?:\.0)?\s*,\s*(\d+)", spans)),
        )
        _check_not_shifted(usage)
        if (usage.key, usage.id) in seen:
            raise ProbekitError(f"{row.where}: '{usage.key}' already has a usage with the id '{usage.id}'.")
        seen.add((usage.key, usage.id))
        yield usage


def _as_text(value: Any) -> str:
    """Any cell, with half a surrogate pair spelled out, since no table can hold that."""
    # Twice, since pandas gives nested lists as an array of arrays.
    if isinstance(value := plain(plain(value)), dict | list | bytes):
        try:
            value = json.dumps(value, ensure_ascii=False, default=str)
        except TypeError:
            value = str(value)
    return Row("", {"": value}).text("").encode(errors="backslashreplace").decode()


def _span(row: Row, word: str, text: str) -> tuple[int, int]:
    start, end = row.whole_number("start"), row.whole_number("end")
    if start is not None and end is not None:
        return start, end
    if start is not None or end is not None:
        raise ProbekitError(f"{row.where}: give both 'start' and 'end', or neither.")
    spans = occurrences(word, text)
    if len(spans) == 1:
        return spans[0]
    how_often = {0: "does not occur", 2: "occurs twice"}.get(len(spans), f"occurs {len(spans)} times")
    raise ProbekitError(f"{row.where}: '{word}' {how_often} in the text. Point at it with 'start' and 'end'.")


def _check_not_shifted(usage: Usage) -> None:
    """Offsets from 1, in bytes or with an inclusive end would silently pool the wrong pieces."""
    if " " in usage.word or fold(usage.form.strip()) == fold(usage.word):
        return
    word, form = fold(usage.word), fold(usage.form)
    # A span may cut into a word to take a compound's last part, or in a script that joins words up.
    last_part = form[0] == word[0] and not cuts_a_word(usage.text, usage.end)
    cut = cuts_a_word(usage.text, usage.start) or cuts_a_word(usage.text, usage.end)
    astray = cut and word not in form and not last_part and form != form.upper()
    missed = [
        f"'{usage.word}' is at {start}:{end}"
        for start, end in occurrences(usage.word, usage.text)
        if (astray or (start < usage.end and usage.start < end))
        and not (usage.start <= start and end <= usage.end)
    ]
    if missed or astray:
        raise ProbekitError(
            f"{usage.where}: the offsets {usage.start}:{usage.end} select {usage.form!r}, but "
            f"{missed[0] if missed else 'that cuts a word'}. They count characters from 0, and the end is "
            "exclusive."
        )


def _check_not_cut_short(row: Row) -> None:
    """An unquoted comma in the text moves the rest of the sentence into the next column."""
    columns = list(row.cells)
    for following in columns[columns.index("text") + 1 :][:1]:
        spilled = row.cells[following]
        if following != "word" and isinstance(spilled, str) and spilled[:1] == " " and " " in spilled.strip():
            raise ProbekitError(
                f"{row.where}: the text seems to run on into '{following}'. Put it in double quotes, "
                "or else take the space from the start of that cell."
            )
