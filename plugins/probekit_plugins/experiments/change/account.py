"""What was found in each group, which the user is told before any model loads."""

from collections.abc import Mapping

import pandas as pd

from probekit.present.found import not_found
from probekit.present.wording import listed
from probekit.results import Section, Table
from probekit_plugins.experiments.change.groups import Settled
from probekit_plugins.experiments.change.samples import LEAST_USAGES, Sample


def table(corpus: str, samples: Mapping[str, Sample], groups: Settled, notes: list[str]) -> pd.DataFrame:
    """A row for each word and group. `notes` is told of those that are left out."""
    rows, thin = [], []
    for word, own in samples.items():
        forms = listed((f"{form} ({count:,})" for form, count in own.forms.items()), 6)
        for group in groups.in_order:
            usages = len(own.usages.get(group, ())) if own.can_be_compared else 0
            lack = f"it has {own.distinct[group]} of the {LEAST_USAGES} distinct usages needed"
            reason = None if usages else "no other group has enough" if group in own.usages else lack
            rows.append((corpus, word, group, own.found.get(group, 0), usages, reason, forms))
        if own.forms and (
            short := [f"{group} ({n})" for group, n in own.distinct.items() if n < LEAST_USAGES]
        ):
            thin.append((own.can_be_compared, f"{word} in {listed(short, 3)}"))
    notes += not_found([word for word, own in samples.items() if not own.forms])
    for is_compared, fate in ((False, "Not compared"), (True, "Left out of some groups")):
        if words := [told for own, told in thin if own == is_compared]:
            more = f"; and {len(words) - 20} more, in the table found" * (len(words) > 20)
            notes.append(f"{fate}, with under {LEAST_USAGES} distinct usages: {'; '.join(words[:20])}{more}.")
    return pd.DataFrame(rows, columns=["corpus", "word", "group", "found", "usages", "reason", "forms"])


def by_group(found: pd.DataFrame) -> pd.DataFrame:
    sums = {
        "words": ("usages", lambda own: int((own > 0).sum())),
        "found": ("found", "sum"),
        "usages": ("usages", "sum"),
    }
    return found.groupby("group", sort=False).agg(**sums).reset_index()


def section(found: pd.DataFrame) -> Section:
    sums = {"found": ("found", "sum"), "usages": ("usages", "sum"), "forms": ("forms", "first")}
    words = found.groupby(["corpus", "word"], sort=False).agg(**sums).reset_index().drop(columns="corpus")
    return Section(
        "What was found",
        [Table("Each group.", by_group(found)), Table("Every word that was looked for.", words)],
    )
