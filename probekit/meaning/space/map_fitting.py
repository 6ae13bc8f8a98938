"""Fitting a lens's map to definitions by canonical correlation, and scoring it on held-out lemmas."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from probekit.errors import Unavailable
from probekit.meaning.space.lens import DefinitionMap, centred
from probekit.meaning.space.lens_fitting import LensFit, each_word
from probekit.meaning.space.lens_words import MIN_LEMMAS
from probekit.meaning.space.scatter import FULL_WEIGHT_USAGES, Products, deviations, with_fixed_signs
from probekit.points import Array, unit
from probekit.protocols import Defines, Words
from probekit.readers.entries import gloss_of, looked_up
from probekit.study import Vectors
from probekit.usage import Gloss

#: As shares of the mean variance. They were tuned on held-out words and languages.
_USAGE_RIDGE, _DEFINITION_RIDGE = 1.0, 0.3
#: This share of a word's mean definition is subtracted, so that the map learns senses more than words.
_WORD_SHARE = 0.5


class MapFit(NamedTuple):
    mapping: DefinitionMap
    #: For each held-out word: the share of its usages that get the right definition, and the chance level.
    accuracy: list[float]
    chance: list[float]


class Covariances:
    """Those of usages and their definitions, accumulated over any number of words."""

    def __init__(self) -> None:
        self.usages, self.definitions, self.both = Products(), Products(), Products()

    def add(self, vectors: Array, senses: Array, definitions: Array) -> None:
        """One word's centred usages. `senses` are row numbers in its centred `definitions`."""
        sizes = np.bincount(senses)[senses]
        roots = np.sqrt(np.minimum(sizes, FULL_WEIGHT_USAGES) / sizes)[:, None]
        targets = definitions[senses] - _WORD_SHARE * definitions.mean(axis=0)
        weight = float((roots**2).sum())
        self.usages.add(vectors * roots, weight)
        self.both.add(vectors * roots, weight, targets * roots)
        self.definitions.add(definitions, len(definitions))

    def projections(self, centre: Array, dimensions: int) -> tuple[Array, Array]:
        """Of usages and of definitions, by canonical correlation with ridges."""
        covariance = self.usages.mean()
        scale = 1 / deviations(np.diag(covariance), centre)
        of_usages = scale[:, None] * _whitening(covariance * np.outer(scale, scale), _USAGE_RIDGE)
        of_definitions = _whitening(self.definitions.mean(), _DEFINITION_RIDGE)
        whitened = of_usages.T @ self.both.mean() @ of_definitions
        left, correlations, right = np.linalg.svd(whitened, full_matrices=False)
        both = np.vstack([of_usages @ left, of_definitions @ right.T]) * np.sqrt(correlations)
        both = with_fixed_signs(both[:, :dimensions])
        return both[: len(scale)], both[len(scale) :]


def fit_definition_map(fit: LensFit, vectors: Vectors, dictionary: Defines, model: str) -> MapFit:
    """`model` is the sentence model. Raises `Unavailable` if the dictionary defines too few labels."""
    glosses = _glosses_of(fit.words, dictionary, fit.lens.language)
    centre, dimensions = fit.lens.centre, fit.lens.projection.shape[1]
    every = [gloss for senses in glosses.values() for gloss in senses.values()]
    # Dictionaries come with synonyms and without, so the map learns a definition in both wordings.
    wordings = {gloss: (gloss.definition, gloss.with_synonyms) for gloss in every}
    read = vectors.of_sentences(model, [text for both in wordings.values() for text in both])
    mean_definition = unit(np.array(list(read.vectors.values()))).mean(axis=0)
    targets = {
        gloss: centred(np.array([read.vectors[text] for text in both]), mean_definition).mean(axis=0)
        for gloss, both in wordings.items()
        if all(text in read.vectors for text in both)
    }

    def paired(is_held_out: bool, description: str) -> Iterator[tuple[Array, Array, Array]]:
        split = {word: fit.words[word] for word in glosses if (word in fit.held_out) == is_held_out}
        for word, means, labels in each_word(vectors, split, description):
            keys = [key for key, gloss in glosses[word].items() if gloss in targets]
            if (is_defined := np.isin(labels, keys)).any():
                senses = np.array([keys.index(label) for label in labels[is_defined]])
                definitions = np.array([targets[glosses[word][key]] for key in keys])
                yield means[is_defined] - centre, senses, definitions

    covariances, accuracy, chance = Covariances(), [], []
    for usages, senses, definitions in paired(False, "Fitting the map to definitions"):
        covariances.add(usages, senses, definitions)
    of_usages, of_definitions = covariances.projections(centre, dimensions)
    for usages, senses, definitions in paired(True, "Scoring the map on held-out lemmas"):
        covariances.add(usages, senses, definitions)
        if len(definitions) > 1:
            nearest = (usages @ of_usages @ unit(definitions @ of_definitions).T).argmax(axis=1)
            accuracy.append(float((nearest == senses).mean()))
            chance.append(1 / len(definitions))
    of_usages, of_definitions = covariances.projections(centre, dimensions)
    mapping = DefinitionMap(of_usages, mean_definition, of_definitions, model, read.weights)
    return MapFit(mapping, accuracy, chance)


def _glosses_of(words: Words, dictionary: Defines, language: str | None) -> dict[str, dict[str, Gloss]]:
    """By word and sense, for the sense labels that are the dictionary's keys."""
    glosses = {}
    for word, usages in words.items():
        labels = {usage.sense for usage in usages}
        senses = looked_up(dictionary, *usages[0].headword, language)
        if known := {sense.key: gloss_of(word, None, sense) for sense in senses if sense.key in labels}:
            glosses[word] = known
    if len(glosses) < MIN_LEMMAS:
        raise Unavailable(f"A map needs sense labels that are keys of {dictionary.source(language)}.")
    return glosses


def _whitening(covariance: Array, ridge: float) -> Array:
    variances, axes = np.linalg.eigh(covariance)
    return np.asarray(axes / np.sqrt(variances + ridge * variances.mean()))
