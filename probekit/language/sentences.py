"""Where sentences end."""

import re
from collections.abc import Iterable
from itertools import accumulate, pairwise

from sentencex import segment

#: sentencex keeps a quotation whole, however many sentences it holds.
_LONGEST_QUOTATION = 300
_OPENING_MARK = re.compile(r"(?<!\S)[\"'“„«‘(\[](?=\s?\w)|[「『“]")
#: A title, an initial or an ordinal, which simplemma knows better: "M. Dupont", "der 2. Weltkrieg".
_SHORT_END = re.compile(r"(?<!\S)(?:\d\d?|[A-Z][a-z]{0,2})\. \Z")


def split_sentences(paragraphs: Iterable[str], language: str | None) -> list[str]:
    sentences: list[str] = []
    for text in paragraphs:
        # Where each line is a sentence, this is several times quicker than asking.
        if text.isascii() and text.find(".", 0, -2) < 0 and text.find("?", 0, -2) < 0 and "!" not in text:
            sentences.append(text)
        else:
            sentences += _split(text, language)
    return sentences


def _split(paragraph: str, language: str | None) -> list[str]:
    sentences: list[str] = []
    may_go_on = False
    for part in segment(language or "en", paragraph):
        if may_go_on and _is_one(f"{sentences[-1]} {part}", language):
            part = f"{sentences.pop()} {part}"
        if len(part) > _LONGEST_QUOTATION and _OPENING_MARK.search(part):
            sentences += _inside_quotations(part, language)
        elif sentence := part.strip():
            sentences.append(sentence)
        may_go_on = _SHORT_END.search(part, len(part) - 5) is not None
    return sentences


def _is_one(text: str, language: str | None) -> bool:
    import simplemma

    return len(text) < 5 * _LONGEST_QUOTATION and len(simplemma.split_sentences(text, language)) == 1


def _inside_quotations(text: str, language: str | None) -> list[str]:
    parts = segment(language or "en", _OPENING_MARK.sub("_", text))
    edges = [0, *accumulate(map(len, parts[:-1])), len(text)]
    return [sentence for start, end in pairwise(edges) if (sentence := text[start:end].strip())]
