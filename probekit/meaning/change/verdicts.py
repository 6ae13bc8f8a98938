"""The rules that call a word changed, stable or unclear."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from probekit.analysis.stats import adjust_fdr
from probekit.meaning.change.comparison import Comparison
from probekit.meaning.change.constants import ALPHA, CONSTANTS, STRICT_ALPHA, VerdictConstants
from probekit.meaning.change.drift import Drift

VERDICTS = ("changed", "unclear", "stable", "too few")
#: In standard errors, a one-sided 95% bound.
_UPPER_BOUND = 1.645
#: A difference rests on a source that carries this share of its excess.
_MUCH = 1 / 3
#: A pilot sample's drift may be out by this factor.
_PILOT_ERROR = 1.5
_UNTESTED = " There are too few documents to test whether other texts of these groups would differ too."


class Reason(Enum):
    """Each is a plain clause and the figures behind it. All but three leave the verdict unclear."""

    BEYOND_DRIFT = "{beyond}", "{confirmed}"
    SMALL = "is small{here}", ": under {word.small:.2f}, with 95% confidence"
    NO_SCORE = "There is no score", "."
    NEAR_DRIFT = "the usages show neither change nor stability", ": the excess may be {word.highest:.2f}"
    NOT_SIGNIFICANT = "the difference may be chance", "{p}"
    ONE_CARRIER = "the difference rests on {word.effect.carrier}", ", without which it is {least}"
    BARELY = "the difference is barely above drift", ": without its most influential source it is {least}"
    SAMPLING_ERROR = "the difference is barely above drift", ": another sample might lie within it"
    FEW_AUTHORS = "the authors are too few to stand for the groups", ""
    ONE_GROUP = "the use in {word.apart} alone may differ", ": its own excess is {word.excess_apart:.2f}"
    NOT_CONFIRMED = "held-out documents do not confirm the difference", ": there it is {held_out}"
    ONLY_A_USE = "the use “{word.confined_use}” may have come or gone", ""


_CLEAR = {Reason.BEYOND_DRIFT: "changed", Reason.SMALL: "stable", Reason.NO_SCORE: "too few"}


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
        by_senses = self.has_confined_sense and is_significant(self.p_senses, self.q_senses)
        return is_significant(self.score.p, self.q) or by_senses

    @property
    def verdict(self) -> str:
        return _CLEAR.get(self.reason, "unclear")

    @property
    def is_close_to_drift(self) -> bool:
        """Whether a somewhat higher or lower drift would give another verdict."""
        others = (replace(self, drift=self.drift * factor) for factor in (_PILOT_ERROR, 1 / _PILOT_ERROR))
        return any(other.verdict != self.verdict for other in others)

    @property
    def why_unclear(self) -> str:
        clause: str = self.reason.value[0]
        return clause.format(word=self)

    @property
    def small(self) -> float:
        """A stable word's excess is under this."""
        return max(self.drift, self.constants.default_drift)

    @property
    def highest(self) -> float:
        """The excess's upper bound, or one group's excess if that is higher."""
        return max(self.effect.excess + _UPPER_BOUND * np.nan_to_num(self.effect.error), self.excess_apart)

    @property
    def reason(self) -> Reason:
        excess, error = self.effect.excess, np.nan_to_num(self.effect.error)
        if not np.isfinite(excess):
            return Reason.NO_SCORE
        if excess > self.drift and self.differs:
            return self._doubt(error) or Reason.BEYOND_DRIFT
        if excess > self.small and self.effect.least <= self.drift / 2:
            return Reason.ONE_CARRIER
        if self.excess_apart >= max(self.small, 2 * excess):
            return Reason.ONE_GROUP
        if self.highest >= self.small:
            return Reason.NOT_SIGNIFICANT if excess > self.drift else Reason.NEAR_DRIFT
        # The excess has passed an equivalence test, but a mean can hide a small use that came or went.
        return Reason.ONLY_A_USE if self.confined_use else Reason.SMALL

    def _doubt(self, error: float) -> Reason | None:
        """Why a significant difference beyond drift may still be no change."""
        if self.effect.least <= self.drift:
            carried = self.effect.excess - self.effect.least
            return Reason.ONE_CARRIER if carried >= _MUCH * self.effect.excess else Reason.BARELY
        if self.has_few_authors:
            return Reason.FEW_AUTHORS
        if self.confirmed <= self.drift:
            return Reason.NOT_CONFIRMED
        # The finite population correction: another sample differs only as far as other usages are left.
        undrawn = max(1 - self.usages / self.frequency, 0)
        margin = self.constants.margin_in_standard_errors * error * np.sqrt(undrawn)
        return Reason.SAMPLING_ERROR if self.effect.excess - margin <= self.drift else None


def reason_in_words(word: WordChange, p_is_valid: bool) -> str:
    template = "".join(word.reason.value)
    if word.reason is Reason.NO_SCORE:
        return word.why_no_score or template
    excess, p = word.effect.excess, f"p = {word.score.p:.3g} and q = {word.q:.3g}"
    # Enough decimals to tell the excess from the drift.
    fewest = 3 if word.reason is Reason.BARELY else 2
    digits = next((n for n in range(fewest, 9) if f"{excess:.{n}f}" != f"{word.drift:.{n}f}"), fewest)
    ending = template.format(
        word=word,
        least=f"{word.effect.least:z.{digits}f}",
        held_out=f"{word.confirmed:z.{digits}f}",
        beyond="beyond chance" if p_is_valid else "holds in these texts",
        confirmed=", on other documents too" if np.isfinite(word.confirmed) else "",
        here="" if p_is_valid else " in these texts",
        p=f": {p}, where a change needs {STRICT_ALPHA} and {ALPHA}" if p_is_valid else "",
    )
    place = f"{'above' if excess > word.drift else 'within'} ordinary drift ({word.drift:.{digits}f})"
    link = "but" if word.verdict == "unclear" else "and"
    caveat = _UNTESTED if word.verdict == "changed" and not p_is_valid else ""
    return f"Its excess of {excess:z.{digits}f} is {place}, {link} {ending}.{caveat}"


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
