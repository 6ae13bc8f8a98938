"""The tables of what was found in each group."""

from collections import Counter

import pandas as pd

from probekit.meaning.change import LEAST_USAGES, Selection
from probekit.present.wording import listed
from probekit.results import Section, Table

_MOST_LISTED = 300


def table(selection: Selection) -> pd.DataFrame:
    """A row for each word and group."""
    rows, corpus = [], selection.corpus.label
    for word, sample in selection.every.items():
        forms = listed((f"{form} ({count:,})" for form, count in sample.forms.items()), 6)
        drawn, kept = Counter(sample.group_of.values()), sample.kept
        for group in selection.groups.in_order:
            usages, reason = drawn[group], None
            if group not in kept:
                reason = f"it has {sample.distinct[group]} of the {LEAST_USAGES} distinct usages needed"
            elif not sample.can_be_compared:
                usages, reason = 0, "no other group has enough"
            rows.append((corpus, word, group, sample.found.get(group, 0), usages, reason, forms))
    return pd.DataFrame(rows, columns=["corpus", "word", "group", "found", "usages", "reason", "forms"])


def by_group(found: pd.DataFrame) -> pd.DataFrame:
    groups = found.assign(words=found.usages > 0).groupby("group", sort=False)
    return groups[["words", "found", "usages"]].sum().reset_index()


def section(found: pd.DataFrame) -> Section:
    totals = {"found": "sum", "usages": "sum", "forms": "first"}
    words = found.groupby(["corpus", "word"], sort=False).agg(totals).reset_index().drop(columns="corpus")
    listing = [Table("Every word that was looked for.", words)] if len(words) <= _MOST_LISTED else []
    return Section("What was found", [Table("Each group.", by_group(found)), *listing])
