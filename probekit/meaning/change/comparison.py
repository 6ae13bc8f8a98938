"""What is measured of one word. A default stands for what was not measured."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

_DESCRIPTIONS = {
    "sentence": "one sentence, “{:.60}…”",
    "document": "one document, {}",
    "author": "one author, {}",
    "name": "its use as a name, “{}”",
    "phrase": "the set phrase “{}”",
}


class Score(NamedTuple):
    value: float = np.nan
    low: float = np.nan
    high: float = np.nan
    p: float = np.nan
    #: The mean score when the groups are permuted.
    by_chance: float = np.nan
    #: For each group, whether it is on the later side of the best split.
    later: Sequence[bool] = ()


@dataclass(frozen=True)
class Carrier:
    """Something that usages have in common, and that could explain a difference."""

    kind: Literal["sentence", "document", "author", "name", "phrase"]
    key: Hashable
    label: object = field(compare=False)
    #: Whether the permutation test moves these usages as one.
    is_permuted: bool = False

    def __str__(self) -> str:
        return _DESCRIPTIONS[self.kind].format(self.label)


class Effect(NamedTuple):
    excess: float = np.nan
    #: Its jackknife standard error, over the units that are permuted.
    error: float = np.nan
    #: The lowest excess with one carrier's usages left out, and that carrier.
    least: float = np.nan
    carrier: Carrier | None = None


@dataclass(frozen=True)
class Comparison:
    word: str
    usages: int
    frequency: int
    score: Score = field(default=Score())
    effect: Effect = field(default=Effect())
    why_no_score: str = ""
    #: The excess on the held-out documents.
    confirmed: float = np.nan
    p_senses: float = np.nan
    gained: Sequence[str] = ()
    lost: Sequence[str] = ()
    polysemy: float = np.nan
    documents: int | None = None
    #: The input's groups that the word was compared in.
    groups: Sequence[str] = ()
    #: The names of the two sides of the best split, and in a series the first group after the cut.
    sides: tuple[str, str] = ("", "")
    turn: str | None = None

    @property
    def has_excess(self) -> bool:
        return not np.isnan(self.effect.excess)
