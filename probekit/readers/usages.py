"""Turning the rows of a usages file or DataFrame into usages."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from probekit.errors import ProbekitError
from probekit.language.targets import identity
from probekit.notes import Notes, note
from probekit.readers.guards import needs_guard, unguarded
from probekit.readers.offsets import Span, check_offsets, doubts_about_offsets, is_whole_word, locate, selects
from probekit.readers.rows import Row, Rows
from probekit.readers.tables import TABLE_SUFFIXES, open_table, read_table, table_suffix
from probekit.system.files import user_path
from probekit.tokens import fold
from probekit.usage import TextOrigin, Usage

REQUIRED_COLUMNS = ("word", "text")
MAX_TEXT_CHARACTERS = 100_000
_OUR_COLUMNS = (*REQUIRED_COLUMNS, "start", "end", "id", "pos", "sense")
_SPANS = re.compile(r"\[(\s*\[\s*\d+(\.0)?\s*,\s*\d+(\.0)?\s*\]\s*,?)*\s*\]|")
#: The end of a label such as "a.txt, paragraph 12", which names a place inside a document.
_PLACE_IN_A_DOCUMENT = re.compile(
    r"(, (footnotes|endnotes|header|footer))?, (sentence|line|paragraph|at|utterance) [\d:]*$"
    r"|, [^,]*, annotation \d+$|, region \S+$"
)
#: How tables of shares name the usages that have no sense.
NO_SENSE = "(none of these)"
_MOST_LISTED = _ROWS_TO_JUDGE = 10


def read_usages(source: Any, encoding: str = "utf-8", language: str | None = None) -> list[Usage]:
    """Usages from a file, a DataFrame, or a list of `Usage` or of dictionaries."""
    is_a_file = isinstance(source, str | os.PathLike)
    given: Any = source if is_a_file or hasattr(source, "columns") else list(source)
    if isinstance(given, list) and given and all(isinstance(item, Usage) for item in given):
        return given
    table = user_path(given) if is_a_file else Rows.of(given)
    usages = list(usages_from_rows(read_table(table, REQUIRED_COLUMNS, encoding), language))
    if not usages:
        raise ProbekitError(f"There are no usages in {table}.")
    return usages


def origin_from_label(label: str) -> TextOrigin:
    """For input that has only a label: a saved table's column `source`, or a usage that a plugin made."""
    file, _, place = label.rpartition(", ")
    return TextOrigin(file.partition("/")[0], file, place, _PLACE_IN_A_DOCUMENT.sub("", label))


def holds_usages(path: Path | Rows, encoding: str) -> bool:
    """As opposed to text that is to be searched. A file that cannot be read is left to its reader."""
    with suppress(ProbekitError), Notes().collecting(), open_table(path, encoding) as table:
        if table.has(*REQUIRED_COLUMNS):
            return True
        if isinstance(path, Rows) or table_suffix(path) in TABLE_SUFFIXES:
            # It may lack only its column `word`. But in a transcript, `start` and `end` are times.
            rows = list(islice(table.rows(["text", "start", "end"]), _ROWS_TO_JUDGE))
            return sum(map(_points_at_a_word, rows)) > len(rows) / 2
    return False


def _points_at_a_word(row: Row) -> bool:
    start, end, text = row.whole_number("start") or 0, row.whole_number("end") or 0, row.raw("text")
    return 0 <= start < end <= len(text) and is_whole_word(text, (start, end))


def usages_from_rows(
    rows: Iterable[Row], language: str | None = None, repeats_ids: bool = False
) -> Iterator[Usage]:
    """A usage with no id gets its position among the usages, from 1."""
    table_of: dict[tuple[str, str], str] = {}
    missing: Counter[str] = Counter()
    doubtful: list[Usage] = []
    for position, row in enumerate(rows, 1):
        absent = [column for column in ("pos", "sense", "rest") if row.is_missing(column)]
        missing.update(absent)
        row = replace(row, cells={column: cell for column, cell in row.cells.items() if column not in absent})
        usage, fits = _usage(row, str(position), language)
        # Ids need be distinct only within a file.
        if table_of.get((usage.key, usage.id), row.table) != row.table:
            usage = replace(usage, id=f"{row.table}:{usage.id}")
        if (usage.key, usage.id) in table_of and not repeats_ids:
            raise ProbekitError(f"{row.where}: '{usage.key}' already has a usage with the id '{usage.id}'.")
        table_of[usage.key, usage.id] = row.table
        if not fits:
            doubtful.append(usage)
        yield usage
    for column, count in missing.items():
        note(f"NA or the like under '{column}' is read as no value ({count:,} in all).")
    note(*doubts_about_offsets(doubtful))


def under_one_spelling(usages: list[Usage], language: str | None, repeats_ids: bool = False) -> list[Usage]:
    """`bank` and `Bank` are one word, unless the language tells them apart or that would confuse two ids.

    Each sense of a word gets one spelling too.
    """
    counts = Counter(usage.word for usage in usages)
    alike: dict[str, list[str]] = defaultdict(list)
    for word, _ in counts.most_common():
        alike[fold(word, language)].append(word)
    renamed = {
        word: next(first for first in words if identity(first, language) == identity(word, language))
        for words in alike.values()
        if len(words) > 1
        for word in words
    }
    merged = [
        replace(u, word=renamed[u.word]) if renamed.get(u.word, u.word) != u.word else u for u in usages
    ]
    if not repeats_ids and len({(u.key, u.id) for u in merged}) < len({(u.key, u.id) for u in usages}):
        merged, renamed = usages, {word: word for word in renamed}
    for words in (words for words in alike.values() if len(words) > 1):
        named, kept = " and ".join(f"'{word}'" for word in words), {renamed[word] for word in words}
        apart = "different words. Spell them alike if they are one"
        fate = apart if len(kept) > 1 else f"one word, '{words[0]}'"
        note(f"{named} differ only in letter case, marks or encoding, and are taken as {fate}.")
    # An abbreviation may end in a period, so these are not merged.
    for word in counts:
        if (bare := word.rstrip(".,;:")) != word and bare in counts:
            note(f"'{word}' and '{bare}' are taken as different words. Spell them alike if they are one.")
    return _with_one_spelling_of_senses(merged)


def _with_one_spelling_of_senses(usages: list[Usage]) -> list[Usage]:
    """Within a word, the commonest of those that differ only in case or spacing."""
    counts = Counter((usage.key, usage.sense) for usage in usages if usage.sense)
    first: dict[tuple[str, str], str] = {}
    renamed: dict[tuple[str, str | None], str | None] = {}
    for word, sense in sorted(counts, key=lambda spelling: (-counts[spelling], spelling)):
        folded = fold(" ".join(sense.split()))
        if (usual := None if folded == NO_SENSE else first.setdefault((word, folded), sense)) != sense:
            renamed[word, sense] = usual
    messages = [
        f"The sense '{sense}' of {word} is taken as {repr(usual) if usual else 'no sense'}."
        for (word, sense), usual in renamed.items()
    ]
    note(*messages[:_MOST_LISTED])
    if more := len(messages[_MOST_LISTED:]):
        note(f"{more:,} more spellings of senses are treated in the same way.")
    return [replace(u, sense=renamed[u.key, u.sense]) if (u.key, u.sense) in renamed else u for u in usages]


def _usage(row: Row, position: str, language: str | None) -> tuple[Usage, bool]:
    """The row's usage, and whether its offsets are known to select the word."""
    word, text = row.text("word"), text_of(row)
    if not word or not text.strip():
        raise ProbekitError(f"{row.where}: '{'text' if word else 'word'}' is empty.")
    if len(text) > MAX_TEXT_CHARACTERS:
        raise ProbekitError(
            f"{row.where}: the text is over the limit of {MAX_TEXT_CHARACTERS:,} characters. "
            "Keep the passage round the word."
        )
    meta = row.others(*_OUR_COLUMNS)
    # A column of that name that holds anything but spans is the user's own.
    later = meta.pop("rest", "") if _SPANS.fullmatch(meta.get("rest", "")) else ""
    rest = tuple((int(a), int(b)) for a, b in re.findall(r"(\d+)(?:\.0)?\s*,\s*(\d+)", later))
    start, end, fits = row.whole_number("start"), row.whole_number("end"), True
    if start and end and _lost_its_guard(word, text, ((start, end), *rest), language):
        (start, end), rest = (start - 1, end - 1), tuple((a - 1, b - 1) for a, b in rest)
    if start is None and end is None:
        (start, end), *found = locate(word.split()[0] if rest else word, text, language, row.where)
        rest = rest or tuple(found)
    elif start is None or end is None:
        raise ProbekitError(f"{row.where}: give both 'start' and 'end', or neither.")
    elif rest:
        fits = selects(word, text, ((start, end), *rest), language)
    else:
        fits = check_offsets(word, text, (start, end), language, row.where)
    labels = (row.text("id") or position, row.text("pos") or None, row.text("sense") or None)
    document = origin_from_label(unguarded(meta["source"])).document if "source" in meta else ""
    origin = TextOrigin(row.table, row.table, row.place, document)
    usage = Usage(
        word, text, start, end, *labels, source=row.where, origin=origin, meta=meta, rest=rest, row=row.label
    )
    return usage, fits


def _lost_its_guard(word: str, text: str, spans: tuple[Span, ...], language: str | None) -> bool:
    """Whether the offsets still count the apostrophe that we put first, and that a spreadsheet took away."""

    def fit(spans: tuple[Span, ...]) -> tuple[bool, bool]:
        is_inside = all(0 <= start < end <= len(text) for start, end in spans)
        is_whole = is_inside and all(is_whole_word(text, span) for span in spans)
        return is_inside and selects(word, text, spans, language), is_whole

    return needs_guard(text) and fit(tuple((start - 1, end - 1) for start, end in spans)) > fit(spans)


def text_of(row: Row, column: str = "text") -> str:
    """The cell that holds the text, once it is known to be whole."""
    text = row.raw(column)
    if not text.isascii() and re.search("[\ud800-\udfff]", text):
        raise ProbekitError(f"{row.where}: the text holds half of a surrogate pair, which is no character.")
    if column in row.cells:
        _check_not_cut_short(row, column)
    return text


def _check_not_cut_short(row: Row, column: str) -> None:
    """An unquoted comma in the text moves the rest of the sentence into the next column."""
    columns = list(row.cells)
    for following in columns[columns.index(column) + 1 :][:1]:
        spilled = row.cells[following]
        if following != "word" and isinstance(spilled, str) and spilled[:1] == " " and " " in spilled.strip():
            raise ProbekitError(
                f"{row.where}: the text seems to run on into '{following}'. Put it in double quotes, "
                "or else take the space from the start of that cell."
            )
