"""What a reader must know about the words, lexicons and layers behind a number."""

from collections.abc import Callable, Mapping, Sequence

import pandas as pd

from probekit.analysis.lexicons import Lookup
from probekit.analysis.pools import POLY_BANDS, Pools
from probekit.present.wording import layers_in_words, listed, setting_of
from probekit.protocols import Layer
from probekit.study import Vectors
from probekit.usage import Provenance


def of_provenance(provenance: Provenance) -> list[str]:
    return [*provenance.notes, *(f"Left out {count:,} {what}." for what, count in provenance.dropped.items())]


def of_lookup(what: str, lookup: Lookup) -> str:
    return f"{what} are from {lookup.source}, which has {len(lookup.values):,} of the {lookup.asked:,} words."


def of_pools(pools: Pools) -> list[str]:
    notes = []
    if counts := pools.counts:
        bands = ", ".join(f"{pools.sizes[band]:,} {band}" for band in POLY_BANDS)
        mono, unknown = pools.sizes["mono"], counts.asked - len(counts.values)
        notes.append(
            f"Its pools have {mono:,} mono and {sum(pools.sizes.values()) - mono:,} poly words ({bands}), "
            f"with sense counts from {counts.source}."
        )
        if unknown:
            notes.append(f"{unknown:,} words with no sense count are left out.")
    if pools.sampled_to:
        notes.append(f"Each pool and band is cut to a random sample of {pools.sampled_to} words.")
    return notes


def of_gaps(words: pd.DataFrame) -> list[str]:
    """Notes that name the words with no value."""
    groups = words.groupby(["corpus", "encoder", "reason"], sort=False).word
    return [
        f"On {setting_of(corpus, encoder)}, there is no value for {listed(names.unique())}, as {reason}."
        for (corpus, encoder, reason), names in groups
    ]


def of_layers(
    vectors: Vectors, used: Callable[[Sequence[Layer]], Mapping[str, Sequence[Layer]]]
) -> list[str]:
    """A warning if the recipe changes a measure. `used` gives the layers that each measure picks."""
    usual = used(vectors.all_layers)
    changes = [
        f"{measure} comes from {layers_in_words(layers)} in place of {layers_in_words(usual[measure])}"
        for measure, layers in used(vectors.layers).items()
        if list(layers) != list(usual[measure])
    ]
    if vectors.transforms:
        changes.append(f"the vectors go through {listed(named.label for named in vectors.transforms)}")
    warning = (
        f"The recipe's layers or transforms change what is measured with {vectors.label}: "
        f"{'; '.join(changes)}. The defaults and the documented accuracy were not established for that."
    )
    return [warning] if changes else []
