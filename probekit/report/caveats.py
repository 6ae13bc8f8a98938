"""The record of a run, put into sentences for the report and the terminal."""

from collections.abc import Mapping
from typing import Any

from probekit.present.wording import count_of, usages_of


def skipped(record: Mapping[str, Any]) -> list[str]:
    return [f"Skipped the {skip['kind']} {skip['name']}. {skip['reason']}" for skip in record["skipped"]]


def caveats(record: Mapping[str, Any]) -> list[str]:
    lines = []
    for group in ("corpora", "encoders", "other_data"):
        for label, about in record[group].items():
            lines += [f"{label}: {note}" for note in about["notes"]]
            if about["dropped"]:
                counts = "; ".join(f"{count:,} {reason}" for reason, count in about["dropped"].items())
                lines.append(f"{label}: left out {counts}.")
    for encoding in record["encodings"]:
        pair = f"{encoding['encoder']} on {encoding['corpus']}"
        lines += [
            f"{pair}: dropped {count_of(n, 'usage')}, as {why}." for why, n in encoding["dropped"].items()
        ]
        for note, count in encoding["notes"].items():
            lines.append(f"{pair}: for {usages_of(count, encoding.get('noted', {}).get(note, ()))}, {note}.")
    return lines
