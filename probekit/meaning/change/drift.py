"""Ordinary drift: the excess that control words reach merely because the groups differ in style and topic."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from probekit.meaning.change.constants import CONSTANTS, VerdictConstants

#: Fewer control words cannot show what drift is ordinary.
LEAST_CONTROLS = 20


@dataclass(frozen=True)
class Drift:
    """The excess of each control word, with how often it occurs."""

    frequencies: Sequence[int]
    excesses: Sequence[float]
    #: Whether the controls are a text's own vocabulary, and not words that somebody listed.
    is_of_a_text: bool
    #: A word is compared with this many controls, the nearest in frequency.
    neighbours: int

    @property
    def is_measured(self) -> bool:
        return len(self.excesses) >= LEAST_CONTROLS

    def median(self, frequency: int) -> float:
        return float(np.median(self._near(frequency))) if self.is_measured else np.nan

    def level(self, frequency: int, constants: VerdictConstants = CONSTANTS) -> float:
        """A word of this frequency has changed only if its excess is higher."""
        if not self.is_measured:
            return constants.default_drift
        usual = max(constants.drift_in_median_excesses * self.median(frequency), 0)
        if self.is_of_a_text:
            return max(usual, float(np.quantile(self._near(frequency), constants.drift_quantile_in_text)))
        # Listed words may have been picked because they changed, which would overstate the drift.
        return min(usual, constants.max_drift_of_listed_words)

    def _near(self, frequency: int) -> np.ndarray:
        frequencies, excesses = self._arrays
        return excesses[nearest_in_frequency(frequencies, frequency, self.neighbours)]

    @cached_property
    def _arrays(self) -> tuple[np.ndarray, np.ndarray]:
        return np.array(self.frequencies), np.array(self.excesses)


def nearest_in_frequency(frequencies: ArrayLike, frequency: int, count: int) -> np.ndarray:
    """The positions of the `count` nearest, on a log scale."""
    return np.abs(np.log(np.asarray(frequencies) / frequency)).argsort(kind="stable")[:count]
