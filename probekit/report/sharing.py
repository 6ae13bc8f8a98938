"""Shortening paths in saved results, so that sharing them does not reveal the user's folders."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from probekit.results import Result
from probekit.system.paths import portable, shortener
from probekit.usage import Usage


def shareable(result: Result, record: Mapping[str, Any], users_text: str) -> tuple[Result, Mapping[str, Any]]:
    """The result and the record with shortened paths, for every file but `run.json`."""
    recipe = record["recipe"]
    return rewritten(result, shortener(recipe, users_text)), rewritten(record, shortener(recipe))


def for_run_json(record: Mapping[str, Any]) -> dict[str, Any]:
    """The record with shortened labels but working paths, so that its recipe can run again."""
    shorten = shortener(record["recipe"])
    return dict(rewritten(record, lambda text: portable(text) if Path(text).is_absolute() else shorten(text)))


def rewritten(value: Any, rewrite: Callable[[str], str]) -> Any:
    """A copy, with every string rewritten. Of a usage, only the source is."""
    if isinstance(value, str):
        return rewrite(value)
    if isinstance(value, Usage):
        source = rewrite(value.source)
        return value if source == value.source else replace(value, source=source, origin=None)
    if isinstance(value, pd.DataFrame):
        frame = value.rename(columns=lambda column: rewritten(column, rewrite))
        for at, (_, cells) in enumerate(value.items()):
            if cells.dtype.kind == "O":
                frame.isetitem(at, pd.Series(rewritten(cells, rewrite), cells.index, object).array)
        return frame
    if isinstance(value, np.ndarray | pd.Series | pd.Index) and value.dtype.kind in "OU":
        return rewritten(value.tolist(), rewrite)
    if isinstance(value, Mapping):
        return {rewritten(key, rewrite): rewritten(inner, rewrite) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        items = [rewritten(item, rewrite) for item in value]
        return tuple(items) if isinstance(value, tuple) else items
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{f.name: rewritten(getattr(value, f.name), rewrite) for f in fields(value)})
    return value
