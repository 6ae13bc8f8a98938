"""Vectors for the user's own code."""

import zipfile
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from probekit import defaults
from probekit.analysis.frames import usage_table
from probekit.analysis.sampling import background, by_word
from probekit.api.building import build
from probekit.api.running import PathLike
from probekit.components import Named
from probekit.engine.encoding.cached import CachedEncoder
from probekit.engine.encoding.session import Session
from probekit.engine.encoding.tally import Tally
from probekit.engine.recipe.builder import as_list
from probekit.engine.recipe.expanding import each_read
from probekit.engine.recipe.sources import Source
from probekit.engine.registry import Registry
from probekit.engine.schedule import select_layers
from probekit.errors import ProbekitError
from probekit.notes import Notes, note, with_notes
from probekit.present.caveats import of_provenance
from probekit.protocols import Array, Searchable
from probekit.readers.search import every_usage
from probekit.study import Vectors, bound, fit_on
from probekit.system.files import replacing, user_path
from probekit.usage import Usage


@dataclass(frozen=True)
class Embedding:
    """`vectors` has the shape (usages, layers, dimensions), in input order."""

    vectors: Array
    layers: Array
    ids: Array
    #: The encoder's caveats, each with how many usages it holds for.
    notes: Mapping[str, int]
    #: The forms that each of those is about.
    noted: Mapping[str, Sequence[str]] = field(default_factory=dict)
    #: Doubts about the usages themselves, such as their offsets.
    input_notes: Sequence[str] = ()
    #: A row for each vector.
    usages: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)

    def save(self, path: PathLike) -> None:
        """Overwrites a file only if it holds vectors that this method saved."""
        file = user_path(path)
        arrays: dict[str, Any] = {"vectors": self.vectors, "layers": self.layers, "ids": self.ids}
        is_taken = file.exists() and file.stat().st_size
        if is_taken and not (zipfile.is_zipfile(file) and set(np.load(file).files) == arrays.keys()):
            raise ProbekitError(f"{file} is there already, and holds more than vectors. Choose another name.")
        with replacing(file) as scratch, scratch.open("wb") as stream:
            np.savez(stream, **arrays)


def embed(
    usages: Any,
    encoder: Any = None,
    *,
    read: str | Sequence[str] | None = None,
    word: Any = None,
    layers: Sequence[int] | None = None,
    transforms: Any = (),
    language: str = "en",
    encoding: str = "utf-8",
    device: str | None = None,
    precision: str = "float32",
    scheduler: str | None = None,
) -> Any:
    """An `Embedding`: a vector for each usage and layer. A usage that has none is an error.

    `usages` is any input. Text is searched for the `word`, which may be a list of words. `transforms` are
    applied as in a recipe: through the lens, the vectors are those that senses are found in. A list for
    `read`, or "heads", gives a dictionary with an `Embedding` for each read.
    """
    named = build("encoder", defaults.encoder_for(language) if encoder is None else encoder)
    if named.traits.scope == "word":
        raise ProbekitError(
            f"The vectors of {named.label} compare only within one word, so embed refuses it."
        )
    steps = [build("transform", transform) for transform in as_list(transforms)]
    with Notes().collecting() as notes:
        corpus, words = Source(usages, word, language, encoding).built(Registry())
        if isinstance(corpus.component, Searchable) and not word:
            raise ProbekitError(
                f"{corpus.label} has no columns word and text, so it is not a table of usages. To search it, "
                "name the word with word= or --word."
            )
        listed = list(every_usage(corpus, words))
        note(*of_provenance(corpus.traits.provenance()))
        if not listed:
            raise ProbekitError(with_notes(f"There are no usages in {corpus.label}."))
    with closing(Session.open(device, precision, scheduler)) as session:
        encoders = each_read(named, as_list(read)) if read else [named]
        wanted = [(one, _positions(one, layers, steps)) for one in encoders]
        sample = background(corpus, 0) if "background" in map(fit_on, steps) else ()
        embeddings = {}
        caches = [session.cached(one, positions, [*listed, *sample]) for one, positions in wanted]
        CachedEncoder.share_passes(caches)
        for (one, positions), cached in zip(wanted, caches, strict=True):
            view, tally = session.vectors(one, positions, listed, corpus.label, sample, cached=cached)
            for reason, usage in tally.reasons.items():
                if usage not in sample:
                    raise ProbekitError(
                        f"{usage.where}: {usage.form!r} has no vector, as {reason}. Mend or remove it."
                    )
            embeddings[one.traits.read] = _embedding(view.through(steps), listed, tally, notes)
    is_one = not read or (isinstance(read, str) and len(embeddings) == 1)
    return next(iter(embeddings.values())) if is_one else embeddings


def _positions(encoder: Named[Any], layers: Sequence[int] | None, steps: Sequence[Named[Any]]) -> list[int]:
    """Of the layers, once it is known that the encoder and the transforms can serve."""
    encoder.traits.prepare(True)
    positions = select_layers(encoder, layers or None)
    for at, step in enumerate(steps):
        bound(step, encoder, [encoder.component.layers()[position] for position in positions], steps[:at])
    return positions


def _embedding(view: Vectors, usages: Sequence[Usage], tally: Tally, notes: Sequence[str]) -> Embedding:
    is_by_word = "word" in map(fit_on, view.transforms)
    vectors = _word_by_word(view, usages) if is_by_word else view.read(usages).vectors
    ids = np.array([usage.id or str(position) for position, usage in enumerate(usages, 1)])
    labels = {name: [getattr(usage, name) for usage in usages] for name in ("pos", "sense")}
    table = usage_table(usages, (), **{name: cells for name, cells in labels.items() if any(cells)})
    return Embedding(vectors, np.array(view.layers), ids, tally.notes, tally.noted, notes, table)


def _word_by_word(view: Vectors, usages: Sequence[Usage]) -> Array:
    words = map(view.read, by_word(usages, None, 0).values())
    rows = {usage: row for word in words for usage, row in zip(word.usages, word.vectors, strict=True)}
    if len({row.shape for row in rows.values()}) > 1:
        raise ProbekitError("The transform gives words different widths. Fit it on the background sample.")
    return np.array([rows[usage] for usage in usages])
