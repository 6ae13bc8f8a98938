"""One verdict for each word, against the corpus's ordinary drift in style and topic."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

Verdict = Literal["changed", "unclear", "stable", "too few"]
#: For q, which allows for the number of words.
ALPHA = 0.05
#: For each word's own p (after Benjamin et al., 2018). Up to ten words, q then passes too.
STRICT_ALPHA = 0.005
#: Fewer words cannot show what drift is ordinary.
LEAST_CONTROLS = 20
#: Drift ends at so many times the median word's excess, and in running text above this share of the words.
_TIMES_THE_MEDIAN, _ORDINARY_SHARE = 2.0, 0.9
#: In DWUG DE and EN, nine in ten of the words that changed least stay under the first. Listed words may have
#: been picked for changing, so their drift counts as no more than the second.
STAND_IN, _MOST_FROM_A_LIST = 0.07, 0.1
#: In standard errors: what another sample may take from the excess, and a one-sided 95% bound.
_ANOTHER_SEED, _ONE_SIDED = 0.5, 1.645
_UNTESTED = "There are too few documents to test whether other texts of these groups would differ too."


@dataclass(frozen=True)
class Drift:
    """The excess of control words, with how often each occurs."""

    frequencies: Sequence[int]
    excesses: Sequence[float]
    #: Whether they are a text's own vocabulary, and not words that somebody listed.
    is_of_a_text: bool
    #: A word is set against so many of those nearest to it in frequency.
    neighbours: int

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
        return np.array(self.excesses)[nearest_in_frequency(self.frequencies, frequency, self.neighbours)]


def nearest_in_frequency(frequencies: Sequence[int], frequency: int, count: int) -> np.ndarray:
    """Their positions."""
    return np.abs(np.log(np.array(frequencies) / frequency)).argsort(kind="stable")[:count]


def is_significant(p: float, q: float) -> bool:
    return bool(p <= STRICT_ALPHA and q < ALPHA)


def differs(row: Mapping[Any, Any]) -> bool:
    """Whether permutations tell the word's sides apart, as a whole or by a sense that came or went."""
    by_senses = _has_a_fate(row) and is_significant(row["p_senses"], row["q_senses"])
    return is_significant(row["p"], row["q"]) or by_senses


def verdict(row: Mapping[Any, Any], permutes_documents: bool) -> tuple[Verdict, str]:
    """From a word's row in the ranking, with its reason."""
    excess, level, error = row["excess"], row["drift"], np.nan_to_num(row["error"])
    if not np.isfinite(excess):
        return "too few", row["reason"]
    against = f"its excess is {excess:z.2f}, and ordinary drift reaches {level:.2f}"
    untested = "" if permutes_documents else f" {_UNTESTED}"
    if not (doubt := _doubt(row, error)):
        confirmed = ", on other documents too," if np.isfinite(row["confirmed"]) else ""
        beyond = "chance and drift" if permutes_documents else "drift in these texts"
        return "changed", f"It differs{confirmed} by more than {beyond}: {against}.{untested}"
    seems_changed = excess > level and row["differs"]
    if seems_changed or excess + _ONE_SIDED * error >= max(level, STAND_IN):
        return "unclear", f"{doubt}: {against}."
    if _has_a_fate(row):
        return "unclear", f"A sense may have come or gone, but it differs little as a whole: {against}."
    return "stable", f"Any difference{'' if permutes_documents else ' in these texts'} is small: {against}."


def _has_a_fate(row: Mapping[Any, Any]) -> bool:
    return any(isinstance(row[fate], str) for fate in ("gained", "lost"))


def _doubt(row: Mapping[Any, Any], error: float) -> str:
    """Why it cannot be called changed, if anything says so."""
    level = row["drift"]
    if row["excess"] <= level:
        return "It lies within ordinary drift, but too near its edge to be called stable"
    if not row["differs"]:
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
