"""The answers that a corpus may have, for encoders to be scored against."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol, runtime_checkable

from probekit.protocols import Definition
from probekit.usage import Usage

Task = Literal["same-sense", "similarity", "induction", "disambiguation", "change"]


@dataclass(frozen=True)
class Pair:
    """`gold` is 1 for the same sense and 0 for another, or a rating that rises with similarity."""

    first: Usage
    second: Usage
    gold: float
    #: Whether the pair may be used to choose a layer, a space and a threshold. The other pairs are scored.
    for_development: bool = False


@dataclass(frozen=True)
class Pairs:
    items: Sequence[Pair]
    graded: bool = False


@dataclass(frozen=True)
class Answers:
    #: By `Usage.id`, the senses that count as right.
    right: Mapping[str, frozenset[str]]
    #: By `Usage.key`, the dictionary's first sense.
    first: Mapping[str, str]
    #: By `Usage.key`, the senses to choose from, if the corpus has a dictionary of its own.
    definitions: Mapping[str, Sequence[Definition]] = field(default_factory=dict)


@dataclass(frozen=True)
class Change:
    #: By `Usage.key`, how much the word changed between two groups of its usages.
    degrees: Mapping[str, float]
    #: The metadata key that tells the two groups apart.
    by: str


@dataclass(frozen=True)
class Published:
    """A published score on the whole set."""

    task: Task
    measure: str
    system: str
    score: float
    kind: Literal["not trained on the task", "trained on the task", "trained for senses", "people"]
    source: str


@runtime_checkable
class HasPairs(Protocol):
    def pairs(self) -> Pairs: ...


@runtime_checkable
class HasAnswers(Protocol):
    def answers(self) -> Answers: ...


@runtime_checkable
class HasChange(Protocol):
    def change(self) -> Change | None:
        """None if this data set has no degrees of change."""


@runtime_checkable
class HasPublished(Protocol):
    def published(self) -> Sequence[Published]: ...
