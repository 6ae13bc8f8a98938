"""What a search found, which the user is told before any model loads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from probekit.components import Named
from probekit.errors import ProbekitError, Unavailable
from probekit.language.function_words import evident_language, looks_foreign
from probekit.notes import note, with_notes
from probekit.present.wording import listed, not_found
from probekit.protocols import Corpus, Found, Words
from probekit.results import Section, Table

_FORMS_SHOWN = 6


@dataclass(frozen=True)
class Account:
    #: A row for every word that was looked for.
    table: pd.DataFrame
    previews: Sequence[Table]


def account(corpus: Named[Corpus], found: Mapping[str, Found], words: Words, least: int) -> Account:
    """`words` are those of `found` that had `least` usages. If there are none, that is an error."""
    sizes = {word: len(hits.usages) for word, hits in found.items()}
    if not words:
        counts = listed((f"{word} ({size})" for word, size in sizes.items()), 10)
        lack = f"has {least} distinct usages" if least > 1 else "was found"
        message = f"No word {lack}: {counts}. Check the spelling and --language, or give more text."
        raise Unavailable(with_notes(message, *corpus.traits.provenance().notes))
    table = pd.DataFrame(
        {
            "corpus": corpus.label,
            "word": word,
            "found": sum(hits.forms.values()),
            "usages": len(words.get(word, ())),
            "forms": listed((f"{form} ({count:,})" for form, count in hits.forms.items()), _FORMS_SHOWN),
            "reason": None if word in words else f"it has {sizes[word]} of the {least} usages needed",
        }
        for word, hits in found.items()
    )
    note(*not_found([word for word, size in sizes.items() if not size]))
    if short := [f"{word} ({size})" for word, size in sizes.items() if size and word not in words]:
        note(f"Left out, with too few distinct usages (under {least}): {listed(short, 30)}.")
    check_language([usage.text for usages in words.values() for usage in usages[:30]], corpus.traits.language)
    forms = Table(f"Forms matched in {corpus.label}", table[table.reason.isna()].iloc[:, 1:-1])
    return Account(table, [forms])


def check_language(texts: Sequence[str], language: str | None) -> None:
    """English is the default, so text plainly in another language is refused. Other doubts get a note."""
    if not looks_foreign(texts, language):
        return
    doubt = f"The text does not look like the language '{language}'."
    if language == "en" and (evident := evident_language(texts)):
        raise ProbekitError(f"{doubt} If it is in '{evident}', add --language {evident}.")
    note(f"{doubt} Check --language.")


def found_section(table: pd.DataFrame) -> Section:
    return Section("What was found", [Table("Every word that was looked for.", table.drop(columns="corpus"))])
