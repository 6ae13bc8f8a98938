"""An inventory's senses in one encoder's space, which give any usage one of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from probekit.analysis.senses import leaves
from probekit.analysis.tagging import NONE, Tagger, doubt_for
from probekit.meaning.space import Space
from probekit.notes import note
from probekit.present.wording import count_of
from probekit.protocols import Array
from probekit.readers.guards import unguarded
from probekit.readers.inventory import Examples
from probekit.results import Cluster
from probekit.study import Vectors, WordVectors
from probekit.system.files import digest
from probekit.usage import Usage

#: One or more of the inventory's words, as `Examples.words_for` gives them.
Entry = tuple[str, ...]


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


class InventoryTagger:
    """`vectors` must be able to read the examples."""

    def __init__(self, examples: Examples, vectors: Vectors, space: Space) -> None:
        self.examples, self.vectors, self.space = examples, vectors, space
        self._fitted: dict[Entry, Fitted | None] = {}
        self._note_faults()

    def of(self, entry: Entry) -> Fitted | None:
        """None if the encoder declined every example."""
        if entry not in self._fitted:
            read = self.vectors.read([usage for word in entry for usage in self.examples.labelled(word)])
            self._fitted[entry] = self._fit(read, len(entry) > 1) if read.usages else None
        return self._fitted[entry]

    def _fit(self, word: WordVectors, is_shared: bool) -> Fitted:
        labels = [f"{usage.key}: {usage.sense}" if is_shared else str(usage.sense) for usage in word.usages]
        names = sorted(set(labels))
        copies: dict[tuple[str, int], dict[int, int]] = {}
        for at, (usage, label) in enumerate(zip(word.usages, labels, strict=True)):
            copies.setdefault(_place(usage), {}).setdefault(names.index(label), at)
        # A copy would vouch for itself in cross-validation.
        kept = sorted(at for by_sense in copies.values() for at in by_sense.values())
        vectors, senses = self.space.vectors(word)[kept], np.array([names.index(labels[at]) for at in kept])
        given = {place: next(iter(by_sense)) for place, by_sense in copies.items() if len(by_sense) == 1}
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
        return doubt_for(fitted.tagger for word in self.examples.targets if (fitted := self.of((word,))))

    def key(self) -> str:
        """It changes whenever an answer could."""
        fitted = {word: entry for word in self.examples.targets if (entry := self.of((word,)))}
        taggers = (
            [word_fit.tagger.centres.tolist(), word_fit.tagger.floors.tolist(), word_fit.tagger.steepness]
            for word_fit in fitted.values()
        )
        return digest(
            [(word, word_fit.names, list(word_fit.given.items())) for word, word_fit in fitted.items()],
            *taggers,
        )

    def clusters(self, usages: Sequence[Usage]) -> list[Cluster]:
        """One word's usages by sense, the surest first. There are none if the inventory lacks the word."""
        entry, read = self.examples.words_for(usages[0]), self.vectors.read(usages)
        if not entry or not read.usages or not (fitted := self.of(entry)):
            return []
        senses, confidences, *_ = self(read).T
        vectors, clusters = self.space.vectors(read), []
        for sense, name in (*enumerate(fitted.names), (NONE, "")):
            if inside := [at for at in np.argsort(-confidences, kind="stable") if senses[at] == sense]:
                title = f"{name or 'None of these'}: {count_of(len(inside), 'usage')}"
                members = [read.usages[at] for at in inside]
                clusters.append(Cluster(title, members, sense=name, tree=leaves(vectors[inside])))
        return clusters

    def _note_faults(self) -> None:
        for word in self.examples.targets:
            fitted, senses = self.of((word,)), {str(usage.sense) for usage in self.examples.labelled(word)}
            for sense in sorted(senses - set(fitted.names if fitted else ())):
                note(f"The sense '{sense}' of {word} is not used, as none of its examples has a vector.")
            if fitted and (torn := [usage for usage in fitted.usages if _place(usage) not in fitted.given]):
                note(f"One usage of {word} is an example of several senses: {torn[0].where}.")


def _place(usage: Usage) -> tuple[str, int]:
    text = unguarded(usage.text)
    return text, usage.start - len(usage.text) + len(text)
