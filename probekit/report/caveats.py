"""The record of a run, put into sentences for the report and the terminal."""

from collections.abc import Iterable, Mapping
from typing import Any

from probekit.present.wording import count_of, usages_of, with_language


def skipped(record: Mapping[str, Any]) -> list[str]:
    return [f"{what}. {reason}" for what, reason in by_reason(record["skipped"])]


def by_reason(skips: Iterable[Mapping[str, str]]) -> list[tuple[str, str]]:
    """What was skipped and why. Those with one reason are listed together."""
    groups: dict[tuple[str, str], list[str]] = {}
    for skip in skips:
        name = with_language(skip["name"], skip.get("language"))
        groups.setdefault((skip["kind"], skip["reason"]), []).append(name)
    return [(f"Skipped the {kind} {', '.join(names)}", reason) for (kind, reason), names in groups.items()]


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
