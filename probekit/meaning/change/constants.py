"""The thresholds of a verdict. `scripts/fit_constants.py` derives the tuned ones from the gold data."""

from dataclasses import dataclass

#: The false discovery rate over all the words.
ALPHA = 0.05
#: For each word's own p-value (after Benjamin et al., 2018). Up to ten words, q then passes too.
STRICT_ALPHA = 0.005


@dataclass(frozen=True)
class VerdictConstants:
    """Tuned on DWUG DE, DWUG EN and NorDiaChange."""

    usages_per_prototype: int = 7
    drift_in_median_excesses: float = 2.0
    drift_quantile_in_text: float = 0.9
    max_drift_of_listed_words: float = 0.1
    default_drift: float = 0.07
    margin_in_standard_errors: float = 0.5


CONSTANTS = VerdictConstants()
