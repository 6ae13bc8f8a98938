"""A set of senses with their examples, and the edits that a person makes to one."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Self

import pandas as pd

from probekit.analysis.frames import inventory_table, tidy
from probekit.errors import ProbekitError, suggest
from probekit.readers.inventory import Examples
from probekit.readers.rows import MISSING
from probekit.readers.usages import NO_SENSE
from probekit.tokens import fold
from probekit.usage import Gloss, Usage


class Senses:
    """An edit changes it in place and returns it. `word` may be left out unless two words have that sense."""

    def __init__(self, examples: Examples) -> None:
        self.examples = examples
        #: By word and sense, what is known of one as it was induced. An edit to its usages voids that.
        self._details: dict[tuple[str, str], dict[Any, Any]] = {}

    @property
    def usages(self) -> pd.DataFrame:
        """A row for each usage, as the inventory is saved."""
        rows = self.examples.rows
        return inventory_table(rows, sense=[usage.sense for usage in rows])

    @property
    def senses(self) -> pd.DataFrame:
        """A row for each sense, the commonest of a word first."""
        rows = []
        for word, usages in self.examples.words.items():
            examples = [usage for usage in usages if not isinstance(usage, Gloss)]
            defined = {gloss.sense: gloss.definition for gloss in self.examples.glosses([word])}
            counts = Counter(dict.fromkeys(defined, 0))
            counts.update(usage.sense for usage in examples if usage.sense)
            for sense, count in counts.most_common():
                row = {"word": word, "sense": sense, "usages": count, "share": count / max(len(examples), 1)}
                row["typical"] = next((usage.text for usage in examples if usage.sense == sense), None)
                row |= {"definition": defined[sense]} if sense in defined else {}
                rows.append(row | self._details.get((word, str(sense)), {}))
        return tidy(rows, ["word", "sense", "usages", "share", "typical"])

    def describe(self, details: pd.DataFrame) -> None:
        """Adds columns to `senses`, from a table with the columns `word` and `sense`."""
        self._details |= {(row["word"], row["sense"]): row for row in details.to_dict("records")}

    def rename(self, sense: str, name: str, *, word: str | None = None) -> Self:
        word = self._word_of(sense, word)
        name = self._free_name(name, word, [sense])
        details = self._details.get((word, sense))
        self._assign(self._usages_of(word, sense), name)
        if details:
            self._details[word, name] = details | {"sense": name}
        return self

    def merge(self, *senses: str, name: str | None = None, word: str | None = None) -> Self:
        """Makes several senses one, under the first one's name unless it is given another."""
        if len(set(map(str, senses))) < 2:
            raise ProbekitError("Give at least two senses to merge, each as an argument of its own.")
        word = self._word_of(senses[0], word)
        usages = [usage for sense in senses for usage in self._usages_of(self._word_of(sense, word), sense)]
        return self._assign(usages, self._free_name(senses[0] if name is None else name, word, senses))

    def drop(self, sense: str, *, word: str | None = None) -> Self:
        """Its usages stay, with no sense."""
        return self._assign(self._usages_of(self._word_of(sense, word), sense), None)

    def move(self, ids: str | Sequence[str], sense: str, *, word: str | None = None) -> Self:
        """Gives the usages with these ids a sense, which may be a new one."""
        wanted = {
            str(one) for one in (ids if isinstance(ids, Iterable) and not isinstance(ids, str) else [ids])
        }
        if not wanted:
            raise ProbekitError("Give the id of at least one usage to move. See the column id of `usages`.")
        usages = [usage for usage in self._rows_of(word) if usage.id in wanted]
        if unknown := wanted - {usage.id for usage in usages}:
            raise ProbekitError(f"No usage has the id '{min(unknown)}'. See the column id of `usages`.")
        if len(words := {usage.key for usage in usages}) > 1:
            raise ProbekitError(f"These ids are in several words. Choose one with word=: {', '.join(words)}.")
        return self._assign(usages, self._free_name(sense, usages[0].key, [sense]))

    def _usages_of(self, word: str, sense: str) -> list[Usage]:
        return [usage for usage in self.examples.rows if (usage.key, usage.sense) == (word, sense)]

    def _rows_of(self, word: str | None) -> list[Usage]:
        rows = [usage for usage in self.examples.rows if word in (None, usage.key, usage.headword.lemma)]
        if not rows:
            raise ProbekitError(
                f"The inventory has no word '{word}'. {suggest(str(word), self.examples.words)}"
            )
        return rows

    def _word_of(self, sense: str, word: str | None) -> str:
        _require_text(sense)
        rows = self._rows_of(word)
        words = sorted({usage.key for usage in rows if usage.sense == sense})
        if not words:
            known = {usage.sense for usage in rows if usage.sense}
            raise ProbekitError(f"There is no sense '{sense}'. {suggest(str(sense), known)}")
        if len(words) > 1:
            raise ProbekitError(
                f"Several words have the sense '{sense}'. Choose one with word=: {', '.join(words)}."
            )
        return words[0]

    def _free_name(self, name: str, word: str, replaced: Sequence[str]) -> str:
        """A name that would be read back as no sense, or as another, is refused."""
        _require_text(name)
        name = " ".join(name.split())
        if not name or name in MISSING or fold(name) == NO_SENSE:
            raise ProbekitError(f"'{name}' would be read as no sense. Choose another name.")
        others = {usage.sense for usage in self.examples.words[word]} - {None, *replaced}
        if fold(name) in (fold(str(other)) for other in others):
            raise ProbekitError(f"{word} has a sense '{name}' already. To make the two one, merge them.")
        return name

    def _assign(self, usages: Sequence[Usage], sense: str | None) -> Self:
        for usage in usages:
            self._details.pop((usage.key, str(usage.sense)), None)
            self._details.pop((usage.key, str(sense)), None)
        chosen = set(map(id, usages))
        rows = [replace(usage, sense=sense) if id(usage) in chosen else usage for usage in self.examples.rows]
        self.examples = Examples.of(rows, self.examples.language, self.examples.name)
        return self


def _require_text(name: object) -> None:
    if not isinstance(name, str):
        raise ProbekitError(f"A sense's name is text, and not {name!r:.60}. Put it in quotes.")
