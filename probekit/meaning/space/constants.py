"""The tuned constants of sense induction. `scripts/fit_constants.py` derives them from development words."""

from dataclasses import dataclass


@dataclass(frozen=True)
class InducerConstants:
    """For the form correction, and for the clusterer `merging`."""

    form_share_removed: float = 0.5
    form_prior_usages: float = 2
    threshold: float = 0.35
    threshold_slope: float = 0.4
    typical_word_cosine: float = 0.43
    min_size_per_root_of_usages: float = 1 / 3
    reassignment_margin: float = 0.03
    reassignment_passes: int = 3


@dataclass(frozen=True)
class CalibrationConstants:
    """The cosines are BERT's. At these scales, four in five of its monosemous words get one sense."""

    word_cosine_in_text: float = 0.361
    word_cosine_in_bundled_sample: float = 0.394
    sense_cosine_in_lens: float = 0.699
    scale_without_lens: float = 1.0
    scale_in_lens: float = 0.76
    scale_exponent: float = 0.375


INDUCER = InducerConstants()
CALIBRATION = CalibrationConstants()
