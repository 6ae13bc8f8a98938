"""Reading a list of words, with or without a header."""

import re
from pathlib import Path

from probekit.errors import ProbekitError
from probekit.readers.tables import TableFile, open_table
from probekit.tokens import fold

MAX_WORDS = 100_000
_MAX_BYTES = 20 << 20
_HEADERS = ("word", "words", "lemma")


def read_word_list(path: Path, encoding: str = "utf-8") -> dict[str, tuple[str, ...]]:
    """Each word once, with the forms that the column `forms` gives it, if any."""
    with open_table(path, encoding) as table:
        if path.stat().st_size > _MAX_BYTES:
            raise ProbekitError(f"{path} is over the limit of {_MAX_BYTES >> 20} MB for a word list.")
        if column := "word" if table.has_named_cells else _word_column(table):
            rows = [(row.text(column), row.text("forms")) for row in table.rows([column])]
        else:
            rows = [(word, "") for word in _bare_words(table)]
    spellings: dict[str, str] = {}
    words: dict[str, tuple[str, ...]] = {}
    for word, forms in rows:
        if word:
            spelling = spellings.setdefault(fold(word), " ".join(word.split()))
            listed = re.split(r"\s*[,;|]\s*" if re.search("[,;|]", forms) else r"\s+", forms)
            words[spelling] = (*words.get(spelling, ()), *filter(None, listed))
    if not 0 < len(words) <= MAX_WORDS:
        raise ProbekitError(f"{path} has {len(words):,} words. A word list holds 1 to {MAX_WORDS:,}.")
    return words


def _word_column(table: TableFile) -> str | None:
    rows = table.headless()
    for name in _HEADERS:
        if header := table.header([name]):
            above = [cells for number, cells in rows if number <= header[0] and cells]
            names = next(cells for number, cells in rows if number > header[0])
            below = any(cells for number, cells in rows if number > header[0] + 1)
            # Below other words, or beside a count, "word" is just one more of them.
            titled = all(_is_title(cells) or len(cells) < len(names) for cells in above)
            is_a_table = (below or "forms" in map(str.lower, names)) and not any(map(str.isdigit, names))
            if titled and (len(names) == 1 or is_a_table):
                return name
    return None


def _bare_words(table: TableFile) -> list[str]:
    rows = [(n, cells) for n, cells in table.headless() if cells and not cells[0].startswith("#")]
    if len(rows) > 1 and _is_title(rows[0][1]) and rows[1][0] > rows[0][0] + 1:
        rows = rows[1:]
    if len(rows) == 1:
        return rows[0][1]
    for number, cells in rows:
        if len(cells) > 1:
            raise ProbekitError(
                f"{table.path}, row {number} has several cells. Put one word on a line, "
                "or add a header row that names the columns word and forms."
            )
    return [cells[0] for _, cells in rows]


def _is_title(cells: list[str]) -> bool:
    """As opposed to a phrase such as "ice cream". Excel's `sep=;` counts too."""
    first = cells[0]
    marked = first.endswith((":", "=")) or first.startswith(("#", "sep="))
    return marked or (" " in first and not first.islower())
