"""What corpora of pairs share."""

from collections.abc import Iterable
from functools import cached_property

from probekit import Usage
from probekit.analysis.sampling import without_copies
from probekit.gold import Pair, Pairs
from probekit_plugins.corpora.stored import StoredCorpus


class PairedCorpus(StoredCorpus):
    graded = False

    def read(self) -> Iterable[Pair]:
        raise NotImplementedError

    def pairs(self) -> Pairs:
        return self._pairs

    def usages(self) -> list[Usage]:
        """Each usage once, though it may be in several pairs."""
        sides = (usage for pair in self._pairs.items for usage in (pair.first, pair.second))
        return list(self._notes.during(without_copies(sides)))

    @cached_property
    def _pairs(self) -> Pairs:
        return Pairs(list(self._notes.during(self.read())), self.graded)
