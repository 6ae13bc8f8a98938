"""Vectors for the user's own code."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from probekit.analysis.sampling import background, by_word
from probekit.api.running import PathLike, build
from probekit.engine import cache
from probekit.engine.builder import as_list
from probekit.engine.encoding import CachedEncoder
from probekit.engine.inputs import Usages
from probekit.engine.runner import check_precision, open_machines
from probekit.engine.schedule import select_layers
from probekit.errors import ProbekitError
from probekit.protocols import Array, prepare
from probekit.readers.usages import read_usages
from probekit.study import Vectors, bound, fit_on
from probekit.system.files import replacing
from probekit.tokens import language_code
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

    def save(self, path: PathLike) -> None:
        with replacing(Path(path)) as scratch, scratch.open("wb") as stream:
            np.savez(stream, vectors=self.vectors, layers=self.layers, ids=self.ids)


def embed(
    usages: PathLike | pd.DataFrame | Iterable[Usage | Mapping[str, Any]],
    encoder: Any = "bert",
    *,
    layers: Sequence[int] | None = None,
    transforms: Any = (),
    language: str = "en",
    encoding: str = "utf-8",
    device: str | None = None,
    precision: str = "float32",
    scheduler: str | None = None,
) -> Embedding:
    """A vector for each usage and layer. A usage that the encoder cannot give one for is an error.

    `transforms` are applied as in a recipe. With "lens", the vectors are those that senses are found in.
    """
    named, checked, limit = build("encoder", encoder), check_precision(precision), cache.configured_limit()
    if named.traits.scope == "word":
        raise ProbekitError(
            f"The vectors of {named.label} compare only within one word, so embed refuses it."
        )
    steps, doubts = [build("transform", own) for own in as_list(transforms)], list[str]()
    listed = read_usages(usages, encoding, language_code(language), doubts)
    with closing(open_machines(device, scheduler)) as machines:
        prepare(named.component, download=True)
        positions = select_layers(named, layers or None)
        labels = [named.component.layers()[position] for position in positions]
        for at, step in enumerate(steps):
            bound(step, named, labels, steps[:at])
        sample = background(Usages(listed, language), 0) if "background" in map(fit_on, steps) else ()
        cached = CachedEncoder(named, [*listed, *sample], max(positions) + 1, checked)
        tally = cached.fill(machines, f"Encoding with {named.label}")
        for usage in listed if tally.dropped else ():
            if reason := cached.item(usage, machines).declined:
                raise ProbekitError(
                    f"{usage.where}: {usage.form!r} has no vector, as {reason}. Mend or remove it."
                )
        read = partial(cached.read, layers=positions, machines=machines)
        view = Vectors(named, labels, read, machines, sample, labels).through(steps)
        vectors = _word_by_word(view, listed) if "word" in map(fit_on, steps) else view.read(listed).vectors
    if limit is not None:
        cache.prune(limit)
    ids = [usage.id or str(position) for position, usage in enumerate(listed, 1)]
    return Embedding(vectors, np.array(view.layers), np.array(ids), tally.notes, tally.noted, doubts)


def _word_by_word(view: Vectors, usages: Sequence[Usage]) -> Array:
    words = map(view.read, by_word(usages, None, 0).values())
    rows = {usage: row for word in words for usage, row in zip(word.usages, word.vectors, strict=True)}
    if len({row.shape for row in rows.values()}) > 1:
        raise ProbekitError("The transform gives words different widths. Fit it on the background sample.")
    return np.array([rows[usage] for usage in usages])
