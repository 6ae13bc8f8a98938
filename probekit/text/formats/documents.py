"""A table with a document in each row: one column of prose, and any others as its metadata."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice, pairwise
from pathlib import Path
from statistics import mean
from typing import Any

from probekit.components import plain as as_json
from probekit.errors import ProbekitError, suggest
from probekit.present.wording import listed
from probekit.readers.headers import words_in
from probekit.readers.rows import Row, column_name
from probekit.readers.tables import OPENS_AS_JSON, TABLE_SUFFIXES, open_table
from probekit.readers.usages import text_of
from probekit.system.paths import as_text
from probekit.text.formats import plain
from probekit.text.formats.passages import DOCUMENT, Passage, Reading
from probekit.text.formats.start import Start
from probekit.text.paragraphs import one_line

own_suffixes = TABLE_SUFFIXES
reads_options = ("text_column",)

_ROWS_TO_JUDGE = 200
#: A column holds prose if its cells have so many words on average.
_LEAST_WORDS = 3
#: A second such column is ignored if its cells are this many times shorter, as titles are.
_SHORTER_BY = 3
_REMOVED = ("[deleted]", "[removed]")
_TITLES = ("title", "headline")
#: An item of a list of strings, as pandas and numpy print one into a cell.
_PRINTED_ITEM = re.compile(r"""(['"])(.*?)\1(?=,?\s+['"]|\]$)""")
_FIVE_WORDS = re.compile(r"(\b\w+ ){4}\w+")
#: Where Twitter keeps the whole of a tweet whose `text` is cut short.
_WHOLE_TWEET = ("retweeted_status", "note_tweet", "extended_tweet", "full_text")


def fits(start: Start) -> bool:
    if OPENS_AS_JSON.match(start.text):
        return bool(start.rows)
    shape = start.shape
    if not shape or not shape.rows or (shape.share < 0.8 and "text" not in map(str.lower, shape.headings)):
        return False
    # Prose has commas too, but a space follows them. And a tab may only indent a paragraph.
    if shape.headings:
        is_prose = re.search(rf"[{shape.separator}] |\d,\d", start.lines[shape.line])
        follows_a_story = any(re.search(r"[.!?。]\W*$", line) for line in start.lines[: shape.line])
        is_named = "text" in map(str.lower, shape.headings)
        is_a_table = not is_prose and all(shape.headings[1:2]) and (is_named or not follows_a_story)
    else:
        are_numbered = all(row[0].isdigit() and not _is_prose(row, shape.separator) for row in shape.rows)
        are_labelled = shape.separator == "\t" and all(row[0].strip() for row in shape.rows)
        is_a_table = not shape.line and (are_numbered or are_labelled)
    return is_a_table and any("text" in row.cells or _prose_columns([row]) for row in start.rows)


def has_text(rows: Sequence[Row]) -> bool:
    return not any("word" in row.cells for row in rows) and bool(_prose_columns(rows))


def _is_prose(cells: Sequence[str], separator: str) -> bool:
    """Whether a line that opens with digits is prose, as "1914, the year" and "5,92% of votes" are."""
    has_a_comma_in_its_number = separator == "," and bool(re.match(r"\d+(%|\s)", cells[1]))
    return cells[1].startswith(" ") or has_a_comma_in_its_number


def read(path: Path, reading: Reading) -> Iterator[Passage]:
    with open_table(path, reading.encoding) as table:
        named = (reading.text_column or "text").strip().lower()
        if table.has_named_cells:
            rows = table.rows(())
        else:
            rows = table.rows([named] if table.has(named) or not table.shape else ())
        first = list(islice(rows, _ROWS_TO_JUDGE))
        column = _text_column(first, path, reading) if first else named
        title = None if reading.text_column else _title_column(first, column, path, reading)
        for row in chain(first, rows):
            for record in _with_replies(row, column, path, reading):
                for passage in _passages(record, column, title, path, reading):
                    yield passage._replace(row=row.label, is_document=True)


def _with_replies(row: Row, column: str, path: Path, reading: Reading) -> Iterator[Row]:
    """The row, and the records nested in it that have more text. They inherit the metadata that they lack."""
    own, whole, replies = dict(row.cells), str(row.cells.get(column)), []
    for name, cell in row.cells.items():
        if name == column or isinstance(cell, str):
            continue
        records = list(_records_in(cell, column))
        # Segments, tokens and named entities only repeat the row's text, and hashtags are no prose.
        texts = [record[column].strip() for record in records]
        new = [text for text in texts if text not in whole]
        prose = isinstance(as_json(cell), list) and _FIVE_WORDS.search(str(cell))
        if len(new) >= len(texts) / 2 and any(words_in(text) > 1 for text in new):
            reading.remark(path, f"the texts nested under '{name}' are read too")
            replies += records
            del own[name]
        elif prose and prose[0] not in whole:
            reading.remark(path, f"the prose under '{name}' is not read. Give each text a row")
    if column in own or not replies:
        yield replace(row, cells=own)
    for reply in replies:
        inherited = {name: cell for name, cell in own.items() if name not in (*_TITLES, *_WHOLE_TWEET)}
        yield from _with_replies(replace(row, cells=inherited | reply), column, path, reading)


def _records_in(cell: Any, column: str, is_listed: bool = False) -> Iterator[dict[str, Any]]:
    """The outermost objects that are inside a list and have text in this column."""
    if isinstance(cell := as_json(cell), list):
        for item in cell:
            yield from _records_in(item, column, True)
    elif isinstance(cell, dict):
        record = {column_name(name): inner for name, inner in cell.items()}
        if is_listed and isinstance(record.get(column), str):
            yield record
        else:
            for inner in cell.values():
                yield from _records_in(inner, column, is_listed)


def _passages(row: Row, column: str, title: str | None, path: Path, reading: Reading) -> Iterator[Passage]:
    # In a transcript with no header, a line with no tab goes on from the last.
    column = "column 1" if list(row.cells) == ["column 1"] else column
    parts = as_json(row.cells.get(column))
    if isinstance(parts, str) and re.fullmatch(r"""\[['"].*['"]\]""", parts, re.S):
        parts = [item for _, item in _PRINTED_ITEM.findall(parts)] or parts
    if isinstance(parts, list):
        row = replace(row, cells={**row.cells, column: _joined(parts, reading.language)})
    text, meta = text_of(row, column), row.others(column)
    if column in ("text", "full_text") and not reading.text_column:
        text = text_of(Row(row.where, {"text": whole})) if (whole := _whole_tweet(row.cells)) else text
    text = "" if row.is_missing(column) or text in _REMOVED else re.sub("\r\n?", "\n", text)
    # A transcript's timed segments are parts of one document.
    meta = {DOCUMENT: as_text(path.name), **meta} if meta.keys() >= {"start", "end"} else meta
    heading = row.text(title) if title and not row.is_missing(title) else ""
    # A scraped article may repeat its title.
    texts = list(filter(str.strip, [text] if text.startswith(heading) else [heading, text]))
    if not texts:
        reading.dropped["rows with no text"] += 1
    for part in texts:
        yield from plain.passages([part], path, reading, meta, row.place)


def _joined(parts: Sequence[Any], language: str | None) -> str:
    """A list of tokens, of paragraphs or of lists of tokens, or Telegram's stretches of formatted text."""
    if any(isinstance(as_json(part), list) for part in parts):
        return "\n\n".join(_joined(as_json(part) or (), language) for part in parts)
    texts = [str(part.get("text", "") if isinstance(part, dict) else part) for part in parts]
    is_formatted = any(isinstance(part, dict) for part in parts)
    if is_formatted and " " in "".join(texts):
        return "".join(texts)
    are_tokens = sum(map(words_in, texts)) < 1.5 * len(texts)
    return one_line("\n".join(texts), language) if are_tokens else "\n\n".join(texts)


def _title_column(rows: Sequence[Row], column: str, path: Path, reading: Reading) -> str | None:
    """A post's own title is read as text. A source's title, shared by rows or beside `text`, is metadata."""
    title = next((name for name in _TITLES if name != column and _words(rows, name)), None)
    if not title or column == "selftext":
        return title
    are_own = len({str(row.cells.get(title)) for row in rows}) > 0.8 * len(rows)
    has_link_posts = any(row.others().get(column, "") in ("", *_REMOVED) for row in rows)
    if are_own and (has_link_posts or (column != "text" and _words(rows, title) >= _LEAST_WORDS)):
        reading.remark(path, f"the column '{title}' is read too. --text-column reads one alone")
        return title
    return None


def _whole_tweet(cells: Mapping[str, Any]) -> str | None:
    for key in _WHOLE_TWEET:
        cell = cells.get(key)
        if text := (_whole_tweet(cell) or cell.get("text")) if isinstance(cell, dict) else cell:
            return text if isinstance(text, str) else None
    return None


def _text_column(rows: Sequence[Row], path: Path, reading: Reading) -> str:
    names = list(dict.fromkeys(name for row in rows for name in row.cells))
    if named := (reading.text_column or "").strip().lower():
        if named not in names:
            raise ProbekitError(f"--text-column: {path} has no column '{named}'. {suggest(named, names)}")
        return named
    if "selftext" in names and "body" not in names:
        return "selftext"
    prose = _prose_columns(rows)
    prose = [name for name in prose if name not in _TITLES] or prose
    # A column `text` may hold the name of a text.
    if "text" in names and (
        not prose or _words(rows, "text") >= min(_LEAST_WORDS, _words(rows, prose[0]) / 4)
    ):
        return "text"
    if "word" in names:
        raise ProbekitError(
            f"{path} has a column 'word', as a usages file does, but none called 'text'. Rename the column "
            "of sentences, or to search it name it with --text-column."
        )
    if not prose and any(next(_records_in(row.cells, "text"), None) for row in rows):
        return "text"
    if len(prose) != 1:
        fault = "has prose in several columns" if prose else "has no column of prose"
        raise ProbekitError(f"{path} {fault}. Name one with --text-column: {listed(prose or names, 12)}.")
    texts = [row.cells.get(prose[0]) for row in rows]
    if sum(one == other for one, other in pairwise(texts)) > max(len(texts) / 2, 5):
        raise ProbekitError(
            f"{path} repeats each text of its column '{prose[0]}' in many rows, as a table of tokens does. "
            f"Keep one row for each, or to count them all add --text-column '{prose[0]}'."
        )
    reading.remark(path, f"the text is taken from the column '{prose[0]}'. --text-column names another")
    return prose[0]


def _prose_columns(rows: Sequence[Row]) -> list[str]:
    words = {name: _words(rows, name) for name in {name for row in rows for name in row.cells}}
    least = max(_LEAST_WORDS, max(words.values(), default=0) / _SHORTER_BY)
    return sorted((name for name in words if words[name] >= least), key=lambda name: (-words[name], name))


def _words(rows: Sequence[Row], column: str) -> float:
    """The mean number of words in a cell. A title that many rows repeat counts once."""
    cells = {cell for row in rows if isinstance(cell := row.cells.get(column), str)} - {"", *_REMOVED}
    return mean(map(words_in, cells)) if cells else 0
