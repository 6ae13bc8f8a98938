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

#: A name or a phrase is suspected once it has this many usages.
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
    units = {"document", "sentence"} if documents.are_enough else {"sentence"}
    always = {*units, "author"}
    suspects = [each for each, rows in rows_of.items() if each.kind in always or len(rows) >= _LEAST_USAGES]
    kept = np.ones((len(suspects) + 1, len(usages)), bool)
    for row, suspect in enumerate(suspects, 1):
        kept[row, rows_of[suspect]] = False
    whole, *values = excess(kept & ~is_later, kept & is_later).tolist()
    without, by_unit, by_author = {}, list[float](), list[float]()
    for suspect, value in zip(suspects, values, strict=True):
        if np.isfinite(value):
            without[suspect] = value
            if suspect.kind in always:
                (by_unit if suspect.kind in units else by_author).append(value)
        elif suspect.kind != "document" or documents.are_enough:
            # It is a whole side. So may one of a few documents be, but the claim is then about them alone.
            without[suspect] = 0.0
    variances = [(len(jackknife) - 1) * np.var(jackknife) for jackknife in (by_unit, by_author) if jackknife]
    # Of carriers that explain as much, an author says more than one of their documents.
    worst = min(without, key=lambda suspect: (without[suspect], suspect.kind != "author"))
    return Effect(whole, float(np.sqrt(max(variances, default=np.nan))), without[worst], worst)


def _carriers(usage: Usage, documents: Documents, language: str | None) -> Iterator[Carrier]:
    document = documents.of(usage)
    if not documents.are_enough or document == usage.text:
        yield Carrier("sentence", usage.text, usage.text)
    if document != usage.text:
        yield Carrier("document", document, document[1] if isinstance(document, tuple) else document)
    if author := documents.author_at(usage.meta):
        yield Carrier("author", author, author)
    before = words_in(usage.text[max(usage.start - _PHRASE_CHARACTERS, 0) : usage.start])
    if before and usage.form[:1].isupper() and language not in CAPITALISES_NOUNS:
        yield Carrier("name", None, usage.form)
    after = words_in(usage.text[usage.end : usage.end + _PHRASE_CHARACTERS])
    words = [*before[1 - _PHRASE_WORDS :], usage.form, *after[: _PHRASE_WORDS - 1]]
    for first in range(len(words) - _PHRASE_WORDS + 1):
        phrase = " ".join(words[first : first + _PHRASE_WORDS]).lower()
        yield Carrier("phrase", phrase, phrase)
