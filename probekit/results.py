"""What an experiment returns: tidy tables, and descriptions of what the report should show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

import pandas as pd
from numpy.typing import ArrayLike

from probekit import moved
from probekit.usage import Usage

__getattr__ = partial(moved.find, __name__)


@dataclass(frozen=True)
class Series:
    """Series with one label share a colour across a figure. `low` and `high` draw an interval."""

    label: str
    x: ArrayLike
    y: ArrayLike
    low: ArrayLike | None = None
    high: ArrayLike | None = None
    style: Literal["line", "dashed", "points", "bars"] = "line"


@dataclass(frozen=True)
class Panel:
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    log_x: bool = False


@dataclass(frozen=True)
class Figure:
    """Saved as `figures/NAME.svg` and `.pdf`."""

    name: str
    caption: str
    panels: Sequence[Panel]


@dataclass(frozen=True)
class Table:
    """A table to read in the report, as opposed to the tidy ones that are saved."""

    caption: str
    frame: pd.DataFrame


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Cluster:
    """Usages, the most typical first. `places` are their positions in the word's scatter plot."""

    title: str
    usages: Sequence[Usage]
    facts: Mapping[str, str] = field(default_factory=dict)
    places: Sequence[tuple[float, float]] = ()


@dataclass(frozen=True)
class WordEntry:
    word: str
    summary: str
    clusters: Sequence[Cluster]


@dataclass(frozen=True)
class WordList:
    """Words that each open to their sentences."""

    caption: str
    entries: Sequence[WordEntry]


Block = str | Figure | Table | Code | WordList


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Result:
    title: str
    #: Plain sentences, which open the report.
    findings: Sequence[str]
    #: Saved as `tables/NAME.csv` and `.tex`.
    tables: Mapping[str, pd.DataFrame]
    sections: Sequence[Section] = ()
    #: A few rows for the terminal.
    summary: pd.DataFrame | None = None
    #: Further text files to save, by file name.
    files: Mapping[str, str] = field(default_factory=dict)
