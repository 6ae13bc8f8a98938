"""What changed in a word: its senses' shares, those gained and lost, and the sentences that show it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from probekit import Usage
from probekit.analysis import stats
from probekit.analysis.senses import leaves
from probekit.analysis.tagging import NONE
from probekit.present.wording import count_of
from probekit.protocols import Array, Words
from probekit.readers.usages import NO_SENSE
from probekit.results import Cluster
from probekit.study import Vectors
from probekit_plugins.experiments.inventory import Taggers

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
        telling = [[placed[at] for at in self._telling(side, own)] for side, own in enumerate(marked)]
        return Story(list(self._shares()), fates, placed, telling)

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
        own, vectors = self.is_later == side, self.unit_vectors
        towards = vectors @ (vectors[own].mean(axis=0) - vectors[~own].mean(axis=0))
        order = [at for at in np.lexsort((-towards.round(9), ~np.isin(self.senses, senses))) if own[at]]
        firsts = {self.documents[at]: at for at in reversed(order)}
        return sorted(order, key=lambda at: firsts[self.documents[at]] != at)[:_SENTENCES]


def labels(clusters: Sequence[Cluster], usages: Sequence[Usage]) -> tuple[list[str], Array]:
    """The names of the senses, and the number of each usage's."""
    of_usage = {usage: cluster.sense or NO_SENSE for cluster in clusters for usage in cluster.usages}
    own = [of_usage.get(usage, NO_SENSE) for usage in usages]
    names = list(dict.fromkeys([*of_usage.values(), *own]))
    return names, np.array([names.index(name) for name in own])


def tagged(taggers: Taggers, vectors: Vectors, words: Words, told: list[str]) -> dict[str, Sequence[Cluster]]:
    """For each word that the inventory has, its usages by sense, the surest first."""
    told += taggers.faults()
    found: dict[str, Sequence[Cluster]] = {}
    for word, usages in words.items():
        entry, read = taggers.examples.words_for(usages[0]), vectors.read(usages)
        if not entry or not read.usages or not (fitted := taggers.of(entry)):
            continue
        answers, points, clusters = taggers(read), taggers.space.vectors(read), []
        for sense, name in (*enumerate(fitted.names), (NONE, "")):
            if inside := [at for at in np.argsort(-answers[:, 1], kind="stable") if answers[at, 0] == sense]:
                title = f"{name or 'None of these'}: {count_of(len(inside), 'usage')}"
                clusters.append(
                    Cluster(
                        title, [read.usages[at] for at in inside], sense=name, tree=leaves(points[inside])
                    )
                )
        found[word] = clusters
    return found
