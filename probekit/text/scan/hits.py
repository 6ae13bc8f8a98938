"""What is found in a batch of sentences."""

from dataclasses import dataclass
from typing import NamedTuple

from probekit.language.matching import Doubt
from probekit.protocols import Array


class Match(NamedTuple):
    """What many hits have in common. The spans count from the hit's own start."""

    target: int
    form: str
    spans: tuple[tuple[int, int], ...]
    doubt: Doubt
    other: str


@dataclass(frozen=True)
class Hits:
    """For each hit, in the order of the text: its sentence in the batch, its start, and its `Match`."""

    sentences: Array
    starts: Array
    matches: Array

    def only(self, kept: Array) -> "Hits":
        return Hits(self.sentences[kept], self.starts[kept], self.matches[kept])
