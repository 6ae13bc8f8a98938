"""An inventory as an experiment's option, and its senses in one encoder's space."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from probekit import ProbekitError, Provenance, Usage, option
from probekit.analysis.spaces import Space
from probekit.analysis.tagging import NONE, Tagger, doubt_for
from probekit.protocols import Array
from probekit.readers.guards import unguarded
from probekit.readers.inventory import Examples, read_inventory
from probekit.study import Vectors, WordVectors
from probekit.system.files import digest

#: One or more of the inventory's words, as `Examples.words_for` gives them.
Entry = tuple[str, ...]


@dataclass(kw_only=True)
class InventoryOptions:
    encoding: str = option("utf-8", "The encoding of the user's files.")
    senses_encoding: str | None = option(None, "The inventory's, if it differs.")

    _read = Provenance()

    def examples_in(self, path: Path, language: str | None) -> Examples:
        notes: list[str] = []
        try:
            examples = read_inventory(path, self.senses_encoding or self.encoding, language, notes)
        except ProbekitError as error:
            # A reader advises the flag that would change how the text is read too.
            raise type(error)(str(error).replace(" --encoding", " --senses-encoding")) from None
        self._read = Provenance(notes, [path])
        return examples

    def provenance(self) -> Provenance:
        return self._read


@dataclass(frozen=True)
class Fitted:
    names: Sequence[str]
    tagger: Tagger
    #: The examples that have vectors, and the number of each one's sense.
    usages: Sequence[Usage]
    vectors: Array
    senses: Array
    #: The sense of each example, unless its copies disagree.
    given: dict[tuple[str, int], int]


class Taggers:
    def __init__(self, examples: Examples, vectors: Vectors, space: Space) -> None:
        self.examples, self._vectors, self.space = examples, vectors, space
        self._fitted: dict[Entry, Fitted | None] = {}

    def of(self, entry: Entry) -> Fitted | None:
        """None if the encoder declined every example."""
        if entry not in self._fitted:
            read = self._vectors.read([usage for word in entry for usage in self.examples.labelled(word)])
            self._fitted[entry] = self._fit(read, len(entry) > 1) if read.usages else None
        return self._fitted[entry]

    def _fit(self, word: WordVectors, is_shared: bool) -> Fitted:
        labels = [f"{usage.key}: {usage.sense}" if is_shared else str(usage.sense) for usage in word.usages]
        names = sorted(set(labels))
        copies: dict[tuple[str, int], dict[int, int]] = {}
        for at, (usage, label) in enumerate(zip(word.usages, labels, strict=True)):
            copies.setdefault(_place(usage), {}).setdefault(names.index(label), at)
        # A copy would vouch for itself in cross-validation.
        kept = sorted(at for own in copies.values() for at in own.values())
        vectors, senses = self.space.vectors(word)[kept], np.array([names.index(labels[at]) for at in kept])
        given = {place: next(iter(own)) for place, own in copies.items() if len(own) == 1}
        tagger = Tagger.of(vectors, senses, self.space.likeness)
        return Fitted(names, tagger, [word.usages[at] for at in kept], vectors, senses, given)

    def __call__(self, usages: WordVectors) -> Array:
        """As `Tagger`, for usages of any words, and then whether each is itself an example."""
        rows, vectors = np.tile([NONE, np.nan, NONE, 0], (len(usages.usages), 1)), self.space.vectors(usages)
        by_entry: dict[Entry, list[int]] = {}
        for at, usage in enumerate(usages.usages):
            by_entry.setdefault(self.examples.words_for(usage), []).append(at)
        for entry, positions in by_entry.items():
            if fitted := self.of(entry):
                rows[positions, :3] = fitted.tagger(vectors[positions])
                for at in positions:
                    if (sense := fitted.given.get(_place(usages.usages[at]))) is not None:
                        rows[at] = sense, 1, sense, 1
        return rows

    @cached_property
    def doubt(self) -> float:
        return doubt_for(own.tagger for word in self.examples.targets if (own := self.of((word,))))

    def key(self) -> str:
        """It changes whenever an answer could."""
        fitted = {word: own for word in self.examples.targets if (own := self.of((word,)))}
        taggers = (
            [own.tagger.centres.tolist(), own.tagger.floors.tolist(), own.tagger.steepness]
            for own in fitted.values()
        )
        return digest([(word, own.names, list(own.given.items())) for word, own in fitted.items()], *taggers)

    def faults(self) -> list[str]:
        notes = []
        for word in self.examples.targets:
            fitted, senses = self.of((word,)), {str(usage.sense) for usage in self.examples.labelled(word)}
            for sense in sorted(senses - set(fitted.names if fitted else ())):
                notes.append(
                    f"The sense '{sense}' of {word} is not used, as none of its examples has a vector."
                )
            if fitted and (torn := [u for u in fitted.usages if _place(u) not in fitted.given]):
                notes.append(f"One usage of {word} is an example of several senses: {torn[0].where}.")
        return notes


def _place(usage: Usage) -> tuple[str, int]:
    text = unguarded(usage.text)
    return text, usage.start - len(usage.text) + len(text)
