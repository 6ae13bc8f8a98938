"""The dictionary definition that fits a sense best, and how sure that is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from probekit.components import Named
from probekit.errors import Unavailable
from probekit.language.words import tokenise
from probekit.meaning.space import Space
from probekit.notes import note
from probekit.points import unit
from probekit.protocols import Array, Defines, Definition
from probekit.study import Vectors
from probekit.tokens import fold, language_code
from probekit.usage import Usage

#: What a definition scores for its cosine with the sense, with all the word's usages and with all its
#: definitions, and for the log of its rank. They were fitted on SemCor's development words, so that the
#: scores' softmax is the chance of being right. A lone sense has no other usages to be set against.
_AMONG_SEVERAL, _ALONE = (16.5, -9.0, 10.0, -0.85), (11.2, 0.0, 5.3, -0.7)
CONFIDENT = 0.5
#: The dictionary may lack a sense. Nineteen in twenty right definitions have a higher cosine than this.
_LEAST_COSINE = 0.44
_EXAMPLES = 3

#: A definition, with its rank among those of its part of speech and the usages that stand for it.
_Candidate = tuple[Definition, int, list[Usage]]


@dataclass(frozen=True)
class Match:
    """The nearest definition to a sense."""

    definition: Definition
    #: That it is the right one, if the dictionary has the sense.
    chance: float
    #: All the word's definitions.
    all: Sequence[Definition]

    @property
    def is_confident(self) -> bool:
        return self.chance >= CONFIDENT


def best(
    vectors: Vectors,
    space: Space,
    words: Mapping[str, Sequence[Sequence[Usage]]],
    dictionary: Named[Defines],
    language: str | None,
) -> dict[Usage, Match]:
    """By each sense's first usage."""
    code = language and language_code(language)
    try:
        candidates = {
            word: _candidates(senses[0][0], dictionary.component, code) for word, senses in words.items()
        }
    except Unavailable as error:
        note(f"Senses get no definitions. {error}")
        return {}
    stand_ins = [usage for of_word in candidates.values() for _, _, usages in of_word for usage in usages]
    defined, found = vectors.of_others(stand_ins, "definitions"), {}
    for word, of_word in candidates.items():
        if not of_word:
            continue
        theirs = unit(np.array([_mean(defined, space, usages) for _, _, usages in of_word]))
        senses = words[word]
        means = [_mean(vectors, space, sense) for sense in senses]
        whole = np.average(means, axis=0, weights=[len(sense) for sense in senses])
        ranks = np.log([rank for _, rank, _ in of_word])
        for sense, mean in zip(senses, means, strict=True):
            cosines = theirs @ unit(np.array([mean, whole, theirs.mean(axis=0)])).T
            odds = np.exp(np.column_stack([cosines, ranks]) @ (_AMONG_SEVERAL if senses[1:] else _ALONE))
            definition, chance = of_word[odds.argmax()][0], float(odds.max() / odds.sum())
            chance *= bool(cosines[odds.argmax(), 0] >= _LEAST_COSINE)
            found[sense[0]] = Match(definition, chance, [candidate[0] for candidate in of_word])
    return found


def _mean(vectors: Vectors, space: Space, usages: Sequence[Usage]) -> Array:
    read = vectors.read(usages)
    if space.lens and not read.usages:
        return np.zeros(space.lens.projection.shape[1])
    return np.asarray(unit(space.vectors(read)).mean(axis=0))


def _candidates(usage: Usage, dictionary: Defines, language: str | None) -> list[_Candidate]:
    word, pos = usage.headword
    return [
        (definition, rank, _stand_ins(word.replace("_", " "), definition, language))
        for senses in dictionary.definitions(word, pos, language)
        for rank, definition in enumerate(senses, 1)
    ]


def _stand_ins(word: str, definition: Definition, language: str | None) -> list[Usage]:
    """The word before its definition, and in the dictionary's examples."""
    usages = [Usage(word, f"{word}: {definition.text}", 0, len(word))]
    for text in definition.examples:
        tokens = [
            token for token in tokenise(text, language) if fold(word) in (*token.lemmas, *token.unlikely)
        ]
        usages += [Usage(word, text, token.start, token.end) for token in tokens[:1]]
    return usages[: 1 + _EXAMPLES]
