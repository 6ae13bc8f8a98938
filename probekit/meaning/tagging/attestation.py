"""A sense's first and last dates. Only a usage that clearly has the sense may date it."""

from bisect import insort
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from probekit.components import Named
from probekit.meaning.space import Space
from probekit.meaning.tagging.classifier import Classifier, Labelled, Senses
from probekit.meaning.tagging.inventory_tagger import Place, place_of
from probekit.notes import Notes
from probekit.points import Array, unit
from probekit.present.wording import count_of, quoted
from probekit.protocols import Corpus
from probekit.readers.dating import Dating
from probekit.readers.search import every_usage, fresh_copy
from probekit.results import Cluster
from probekit.study import Vectors, WordVectors
from probekit.usage import Usage

#: A clear usage has this confidence, and is not in this least typical share of its sense. Chosen on DWUG DE.
CLEAR, ATYPICAL = 0.9, 0.1
#: So few usages are isolated, and often misread, if the gap to at least so many others exceeds their span.
_MOST_ISOLATED, _LEAST_OTHERS = 2, 5
#: How many of a word's earliest usages are searched. The first round settles most senses.
_FIRST_ROUND, _MOST_SEARCHED = 100, 1000


class Attestation(NamedTuple):
    usage: Usage
    date: str
    confidence: float
    is_last: bool
    #: The earliest usage that may have the sense, if that is earlier. It is for a person to check.
    doubtful: "Attestation | None" = None
    #: Whether every earlier usage in the corpus was searched, or for a last date every later one.
    is_complete: bool = True
    #: How many usages that may have the sense have no readable date.
    undated: int = 0

    def in_words(self, basis: str = "") -> str:
        """`basis` replaces the confidence, as for a usage that a person checked."""
        end, bound, rest = ("last", "as late", "later") if self.is_last else ("first", "as early", "earlier")
        basis = basis or f"confidence {min(self.confidence, 0.99):.2f}"
        if self.is_complete:
            claim = f"{end} clear usage in {self.date} ({basis})"
        else:
            claim = f"used {bound} as {self.date} ({basis}; not all {rest} usages were searched)"
        claim += f": {quoted(self.usage)}"
        if self.doubtful:
            claim += f"; a doubtful one is from {self.doubtful.date}: {quoted(self.doubtful.usage)}"
        if self.undated:
            claim += f"; {count_of(self.undated, 'likely usage')} with no readable date may be {rest}"
        return claim


#: By word and sense.
Dates = dict[tuple[str, str], Attestation]


def attest(
    confidences: Mapping[Usage, float], dating: Dating, last: bool = False, checked: Collection[Usage] = ()
) -> Attestation | None:
    """Of the usages that may have a sense, the first clear one that is not isolated, or the last."""
    likely = [
        Attestation(usage, date[1], float(confidence), last)
        for usage, confidence in confidences.items()
        if (date := dating.of(usage))
    ]
    likely.sort(key=lambda each: (dating.rank(each.usage, last), -each.confidence))
    if not (clear := [each for each in likely if each.confidence >= CLEAR]):
        return None
    found = clear[0]
    years = [dating.rank(each.usage, last)[0] for each in clear]
    for count in range(1, min(_MOST_ISOLATED, len(clear) - _LEAST_OTHERS) + 1):
        is_isolated = years[count] - years[count - 1] > max(years[-1] - years[count], 1)
        if is_isolated and not any(each.usage in checked for each in clear[:count]):
            found = clear[count]
    doubtful = None if found is likely[0] else likely[0]
    return found._replace(doubtful=doubtful, undated=len(confidences) - len(likely))


def date_senses(
    words: Mapping[str, Sequence[Cluster]],
    corpus: Named[Corpus],
    vectors: Vectors,
    space: Space,
    dating: Dating,
    with_last: bool = False,
) -> tuple[Dates, Dates]:
    """First and last. Clusters hold only a sample, so the corpus's earliest usages are searched too."""
    ends = (False, True) if with_last else (False,)
    searches = {
        word: [_Search(clusters, vectors, space, dating, last) for last in ends]
        for word, clusters in words.items()
        if any(dating.of(usage) for cluster in clusters if cluster.sense for usage in cluster.usages)
    }
    dates: tuple[Dates, Dates] = {}, {}
    if not searches:
        return dates
    for usage in Notes().during(every_usage(fresh_copy(corpus), list(searches))):
        for search in searches.get(usage.key, ()):
            search.offer(usage)
    for size in (_FIRST_ROUND, _MOST_SEARCHED):
        unread = {search: search.unread(size) for own in searches.values() for search in own}
        others = vectors.of_others([usage for own in unread.values() for usage in own], "usages to date")
        for search, usages in unread.items():
            search.judge(others.read(usages))
    for word, own in searches.items():
        for sense, found in chain.from_iterable(search.found() for search in own):
            dates[found.is_last][word, sense] = found
    return dates


class _Search:
    """For one word. A classifier that is trained on its clusters judges its other usages."""

    def __init__(
        self, clusters: Sequence[Cluster], vectors: Vectors, space: Space, dating: Dating, last: bool
    ) -> None:
        self._space, self._dating, self._last = space, dating, last
        self._names = [cluster.sense for cluster in clusters if cluster.sense]
        name_of = {usage: cluster.sense for cluster in clusters for usage in cluster.usages}
        sample, count = vectors.read(list(name_of)), len(self._names)
        rows = space.vectors(sample)
        classes = np.array([[*self._names, ""].index(name_of[usage]) for usage in sample.usages])
        examples = Labelled(rows, rows, classes, np.ones(len(rows), bool))
        self._classifier = Classifier(Senses(np.zeros((count, 1)), np.ones(count)), examples, space.likeness)
        is_member = classes[:, None] == np.arange(count)
        sums = is_member.T @ unit(rows)
        self._centroids = unit(sums)
        # Each usage is held out of its centroid, as those outside the sample are.
        cosines = np.column_stack([(unit(rows) * unit(own - unit(rows))).sum(axis=1) for own in sums])
        self._least_cosines = np.nanquantile(np.where(is_member, cosines, np.nan), ATYPICAL, axis=0)
        self._sample = {usage: name_of[usage] for usage in sample.usages}
        self._earliest: list[tuple[list[int], Usage]] = []
        self._undated: list[Usage] = []
        #: For each sense. The copies of a sentence share them.
        self._confidences: dict[Place, Array] = {}
        self._keep(sample.usages, cosines, self._classifier.held_out[:, :count] * is_member)

    def offer(self, usage: Usage) -> None:
        if rank := self._dating.rank(usage, self._last):
            insort(self._earliest, (rank, usage), key=lambda ranked: ranked[0])
            del self._earliest[_MOST_SEARCHED:]
        elif len(self._undated) < _MOST_SEARCHED:
            self._undated.append(usage)

    def unread(self, most: int) -> list[Usage]:
        """Those of the `most` earliest usages that could move a sense's date, and as many with no date."""
        bound = max((self._dating.rank(found.usage, self._last) for _, found in self.found()), default=[])
        earlier = [usage for rank, usage in self._earliest[:most] if rank < bound]
        return [usage for usage in earlier + self._undated[:most] if place_of(usage) not in self._confidences]

    def judge(self, word: WordVectors) -> None:
        if word.usages:
            rows = self._space.vectors(word)
            chances = self._classifier.chances(rows, rows)[:, :-1]
            self._keep(word.usages, unit(rows) @ self._centroids.T, chances)

    def _keep(self, usages: Sequence[Usage], cosines: Array, chances: Array) -> None:
        # A classifier can be confident of a usage that is like none of its senses.
        is_typical = cosines >= self._least_cosines
        self._confidences.update(zip(map(place_of, usages), chances * is_typical, strict=True))

    def _likely(self, sense: int) -> dict[Usage, float]:
        """The cluster's own usages, however doubtful, and others that more likely than not have the sense."""
        own = {place_of(usage) for usage, name in self._sample.items() if name == self._names[sense]}
        places = own | {place for place, row in self._confidences.items() if row[sense] > 1 / 2}
        usages = [*self._sample, *(usage for _, usage in self._earliest), *self._undated]
        likely = (usage for usage in usages if place_of(usage) in places)
        return {usage: self._confidences[place_of(usage)][sense] for usage in likely}

    def found(self) -> Iterator[tuple[str, Attestation]]:
        for sense, name in enumerate(self._names):
            if found := attest(self._likely(sense), self._dating, self._last):
                rank = self._dating.rank(found.usage, self._last)
                is_beyond = len(self._earliest) == _MOST_SEARCHED and rank > self._earliest[-1][0]
                is_cut_short = is_beyond or len(self._undated) == _MOST_SEARCHED
                yield name, found._replace(is_complete=bool(self._earliest) and not is_cut_short)
