"""Change of meaning between groups of usages: samples, tests, verdicts and trends."""

from typing import TYPE_CHECKING

from probekit.lazy import public_names

if TYPE_CHECKING:
    from probekit.meaning.change.comparer import Comparer, change_points, ranking
    from probekit.meaning.change.documents import Documents
    from probekit.meaning.change.groups import Grouping, Settled
    from probekit.meaning.change.held_vectors import HeldVectors
    from probekit.meaning.change.permutation import (
        LEAST_COSINE,
        Distance,
        cosine_if_alike,
        distance_of,
        mean_cosines,
        prototype_distances,
        side_means,
    )
    from probekit.meaning.change.sampler import (
        CONTROLS_OF_A_WORD,
        Sampler,
        Samples,
        SamplingOptions,
        controls_for,
    )
    from probekit.meaning.change.samples import LEAST_USAGES, Sample
    from probekit.meaning.change.stories import Placed
    from probekit.meaning.change.verdicts import (
        ALPHA,
        LEAST_CONTROLS,
        STAND_IN,
        STRICT_ALPHA,
        Drift,
        nearest_in_frequency,
    )
else:
    __getattr__, __all__ = public_names(__name__)
