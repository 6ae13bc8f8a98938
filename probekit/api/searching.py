"""Finding usages, with no model."""

from pathlib import Path
from typing import Any

import pandas as pd

from probekit.analysis.frames import stacked
from probekit.api.running import PathLike
from probekit.components import Named
from probekit.engine.finding import Finding
from probekit.engine.recipe.sources import Source
from probekit.engine.registry import Registry
from probekit.notes import note
from probekit.protocols import Corpus
from probekit.report.usages_file import check_destination, keep_receipt, named_columns, write_usages


def find(
    inputs: Any,
    words: Any = None,
    *,
    language: str = "en",
    usages: int | None = None,
    seed: int = 0,
    out: PathLike | None = None,
    encoding: str = "utf-8",
    **reading: Any,
) -> pd.DataFrame:
    """Every usage of the words, or a sample of `usages` for each, as a table that other functions take.

    `inputs` are paths, a DataFrame, sentences or a corpus's name. Other keywords are options of the corpus,
    such as `where`. Notes are given as warnings. The table's `attrs` has "notes", "forms" and "formats".
    """
    found = Finding(Source(inputs, words, language, encoding, reading), usages, seed, Registry())
    if out is not None:
        check_destination(Path(out), found.paths)
    frames = list(found.frames())
    if out is not None:
        write_usages(frames, found.names, Path(out))
        keep_receipt(Path(out))
    table = named_columns(stacked(frames), found.names)
    forms = {word: dict(counts.most_common()) for word, counts in found.forms.items()}
    table.attrs = {"notes": list(found.notes), "formats": found.formats, "forms": forms}
    note(*found.notes)
    return table


def corpus_of(inputs: Any, *, language: str = "en", encoding: str = "utf-8", **reading: Any) -> Named[Corpus]:
    """The corpus that a command would make of these inputs, for a recipe's `corpora`."""
    return Source(inputs, None, language, encoding, reading).built(Registry())[0]
