"""How much a word differs between two sides, and whether one document, author, name or phrase carries it."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from probekit.language.census import words_in
from probekit.language.dictionary import CAPITALISES_NOUNS
from probekit.meaning.change.documents import Documents
from probekit.meaning.change.permutation import Distance
from probekit.points import Array
from probekit.usage import Usage

#: A name or a phrase is suspected once it has so many usages.
_LEAST_USAGES = 3
#: Boilerplate is so many words in a row, with the target among them.
_PHRASE_WORDS = 5
_PHRASE_CHARACTERS = 100


@dataclass(frozen=True)
class Effect:
    excess: float
    #: Its standard error, from leaving out each of the units that are permuted in turn.
    error: float
    #: The excess without the usages that do most for it, and what those have in common.
    least: float
    carrier: str


def effect_of(
    usages: Sequence[Usage], is_later: Array, excess: Distance, documents: Documents, language: str | None
) -> Effect:
    suspects: dict[tuple[str, Hashable], list[int]] = defaultdict(list)
    for at, usage in enumerate(usages):
        for suspect in _suspects(usage, documents, language):
            suspects[suspect].append(at)
    suspects = {key: rows for key, rows in suspects.items() if key[0] == "unit" or len(rows) >= _LEAST_USAGES}
    kept = np.ones((len(suspects) + 1, len(usages)), bool)
    for row, left_out in enumerate(suspects.values(), 1):
        kept[row, left_out] = False
    whole, *without = excess(kept & ~is_later, kept & is_later).tolist()
    # Nothing can be said of a suspect that is all of one side.
    known = {key: value for key, value in zip(suspects, without, strict=True) if np.isfinite(value)}
    if not (by_units := [value for (kind, _), value in known.items() if kind == "unit"]):
        return Effect(whole, np.nan, whole, "")
    worst = min(known, key=known.__getitem__)
    error = float(np.sqrt((len(by_units) - 1) * np.var(by_units)))
    return Effect(whole, error, known[worst], _in_words(worst, usages[suspects[worst][0]]))


def _suspects(usage: Usage, documents: Documents, language: str | None) -> Iterator[tuple[str, Hashable]]:
    yield "unit", documents.permuted(usage)
    if not documents.are_enough:
        yield "document", documents.of(usage)
    if author := usage.meta.get(documents.author or ""):
        yield "author", author
    before = words_in(usage.text[max(usage.start - _PHRASE_CHARACTERS, 0) : usage.start])
    if before and usage.form[:1].isupper() and language not in CAPITALISES_NOUNS:
        yield "name", ""
    after = words_in(usage.text[usage.end : usage.end + _PHRASE_CHARACTERS])
    words = [*before[1 - _PHRASE_WORDS :], usage.form, *after[: _PHRASE_WORDS - 1]]
    for first in range(len(words) - _PHRASE_WORDS + 1):
        yield "phrase", " ".join(words[first : first + _PHRASE_WORDS]).lower()


def _in_words(suspect: tuple[str, Hashable], usage: Usage) -> str:
    kind, value = suspect
    if kind in ("unit", "document"):
        if value == usage.text:
            return f"one sentence, “{usage.text:.60}…”"
        return f"one document, {value[1] if isinstance(value, tuple) else value}"
    if kind == "name":
        return f"its use as a name, “{usage.form}”"
    return f"one author, {value}" if kind == "author" else f"the set phrase “{value}”"
