"""Definitions' vectors, in the space of `Space.meanings`."""

from collections.abc import Sequence

import numpy as np

from probekit.errors import Unavailable
from probekit.meaning.space import Space
from probekit.notes import note
from probekit.protocols import Array
from probekit.study import Vectors
from probekit.usage import Gloss, Usage


def vectors_of(glosses: Sequence[Gloss], vectors: Vectors, space: Space) -> dict[Usage, Array]:
    """Through the lens's map. With none, "word: definition" is read as a usage of the word."""
    if not glosses:
        return {}
    if not space.lens or not (mapping := space.lens.to_definitions):
        note(
            f"{vectors.label} has no map to definitions here, so each is read as a usage of its word, which "
            "is less accurate. `probekit train lens` makes a map."
        )
        read = vectors.of_others(glosses, "definitions").read(glosses)
        return dict(zip(read.usages, space.meanings(read), strict=True)) if read.usages else {}
    sentences = vectors.of_sentences(mapping.model, [gloss.with_synonyms for gloss in glosses])
    if sentences.weights != mapping.weights:
        raise Unavailable(
            f"The lens {space.lens.source} was fitted on other weights than {mapping.model} has now. Fit it "
            "again with `probekit train lens`."
        )
    note(f"Definitions are read by {mapping.model}.")
    kept = [gloss for gloss in glosses if gloss.with_synonyms in sentences.vectors]
    rows = np.array([sentences.vectors[gloss.with_synonyms] for gloss in kept])
    return dict(zip(kept, mapping.definitions(rows), strict=True)) if kept else {}
