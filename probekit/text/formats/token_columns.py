"""Which columns of vertical text hold the word, its lemma and its tag."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from probekit.errors import ProbekitError
from probekit.language.parts_of_speech import is_known_tag, word_class
from probekit.text.formats.passages import Reading

_NAMES = (
    ("word", "form", "token", "wordform", "orth"),
    ("lemma", "lempos", "baseform", "hw"),
    ("upos", "pos", "tag", "xpos", "postag", "msd", "c5"),
)
_NUMBER = re.compile(r"[a-z]{0,2}\d[\d.:_-]*")
Rows = Sequence[Sequence[str]]


class Columns(NamedTuple):
    word: int
    lemma: int | None
    tag: int | None


def is_header(cells: Sequence[str]) -> bool:
    word, *others = _by_names(cells)
    return word is not None and (others != [None, None] or "id" in map(str.lower, cells))


def columns_of(rows: Rows, declared: Sequence[str], path: Path, reading: Reading) -> Columns:
    """The columns that the user or the file names, or else those inferred from their content."""
    if rows and len(reading.columns) > max(map(len, rows)):
        raise ProbekitError(f"{path} has fewer columns than the {len(reading.columns)} that 'columns' names.")
    if names := reading.columns or declared:
        word, lemma, tag = _by_names(names)
        return Columns(_first_with_words(rows) if word is None else word, lemma, tag)
    columns = by_looks(rows)
    places = (
        f"no {what}" if at is None else f"{what} in column {at + 1}"
        for what, at in zip(("words", "lemmas", "tags"), columns, strict=True)
    )
    reading.remark(path, f"it seems to have {', '.join(places)}. If not, name them with the option 'columns'")
    return columns


def by_looks(rows: Rows) -> Columns:
    word = _first_with_words(rows)
    if _holds_tags(rows, word) and any(row[word + 1 :] for row in rows):
        # The columns are in reverse order. Of a word and its lemma, the word has more capitals.
        later = range(word + 1, sorted(map(len, rows))[len(rows) // 2])
        form = max(later, key=lambda at: sum(row[at].istitle() for row in rows if row[at:]), default=word + 1)
        return Columns(form, next((at for at in later if at != form), None), word)
    rows = [row for row in rows if row[word:] and row[word][:1].isalpha()]
    width = sorted(map(len, rows))[len(rows) // 2] if rows else 0
    rows = [row for row in rows if len(row) >= width]
    others = range(word + 1, width)
    starts = {at: sum(row[at].lower().startswith(row[word][:2].lower()) for row in rows) for at in others}
    alike = [at for at in others if starts[at] > len(rows) / 2]
    # A column of lower-cased words resembles them too, but changes fewer.
    changed = {at: sum(row[at].lower() != row[word].lower() for row in rows) for at in alike}
    lemma = max(alike, key=changed.__getitem__, default=None)
    rest = [at for at in others if at not in alike]
    placed = (at for at in rest if sum(word_class(row[at]) in ("n", "v") for row in rows) > len(rows) / 10)
    known = (at for at in rest if sum(is_known_tag(row[at]) for row in rows) > len(rows) / 2)
    return Columns(word, lemma, next(placed, next(known, None)))


def _holds_tags(rows: Rows, at: int) -> bool:
    cells = [row[at] for row in rows if row[at:]]
    return (
        len(cells) > 5 and sum(map(is_known_tag, cells)) > 0.9 * len(cells) and "n" in map(word_class, cells)
    )


def _by_names(names: Sequence[str]) -> list[int | None]:
    names = [name.strip('/ "#').lower() for name in names]
    return [next((names.index(name) for name in wanted if name in names), None) for wanted in _NAMES]


def _first_with_words(rows: Rows) -> int:
    """The first column that is not numeric. Those before it number the texts, sentences or tokens."""
    for at in range(max(map(len, rows), default=0)):
        if sum(bool(_NUMBER.fullmatch(row[at])) for row in rows if row[at:]) < 0.8 * len(rows):
            return at
    return 0
