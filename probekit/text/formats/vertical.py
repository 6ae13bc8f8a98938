"""Vertical text, as Sketch Engine and the Corpus Workbench keep it: a token or a tag on each line."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from html import unescape
from itertools import chain, islice
from pathlib import Path

from probekit.errors import ProbekitError
from probekit.language.parts_of_speech import is_known_tag, is_particle, word_class
from probekit.readers.headers import words_in
from probekit.text.formats import coha
from probekit.text.formats.passages import DOCUMENT, Passage, Reading, SentenceBuilder, Word
from probekit.text.formats.start import Start
from probekit.text.formats.token_columns import Columns, by_looks, columns_of, is_header

suffixes = (".xml", ".tei", ".tsv")
own_suffixes = (".vert", ".vrt", ".vertical", ".conll")
reads_options = ("columns",)

_TAG = re.compile(r"<(/?)([A-Za-z][\w:.-]*)(\s.*?)??(/?)>\s*")
#: A value ends at the quote before the next attribute, since titles hold quotes of their own.
_ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*(?:(["'])(.*?)\2(?=\s+[\w:.-]+\s*=|\s*$)|(\S+))""")
_DECLARED_COLUMNS = re.compile(r"<!--.*positional-attributes:(.*?)-->")
_COMMENTS = ("<!", "<?", "# ", "-DOCSTART-")
_SENTENCES, _PARAGRAPHS = ("s", "sentence"), ("p", "paragraph", "seg", "head", "l", "u")
_DOCUMENTS = ("doc", "text", "speech", "article", "post", "file")
_FULL_STOPS = (".", "!", "?", "。")
#: COHA's marks for a removed word and for a paragraph.
_BREAKS = ("@", "<p>", "<P>", "<h>")
_LINES_TO_JUDGE = 2000
_MOST_TOKENS = 1000
Structures = list[tuple[str, dict[str, str]]]


def fits(start: Start) -> bool:
    lines = list(filter(_is_a_token, start.lines))
    rows = list(map(_splitter(lines), lines))
    with_prose = (row for row in rows if max(map(words_in, row)) > 1)
    if len(rows) < 3 or any(islice(with_prose, len(rows) // 10, None)):
        return False
    columns = by_looks(rows)
    has_stops = any(row[columns.word] in _FULL_STOPS for row in rows if row[columns.word :])
    has_markup = any("</" in line for line in lines)
    return not has_markup and (is_header(rows[0]) or has_stops or columns[1:] != (None, None))


def read(path: Path, reading: Reading) -> Iterator[Passage]:
    yield from passages(enumerate(reading.lines(path), 1), path, reading)


def passages(numbered: Iterable[tuple[int, str]], path: Path, reading: Reading) -> Iterator[Passage]:
    lines = iter(numbered)
    start = list(islice(lines, _LINES_TO_JUDGE))
    split, columns, header = _layout([line for _, line in start], path, reading)
    marks_sentences = any(line.startswith(("<s>", "<s ", "<sentence")) for _, line in start)
    structures: Structures = []
    built, first_line, linked = SentenceBuilder(), 0, False
    for number, line in chain(start, lines, [(0, "")]):
        tag = _TAG.fullmatch(line) if line.startswith("<") and "\t" not in line.rstrip() else None
        word = _word(split(line), columns) if _is_a_token(line) and line != header else None
        name, text_id = tag[2].lower() if tag else "", word and coha.TEXT_ID.match(word.form)
        ends = not line.strip() or name in (*_SENTENCES, *_PARAGRAPHS, *_DOCUMENTS)
        if word and (text_id or (word.form in _BREAKS and not marks_sentences)):
            ends = True
        elif word:
            first_line = first_line if built else number
            linked |= bool(word.detail)
            built.add(word.form, [word])
            ends = len(built) >= _MOST_TOKENS or (not marks_sentences and word.form in _FULL_STOPS)
        if ends and built:
            passage = built.passage(_meta(structures), f"line {first_line}", linked=False)
            # Penn's, CLAWS's and STTS's tags would mark a particle, if there were one.
            marks_particles = any(re.match("V[BV]", token.pos or "", re.I) for token in passage.tokens or ())
            yield passage._replace(linked=linked or marks_particles)
            built = SentenceBuilder()
        if text_id:
            structures = [("text", {"id": text_id[1]})]
        elif name == "g":
            built.spaced = False
        elif tag:
            in_a_sentence = built or any(outer in _SENTENCES for outer, _ in structures)
            structures = _after(tag, structures, ends or not in_a_sentence)


def _is_a_token(line: str) -> bool:
    is_a_tag = line.startswith("<") and "\t" not in line.rstrip() and _TAG.fullmatch(line)
    return bool(line.strip()) and not is_a_tag and not (line.startswith(_COMMENTS) and "\t" not in line)


def _splitter(lines: Sequence[str]) -> Callable[[str], list[str]]:
    """Columns are separated by tabs, or by any other separator that gives a column of tags."""
    has_tabs = any("\t" in line for line in lines)
    quoted = (partial(_cells, separator=separator) for separator in ("\t" if has_tabs else ";,"))
    others: list[Callable[[str], list[str]]] = [*quoted, *([] if has_tabs else [str.split])]
    if not has_tabs or all(line.startswith('"') for line in lines):
        for split in others:
            if _have_tags(list(map(split, lines))):
                return split
    return lambda line: line.rstrip("\r\n").split("\t")


def _cells(line: str, separator: str) -> list[str]:
    if '"' not in line:
        return line.rstrip("\r\n").split(separator)
    return next(csv.reader([line], delimiter=separator))


def _have_tags(rows: Sequence[Sequence[str]]) -> bool:
    widths = sorted(map(len, rows))
    if not (widths and 1 < widths[len(widths) // 10] == widths[len(widths) * 9 // 10]):
        return False
    at = by_looks(rows).tag
    tags = [] if at is None else [cells[at] for cells in rows if cells[at:]]
    # Short words such as "in" and "to" are tags too, in one tag set or another.
    return sum(map(is_known_tag, tags)) > 0.8 * len(tags) and ("O" in tags or "n" in map(word_class, tags))


def _layout(
    start: Sequence[str], path: Path, reading: Reading
) -> tuple[Callable[[str], list[str]], Columns, str | None]:
    """How a line is split, what its columns hold, and the line that heads them, if there is one."""
    lines = list(filter(_is_a_token, start))
    rows = list(map(split := _splitter(lines), lines))
    if len(rows) > 2 and sum(" " in row[0] for row in rows) > len(rows) / 2:
        raise ProbekitError(
            f"{path} is not vertical text, which has a token on a line and tabs between columns."
        )
    if rows and is_header(rows[0]):
        return split, columns_of(rows[1:], rows[0], path, reading), lines[0]
    declared = next(filter(None, map(_DECLARED_COLUMNS.match, start)), None)
    return split, columns_of(rows, declared[1].split() if declared else (), path, reading), None


def _after(tag: re.Match[str], structures: Structures, is_between_sentences: bool) -> Structures:
    """The structures that are open after a tag."""
    closes, name, inside, is_empty = tag[1], tag[2].lower(), (tag[3] or "").strip(), tag[4]
    # A file may open the next sentence without closing the last.
    others = [structure for structure in structures if structure[0] != name]
    if closes:
        return others
    if is_empty or not is_between_sentences:
        return structures
    found = _ATTRIBUTE.findall(inside)
    attributes = {key.lower(): unescape(quoted or bare) for key, _, quoted, bare in found}
    if inside and not _ATTRIBUTE.match(inside):
        # The Corpus Workbench writes <text_year 1850>.
        structure, _, key = name.partition("_")
        key = DOCUMENT if key == "id" and structure in _DOCUMENTS else name if key in ("", "id") else key
        attributes = {key: unescape(inside)}
    return [*others, (name, attributes)]


def _meta(structures: Structures) -> dict[str, str]:
    """An attribute that an outer structure has too is prefixed with its own structure's name: `p_lang`."""
    meta: dict[str, str] = {}
    for name, attributes in structures:
        for key, value in attributes.items():
            if key == "id" and name in _DOCUMENTS:
                meta |= {f"outer_{DOCUMENT}": meta[DOCUMENT]} if DOCUMENT in meta else {}
                meta[DOCUMENT] = value
            elif key == "id":
                meta["sent_id" if name in _SENTENCES else f"{name}_id"] = value
            else:
                meta[key if meta.get(key, value) == value else f"{name}_{key}"] = value
    return meta


def _word(cells: Sequence[str], columns: Columns) -> Word:
    form, lemma, tag = (cells[at].strip() if at is not None and at < len(cells) else "" for at in columns)
    form, lemma = (unescape(cell) if ";" in cell else cell for cell in (form or cells[0], lemma))
    # Sketch Engine's "lempos" ends in a letter for the part of speech.
    if re.fullmatch(r".+-[a-z]", lemma) and not form.lower().endswith(lemma[-2:]):
        lemma = lemma[:-2]
    detail = next(filter(is_particle, cells[columns.word + 1 :]), "")
    return Word(form, lemma.removesuffix("|").removeprefix("|") or lemma, tag.strip("-_"), detail)
