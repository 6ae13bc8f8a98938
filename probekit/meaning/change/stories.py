"""What changed in a word: its senses' shares, those gained and lost, and the sentences that show it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from probekit.analysis import stats
from probekit.protocols import Array
from probekit.readers.usages import NO_SENSE
from probekit.results import Cluster
from probekit.usage import Usage

#: A sense is gained if its share goes from at most the first to at least the second, beyond chance.
_RARE, _ESTABLISHED = 0.05, 0.1
_SENTENCES = 3
#: A usage with its group and its sense, if it has one.
Placed = tuple[Usage, str, str | None]


@dataclass(frozen=True)
class Story:
    #: Rows for each sense and group, and for each sense over the best split.
    shares: Sequence[dict[str, Any]] = ()
    fates: Sequence[dict[str, Any]] = ()
    usages: Sequence[Placed] = ()
    #: The most telling for the first side, and for the second.
    sentences: Sequence[Sequence[Placed]] = ()
    #: All the usages of each side.
    sides: Sequence[Sequence[Usage]] = ()

    def senses_that(self, fate: str) -> list[str]:
        return [row["sense"] for row in self.fates if row["fate"] == fate]


@dataclass(frozen=True)
class Word:
    """The arrays have a row for each usage."""

    usages: Sequence[Usage]
    unit_vectors: Array
    group_names: Sequence[str]
    groups: Array
    documents: Array
    is_later: Array
    sense_names: Sequence[str]
    senses: Array

    def story(self) -> Story:
        fates = [self._fate(sense) for sense in range(len(self.sense_names))]
        marked = [[at for at, row in enumerate(fates) if row["fate"] == fate] for fate in ("lost", "gained")]
        senses = [None if name == NO_SENSE else name for name in self.sense_names]
        rows = zip(self.usages, self.groups, self.senses, strict=True)
        placed = [(usage, self.group_names[group], senses[sense]) for usage, group, sense in rows]
        telling = [[placed[at] for at in self._telling(side, chosen)] for side, chosen in enumerate(marked)]
        sides = [list(compress(self.usages, self.is_later == side)) for side in (False, True)]
        return Story(list(self._shares()), fates, placed, telling, sides)

    def _share(self, sense: int, among: Array) -> stats.Estimate:
        return stats.proportion_in_clusters(self.senses[among] == sense, self.documents[among])

    def _shares(self) -> Iterator[dict[str, Any]]:
        for sense, name in enumerate(self.sense_names):
            for group, group_name in enumerate(self.group_names):
                share, count = (
                    self._share(sense, self.groups == group),
                    (self.senses[self.groups == group] == sense).sum(),
                )
                keys = {"sense": name, "group": group_name}
                yield keys | {
                    "share": share.value,
                    "low": share.low,
                    "high": share.high,
                    "usages": int(count),
                }

    def _fate(self, sense: int) -> dict[str, Any]:
        first, second = self._share(sense, ~self.is_later), self._share(sense, self.is_later)
        lower, higher = sorted((first, second))
        # Newcombe's interval for a difference of two shares.
        is_clear = higher.value - lower.value > np.hypot(higher.value - higher.low, lower.high - lower.value)
        is_new = lower.value <= _RARE and higher.value >= _ESTABLISHED
        verbs = ("gained", "grew") if second.value > first.value else ("lost", "shrank")
        fate = verbs[not is_new] if is_clear else None
        return {
            "sense": self.sense_names[sense],
            "first_share": first.value,
            "second_share": second.value,
            "fate": fate,
        }

    def _telling(self, side: int, senses: Sequence[int]) -> list[int]:
        """Those furthest towards their own side, from different documents, and in these senses first."""
        on_this_side, vectors = self.is_later == side, self.unit_vectors
        towards = vectors @ (vectors[on_this_side].mean(axis=0) - vectors[~on_this_side].mean(axis=0))
        order = [
            at for at in np.lexsort((-towards.round(9), ~np.isin(self.senses, senses))) if on_this_side[at]
        ]
        firsts = {self.documents[at]: at for at in reversed(order)}
        return sorted(order, key=lambda at: firsts[self.documents[at]] != at)[:_SENTENCES]


def labels(clusters: Sequence[Cluster], usages: Sequence[Usage]) -> tuple[list[str], Array]:
    """The names of the senses, and the number of each usage's."""
    of_usage = {usage: cluster.sense or NO_SENSE for cluster in clusters for usage in cluster.usages}
    sense_names = [of_usage.get(usage, NO_SENSE) for usage in usages]
    names = list(dict.fromkeys([*of_usage.values(), *sense_names]))
    return names, np.array([names.index(name) for name in sense_names])
