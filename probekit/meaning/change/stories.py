"""What changed in a word: its senses' shares, those gained and lost, and the sentences that show it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Literal, NamedTuple

import numpy as np

from probekit.analysis import stats
from probekit.points import Array, Points
from probekit.readers.usages import NO_SENSE
from probekit.results import Cluster
from probekit.usage import Usage

Fate = Literal["gained", "grew", "lost", "shrank"]
#: A sense is gained if its share goes from at most the first to at least the second, beyond chance.
_RARE, _ESTABLISHED = 0.05, 0.1
_EXAMPLES = 3


class Share(NamedTuple):
    sense: str
    group: str
    share: float
    low: float
    high: float
    usages: int


class SenseFate(NamedTuple):
    sense: str
    first_share: float
    second_share: float
    fate: Fate | None


class Placed(NamedTuple):
    usage: Usage
    group: str
    sense: str | None


@dataclass(frozen=True)
class GroupedUsages:
    """One word's usages that have vectors. The arrays have a row for each."""

    usages: Sequence[Usage]
    points: Points
    group_names: Sequence[str]
    groups: Array
    documents: Array


class Story:
    """A word's senses and usages on the two sides of its best split."""

    def __init__(self, word: GroupedUsages, is_later: Array, senses: Sequence[str], labels: Array) -> None:
        self._documents, self._labels = word.documents, labels
        self.shares = list(self._shares(word, senses))
        self.fates = [self._fate(label, sense, is_later) for label, sense in enumerate(senses)]
        self.placed = [
            Placed(usage, word.group_names[group], None if senses[label] == NO_SENSE else senses[label])
            for usage, group, label in zip(word.usages, word.groups, labels, strict=True)
        ]
        #: For the first side and the second: all the usages, and the most distinctive.
        self.sides = [list(compress(word.usages, side)) for side in (~is_later, is_later)]
        self.examples = [
            self._examples(word.points.unit_vectors, ~is_later, "lost"),
            self._examples(word.points.unit_vectors, is_later, "gained"),
        ]

    def senses_that(self, fate: Fate) -> list[str]:
        return [each.sense for each in self.fates if each.fate == fate]

    def _share(self, label: int, among: Array) -> stats.Estimate:
        return stats.proportion_in_clusters(self._labels[among] == label, self._documents[among])

    def _shares(self, word: GroupedUsages, senses: Sequence[str]) -> Iterator[Share]:
        for label, sense in enumerate(senses):
            for group, name in enumerate(word.group_names):
                share = self._share(label, word.groups == group)
                count = int((self._labels[word.groups == group] == label).sum())
                yield Share(sense, name, share.value, share.low, share.high, count)

    def _fate(self, label: int, sense: str, is_later: Array) -> SenseFate:
        first, second = self._share(label, ~is_later), self._share(label, is_later)
        lower, higher = sorted((first, second))
        # Newcombe's interval for a difference of two proportions.
        margin = np.hypot(higher.value - higher.low, lower.high - lower.value)
        came_or_went = lower.value <= _RARE and higher.value >= _ESTABLISHED
        fate: Fate | None = None
        if second.value - first.value > margin:
            fate = "gained" if came_or_went else "grew"
        elif first.value - second.value > margin:
            fate = "lost" if came_or_went else "shrank"
        return SenseFate(sense, first.value, second.value, fate)

    def _examples(self, vectors: Array, side: Array, fate: Fate) -> list[Placed]:
        """The usages furthest towards their own side. Different documents come first, then this fate."""
        towards = vectors @ (vectors[side].mean(axis=0) - vectors[~side].mean(axis=0))
        lacks_fate = np.array([each.fate != fate for each in self.fates])[self._labels]
        order = [at for at in np.lexsort((-towards.round(9), lacks_fate)) if side[at]]
        best_of_document = {self._documents[at]: at for at in reversed(order)}
        order.sort(key=lambda at: best_of_document[self._documents[at]] != at)
        return [self.placed[at] for at in order[:_EXAMPLES]]


def sense_labels(clusters: Sequence[Cluster], usages: Sequence[Usage]) -> tuple[list[str], Array]:
    """The names of the senses, and each usage's position among them."""
    of_usage = {usage: cluster.sense or NO_SENSE for cluster in clusters for usage in cluster.usages}
    senses = [of_usage.get(usage, NO_SENSE) for usage in usages]
    names = list(dict.fromkeys([*of_usage.values(), *senses]))
    return names, np.array([names.index(sense) for sense in senses])
