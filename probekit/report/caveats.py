"""The record of a run, put into sentences for the report and the terminal."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from probekit.present.wording import count_of, usages_of


def skipped(record: Mapping[str, Any]) -> list[str]:
    return [f"{what}. {reason}" for what, reason in by_reason(record["skipped"])]


def by_reason(skips: Iterable[Mapping[str, str]]) -> list[tuple[str, str]]:
    """What was skipped and why, with those whose reasons differ only in a language's code as one."""
    groups: dict[tuple[str, str], list[Mapping[str, str]]] = {}
    for skip in skips:
        reason = re.sub(r"(?<=language) \(\w+\)", "", skip["reason"])
        groups.setdefault((skip["kind"], reason), []).append(skip)
    return [
        (
            f"Skipped the {kind} {', '.join(skip['name'] for skip in names)}",
            reason if names[1:] else names[0]["reason"],
        )
        for (kind, reason), names in groups.items()
    ]


def caveats(record: Mapping[str, Any]) -> list[str]:
    lines = []
    for group in ("corpora", "encoders", "other_data"):
        for label, about in record[group].items():
            lines += [f"{label}: {note}" for note in about["notes"]]
            if about["dropped"]:
                counts = "; ".join(f"{count:,} {reason}" for reason, count in about["dropped"].items())
                lines.append(f"{label}: left out {counts}.")
    return [*lines, *record.get("notes", ()), *of_encodings(record["encodings"])]


def of_encodings(encodings: Iterable[Mapping[str, Any]]) -> list[str]:
    lines = []
    for encoding in encodings:
        pair = f"{encoding['encoder']} on {encoding['corpus']}"
        lines += [
            f"{pair}: dropped {count_of(n, 'usage')}, as {why}." for why, n in encoding["dropped"].items()
        ]
        for note, count in encoding["notes"].items():
            lines.append(f"{pair}: for {usages_of(count, encoding.get('noted', {}).get(note, ()))}, {note}.")
    return lines
