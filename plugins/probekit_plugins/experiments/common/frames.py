"""From rows to tidy tables, and from tidy tables to plots."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from probekit.results import Panel, Series
from probekit.stats import Estimate

_WHOLE_NUMBERS = (
    "layer",
    "k",
    "words",
    "usages",
    "senses",
    "sense_count",
    "components",
    "published_layer",
    "published_words",
)


def tidy(rows: Iterable[Mapping[str, Any]], columns: Sequence[str] = ()) -> pd.DataFrame:
    """`columns` come first, and exist even with no rows. Counts stay whole beside empty cells."""
    frame = pd.DataFrame(list(rows))
    frame = frame.reindex(columns=list(dict.fromkeys([*columns, *frame.columns])))
    for column in set(_WHOLE_NUMBERS) & set(frame.columns):
        known = frame[column].dropna()
        if frame[column].dtype == float and len(known) < len(frame) and (known % 1 == 0).all():
            frame[column] = frame[column].astype("Int64")
    return frame


def estimated(name: str, estimate: Estimate) -> dict[str, Any]:
    return {name: estimate.value, "low": estimate.low, "high": estimate.high, "words": estimate.n}


def described(row: Any, name: str) -> str:
    """A row's value and interval, in words."""
    return str(Estimate(row[name], row["low"], row["high"], 0))


def p_in_words(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def panels(
    frame: pd.DataFrame,
    y: str,
    y_label: str,
    lines: str | Sequence[str],
    *,
    x: str = "layer",
    per: Sequence[str] = ("corpus", "encoder"),
    style: Any = "line",
) -> list[Panel]:
    """A panel for each combination of `per`, with a series for each combination of `lines`."""
    result = []
    for title, rows in frame.dropna(subset=[x, y]).groupby(list(per), sort=False):
        series = [
            Series(", ".join(map(str, label)), part[x], part[y], part.get("low"), part.get("high"), style)
            for label, part in rows.groupby([lines] if isinstance(lines, str) else list(lines), sort=False)
        ]
        result.append(Panel(" · ".join(map(str, title)), x.replace("_", " ").capitalize(), y_label, series))
    return result


def listed(items: Iterable[object], most: int = 5) -> str:
    """Such as "a, b and c", or "a, b and 7 more"."""
    names = [str(item) for item in items]
    if len(names) > most + 1:
        names = [*names[:most], f"{len(names) - most} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def ranges(layers: Sequence[Any]) -> str:
    """Such as "layers 0 to 3 and 7"."""
    runs: list[list[Any]] = []
    for layer in layers:
        if runs and not isinstance(layer, str) and layer == runs[-1][-1] + 1:
            runs[-1].append(layer)
        else:
            runs.append([layer])
    parts = [f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return f"layer{'s' * (len(layers) > 1)} {listed(parts, 20)}" if layers else "no layer"
