"""Vectors with a dimension for each substitute of one word (McCarthy, Apidianaki and Erk, 2016)."""

from collections.abc import Mapping, Sequence

import numpy as np

from probekit import Encoded


def from_weights(weights: Sequence[Mapping[str, float]], why_empty: str) -> Encoded:
    """A usage with no substitutes is declined."""
    substitutes = sorted({substitute for of_usage in weights for substitute in of_usage})
    vectors = np.array(
        [[[of_usage.get(substitute, 0.0) for substitute in substitutes]] for of_usage in weights]
    )
    return Encoded(vectors, {index: why_empty for index, of_usage in enumerate(weights) if not of_usage})
