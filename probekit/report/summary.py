"""A run's summary, as a table that fits a paper."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

import pandas as pd

from probekit.present.glossary import headings
from probekit.present.wording import count_of
from probekit.report.cells import constant_columns, shown, shown_rows
from probekit.results import Result, Table, WordList

_MOST_ROWS = 30
_OF_ENCODERS = ("encoder", "first", "second", "system")


def summary_of(result: Result, record: Mapping[str, Any]) -> Table | None:
    """With short labels for the encoders. What is the same in every row goes into the caption."""
    if result.summary is None or result.summary.empty:
        return None
    frame = result.summary.dropna(axis=1, how="all").reset_index(drop=True)
    constants = constant_columns(frame, of_any_kind=True)
    # In LaTeX the caption is only a comment, and a draft must show as one.
    constants.pop("share_status", None)
    facts = in_words(constants)
    frame = frame.drop(columns=list(constants))
    short = short_labels(record["encoders"])
    frame = with_short_labels(frame, short)
    facts += [f"{brief} is {label}." for label, brief in short.items() if label != f"hf:{brief}"]
    if len(frame) > _MOST_ROWS:
        facts.append(f"These are the first {_MOST_ROWS} of {count_of(len(frame), 'row')}.")
    return Table(" ".join(facts), frame.head(_MOST_ROWS), "summary")


def unrepeated_summary(result: Result, record: Mapping[str, Any]) -> Table | None:
    """None if the page's next table shows all that the summary does."""
    blocks = (block for section in result.sections for block in section.blocks)
    following = next((block for block in blocks if isinstance(block, Table | WordList)), None)
    if (summary := summary_of(result, record)) and isinstance(following, Table):
        rows = with_short_labels(following.frame, short_labels(record["encoders"])).head(_MOST_ROWS)
        if shown_rows(rows.reindex(columns=summary.frame.columns)) == shown_rows(summary.frame):
            return None
    return summary


def in_words(constants: Mapping[Any, Any]) -> list[str]:
    values = [shown(cell, key) for key, cell in constants.items()]
    return [f"{name}: {value}." for name, value in zip(headings(constants), values, strict=True) if value]


def headings_of(frame: pd.DataFrame, record: Mapping[str, Any]) -> list[str]:
    labels = [*record["encoders"], *short_labels(record["encoders"]).values()]
    return headings(frame.columns, labels)


def with_short_labels(frame: pd.DataFrame, short: Mapping[str, str]) -> pd.DataFrame:
    columns = [column for column in _OF_ENCODERS if column in frame]
    shortened = {column: frame[column].map(lambda label: short.get(label, label)) for column in columns}
    return frame.assign(**shortened).rename(columns=short) if short else frame


def short_labels(labels: Collection[str]) -> dict[str, str]:
    """For those that have one: hf:owner/model is model, and echo:owner/model is echo:model."""
    short = {
        label: re.sub(r"^hf:|(?<=:)hf:", "", re.sub(r"(?<=:)[^:]*/(?=[^/])", "", label)) for label in labels
    }
    uses = Counter(short.values())
    return {label: brief for label, brief in short.items() if brief != label and uses[brief] == 1}
