"""What was found in each group, which the user is told before any model loads."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from probekit.meaning.change import LEAST_USAGES, Sample, Settled
from probekit.notes import note
from probekit.present.found import not_found
from probekit.present.wording import count_of, listed
from probekit.results import Section, Table

_MOST_LISTED = 300


def table(corpus: str, samples: Mapping[str, Sample], groups: Settled, names_words: bool) -> pd.DataFrame:
    """A row for each word and group. Notes name the words that fall short, if they were asked for."""
    rows, thin = [], []
    for word, sample in samples.items():
        forms = listed((f"{form} ({count:,})" for form, count in sample.forms.items()), 6)
        drawn, kept = Counter(sample.group_of.values()), sample.groups_in(list(sample.usages))
        for group in groups.in_order:
            usages = drawn[group] if sample.can_be_compared else 0
            lack = f"it has {sample.distinct[group]} of the {LEAST_USAGES} distinct usages needed"
            alone = None if sample.can_be_compared else "no other group has enough"
            reason = alone if group in kept else lack
            rows.append((corpus, word, group, sample.found.get(group, 0), usages, reason, forms))
        short = [f"{group} ({count})" for group, count in sample.distinct.items() if group not in kept]
        if sample.forms and short:
            thin.append((sample.can_be_compared, f"{word} in {listed(short, 3)}"))
    if names_words:
        _note_shortages(samples, thin)
    elif rare := sum(not sample.can_be_compared for sample in samples.values()):
        note(f"Not screened: {count_of(rare, 'word')} with under {LEAST_USAGES} distinct usages a group.")
    return pd.DataFrame(rows, columns=["corpus", "word", "group", "found", "usages", "reason", "forms"])


def too_few(word: str, sample: Sample) -> dict[str, Any]:
    """The row of a word that cannot be compared."""
    counts = listed((f"{count} in {group}" for group, count in sample.distinct.items()), 4)
    reason = f"It needs {LEAST_USAGES} distinct usages in each of two groups, and has {counts}."
    return {"word": word, "usages": 0, "frequency": sample.frequency, "reason": reason}


def _note_shortages(samples: Mapping[str, Sample], thin: Sequence[tuple[bool, str]]) -> None:
    note(*not_found([word for word, sample in samples.items() if not sample.forms]))
    if pooled := [word for word, s in samples.items() if any(pool[1:] for pool in s.members.values())]:
        note(f"Neighbouring periods with under {LEAST_USAGES} usages are pooled for {listed(pooled, 20)}.")
    for is_compared, fate in ((False, "Not compared"), (True, "Left out of some groups")):
        if words := [sizes for word, sizes in thin if word == is_compared]:
            more = f"; and {len(words) - 20} more, in the table found" if len(words) > 20 else ""
            note(f"{fate}, with under {LEAST_USAGES} distinct usages: {'; '.join(words[:20])}{more}.")


def by_group(found: pd.DataFrame) -> pd.DataFrame:
    sums = {
        "words": ("usages", lambda usage: int((usage > 0).sum())),
        "found": ("found", "sum"),
        "usages": ("usages", "sum"),
    }
    return found.groupby("group", sort=False).agg(**sums).reset_index()


def section(found: pd.DataFrame) -> Section:
    sums = {"found": ("found", "sum"), "usages": ("usages", "sum"), "forms": ("forms", "first")}
    words = found.groupby(["corpus", "word"], sort=False).agg(**sums).reset_index().drop(columns="corpus")
    listing = [Table("Every word that was looked for.", words)] if len(words) <= _MOST_LISTED else []
    return Section("What was found", [Table("Each group.", by_group(found)), *listing])
