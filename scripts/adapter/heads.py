"""A lens and a map to definitions, fitted as probekit fits them. They start the training, and score it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from adapter.frozen import FrozenSet
from adapter.words import EXAMPLE
from probekit.meaning.space.lens import centred
from probekit.meaning.space.lens_fitting import Scatter
from probekit.meaning.space.map_fitting import Covariances
from probekit.points import unit

_DIMENSIONS, _TEXTS = 128, 6000


class Heads(NamedTuple):
    centre: np.ndarray
    lens: np.ndarray
    of_usages: np.ndarray
    mean_definition: np.ndarray
    of_definitions: np.ndarray


def rows_by_word(data: FrozenSet, rows: Iterable[int] | None = None) -> dict[str, list[int]]:
    by_word = defaultdict(list)
    for row in range(len(data.usages)) if rows is None else rows:
        by_word[data.usages[row].key].append(row)
    return by_word


def richest_texts(data: FrozenSet) -> list[int]:
    """Every text, in order of how many usages of rare senses it has for its length."""
    counts = Counter(usage.sense for usage in data.usages)
    worth = [sum(counts[data.usages[row].sense] ** -0.25 for row, _, _ in own) for own in data.targets]
    return sorted(range(len(worth)), key=lambda text: -worth[text] / len(data.states[text]))


def texts_for_heads(data: FrozenSet) -> list[int]:
    """Of SemCor alone, as for a lens. WordNet has too few examples of a sense to show how it varies."""
    return [text for text in richest_texts(data) if data.usages[data.targets[text][0][0]].id != EXAMPLE][
        :_TEXTS
    ]


def fit_heads(data: FrozenSet, vectors: np.ndarray) -> Heads:
    """On the words that have several senses in `texts_for_heads`. Other rows of `vectors` are not read."""
    rows = [row for text in texts_for_heads(data) for row, _, _ in data.targets[text]]
    words = {}
    for word, own in rows_by_word(data, rows).items():
        senses = np.array([data.sense_number(row) for row in own])
        if len(set(senses)) > 1:
            words[word] = vectors[own].astype(float), senses
    scatter, covariances = Scatter(), Covariances()
    for word_vectors, senses in words.values():
        scatter.add(word_vectors, senses)
    centre = scatter.mean_and_variance()[0]
    mean_definition = unit(np.vstack([data.definitions[word][1] for word in words])).mean(axis=0)
    for word, (word_vectors, senses) in words.items():
        covariances.add(word_vectors - centre, senses, centred(data.definitions[word][1], mean_definition))
    of_usages, of_definitions = covariances.projections(centre, _DIMENSIONS)
    return Heads(centre, scatter.projection(_DIMENSIONS), of_usages, mean_definition, of_definitions)
