"""A verdict's reason, as a sentence."""

import numpy as np

from probekit.meaning.change.verdicts import Reason, WordChange

_OPENINGS = {
    Reason.BEYOND_DRIFT: "It differs{confirmed} by more than {chance}drift{here}",
    Reason.SMALL: "Any difference{here} is small",
    Reason.NEAR_DRIFT: "It lies within ordinary drift, but too near the threshold to be called stable",
    Reason.NOT_SIGNIFICANT: "Chance could explain the difference",
    Reason.ONE_CARRIER: "The difference rests on {carrier}",
    Reason.NOT_CONFIRMED: "The held-out documents do not confirm the difference",
    Reason.SAMPLING_ERROR: "Another sample of its usages might lie within drift",
    Reason.ONLY_A_SENSE: "A sense may have come or gone, but the word differs little as a whole",
}
_UNTESTED = " There are too few documents to test whether other texts of these groups would differ too."


def reason_in_words(word: WordChange, p_is_valid: bool) -> str:
    if word.reason is Reason.NO_SCORE:
        return word.why_no_score
    opening = _OPENINGS[word.reason].format(
        confirmed=", on other documents too," if np.isfinite(word.confirmed) else "",
        chance="chance and " if p_is_valid else "",
        here="" if p_is_valid else " in these texts",
        carrier=word.effect.carrier,
    )
    numbers = f"its excess is {word.effect.excess:z.2f}, and ordinary drift reaches {word.drift:.2f}"
    caveat = _UNTESTED if word.verdict == "changed" and not p_is_valid else ""
    return f"{opening}: {numbers}.{caveat}"
