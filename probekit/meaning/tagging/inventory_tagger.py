"""An inventory, fitted in one encoder's space."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from probekit.analysis.senses import leaves
from probekit.meaning.space import Space
from probekit.meaning.tagging import glosses
from probekit.meaning.tagging.chances import NONE, Defined, WordTagger, answers, doubt_for
from probekit.notes import note
from probekit.points import unit
from probekit.present.wording import count_of
from probekit.protocols import Array
from probekit.readers.examples import Examples, Headwords
from probekit.readers.guards import unguarded
from probekit.results import Cluster
from probekit.study import Vectors, WordVectors
from probekit.system.files import digest
from probekit.usage import Gloss, Usage

#: A usage's text, and the target's offset in it.
Place = tuple[str, int]


@dataclass(frozen=True)
class Fitted:
    """Senses are numbered by their place in `names`."""

    names: Sequence[str]
    #: By name, for the senses that have one.
    definitions: dict[str, str]
    defined: Defined | None
    tagger: WordTagger
    #: The examples that have vectors, each one's sense, and its leave-one-out probabilities.
    usages: Sequence[Usage]
    vectors: Array
    senses: Array
    held_out: Array
    #: By place, each example's row. One that is listed under several senses is left out.
    given: dict[Place, int]


class InventoryTagger:
    """`vectors` must be able to read the examples."""

    def __init__(self, examples: Examples, vectors: Vectors, space: Space) -> None:
        self.examples, self.vectors, self.space = examples, vectors, space
        self._defined = glosses.vectors_of(examples.glosses(), vectors, space)
        self._fitted: dict[Headwords, Fitted | None] = {}
        self._note_faults()

    def of(self, entry: Headwords) -> Fitted | None:
        """None if no example or definition has a vector."""
        if entry not in self._fitted:
            read = self.vectors.read([usage for word in entry for usage in self.examples.labelled(word)])
            defined = [gloss for gloss in self.examples.glosses(entry) if gloss in self._defined]
            self._fitted[entry] = self._fit(entry, read, defined) if read.usages or defined else None
        return self._fitted[entry]

    def _fit(self, entry: Headwords, read: WordVectors, defined: Sequence[Gloss]) -> Fitted:
        def name_of(usage: Usage) -> str:
            return with_word(usage.key, str(usage.sense)) if len(entry) > 1 else str(usage.sense)

        # A dictionary's senses keep their order.
        names = list(dict.fromkeys([*map(name_of, defined), *sorted(map(name_of, read.usages))]))
        number = {name: at for at, name in enumerate(names)}
        copies: dict[Place, dict[int, int]] = {}
        for at, usage in enumerate(read.usages):
            copies.setdefault(place_of(usage), {}).setdefault(number[name_of(usage)], at)
        # Duplicates would leak in cross-validation.
        kept = sorted(at for by_sense in copies.values() for at in by_sense.values())
        usages = [read.usages[at] for at in kept]
        senses = np.array([number[name_of(usage)] for usage in usages], int)
        vectors, meanings = self.split(self.reduce(read)[kept]) if kept else (np.zeros((0, 0)), None)
        by_sense = [[gloss for gloss in defined if name_of(gloss) == name] for name in names]
        as_defined = self._as_defined(by_sense) if defined else None
        tagger = WordTagger.fit(vectors, senses, len(names), self.space.likeness, as_defined)
        definitions = {
            name: "; ".join(gloss.definition for gloss in its_glosses)
            for name, its_glosses in zip(names, by_sense, strict=True)
            if its_glosses
        }
        given = {place_of(usage): at for at, usage in enumerate(usages) if len(copies[place_of(usage)]) == 1}
        held_out = tagger.held_out(meanings)
        return Fitted(names, definitions, as_defined, tagger, usages, vectors, senses, held_out, given)

    def _as_defined(self, by_sense: Sequence[Sequence[Gloss]]) -> Defined:
        """A merged sense has the definitions of all its parts."""
        zeros = np.zeros_like(next(iter(self._defined.values())))
        sums = [sum((self._defined[gloss] for gloss in of_sense), zeros) for of_sense in by_sense]
        ranks = [min((gloss.rank or 1 for gloss in of_sense), default=1) for of_sense in by_sense]
        return Defined(unit(np.array(sums)), np.array(ranks))

    def reduce(self, usages: WordVectors) -> Array:
        """A short row for each usage, with all that tagging needs of its vectors."""
        vectors = self.space.vectors(usages)
        return np.hstack([vectors, self.space.meanings(usages)]) if self._is_mapped else vectors

    def split(self, rows: Array) -> tuple[Array, Array]:
        """The two parts of those rows: to compare with examples, and to compare with definitions."""
        rows = np.asarray(rows, float)
        if not self.space.lens or not self._is_mapped:
            return rows, rows
        width = self.space.lens.projection.shape[1]
        return rows[:, :width], rows[:, width:]

    @property
    def _is_mapped(self) -> bool:
        return bool(self.space.lens and self.space.lens.to_definitions)

    @cached_property
    def doubt(self) -> float:
        return doubt_for(fitted.held_out for word in self.examples.targets if (fitted := self.of((word,))))

    def key(self) -> str:
        """Changes whenever the output of `reduce` could."""
        return digest("vectors and meanings", self.space.key())

    def clusters(self, usages: Sequence[Usage]) -> list[Cluster]:
        """One word's usages by sense, the most confident first. Empty if the inventory lacks the word."""
        entry, read = self.examples.words_for(usages[0]), self.vectors.read(usages)
        if not entry or not read.usages or not (fitted := self.of(entry)):
            return []
        vectors, meanings = self.split(self.reduce(read))
        senses, confidences, _ = answers(fitted.tagger.chances(vectors, meanings))
        for at, usage in enumerate(read.usages):
            if (row := fitted.given.get(place_of(usage))) is not None:
                senses[at], confidences[at] = fitted.senses[row], 1
        clusters = []
        for sense, name in (*enumerate(fitted.names), (NONE, "")):
            if inside := [at for at in np.argsort(-confidences, kind="stable") if senses[at] == sense]:
                title = f"{name or 'None of these'}: {count_of(len(inside), 'usage')}"
                members = [read.usages[at] for at in inside]
                facts = {"Definition": fitted.definitions.get(name, "")}
                clusters.append(Cluster(title, members, facts, sense=name, tree=leaves(vectors[inside])))
        return clusters

    def _note_faults(self) -> None:
        for word in self.examples.targets:
            fitted = self.of((word,))
            senses = {usage.sense for usage in self.examples.words[word] if usage.sense}
            for sense in sorted(senses - set(fitted.names if fitted else ())):
                note(f"The sense '{sense}' of {word} is not used, as none of its examples has a vector.")
            if fitted and (torn := [usage for usage in fitted.usages if place_of(usage) not in fitted.given]):
                note(f"One usage of {word} is an example of several senses: {torn[0].where}.")


def with_word(word: str, sense: str) -> str:
    """A sense's name where a usage may be of several words, such as `bank.n` and `bank.v`."""
    return f"{word}: {sense}"


def place_of(usage: Usage) -> Place:
    """What a usage in the corpus shares with its row in an inventory."""
    text = unguarded(usage.text)
    return text, usage.start - len(usage.text) + len(text)
