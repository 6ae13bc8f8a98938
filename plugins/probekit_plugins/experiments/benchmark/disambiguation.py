"""Giving each usage a dictionary's sense, in every space and at every layer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from probekit import Usage, unit
from probekit.analysis.sampling import usages_in
from probekit.meaning import Examples, InventoryTagger, Space
from probekit.meaning.space import Lens
from probekit.protocols import Array, Words
from probekit_plugins.experiments.benchmark.spaces import Spaces, by_setting
from probekit_plugins.experiments.benchmark.tasks import Problem

#: A setting, a usage, and the sense that the usage gets there.
Answer = tuple[int, Usage, str]


def hits(problem: Problem, spaces: Spaces) -> Array:
    """Whether each answer is right, as (settings, usages). The fallback is the most frequent sense."""
    usages = usages_in(problem.words)
    column = {usage: at for at, usage in enumerate(usages)}
    by_default = [float(_most_frequent(problem, usage.key) in problem.right[usage.id]) for usage in usages]
    found = np.tile(by_default, (len(spaces.settings), 1))
    lenses = [setting.last_lens for setting in spaces.settings]
    mapped = {at: lens for at, lens in enumerate(lenses) if lens and lens.to_definitions}
    sources = [_as_tag_does(problem, spaces, setting, lens) for setting, lens in mapped.items()]
    if len(mapped) < len(spaces.settings):
        sources.insert(0, _by_examples(problem, spaces))
    for source in sources:
        for setting, usage, sense in source:
            found[setting, column[usage]] = sense in problem.right[usage.id]
    return found


def _most_frequent(problem: Problem, word: str) -> str | None:
    examples = problem.examples.get(word)
    return examples[0].sense if examples else problem.first.get(word)


def _by_examples(problem: Problem, spaces: Spaces) -> Iterator[Answer]:
    """The sense with the nearest centroid. If the task has no examples, "word: definition" serves as one."""
    examples: Words = problem.examples or problem.glosses
    example_vectors = spaces.vectors
    if not problem.examples:
        example_vectors = spaces.vectors.of_others(usages_in(examples), "definitions")
    example_spaces = replace(spaces, vectors=example_vectors)
    for word, usages in problem.words.items():
        if not _leaves_a_choice(examples.get(word, ())):
            continue
        (kept, arrays), (known, their_arrays) = spaces.read(usages), example_spaces.read(examples[word])
        if kept and known:
            senses = list(dict.fromkeys(str(example.sense) for example in known))
            labels = np.array([senses.index(str(example.sense)) for example in known])
            settings = zip(by_setting(arrays), by_setting(their_arrays), strict=True)
            for setting, (vectors, theirs) in enumerate(settings):
                nearest = zip(kept, _nearest_centroids(theirs, labels, vectors), strict=True)
                yield from ((setting, usage, senses[sense]) for usage, sense in nearest)


def _nearest_centroids(examples: Array, senses: Array, vectors: Array) -> Array:
    centroids = unit(np.eye(senses.max() + 1)[senses].T @ unit(examples))
    # Rounding must not choose between senses whose examples are the same.
    return np.asarray((unit(vectors) @ centroids.T).round(9).argmax(axis=1))


def _as_tag_does(problem: Problem, spaces: Spaces, setting: int, lens: Lens) -> Iterator[Answer]:
    """From the examples and the definitions together."""
    rows = {word: [*problem.glosses.get(word, ()), *problem.examples.get(word, ())] for word in problem.words}
    inventory = Examples({word: known for word, known in rows.items() if _leaves_a_choice(known)}, None)
    tagger = InventoryTagger(inventory, spaces.vectors, Space.through(lens))
    for word in inventory.words:
        read = spaces.vectors.read(problem.words[word])
        if read.usages and (fitted := tagger.of((word,))):
            nearest = fitted.classifier.chances(*tagger.split(tagger.reduce(read))).argmax(axis=1)
            for usage, sense in zip(read.usages, nearest, strict=True):
                yield setting, usage, fitted.names[sense]


def _leaves_a_choice(rows: Sequence[Usage]) -> bool:
    return len({row.sense for row in rows}) > 1
