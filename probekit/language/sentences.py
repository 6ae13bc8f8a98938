"""Sentence segmentation."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, compress, pairwise
from operator import itemgetter

from sentencex import segment

#: sentencex keeps a quotation whole, however many sentences it holds.
_LONGEST_QUOTATION = 300
_OPENING_MARK = re.compile(r"[\"'“„«‘(\[](?<!\S.)(?=\s?\w)|[「『“]")
_MAY_END = re.compile(r"[.?!](?=\W{1,3}[^\W\da-z])|。.")
#: These languages write an ordinal with a full stop.
_STOP_AFTER_ORDINALS = (
    "cs", "da", "de", "et", "fi", "hr", "hu", "is", "lv", "nb", "nn", "no", "sk", "sl", "tr",
)  # fmt: skip
_last_five = itemgetter(slice(-5, None))


def split_sentences(paragraphs: Sequence[str], language: str | None) -> list[str]:
    """The paragraphs must already be stripped of white space."""
    parts: list[str] = []
    for text in paragraphs:
        # Where each line is a sentence, skipping sentencex is several times faster.
        if text.find(".", 0, -2) < 0 and text.isascii() and text.find("?", 0, -2) < 0 and "!" not in text:
            parts.append(text)
        else:
            parts += segment(language or "en", text)
    if len(parts) > len(paragraphs):
        _rejoin(parts, language)
    for at in reversed([at for at, part in enumerate(parts) if len(part) > _LONGEST_QUOTATION]):
        if _MAY_END.search(parts[at]):
            parts[at : at + 1] = _inside_quotations(parts[at], language)
    return list(filter(None, map(str.strip, parts)))


@lru_cache(1 << 18)
def _may_go_on(ending: str) -> bool:
    """Whether a part ends in a title, initial or ordinal, which simplemma splits better: "der 2. Tag"."""
    return bool(re.search(r"(?:^(?=.{,4}$)|\s)(?:\d\d?|[A-Z][a-z]?)\. \Z", ending))


def _rejoin(parts: list[str], language: str | None) -> None:
    """Joins each part that is not a whole sentence to the next, leaving an empty string in its place."""
    for at in list(compress(range(len(parts) - 1), map(_may_go_on, map(_last_five, parts)))):
        is_a_plain_number = parts[at][-3].isdigit() and language not in _STOP_AFTER_ORDINALS
        if not is_a_plain_number and _is_one(parts[at] + parts[at + 1], language):
            parts[at : at + 2] = "", parts[at] + parts[at + 1]


def _is_one(text: str, language: str | None) -> bool:
    import simplemma

    return len(text) < 5 * _LONGEST_QUOTATION and len(simplemma.split_sentences(text, language)) == 1


def _inside_quotations(text: str, language: str | None) -> list[str]:
    parts = segment(language or "en", _OPENING_MARK.sub("_", text))
    _rejoin(parts, language)
    edges = [0, *accumulate(map(len, parts[:-1])), len(text)]
    return [text[start:end] for start, end in pairwise(edges)]
