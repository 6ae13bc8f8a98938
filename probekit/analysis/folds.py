"""Cross-validation folds, grouped by lemma and stratified by class."""

from collections.abc import Sequence

import numpy as np

from probekit.analysis.sampling import lot
from probekit.protocols import Array


def lemma_folds(lemmas: Sequence[str], classes: Array, folds: int, *keys: object) -> Array:
    """A fold for each word. A lemma stays in one fold, and the classes are dealt out evenly."""
    class_of = dict(zip(lemmas, classes.tolist(), strict=True))
    dealt = sorted(class_of, key=lambda lemma: (class_of[lemma], lot(*keys, lemma)))
    fold_of = {lemma: position % folds for position, lemma in enumerate(dealt)}
    return np.array([fold_of[lemma] for lemma in lemmas], int)
