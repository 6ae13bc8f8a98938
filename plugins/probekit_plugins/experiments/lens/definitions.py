"""Fitting the lens's map to definitions, and scoring it on the lemmas that were left out."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from probekit import Unavailable
from probekit.meaning.space import DefinitionMap, Pairs, centred, definition_map
from probekit.points import unit
from probekit.protocols import Array, Defines, Words
from probekit.readers.entries import gloss_of, looked_up
from probekit.study import Vectors
from probekit.usage import Gloss
from probekit_plugins.experiments.lens.choosing import LEAST_LEMMAS
from probekit_plugins.experiments.lens.measure import each_word

#: By word and sense.
Glosses = Mapping[str, Mapping[str, Gloss]]


@dataclass(frozen=True)
class Mapped:
    mapping: DefinitionMap
    #: For each word that was left out: the share of its usages that get their own definition, and by chance.
    accuracy: list[float]
    chance: list[float]


def glosses_of(words: Words, dictionary: Defines, language: str | None) -> Glosses:
    """Of the senses whose labels are the dictionary's keys. Raises `Unavailable` if those are too few."""
    glosses = {}
    for word, usages in words.items():
        labels = {usage.sense for usage in usages}
        senses = looked_up(dictionary, *usages[0].headword, language)
        if known := {sense.key: gloss_of(word, None, sense) for sense in senses if sense.key in labels}:
            glosses[word] = known
    if len(glosses) < LEAST_LEMMAS:
        raise Unavailable(f"That needs sense labels that are keys of {dictionary.source(language)}.")
    return glosses


@dataclass(frozen=True)
class MapFitter:
    vectors: Vectors
    #: The lens's.
    centre: Array
    dimensions: int
    model: str

    def fitted(self, words: Words, glosses: Glosses, left_out: Collection[str]) -> Mapped:
        every = [gloss for senses in glosses.values() for gloss in senses.values()]
        # Dictionaries come with synonyms and without, so the map learns a definition in both wordings.
        wordings = {gloss: (gloss.definition, gloss.with_synonyms) for gloss in every}
        read = self.vectors.of_sentences(self.model, [text for both in wordings.values() for text in both])
        middle = unit(np.array(list(read.vectors.values()))).mean(axis=0)
        targets = {
            gloss: centred(np.array([read.vectors[text] for text in both]), middle).mean(axis=0)
            for gloss, both in wordings.items()
            if all(text in read.vectors for text in both)
        }

        def paired(is_left_out: bool, description: str) -> Iterator[tuple[Array, Array, Array]]:
            some = {word: words[word] for word in glosses if (word in left_out) == is_left_out}
            for word, means, labels in each_word(self.vectors, some, description):
                keys = [key for key, gloss in glosses[word].items() if gloss in targets]
                if (is_defined := np.isin(labels, keys)).any():
                    senses = np.array([keys.index(label) for label in labels[is_defined]])
                    definitions = np.array([targets[glosses[word][key]] for key in keys])
                    yield means[is_defined] - self.centre, senses, definitions

        pairs, accuracy, chance = Pairs(), [], []
        for word_pairs in paired(False, "Fitting the map to definitions"):
            pairs.add(*word_pairs)
        of_usages, of_definitions = definition_map.fit(pairs, self.centre, self.dimensions)
        for usages, senses, definitions in paired(True, "Scoring the map on lemmas that were left out"):
            pairs.add(usages, senses, definitions)
            if len(definitions) > 1:
                nearest = (usages @ of_usages @ unit(definitions @ of_definitions).T).argmax(axis=1)
                accuracy.append(float((nearest == senses).mean()))
                chance.append(1 / len(definitions))
        of_usages, of_definitions = definition_map.fit(pairs, self.centre, self.dimensions)
        return Mapped(
            DefinitionMap(of_usages, middle, of_definitions, self.model, read.weights), accuracy, chance
        )
