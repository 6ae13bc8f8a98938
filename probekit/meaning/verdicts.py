"""One verdict for each word, against the corpus's ordinary drift in style and topic."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

Verdict = Literal["changed", "unclear", "stable", "too few"]
ALPHA = 0.05
#: Fewer words cannot show what drift is ordinary.
LEAST_CONTROLS = 20
#: A word is set against so many of those nearest to it in frequency.
_LIKE_FREQUENCY = 100
#: Drift ends at so many times the median word's excess, and in running text above this share of the words.
_TIMES_THE_MEDIAN, _ORDINARY_SHARE = 2.0, 0.9
#: In DWUG DE and EN, nine in ten of the words that changed least stay under the first. Listed words may have
#: been picked for changing, so their drift counts as no more than the second.
STAND_IN, _MOST_FROM_A_LIST = 0.07, 0.1
#: In standard errors: what another sample may take from the excess, and a one-sided 95% bound.
_ANOTHER_SEED, _ONE_SIDED = 0.5, 1.645


@dataclass(frozen=True)
class Drift:
    """The excess of control words, with how often each occurs."""

    frequencies: Sequence[int]
    excesses: Sequence[float]
    #: Whether they are a text's own vocabulary, and not words that somebody listed.
    is_of_a_text: bool

    @property
    def is_measured(self) -> bool:
        return len(self.excesses) >= LEAST_CONTROLS

    def median(self, frequency: int) -> float:
        return float(np.median(self._like(frequency))) if self.is_measured else np.nan

    def level(self, frequency: int) -> float:
        """A word of this frequency has changed only if its excess is higher."""
        if not self.is_measured:
            return STAND_IN
        usual = max(_TIMES_THE_MEDIAN * self.median(frequency), 0)
        if self.is_of_a_text:
            return max(usual, float(np.quantile(self._like(frequency), _ORDINARY_SHARE)))
        return min(usual, _MOST_FROM_A_LIST)

    def _like(self, frequency: int) -> np.ndarray:
        distances = np.abs(np.log(np.array(self.frequencies) / frequency))
        return np.array(self.excesses)[distances.argsort(kind="stable")[:_LIKE_FREQUENCY]]


def verdict(row: Mapping[Any, Any]) -> tuple[Verdict, str]:
    """From a word's row in the ranking, with its reason."""
    excess, level, error = row["excess"], row["drift"], np.nan_to_num(row["error"])
    if not np.isfinite(excess):
        return "too few", row["reason"]
    against = f"its excess is {excess:z.2f}, and ordinary drift reaches {level:.2f}"
    if not (doubt := _doubt(row, error)):
        confirmed = ", on other documents too," if np.isfinite(row["confirmed"]) else ""
        return "changed", f"It differs{confirmed} by more than chance and drift: {against}."
    if _seems_changed(row) or excess + _ONE_SIDED * error >= max(level, STAND_IN):
        return "unclear", f"{doubt}: {against}."
    if _has_a_fate(row):
        return "unclear", f"It gained or lost a sense, but differs little as a whole: {against}."
    return "stable", f"Any difference is small: {against}."


def _seems_changed(row: Mapping[Any, Any]) -> bool:
    return bool(row["excess"] > row["drift"] and _is_beyond_chance(row))


def _has_a_fate(row: Mapping[Any, Any]) -> bool:
    return any(isinstance(row[fate], str) for fate in ("gained", "lost"))


def _is_beyond_chance(row: Mapping[Any, Any]) -> bool:
    return bool(row["q"] < ALPHA or (_has_a_fate(row) and row["q_senses"] < ALPHA))


def _doubt(row: Mapping[Any, Any], error: float) -> str:
    """Why it cannot be called changed, if anything says so."""
    level = row["drift"]
    if row["excess"] <= level:
        return "It lies within ordinary drift, but too near its edge to be called stable"
    if not _is_beyond_chance(row):
        return "Chance could explain the difference"
    if row["least"] <= level:
        return f"The difference rests on {row['carrier']}"
    if row["confirmed"] <= level:
        return "Other documents do not confirm the difference"
    # Another seed changes the sample only as far as there are other usages to draw.
    undrawn = max(1 - row["usages"] / row["frequency"], 0)
    if row["excess"] - _ANOTHER_SEED * error * np.sqrt(undrawn) <= level:
        return "Another sample of its usages might lie within drift"
    return ""
