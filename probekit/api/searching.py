"""Finding usages, with no model."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from probekit.api.running import PathLike
from probekit.engine.finding import Finding
from probekit.engine.inputs import Request, command_named
from probekit.engine.registry import Registry
from probekit.report.usages_file import check_destination, named_columns, write_usages


def find(
    inputs: Any,
    words: PathLike | Sequence[str] | None = None,
    *,
    language: str = "en",
    usages: int | None = None,
    seed: int = 0,
    out: PathLike | None = None,
    encoding: str = "utf-8",
    **reading: Any,
) -> pd.DataFrame:
    """Every usage of the words, or a sample of `usages` for each, as a table that `senses` can take.

    Other keywords are options of the corpus, such as `where` and `analyser`. Any notes are given as
    warnings, and are in the table's `attrs["notes"]`. Its `attrs["forms"]` counts each word's forms.
    """
    found = finding(
        Request(inputs, words, language, seed=seed, encoding=encoding, reading=reading), usages, out
    )
    frames = list(found.frames())
    if out is not None:
        write_usages(frames, found.names, Path(out))
    table = named_columns(pd.concat(frames, ignore_index=True), found.names)
    table.attrs = {
        "notes": found.notes,
        "formats": found.formats,
        "forms": {w: dict(own.most_common()) for w, own in found.forms.items()},
    }
    for note in found.notes:
        warnings.warn(note, stacklevel=2)
    return table


def finding(request: Request, limit: int | None, out: PathLike | None) -> Finding:
    """The input is read as `senses` would read it."""
    registry = Registry()
    found = Finding(command_named("senses", registry)[1], request, limit, registry)
    if out is not None:
        check_destination(Path(out), found.paths)
    return found
