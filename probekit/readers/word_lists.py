"""Reading a list of words, with or without a header."""

import re
from itertools import pairwise
from pathlib import Path

from probekit.errors import ProbekitError
from probekit.language.targets import Target
from probekit.notes import note
from probekit.readers.tables import TableFile, open_table

MAX_WORDS = 100_000
_MAX_BYTES = 20 << 20
_HEADERS = ("word", "words", "lemma")
_POS_HEADERS = ("pos", "upos", "part of speech")
#: A phrase with a capital, as "die Bank" or "New York", is shorter than a title.
_WORDS_IN_A_TITLE = 3


def read_targets(path: Path, encoding: str = "utf-8") -> list[Target]:
    """Every entry, with any part of speech and forms."""
    if path.is_file() and path.stat().st_size > _MAX_BYTES:
        raise ProbekitError(f"{path} is over the limit of {_MAX_BYTES >> 20} MB for a word list.")
    with open_table(path, encoding) as table:
        column = "word" if table.has_named_cells else _word_column(table)
        entries = _from_columns(table, column) if column else [(w, "", []) for w in _bare_words(table)]
    if not 0 < len(entries) <= MAX_WORDS:
        raise ProbekitError(f"{path} has {len(entries):,} words. A word list holds 1 to {MAX_WORDS:,}.")
    return [Target.of(*entry) for entry in entries]


def _from_columns(table: TableFile, column: str) -> list[tuple[str, str, list[str]]]:
    entries = []
    unused: dict[str, str] = {}
    for row in table.rows([column]):
        unused |= row.others(column, "forms", *_POS_HEADERS)
        pos, forms = (
            next((row.text(name) for name in names if row.text(name) and not row.is_missing(name)), "")
            for names in (_POS_HEADERS, ["forms"])
        )
        listed = re.split(
            r"\s*[,;|]\s*" if re.search("[,;|]", forms) or " " in row.text(column) else r"\s+", forms
        )
        if word := row.text(column):
            entries.append((word, pos, list(filter(None, listed))))
        else:
            note(f"{row.where} has no word, and is skipped.")
    if unused:
        note(f"{table.path.name}: these columns are not used: {', '.join(unused)}.")
    return entries


def _word_column(table: TableFile) -> str | None:
    rows = table.headless()
    for name in _HEADERS:
        if header := table.header([name]):
            above = [cells for number, cells in rows if number <= header[0] and cells]
            names = next(cells for number, cells in rows if number > header[0])
            below = any(cells for number, cells in rows if number > header[0] + 1)
            # Below other words, or beside a count, "word" is just one more of them.
            titled = all(_is_title(cells, 2) or len(cells) < len(names) for cells in above)
            is_a_table = (below or {"forms", "pos"} & set(map(str.lower, names))) and not any(
                map(str.isdigit, names)
            )
            if titled and (len(names) == 1 or is_a_table):
                return name
    return None


def _bare_words(table: TableFile) -> list[str]:
    rows = [(number, cells) for number, cells in table.headless() if cells]
    skipped = [row for row in rows if re.match(r"#+(\s|$)|sep=", row[1][0])]
    rows = [row for row in rows if row not in skipped]
    # In a double-spaced list, an empty line sets nothing apart.
    gaps = [later[0] - earlier[0] for earlier, later in pairwise(rows[:3])]
    if gaps and gaps[0] > 1 and _is_title(rows[0][1]) and (gaps[1:] != gaps[:1] or rows[0][1][0][-1] == ":"):
        skipped.append(rows.pop(0))
    for number, cells in skipped:
        note(f"{table.path.name}: skipped row {number} as a title or comment: {cells[0]!r:.60}.")
    if len(rows) == 1:
        return rows[0][1]
    for number, cells in rows:
        if len(cells) > 1:
            raise ProbekitError(
                f"{table.path}, row {number} has several cells. Put one word on a line, "
                "or add a header row that names the columns word and forms."
            )
    return [cells[0] for _, cells in rows]


def _is_title(cells: list[str], least_words: int = _WORDS_IN_A_TITLE) -> bool:
    """As opposed to a phrase such as "ice cream". Excel's `sep=;` counts too."""
    first = cells[0]
    marked = first.endswith((":", "=")) or bool(re.match(r"#+(\s|$)|sep=", first))
    return marked or (len(first.split()) >= least_words and first[:1].isupper())
