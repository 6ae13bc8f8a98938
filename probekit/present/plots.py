"""From tidy tables to plots. Columns named `low` and `high` draw intervals."""

from collections.abc import Sequence
from typing import Literal

import pandas as pd

from probekit.results import Figure, Panel, Series


def panels(
    frame: pd.DataFrame,
    y: str,
    y_label: str,
    lines: str | Sequence[str],
    *,
    x: str = "layer",
    per: Sequence[str] = ("corpus", "encoder"),
    style: Literal["line", "dashed", "points", "bars"] = "line",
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


def layer_plot(name: str, caption: str, means: pd.DataFrame, y: str, y_label: str, lines: str) -> Figure:
    """A panel for each corpus and encoder, with a line for each value in the column `lines`."""
    return Figure(name, caption, panels(means, y, y_label, lines))


def shares_panel(
    word: str, x_label: str, shares: pd.DataFrame, x: str, are_ordered: bool | None = None
) -> Panel:
    """One word's senses by group: lines if the groups are in order, as numbers are, and otherwise bars."""
    if are_ordered is None:
        are_ordered = shares[x].nunique() > 2 and bool(shares[x].astype(str).str.match(r"\d").all())
    shares = shares.assign(**{x: _to_scale(shares[x])}) if are_ordered else shares
    series = [
        Series(str(sense), rows[x], rows.share, rows.low, rows.high, "line" if are_ordered else "bars")
        for sense, rows in shares.groupby("sense", sort=False)
        if rows.share.any()
    ]
    return Panel(word, x_label[:1].upper() + x_label[1:], "Share of the usages", series)


def _to_scale(groups: pd.Series) -> pd.Series:
    """Years, decades and dates as numbers, so that a gap in time shows. Other names stay as they are."""
    names = groups.astype(str)
    if names.str.fullmatch(r"\d+(\.\d+)?|\d{3}0s").all():
        return names.str.rstrip("s").astype(float)
    parts = names.str.extract(r"^(\d{4})-(0[1-9]|1[0-2])(?:-(\d\d))?$").astype(float)
    years = parts[0] + (parts[1] - 1) / 12 + (parts[2].fillna(1) - 1) / 366
    # Within a few years, the dates' own names say more than fractions of a year.
    return years if years.notna().all() and years.max() - years.min() >= 3 else groups
