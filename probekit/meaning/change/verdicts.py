"""The rules that call a word changed, stable or unclear."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal

import numpy as np

from probekit.analysis.stats import adjust_fdr
from probekit.meaning.change.comparison import Comparison
from probekit.meaning.change.constants import ALPHA, CONSTANTS, STRICT_ALPHA, VerdictConstants
from probekit.meaning.change.drift import Drift

Verdict = Literal["changed", "unclear", "stable", "too few"]
VERDICTS: tuple[Verdict, ...] = ("changed", "unclear", "stable", "too few")
#: In standard errors, a one-sided 95% bound.
_UPPER_BOUND = 1.645


class Reason(Enum):
    BEYOND_DRIFT = auto()
    SMALL = auto()
    NO_SCORE = auto()
    # The rest leave the verdict unclear.
    NEAR_DRIFT = auto()
    NOT_SIGNIFICANT = auto()
    ONE_CARRIER = auto()
    NOT_CONFIRMED = auto()
    SAMPLING_ERROR = auto()
    ONLY_A_SENSE = auto()


_CLEAR: dict[Reason, Verdict] = {
    Reason.BEYOND_DRIFT: "changed",
    Reason.SMALL: "stable",
    Reason.NO_SCORE: "too few",
}


@dataclass(frozen=True, kw_only=True)
class WordChange(Comparison):
    """A word's comparison, judged beside the other words and the controls."""

    q: float
    q_senses: float
    #: The excess that the word must pass, and the median excess of its controls.
    drift: float
    shift: float
    constants: VerdictConstants

    @property
    def differs(self) -> bool:
        """Whether a permutation test tells the sides apart, as a whole or by a sense that came or went."""
        by_senses = bool(self.gained or self.lost) and is_significant(self.p_senses, self.q_senses)
        return is_significant(self.score.p, self.q) or by_senses

    @property
    def verdict(self) -> Verdict:
        return _CLEAR.get(self.reason, "unclear")

    @property
    def reason(self) -> Reason:
        excess, error = self.effect.excess, np.nan_to_num(self.effect.error)
        if not np.isfinite(excess):
            return Reason.NO_SCORE
        if excess > self.drift and self.differs:
            return self._doubt(error) or Reason.BEYOND_DRIFT
        if excess + _UPPER_BOUND * error >= max(self.drift, self.constants.default_drift):
            return Reason.NOT_SIGNIFICANT if excess > self.drift else Reason.NEAR_DRIFT
        return Reason.ONLY_A_SENSE if self.gained or self.lost else Reason.SMALL

    def _doubt(self, error: float) -> Reason | None:
        """Why a significant difference beyond drift may still be no change."""
        if self.effect.least <= self.drift:
            return Reason.ONE_CARRIER
        if self.confirmed <= self.drift:
            return Reason.NOT_CONFIRMED
        # The finite population correction: another sample differs only as far as other usages are left.
        undrawn = max(1 - self.usages / self.frequency, 0)
        margin = self.constants.margin_in_standard_errors * error * np.sqrt(undrawn)
        return Reason.SAMPLING_ERROR if self.effect.excess - margin <= self.drift else None


def is_significant(p: float, q: float) -> bool:
    return bool(p <= STRICT_ALPHA and q < ALPHA)


def judge(
    words: Sequence[Comparison],
    drift: Drift,
    other_p: Sequence[float],
    constants: VerdictConstants = CONSTANTS,
) -> list[WordChange]:
    """The words, most changed first. q also allows for `other_p`, of the words that were screened out."""
    q = adjust_fdr([*(word.score.p for word in words), *other_p])
    # The other words have no senses, and count as tests that failed.
    q_senses = adjust_fdr([word.p_senses for word in words] + [1.0] * len(other_p))
    judged = [
        WordChange(
            **vars(word),
            q=q[at],
            q_senses=q_senses[at],
            drift=drift.level(word.frequency, constants) if word.has_excess else np.nan,
            shift=drift.median(word.frequency) if word.has_excess else np.nan,
            constants=constants,
        )
        for at, word in enumerate(words)
    ]
    return sorted(judged, key=lambda word: (np.nan_to_num(-word.score.value, nan=np.inf), word.word))
