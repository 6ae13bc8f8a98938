"""A dictionary as a table: a row for each sense or example, with a column `definition` or `example`."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

from probekit.errors import ProbekitError
from probekit.notes import note
from probekit.protocols import Definition, Entry
from probekit.readers.entries import lemma_in
from probekit.readers.guards import unguarded
from probekit.readers.rows import Row
from probekit.tokens import fold

EXAMPLE_COLUMN = re.compile(r"examples?[ _]?\d*")
_OF_A_DEFINITION = ("definition", "synonyms", "rank")
_BETWEEN_EXAMPLES = re.compile(r"\s*[|\n]\s*")


@dataclass
class _Sense:
    word: str
    pos: str | None
    key: str
    where: str
    #: By their folded text. Only a sense that was made of two in the editor has several.
    definitions: dict[str, Definition] = field(default_factory=dict)
    examples: list[str] = field(default_factory=list)
    has_a_usage: bool = False


class DefinitionTable:
    """Takes the definitions and examples from some rows, and passes on the rows that are usages."""

    def __init__(self, is_wanted: Callable[[str], bool], is_ours: bool) -> None:
        self._is_wanted, self._is_ours = is_wanted, is_ours
        self._senses: dict[tuple[str, str, str], _Sense] = {}

    def usage_rows(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in _filled_down(rows):
            if not self._is_wanted(lemma_in(row.text("word"))):
                continue
            has_text = bool(_cell(row, "text"))
            # In a table that probekit saved, a usage's own columns are only its metadata.
            if not (self._is_ours and has_text):
                row = self._take(row, has_text)
            if has_text:
                cells = row.cells.items()
                yield replace(
                    row, cells={n: cell for n, cell in cells if n not in _OF_A_DEFINITION or row.text(n)}
                )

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
        """The row, less what is taken from it."""
        word, pos, text = (self._text(row, column) for column in ("word", "pos", "definition"))
        columns = [name for name in row.cells if EXAMPLE_COLUMN.fullmatch(name)]
        examples = [
            example for name in columns for example in _BETWEEN_EXAMPLES.split(_cell(row, name)) if example
        ]
        # With no id, a sense goes by its definition.
        key = self._text(row, "sense") or ("" if self._is_ours else " ".join(text.split()))
        if not key and not has_text and not self._is_ours:
            raise ProbekitError(f"{row.where}: '{word}' has no sense and no definition. Fill in one of them.")
        if not key and text:
            note(f"{row.where}: the definition has no sense, and is not used.")
        if key:
            name = fold(word), fold(pos), fold(" ".join(key.split()))
            sense = self._senses.setdefault(name, _Sense(word, pos or None, key, row.where))
            sense.examples += examples
            sense.has_a_usage |= has_text
            if text:
                self._define(sense, text, row)
        taken = {*_OF_A_DEFINITION, *columns}
        return replace(
            row, cells={n: cell for n, cell in row.cells.items() if n not in taken} | {"sense": key}
        )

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


def _cell(row: Row, column: str) -> str:
    """A list, as JSON has it, is a line for each item."""
    if isinstance(items := row.cells.get(column), list):
        return "\n".join(map(str, items))
    return "" if column != "word" and row.is_missing(column) else row.text(column)


def _filled_down(rows: Iterable[Row]) -> Iterator[Row]:
    """People write a word once, above all its senses."""
    above: Row | None = None
    for row in rows:
        if not row.text("word"):
            if not above:
                raise ProbekitError(f"{row.where}: 'word' is empty.")
            note("A row of the dictionary with no word is taken to be of the word above it.")
            pos = {"pos": above.text("pos")} if above.text("pos") and not row.text("pos") else {}
            row = replace(row, cells={**row.cells, "word": above.text("word"), **pos})
        yield (above := row)
