"""A sense inventory: a usages file with a column `sense`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from probekit.analysis.sampling import by_word
from probekit.components import Named
from probekit.errors import ProbekitError
from probekit.language.parts_of_speech import word_class
from probekit.language.targets import Target, identity
from probekit.notes import note
from probekit.protocols import Corpus
from probekit.readers.guards import is_from_our_table, without_guards
from probekit.readers.rows import Row
from probekit.readers.tables import read_table
from probekit.readers.usages import REQUIRED_COLUMNS, under_one_spelling, usages_from_rows
from probekit.usage import Usage

MAX_EXAMPLES = 1_000_000
MAX_SENSES = 200


@dataclass
class Examples:
    """An inventory's usages by `Usage.key`. Those with no sense are kept, and teach nothing."""

    words: Mapping[str, Sequence[Usage]]
    language: str | None
    #: What to call it, and its usages in the order of its rows.
    name: str = "the inventory"
    rows: Sequence[Usage] = ()
    _keys: dict[tuple[str, str | None], tuple[str, ...]] = field(default_factory=dict, repr=False)

    @staticmethod
    def of(usages: Sequence[Usage], language: str | None, name: str = "the inventory") -> "Examples":
        words = {word: _in_order(word, group) for word, group in sorted(by_word(usages, None, 0).items())}
        return Examples(words, language, name, usages)

    @cached_property
    def as_corpus(self) -> Named[Corpus]:
        return Named(self.name, self.name, self)

    def usages(self) -> list[Usage]:
        return [usage for word in sorted(self.words) for usage in self.labelled(word)]

    def lemma_of(self, word: str) -> str:
        return _target(self.words[word][0]).word

    def labelled(self, word: str) -> list[Usage]:
        return [usage for usage in self.words[word] if usage.sense]

    @property
    def targets(self) -> dict[str, Target]:
        """The words that have a sense."""
        return {
            word: _target(usages[0]) for word, usages in self.words.items() if any(u.sense for u in usages)
        }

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


def read_inventory(path: Path, encoding: str, language: str | None) -> Examples:
    rows = _checked(read_table(path, (*REQUIRED_COLUMNS, "sense"), encoding), path)
    # Rows may have been pasted together from several files, or had their ids changed by a spreadsheet.
    saved = usages_from_rows(rows, language, repeats_ids=True)
    usages = [without_guards(usage, is_from_our_table(usage, path)) for usage in saved]
    usages = under_one_spelling(usages, language, repeats_ids=True)
    if not any(usage.sense for usage in usages):
        raise ProbekitError(f"{path} gives no usage a sense. Fill in its column 'sense'.")
    examples = Examples.of(usages, language, path.name)
    if blank := sum(not usage.sense for usage in usages):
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


def _checked(rows: Iterator[Row], path: Path) -> Iterator[Row]:
    encoders = set()
    for number, row in enumerate(rows, 1):
        encoders |= {row.text("encoder")} - {""} if "cluster" in row.cells else set()
        if len(encoders) > 1:
            named = " and ".join(sorted(encoders))
            raise ProbekitError(f"{path} holds the senses of two encoders, {named}. Keep the rows of one.")
        if number > MAX_EXAMPLES:
            raise ProbekitError(f"{path} is over the limit of {MAX_EXAMPLES:,} rows for an inventory.")
        yield row


def _in_order(word: str, usages: Sequence[Usage]) -> list[Usage]:
    """In an order that sorting the file's rows does not change."""
    if (senses := len({usage.sense for usage in usages} - {None})) > MAX_SENSES:
        raise ProbekitError(f"'{word}' has {senses:,} senses, which is over the limit of {MAX_SENSES}.")
    return sorted(usages, key=lambda usage: (usage.text, usage.spans, usage.sense or ""))
