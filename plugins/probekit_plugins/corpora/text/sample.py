"""Seeded samples of sentences, in memory that follows the samples' size and not the text's."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from probekit.protocols import Array

_LEAST_WAITING = 20_000


class Samples:
    """For each group, the `size` rows with the highest distinct lots. Of copies, the first is kept."""

    def __init__(self, size: int) -> None:
        self._size = size
        #: A lot must reach its group's floor to have a chance.
        self._floors = np.zeros(0, np.uint64)
        self._parts: list[Sequence[Array]] = []
        self._kept = self._waiting = 0

    def may_enter(self, groups: Array, lots: Array) -> Array:
        self._floors = np.pad(self._floors, (0, max(groups.max(initial=0) + 1 - len(self._floors), 0)))
        return np.flatnonzero(lots >= self._floors[groups])

    def offer(self, groups: Array, lots: Array, *columns: Array) -> None:
        self._parts.append([groups, lots, *columns])
        self._waiting += len(groups)
        if self._waiting > max(self._kept, _LEAST_WAITING):
            self._prune()

    def columns(self) -> Sequence[Array]:
        """The groups and the other columns, in the order in which the rows came."""
        self._prune()
        return [self._parts[0][0], *self._parts[0][2:]] if self._parts else []

    def _prune(self) -> None:
        if not self._waiting:
            return
        groups, lots, *_ = columns = [np.concatenate(parts) for parts in zip(*self._parts, strict=True)]
        order = np.lexsort((~lots, groups))
        is_new = np.diff(groups[order], prepend=-1).astype(bool) | np.diff(
            lots[order], prepend=lots[:1]
        ).astype(bool)
        order = order[is_new]
        rank = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
        last = order[rank == self._size - 1]
        self._floors[groups[last]] = lots[last]
        kept = np.sort(order[rank < self._size])
        self._parts, self._kept, self._waiting = [[column[kept] for column in columns]], len(kept), 0


def objects(items: Sequence[Any]) -> Array:
    """An array of the items as they are, even if they are sequences."""
    return np.fromiter(items, object, len(items))
