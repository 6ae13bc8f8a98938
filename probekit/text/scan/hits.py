"""What is found in a batch of sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from probekit.language.matching import Doubt, Hit
from probekit.protocols import Array


class Match(NamedTuple):
    """What many hits have in common. The spans count from the hit's own start."""

    target: int
    form: str
    spans: tuple[tuple[int, int], ...]
    doubt: Doubt
    other: str

    @staticmethod
    def of(text: str, hit: Hit) -> tuple[int, "Match"]:
        """With the hit's start."""
        first, form = hit.spans[0][0], " … ".join(text[start:end] for start, end in hit.spans)
        spans = tuple((start - first, end - first) for start, end in hit.spans)
        return first, Match(hit.target, form, spans, hit.doubt, hit.other)


@dataclass(frozen=True)
class Hits:
    """For each hit, in the order of the text: its sentence's position, its start and its match's number."""

    sentences: Array
    starts: Array
    matches: Array
    distinct: Sequence[Match]

    def only(self, kept: Array) -> "Hits":
        return Hits(self.sentences[kept], self.starts[kept], self.matches[kept], self.distinct)

    def with_doubts(self, doubts: Sequence[str]) -> "Hits":
        return self.only(np.array([match.doubt in doubts for match in self.distinct], bool)[self.matches])

    def renumbered(self) -> "Hits":
        """With only the matches in use, in the order of the text. Any process then numbers them alike."""
        used, firsts, positions = np.unique(self.matches, return_index=True, return_inverse=True)
        order = firsts.argsort()
        distinct = [self.distinct[number] for number in used[order].tolist()]
        return replace(self, matches=order.argsort()[positions], distinct=distinct)

    def rows(self) -> list[tuple[int, int, Match]]:
        matches = map(self.distinct.__getitem__, self.matches.tolist())
        return list(zip(self.sentences.tolist(), self.starts.tolist(), matches, strict=True))

    @staticmethod
    def of_rows(rows: Sequence[tuple[int, int, Match]]) -> "Hits":
        numbers: dict[Match, int] = {}
        table = [(at, start, numbers.setdefault(match, len(numbers))) for at, start, match in rows]
        sentences, starts, matches = np.array(table, np.int64).reshape(-1, 3).T
        return Hits(sentences, starts, matches, list(numbers))
