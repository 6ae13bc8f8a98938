"""The tuned constants of `rank`. `scripts/fit_constants.py` derives them from development words."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RankConstants:
    """A depth is a layer's number over the last layer's. These are BERT's layers 2 to 5, 8 to 10, and 8."""

    spread_depths: tuple[float, float] = (0.15, 0.45)
    core_depths: tuple[float, float] = (0.63, 0.85)
    predictor_centroid_depth: float = 2 / 3
    predictor_profile_weight: float = 3.0
    predictor_centroid_weight: float = 0.7
    predictor_ridge: float = 1.0


RANK = RankConstants()
