"""A word's excess, and whether one document, author, name or set phrase carries it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from probekit.language.census import words_in
from probekit.language.dictionary import CAPITALISES_NOUNS
from probekit.meaning.change.comparison import Carrier, Effect
from probekit.meaning.change.documents import Documents
from probekit.meaning.change.permutation import Distance
from probekit.points import Array
from probekit.usage import Usage

#: An author, a name or a phrase is suspected once it has this many usages.
_LEAST_USAGES = 3
#: A set phrase is this many words in a row, with the target among them.
_PHRASE_WORDS = 5
_PHRASE_CHARACTERS = 100


def effect_of(
    usages: Sequence[Usage], is_later: Array, excess: Distance, documents: Documents, language: str | None
) -> Effect:
    rows_of: dict[Carrier, list[int]] = defaultdict(list)
    for at, usage in enumerate(usages):
        for carrier in _carriers(usage, documents, language):
            rows_of[carrier].append(at)
    suspects = [each for each, rows in rows_of.items() if each.is_permuted or len(rows) >= _LEAST_USAGES]
    kept = np.ones((len(suspects) + 1, len(usages)), bool)
    for row, suspect in enumerate(suspects, 1):
        kept[row, rows_of[suspect]] = False
    whole, *values = excess(kept & ~is_later, kept & is_later).tolist()
    # There is no excess without a suspect that makes up a whole side.
    without = {suspect: value for suspect, value in zip(suspects, values, strict=True) if np.isfinite(value)}
    jackknife = [value for suspect, value in without.items() if suspect.is_permuted]
    if not jackknife:
        return Effect(whole, least=whole)
    worst = min(without, key=without.__getitem__)
    return Effect(whole, float(np.sqrt((len(jackknife) - 1) * np.var(jackknife))), without[worst], worst)


def _carriers(usage: Usage, documents: Documents, language: str | None) -> Iterator[Carrier]:
    document = documents.of(usage)
    if document == usage.text or not documents.are_enough:
        yield Carrier("sentence", usage.text, usage.text, is_permuted=True)
    if document != usage.text:
        label = document[1] if isinstance(document, tuple) else document
        yield Carrier("document", document, label, is_permuted=documents.are_enough)
    if author := usage.meta.get(documents.author or ""):
        yield Carrier("author", author, author)
    before = words_in(usage.text[max(usage.start - _PHRASE_CHARACTERS, 0) : usage.start])
    if before and usage.form[:1].isupper() and language not in CAPITALISES_NOUNS:
        yield Carrier("name", None, usage.form)
    after = words_in(usage.text[usage.end : usage.end + _PHRASE_CHARACTERS])
    words = [*before[1 - _PHRASE_WORDS :], usage.form, *after[: _PHRASE_WORDS - 1]]
    for first in range(len(words) - _PHRASE_WORDS + 1):
        phrase = " ".join(words[first : first + _PHRASE_WORDS]).lower()
        yield Carrier("phrase", phrase, phrase)
