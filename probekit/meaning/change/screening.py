"""Measuring only the excess of many words: of the controls, or of a whole vocabulary to pick candidates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from probekit.analysis.spaces import UNSCALED
from probekit.meaning.change.comparer import Comparer
from probekit.meaning.change.comparison import Comparison
from probekit.meaning.change.drift import Drift
from probekit.meaning.change.sampler import Samples
from probekit.meaning.change.samples import Sample
from probekit.meaning.change.selection import Selection
from probekit.meaning.change.verdicts import WordChange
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
    controls = selection.pilot or selection.controls
    measured = _screen(controls.of(selection.compared.values()), comparer, vectors, workers)
    drift = _drift(measured, selection.documents.is_text, controls.neighbours)
    return Candidates(selection.compared, comparer, vectors, drift)


def after_the_pilot(
    words: Sequence[WordChange], selection: Selection, chosen: Candidates, workers: Workers
) -> list[WordChange]:
    """A word whose verdict the pilot leaves open is judged against its full controls."""
    scored = (each for each in words if each.has_excess)
    close = {each.word for each in scored if each.is_close_to_drift or not chosen.drift.is_measured}
    if not close:
        return list(words)
    controls = selection.controls.of(chosen.samples[word] for word in close)
    usages = [usage for sample in controls.values() for usage in sample.all]
    measured = _screen(controls, chosen.comparer, chosen.vectors.of_others(usages, "more controls"), workers)
    drift = _drift(measured, True, selection.controls.neighbours)
    return [
        replace(each, drift=drift.level(each.frequency), shift=drift.median(each.frequency))
        if each.word in close
        else each
        for each in words
    ]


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
        #: By usage, its number among the rows, which is -1 if it has no vector.
        self._numbers: dict[Usage, int] = {}
        self._directions, self._lengths = np.zeros((0, 0), np.float16), np.zeros(0, np.float32)
        self.vectors = vectors.from_reader(self._read)
        self.space = replace(space, lens=None, layers=slice(None), scale=UNSCALED)

    def add(self, samples: Iterable[Sample], description: str) -> None:
        """A sentence is encoded once for all its words. The longest come first, which batches best."""
        new = {usage for sample in samples for usage in sample.all if usage not in self._numbers}
        if not new:
            return
        key, count = digest("held", self._source_space.key()), len(self._lengths)
        self._lengths = np.pad(self._lengths, (0, len(new)))
        for part in self._source.stream(sorted(new, key=_by_text), self._reduce, description, key):
            for number, (usage, row) in enumerate(zip(part.usages, part.rows, strict=True), count):
                self._numbers[usage] = -1 if row is None else number
                if row is not None:
                    if len(self._directions) < len(self._lengths):
                        self._directions.resize((len(self._lengths), len(row) - 1), refcheck=False)
                    # Half precision is enough for a direction, but may not hold a length.
                    self._lengths[number], self._directions[number] = row[0], row[1:]
            count += len(part.usages)

    def _reduce(self, usages: WordVectors) -> Array:
        vectors = self._source_space.vectors(usages)
        return np.column_stack([np.linalg.norm(vectors, axis=1), unit(vectors)])

    def _read(self, usages: Sequence[Usage]) -> tuple[Sequence[Usage], Array]:
        kept = [usage for usage in usages if self._numbers[usage] >= 0]
        rows = [self._numbers[usage] for usage in kept]
        return kept, (self._directions[rows] * self._lengths[rows, None])[:, None]


def _by_text(usage: Usage) -> tuple[int, str, int, str, str]:
    return -len(usage.text), usage.text, usage.start, usage.key, usage.id
