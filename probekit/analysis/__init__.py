"""Numbers from usages, vectors and frames. Everything here is seeded, and opens no file."""

from typing import TYPE_CHECKING

from probekit.lazy import public_names

if TYPE_CHECKING:
    from probekit.analysis.layers import at_typical_layer, contextual, depths, typical_layer
    from probekit.analysis.lexicons import Lookup, frequencies, sense_counts
    from probekit.analysis.scores import Jackknife, best_threshold, lemma_folds
    from probekit.analysis.senses import by_size, leaves, require_usages
    from probekit.analysis.spaces import UNSCALED, Pca, Scale, plane
else:
    __getattr__, __all__ = public_names(__name__)
