"""A sense inventory: a table of senses with their examples, their definitions or both."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, islice
from pathlib import Path

from probekit.analysis.sampling import by_word
from probekit.components import Named
from probekit.errors import ProbekitError, Unavailable
from probekit.language.parts_of_speech import word_class
from probekit.language.targets import Target, identity
from probekit.notes import Notes, note, with_notes
from probekit.protocols import Corpus
from probekit.readers.definition_tables import (
    WORD_HEADINGS,
    DefinitionTable,
    describes_a_sense,
    under_our_headings,
    without_homograph_numbers,
)
from probekit.readers.entries import rows_of, with_plain_pos
from probekit.readers.guards import is_from_our_table, without_guards
from probekit.readers.rows import Row
from probekit.readers.tables import HEADER_WITHIN_LINES, TableFile, bounded_lines, open_table, table_suffix
from probekit.readers.usages import REQUIRED_COLUMNS, under_one_spelling, usages_from_rows
from probekit.system.files import open_text
from probekit.usage import Gloss, Usage

#: An inventory has fewer rows than this. Of a dictionary, only those of the wanted words count.
ROW_LIMIT = 1_000_000
MAX_SENSES = 200
MAX_WORDS_UNASKED = 10_000
#: The column that marks the checked random sample.
CHECKED = "checked"
_RANDOM = re.compile(r"random(?: of (\d{1,12}))?", re.I)


class UnknownFormat(ProbekitError):
    """A file is no table of senses. Whoever knows the other formats adds them to the message."""


@dataclass(frozen=True)
class _Texts:
    rows: Sequence[Usage]
    language: str | None

    def usages(self) -> Sequence[Usage]:
        return self.rows


@dataclass
class Examples:
    """An inventory's usages and glosses by `Usage.key`. Those with no sense are kept, and teach nothing."""

    words: Mapping[str, Sequence[Usage]]
    language: str | None
    #: What to call it, and its usages in the order of its rows.
    name: str = "the inventory"
    rows: Sequence[Usage] = ()
    #: Whether it was read from a table, and holds all that the rows which were read had.
    is_whole: bool = False
    _keys: dict[tuple[str, str | None], tuple[str, ...]] = field(default_factory=dict, repr=False)

    @staticmethod
    def of(usages: Sequence[Usage], language: str | None, name: str = "the inventory") -> "Examples":
        words = {word: _in_order(word, group) for word, group in sorted(by_word(usages, None, 0).items())}
        return Examples(words, language, name, usages)

    @cached_property
    def as_corpus(self) -> Named[Corpus]:
        """A definition stands for its word too, so that a dictionary with no examples gives a background."""
        return Named(self.name, self.name, _Texts([*self.usages(), *self.glosses()], self.language))

    def usages(self) -> list[Usage]:
        return [usage for word in sorted(self.words) for usage in self.labelled(word)]

    def lemma_of(self, word: str) -> str:
        return _target(self.words[word][0]).word

    def labelled(self, word: str) -> list[Usage]:
        """Its examples, and not its definitions."""
        return [usage for usage in self.words[word] if usage.sense and not isinstance(usage, Gloss)]

    def glosses(self, words: Iterable[str] | None = None) -> list[Gloss]:
        rows = (row for word in (self.words if words is None else words) for row in self.words[word])
        return [row for row in rows if isinstance(row, Gloss) and row.sense]

    @property
    def targets(self) -> dict[str, Target]:
        """The words that have a sense."""
        return {
            word: _target(usages[0]) for word, usages in self.words.items() if any(u.sense for u in usages)
        }

    def has(self, word: str) -> bool:
        """For a word as a user types it."""
        target = Target.of(word)
        return bool(self.words_for(Usage(target.word, "x", 0, 1, pos=target.pos)))

    def to_search_for(self) -> list[str]:
        """A dictionary's word with several parts of speech is searched for bare, for its senses to decide."""
        names = (
            target.word if len(targets) > 1 and self.glosses(targets) else target.name
            for targets in self._by_lemma.values()
            for target in targets.values()
        )
        return list(dict.fromkeys(names))

    def words_for(self, usage: Usage) -> tuple[str, ...]:
        """The words whose senses it may have: `bank.n` and `bank.v` for `bank`, or `bank` for `bank.n`."""
        if (name := (usage.word, usage.pos)) not in self._keys:
            target = _target(usage)
            lemma = identity(target.word, self.language)
            alike = {
                w: t.pos
                for w, t in self._by_lemma.get(lemma, {}).items()
                if target.pos in (t.pos, None) or not t.pos
            }
            exact = [word for word, pos in alike.items() if pos == target.pos]
            self._keys[name] = (usage.key,) if usage.key in alike else tuple(exact or alike)
        return self._keys[name]

    def __post_init__(self) -> None:
        self._by_lemma: dict[object, dict[str, Target]] = defaultdict(dict)
        for word, target in self.targets.items():
            self._by_lemma[identity(target.word, self.language)][word] = target


def read_inventory(
    path: Path, encoding: str, language: str | None, is_wanted: Callable[[str], bool] | None = None
) -> Examples:
    """Of a dictionary, only the wanted words are kept. A table of usages is kept whole."""
    is_ours, left_out = _is_ours(path, encoding), Notes()
    with open_table(path, encoding) as table:
        has_usages = table.has(*REQUIRED_COLUMNS)
        has_definitions = not has_usages or table.has("word", "definition")
        is_a_dictionary = has_definitions and not is_ours
        wanted = (is_wanted or up_to_a_limit(path)) if is_a_dictionary else lambda word: True
        if not is_a_dictionary and table_suffix(path) in (".csv", ".tsv", ".jsonl"):
            _check_length(_records_in(path, encoding) - 1, path)
        definitions = DefinitionTable(path.name, is_ours)
        with left_out.collecting():
            if has_definitions:
                read = table.rows(("word",)) if has_usages else _dictionary_rows(table, path)
                read = definitions.wanted(read, wanted, language)
            else:
                read = table.rows((*REQUIRED_COLUMNS, "sense"))
            rows = list(_checked(read, path))
            rows = rows if is_ours else list(without_homograph_numbers(rows, wanted))
            rows = list(definitions.usage_rows(rows)) if has_definitions else rows
            defined = rows_of(definitions.entries(), language, path.name)
    if rows and not is_ours and (unused := [name for name in rows[0].cells if describes_a_sense(name)]):
        note(f"Beside 'text', these columns of {path.name} are kept, but not used: {', '.join(unused)}.")
    usages = [*defined, *_usages(rows, path, language)]
    if is_a_dictionary:
        with left_out.collecting():
            usages = with_plain_pos(usages, language)
    note(*left_out)
    return replace(inventory_of(usages, path, language, is_wanted is not None), is_whole=not left_out)


def _is_ours(path: Path, encoding: str) -> bool:
    """Whether probekit saved the table. This is also where a file shows that it is no table at all."""
    try:
        with open_table(path, encoding) as table:
            return table.has("word", "text", "start", "source")
    except ProbekitError as error:
        if isinstance(error, Unavailable) or table_suffix(path) in (".csv", ".tsv", ".xlsx"):
            raise
        raise UnknownFormat(str(error)) from None


def _dictionary_rows(table: TableFile, path: Path) -> Iterator[Row]:
    for heading in filter(table.has, WORD_HEADINGS):
        start = islice(table.rows((heading,)), HEADER_WITHIN_LINES)
        if any(name == "text" or describes_a_sense(name) for row in start for name in row.cells):
            return map(under_our_headings, table.rows((heading,)))
    raise UnknownFormat(f"{path} has no senses in a known format.")


def up_to_a_limit(path: Path) -> Callable[[str], bool]:
    """Wants every word of a dictionary, as long as they are few enough to search for."""
    words = set()

    def is_wanted(word: str) -> bool:
        words.add(word)
        if len(words) > MAX_WORDS_UNASKED:
            raise ProbekitError(
                f"{path} has over {MAX_WORDS_UNASKED:,} words. Name those to tag with --word or --words."
            )
        return True

    return is_wanted


def drawn_from(row: Usage) -> int | None:
    """For a usage of the checked random sample, how many it was drawn from, or 0 if its row does not say."""
    match = _RANDOM.fullmatch(row.meta.get(CHECKED, "").strip())
    return int(match[1] or 0) if match else None


def _usages(rows: Iterable[Row], path: Path, language: str | None) -> list[Usage]:
    # Rows may have been pasted together from several files, or had their ids changed by a spreadsheet.
    saved = usages_from_rows(rows, language, repeats_ids=True)
    return [without_guards(usage, is_from_our_table(usage, path)) for usage in saved]


def inventory_of(usages: list[Usage], path: Path, language: str | None, is_a_choice: bool) -> Examples:
    """`is_a_choice` says that only some words were read."""
    usages = under_one_spelling(usages, language, repeats_ids=True)
    if not usages:
        what = (
            "any of the words asked for. Check their spelling, and --language" if is_a_choice else "any word"
        )
        raise ProbekitError(with_notes(f"{path} has no senses for {what}."))
    if not any(usage.sense for usage in usages):
        raise ProbekitError(f"{path} gives no usage a sense. Fill in its column 'sense'.")
    examples = Examples.of(usages, language, path.name)
    if blank := sum(not usage.sense and drawn_from(usage) is None for usage in usages):
        note(f"{path.name} has no sense in {blank:,} of its rows, which are not used as examples.")
    if lacking := sorted(examples.words.keys() - examples.targets.keys()):
        note(f"{path.name} has no sense at all for these words: {', '.join(lacking)}.")
    for targets in examples._by_lemma.values():
        # A usage would get the senses of only one of them.
        if len({bool(target.pos) for target in targets.values()}) > 1:
            raise ProbekitError(
                f"{path} has one word both with and without a part of speech: {', '.join(targets)}. "
                "Give one to all of its rows, or to none."
            )
    return examples


def _target(usage: Usage) -> Target:
    lemma, pos = usage.headword
    target = Target.of(lemma)
    return replace(target, pos=word_class(pos) if pos else target.pos)


def _checked(rows: Iterable[Row], path: Path) -> Iterator[Row]:
    encoders = set()
    for number, row in enumerate(rows, 1):
        encoders |= {row.text("encoder")} - {""} if "cluster" in row.cells else set()
        if len(encoders) > 1:
            named = " and ".join(sorted(encoders))
            raise ProbekitError(f"{path} holds the senses of two encoders, {named}. Keep the rows of one.")
        _check_length(number, path)
        yield row


def _check_length(rows: int, path: Path) -> None:
    if rows >= ROW_LIMIT:
        raise ProbekitError(f"{path} reaches the limit of {ROW_LIMIT:,} rows for an inventory. Split it.")


def _records_in(path: Path, encoding: str) -> int:
    """Up to the limit. It is many times quicker than reading them: a line ends one unless a quote is open."""
    with open_text(path, encoding) as stream:
        quotes = accumulate(line.count('"') for line in bounded_lines(stream, path) if line.strip(",;\t \n"))
        return len(list(islice((count for count in quotes if count % 2 == 0), ROW_LIMIT + 1)))


def _in_order(word: str, usages: Sequence[Usage]) -> list[Usage]:
    """The definitions as they come, and the examples in an order that sorting the file does not change."""
    if (senses := len({usage.sense for usage in usages} - {None})) > MAX_SENSES:
        raise ProbekitError(f"'{word}' has {senses:,} senses, which is over the limit of {MAX_SENSES}.")
    glosses: list[Usage] = [usage for usage in usages if isinstance(usage, Gloss)]
    examples = (usage for usage in usages if not isinstance(usage, Gloss))
    return glosses + sorted(examples, key=lambda usage: (usage.text, usage.spans, usage.sense or ""))
