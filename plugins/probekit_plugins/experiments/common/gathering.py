"""The usages that `rank` and `senses` work on, and what the user is told before any model loads."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from probekit import Named, Usage
from probekit.protocols import Corpus, Found, HasPools, Searchable
from probekit.results import Table
from probekit.sampling import by_word
from probekit.tokens import fold
from probekit_plugins.experiments.common.frames import listed
from probekit_plugins.languages import looks_foreign

_FORMS_SHOWN = 6


def gather(corpus: Named[Corpus], words: Sequence[str], limit: int, seed: int) -> dict[str, Found]:
    """A word that was asked for and is not there is kept, with no usages."""
    source = corpus.component
    if isinstance(source, Searchable):
        return dict(source.search(words or None, limit, seed))
    if isinstance(source, HasPools):
        # The other pools are picked by sense, which running text cannot be.
        usages = [u for pool in ("mono", "poly-rand") for own in source.pools()[pool].values() for u in own]
    else:
        usages = list(source.usages())
    wanted = {fold(word) for word in words}
    usages = [u for u in usages if not words or fold(u.word) in wanted or fold(u.key) in wanted]
    forms: dict[str, Counter[str]] = {}
    for usage in usages:
        forms.setdefault(usage.key, Counter())[usage.form] += 1
    found = {
        word: Found(own, dict(forms[word].most_common()))
        for word, own in by_word(usages, limit, seed).items()
    }
    present = {fold(name) for usage in usages for name in (usage.word, usage.key)}
    return found | {word: Found((), {}) for word in words if fold(word) not in present}


@dataclass(frozen=True)
class Gathered:
    words: Mapping[str, Sequence[Usage]]
    #: A row for every word that was looked for.
    table: pd.DataFrame
    notes: Sequence[str]
    previews: Sequence[Table]

    @staticmethod
    def of(
        corpus: Named[Corpus], found: Mapping[str, Found], words: Mapping[str, Sequence[Usage]], least: int
    ) -> "Gathered":
        """`words` are those of `found` that had `least` usages."""
        table = pd.DataFrame(
            {
                "corpus": corpus.label,
                "word": word,
                "found": sum(hits.forms.values()),
                "usages": len(words.get(word, ())),
                "forms": listed((f"{form} ({count:,})" for form, count in hits.forms.items()), _FORMS_SHOWN),
                "reason": None
                if word in words
                else f"it has {len(hits.usages)} of the {least} usages needed",
            }
            for word, hits in found.items()
        )
        absent = [word for word, hits in found.items() if not hits.usages]
        short = [f"{w} ({len(hits.usages)})" for w, hits in found.items() if hits.usages and w not in words]
        notes = [f"Not found: {listed(absent, 30)}."] * bool(absent)
        notes += [f"Left out, with too few distinct usages (under {least}): {listed(short, 30)}."] * bool(
            short
        )
        language = getattr(corpus.component, "language", None)
        if looks_foreign((usage.text for usages in words.values() for usage in usages[:30]), language):
            notes.append(
                f"The text does not look like the language '{language}'. If it is another, give --language."
            )
        preview = Table(
            f"Forms matched in {corpus.label}",
            table[table.reason.isna()][["word", "found", "usages", "forms"]],
        )
        return Gathered(words, table, notes, [preview, *(Table(note, pd.DataFrame()) for note in notes)])


def describe_shortage(found: Mapping[str, Found], least: int) -> str:
    counts = listed((f"{word} ({len(hits.usages)})" for word, hits in found.items()), 10)
    lack = f"has {least} distinct usages" if least > 1 else "was found"
    return f"No word {lack}: {counts}. Check the spelling and --language, or give more text."
