"""Copies of a sentence, such as retweets and reprints, which are not independent evidence."""

import re
from collections.abc import Sequence

import numpy as np

from probekit.analysis.sampling import lot
from probekit.usage import Usage

#: What a copy of a post gains or loses.
_TRAPPINGS = re.compile(
    r"(?:\b(?:rt|mt|via) )?(?<!\w)@\w+:?|(?:https?://|www\.|pic\.twitter)\S+|(?: #\w+)+\W*$"
)
_WORD = re.compile(r"\w+")
#: Sentences longer than `_LONG` words are copies at this similarity. Shorter ones must match exactly.
_LONG, _ALIKE = 15, 0.9
#: Every pair is compared, which takes seconds for so many.
_MOST_COMPARED = 5000


def essence(text: str) -> str:
    """In lower case, and without a post's names, links and closing hashtags."""
    text = text.lower()
    if "@" in text or "/" in text or "#" in text or "www." in text:
        return " ".join(_TRAPPINGS.sub(" ", text).split()) or text
    return text


def lot_of(seed: int, usage: Usage) -> int:
    """A usage's random key. Copies of a post get the same key."""
    if (text := essence(usage.text)) == usage.text.lower():
        return lot(seed, usage.text, usage.start)
    return lot(seed, text, len(essence(usage.text[: usage.end])))


def without_near_copies(usages: Sequence[Usage]) -> list[Usage]:
    """The first of each set of copies. Usages at different places in one sentence are not copies."""
    from rapidfuzz import distance, process

    distinct: dict[tuple[str, ...], Usage] = {}
    for usage in usages:
        marked = f"{usage.text[: usage.start]} _ {usage.text[usage.start :]}"
        distinct.setdefault(tuple(_WORD.findall(essence(marked))), usage)
    long = [words for words in distinct if len(words) > _LONG][:_MOST_COMPARED]
    scores = process.cdist(long, long, scorer=distance.Indel.normalized_similarity, score_cutoff=_ALIKE)
    for later, earlier in np.argwhere(np.tril(scores, -1)).tolist():
        first, copy = distinct.get(long[earlier]), distinct.get(long[later])
        if first and copy and first.text != copy.text:
            del distinct[long[later]]
    return list(distinct.values())
