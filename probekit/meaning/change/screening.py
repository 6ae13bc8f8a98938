"""Measuring only the excess of many words: of the controls, or of a whole vocabulary to pick candidates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from probekit.analysis.spaces import UNSCALED
from probekit.meaning.change.comparer import Comparer
from probekit.meaning.change.comparison import Comparison
from probekit.meaning.change.drift import Drift
from probekit.meaning.change.sampler import CONTROLS_OF_A_WORD, Samples
from probekit.meaning.change.samples import Sample
from probekit.meaning.change.selection import Selection
from probekit.meaning.space import Space
from probekit.points import Array, unit
from probekit.study import Vectors, WordVectors, Workers
from probekit.system import progress
from probekit.system.files import digest
from probekit.usage import Usage

#: Screening measures every word, so each has more controls of similar frequency.
_CONTROLS_OF_A_SCREENED_WORD = 100
#: A word is confirmed only if each half of the documents has this many usages in every group.
_USAGES_OF_A_HALF = 15


@dataclass(frozen=True)
class Candidates:
    """The words to compare in full, with what that takes."""

    samples: Samples
    comparer: Comparer
    vectors: Vectors
    drift: Drift
    #: The words that the candidates were picked from, the furthest beyond drift first.
    screened: Sequence[Comparison] = ()

    @property
    def other_p(self) -> list[float]:
        """Of the words that were screened out. One with no p-value counts as a test that failed."""
        others = [each for each in self.screened if each.word not in self.samples]
        return [np.nan_to_num(each.score.p, nan=1) for each in others]


def all_words(selection: Selection, comparer: Comparer, vectors: Vectors, workers: Workers) -> Candidates:
    controls = _screen(selection.controls, comparer, vectors, workers)
    drift = _drift(controls, selection.documents.is_text, CONTROLS_OF_A_WORD)
    return Candidates(selection.compared, comparer, vectors, drift)


def best_words(
    selection: Selection, comparer: Comparer, vectors: Vectors, workers: Workers, count: int, usages: int
) -> Candidates:
    """Screens every word, and draws samples of up to `usages` a group for the best `count`."""
    held = _HeldVectors(vectors, comparer.space)
    comparer = replace(comparer, space=held.space)
    words = selection.compared
    # The held-out half costs no further pass, as its sentences are encoded for other words.
    held.add(words.values(), selection.corpus.label)
    halves = {
        word: comparer.half(sample, is_held_out=False)
        for word, sample in words.items()
        if _can_confirm(sample, comparer)
    }
    screened = _screen({**words, **halves}, comparer, held.vectors, workers)
    drift = _drift(screened, True, _CONTROLS_OF_A_SCREENED_WORD)
    screened.sort(key=lambda each: np.nan_to_num(drift.level(each.frequency) - each.effect.least, nan=np.inf))
    samples = selection.sampler.again([each.word for each in screened[:count]], usages)
    held.add(samples.values(), "the candidates")
    to_confirm = {word for word in samples if word in halves and _can_confirm(samples[word], comparer)}
    return Candidates(samples, replace(comparer, to_confirm=to_confirm), held.vectors, drift, screened)


def _screen(samples: Samples, comparer: Comparer, vectors: Vectors, workers: Workers) -> list[Comparison]:
    items = ((word, sample, vectors.read(sample.all)) for word, sample in samples.items())
    screened = workers.map(comparer.screen, items, len(samples))
    return list(progress.track(screened, "Measuring drift", len(samples)))


def _drift(controls: Sequence[Comparison], is_of_a_text: bool, neighbours: int) -> Drift:
    known = [word for word in controls if word.has_excess]
    frequencies = [word.frequency for word in known]
    return Drift(frequencies, [word.effect.excess for word in known], is_of_a_text, neighbours)


def _can_confirm(sample: Sample, comparer: Comparer) -> bool:
    halves = (comparer.half(sample, is_held_out) for is_held_out in (False, True))
    sizes = (len(usages) for half in halves for usages in half.usages.values())
    return comparer.documents.are_enough and min(sizes) >= _USAGES_OF_A_HALF


class _HeldVectors:
    """Short vectors in memory, since a vocabulary has more usages than the cache should take.

    `vectors` and `space` replace the encoder's own, for the usages that have been added.
    """

    def __init__(self, vectors: Vectors, space: Space) -> None:
        self._source, self._source_space = vectors, space
        self._rows: dict[Usage, tuple[Array, float] | None] = {}
        self.vectors = vectors.from_reader(self._read)
        self.space = replace(space, lens=None, layers=slice(None), scale=UNSCALED)

    def add(self, samples: Iterable[Sample], description: str) -> None:
        """A sentence is encoded once for all its words. The longest come first, which batches best."""
        new = {usage for sample in samples for usage in sample.all if usage not in self._rows}
        if not new:
            return
        key = digest("held", self._source_space.key())
        for part in self._source.stream(sorted(new, key=_by_text), self._reduce, description, key):
            for usage, row in zip(part.usages, part.rows, strict=True):
                # Half precision is enough for a direction, but may not hold a length.
                self._rows[usage] = None if row is None else (row[1:].astype(np.float16), float(row[0]))

    def _reduce(self, usages: WordVectors) -> Array:
        vectors = self._source_space.vectors(usages)
        return np.column_stack([np.linalg.norm(vectors, axis=1), unit(vectors)])

    def _read(self, usages: Sequence[Usage]) -> tuple[Sequence[Usage], Array]:
        kept = [(usage, row) for usage in usages if (row := self._rows[usage])]
        vectors = np.array([direction.astype(np.float32) * length for _, (direction, length) in kept])
        return [usage for usage, _ in kept], vectors[:, None]


def _by_text(usage: Usage) -> tuple[int, str, int, str, str]:
    return -len(usage.text), usage.text, usage.start, usage.key, usage.id
