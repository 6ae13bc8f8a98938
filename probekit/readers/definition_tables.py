"""A dictionary as a table: a row for each sense or example, with a column `definition` or `example`."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from probekit.errors import ProbekitError
from probekit.notes import note
from probekit.protocols import Definition, Entry
from probekit.readers.entries import is_in_language, lemma_in
from probekit.readers.guards import unguarded
from probekit.readers.homographs import Headed, parted, unmarked, unnumbered
from probekit.readers.rows import Row
from probekit.tokens import fold

WORD_HEADINGS = ("word", "headword", "head word", "head_word", "lemma", "lexeme", "entry", "term")
#: Each column's headings, without spaces and punctuation. Of several in one table, the first is used.
_HEADINGS = {
    "word": WORD_HEADINGS,
    "subentry": ("subentry", "subheadword", "relatedentry"),
    "homograph": ("homograph", "homographnumber", "homographno", "homonym", "homonymnumber", "hom"),
    "language": ("language", "languagecode", "lang", "langcode"),
    "pos": ("pos", "partofspeech", "wordclass"),
    "sense": ("sense", "senseid", "sensenumber", "senseno", "sensenr", "sensenum", "sensename"),
    "definition": ("definition", "definitions", "def", "sensedefinition", "meaning", "gloss"),
    "example": ("example", "sentence", "citation", "quotation"),
    "synonyms": ("synonyms", "synonym"),
}
_EXAMPLE_COLUMN = re.compile(r"(usage[ _]?)?example(s|\(s\)|[ _-]?sentences?)?[ _]?\d*")
_OF_A_DEFINITION = ("definition", "synonyms", "rank")
_OF_AN_ENTRY = ("word", "homograph", "language", "pos")
_BETWEEN_EXAMPLES = re.compile(r"\s*[|\n]\s*")


@dataclass
class _Sense:
    word: str
    pos: str | None
    key: str
    where: str
    #: By their folded text. Only a sense that was merged in the editor has several.
    definitions: dict[str, Definition] = field(default_factory=dict)
    examples: list[str] = field(default_factory=list)
    has_a_usage: bool = False


class DefinitionTable:
    """Takes the definitions and examples from some rows, and passes on the rows that are usages."""

    def __init__(self, name: str, is_ours: bool) -> None:
        self._name, self._is_ours = name, is_ours
        self._senses: dict[tuple[str, str, str], _Sense] = {}

    def wanted(
        self, rows: Iterable[Row], is_wanted: Callable[[str], bool], language: str | None
    ) -> Iterator[Row]:
        """The rows that may belong to a wanted word. A note names the unused columns."""
        unused: dict[str, None] = {}
        # A table that probekit saved also says where each definition came from.
        used = {*_HEADINGS, "rank", "text", *(("id", "source") if self._is_ours else ())}
        for row in _filled_down(rows):
            # A usage keeps its other columns as metadata.
            if not _cell(row, "text"):
                filled = (name for name, cell in row.cells.items() if cell not in ("", None))
                unused |= {name: None for name in filled if name not in used and not _holds_examples(name)}
            if self._is_ours:
                yield row
                continue
            word = lemma_in((row := _under_its_own_word(row, language)).text("word"))
            may_be_wanted = is_wanted(word) or is_wanted(parted(word)[0])
            if may_be_wanted and is_in_language(_cell(row, "language"), language, self._name):
                yield row
        if unused:
            note(f"These columns of {self._name} are not used: {', '.join(unused):.500}.")

    def usage_rows(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            has_text = bool(_cell(row, "text"))
            # In a table that probekit saved, a usage's own columns are only its metadata.
            if not (self._is_ours and has_text):
                row = self._take(row, has_text)
            if has_text:
                yield _without(row, [name for name in _OF_A_DEFINITION if not row.text(name)])

    def entries(self) -> Iterator[Entry]:
        """One for each sense. They are complete once all the rows have been passed on."""
        for sense in self._senses.values():
            if not (sense.definitions or sense.examples or sense.has_a_usage):
                raise ProbekitError(
                    f"{sense.where}: the sense '{sense.key}' of {sense.word} has no definition and no "
                    "example. Give it one, or remove the row."
                )
            first, *others = sense.definitions.values() or [Definition(sense.key, "")]
            text = "; ".join(definition.text for definition in (first, *others))
            if text or sense.examples:
                yield Entry(sense.word, sense.pos, [replace(first, text=text, examples=sense.examples)])

    def _take(self, row: Row, has_text: bool) -> Row:
        """Stores the row's definition and examples, and returns the row without them."""
        word, pos, text = (self._text(row, column) for column in ("word", "pos", "definition"))
        columns = list(filter(_holds_examples, row.cells))
        examples = [
            example for name in columns for example in _BETWEEN_EXAMPLES.split(_cell(row, name)) if example
        ]
        # With no id, a sense is named by its definition.
        key = self._text(row, "sense") or ("" if self._is_ours else " ".join(text.split()))
        if not key and not has_text and not self._is_ours:
            raise ProbekitError(f"{row.where}: '{word}' has no sense and no definition. Fill in one of them.")
        if not key and text:
            note(f"{row.where}: the definition has no sense, and is not used.")
        if key:
            name = fold(word), fold(pos), fold(" ".join(key.split()))
            sense = self._senses.setdefault(name, _Sense(word, pos or None, key, row.where))
            if key != sense.key:
                note(
                    f"The sense '{key}' of {word} is taken as '{sense.key}', as case and spacing are ignored."
                )
            sense.examples += examples
            sense.has_a_usage |= has_text
            if text:
                self._define(sense, text, row)
        return _with(_without(row, [*_OF_A_DEFINITION, *columns]), sense=key)

    def _define(self, sense: _Sense, text: str, row: Row) -> None:
        folded = fold(" ".join(text.split()))
        if sense.definitions and folded not in sense.definitions and not self._is_ours:
            raise ProbekitError(
                f"{row.where}: {sense.word} already has a sense '{sense.key}', with another definition "
                f"({sense.where}). Give each sense an id of its own."
            )
        synonyms = [word for word in re.split(r"\s*[,;|]\s*", self._text(row, "synonyms")) if word]
        rank = row.whole_number("rank")
        if rank is not None and rank < 1:
            raise ProbekitError(f"{row.where}: 'rank' counts from 1, for the commonest sense.")
        sense.definitions.setdefault(folded, Definition(sense.key, text, (), synonyms, rank=rank))

    def _text(self, row: Row, column: str) -> str:
        return unguarded(_cell(row, column)) if self._is_ours else _cell(row, column)


def under_our_headings(row: Row) -> Row:
    """With `word` for `Headword`, `pos` for `Part of speech` and so on."""
    return replace(row, cells=dict(zip(_our_names(tuple(row.cells)), row.cells.values(), strict=True)))


def describes_a_sense(heading: str) -> bool:
    return _our_names((heading,))[0] in ("definition", "example") or _holds_examples(heading)


def without_homograph_numbers(rows: Sequence[Row], is_wanted: Callable[[str], bool]) -> Iterator[Row]:
    """Also drops the rows that were kept only in case their word was a homograph of a wanted one."""
    senses = [Headed(row.text("word"), _cell(row, "sense"), _shown_in(row)) for row in rows]
    for row, before, after in zip(rows, senses, unnumbered(senses, is_wanted), strict=True):
        if is_wanted(lemma_in(after.word)):
            yield row if after == before else _with(row, word=after.word, sense=after.key)


@lru_cache(64)
def _our_names(names: tuple[str, ...]) -> list[str]:
    plain = {re.sub(r"[\W_]", "", name): name for name in names} | {name: name for name in names}
    ours = {
        next((plain[heading] for heading in headings if heading in plain), None): column
        for column, headings in _HEADINGS.items()
    }
    return [ours.get(name, name) for name in names]


def _under_its_own_word(row: Row, language: str | None) -> Row:
    word, pos = unmarked(row.text("word"), language)
    row = _with(row, word=word, pos=pos) if pos and not _cell(row, "pos") else _with(row, word=word)
    if subentry := _cell(row, "subentry"):
        return _with(row, word=subentry.replace("~", parted(word)[0]))
    if re.fullmatch("[1-9]|[IV]+", number := _cell(row, "homograph")):
        return _with(row, word=f"{parted(word)[0]} ({number})")
    return row


def _holds_examples(column: str) -> bool:
    return bool(_EXAMPLE_COLUMN.fullmatch(column))


def _shown_in(row: Row) -> str:
    return " ".join(_cell(row, name) for name in row.cells if name == "text" or _holds_examples(name))


def _with(row: Row, **cells: str) -> Row:
    return replace(row, cells={**row.cells, **cells})


def _without(row: Row, columns: Sequence[str]) -> Row:
    return replace(row, cells={name: cell for name, cell in row.cells.items() if name not in columns})


def _cell(row: Row, column: str) -> str:
    """A JSON list becomes a line for each item."""
    if isinstance(items := row.cells.get(column), list):
        return "\n".join(Row(row.where, {column: item}).text(column) for item in items)
    return "" if column != "word" and row.is_missing(column) else row.text(column)


def _filled_down(rows: Iterable[Row]) -> Iterator[Row]:
    """People write a word once, above all its senses, and a sense once, above all its examples."""
    above: Row | None = None
    for row in rows:
        if not row.text("word"):
            if not above:
                raise ProbekitError(f"{row.where}: 'word' is empty.")
            note("A row of the dictionary with no word is assigned to the word above it.")
            row = _filled(row, above, _OF_AN_ENTRY)
        if above and not any(_cell(row, name) for name in ("sense", "definition", "text", "subentry")):
            is_the_same_entry = all(_cell(row, name) in ("", _cell(above, name)) for name in _OF_AN_ENTRY)
            if is_the_same_entry and _shown_in(row).strip():
                row = _filled(row, above, (*_OF_AN_ENTRY, "subentry", "sense", "definition"))
        yield (above := row)


def _filled(row: Row, above: Row, columns: Iterable[str]) -> Row:
    return _with(row, **{n: _cell(above, n) for n in columns if _cell(above, n) and not _cell(row, n)})
