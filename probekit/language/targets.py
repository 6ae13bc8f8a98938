"""A word as a user asks for it: `bank`, `run.n`, `give up`, `take ... into account`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from probekit.errors import ProbekitError
from probekit.language.dictionary import CAPITALISES_NOUNS, is_capitalised
from probekit.language.parts_of_speech import word_class
from probekit.notes import note
from probekit.tokens import fold, respell

GAP = "…"
MAX_WORD_CHARACTERS = 200
_WITH_POS = re.compile(r"([^.]{2,}|[^\0-\u02ff])(?:\.((?i:[nvar]|noun|verb|adj|adv))|_(nn|vb|jj|rb|n|v))")


@dataclass(frozen=True)
class Target:
    word: str
    pos: str | None = None
    #: If there are any, these and the word itself are matched, and no lemma is.
    forms: tuple[str, ...] = ()

    @staticmethod
    def of(typed: str, pos: str = "", forms: Iterable[str] = ()) -> "Target":
        word = " ".join(re.sub(r"(?<=\w)\s*(\.\.\.|…)\s*(?=\w)", f" {GAP} ", typed).split())
        if not respell(word).strip() or len(word) > MAX_WORD_CHARACTERS:
            raise ProbekitError(f"{typed!r:.60} is no word. Give 1 to {MAX_WORD_CHARACTERS} characters.")
        if tagged := _WITH_POS.fullmatch(word):
            word, typed_pos = tagged[1], tagged[2] or tagged[3]
            if pos and word_class(pos) != word_class(typed_pos):
                raise ProbekitError(f"'{typed}' has the part of speech '{pos}' too. Give only one.")
            pos = typed_pos
        return Target(word, word_class(pos) if pos else None, tuple(forms))

    @property
    def name(self) -> str:
        return f"{self.word}.{self.pos}" if self.pos else self.word


def identity(word: str, language: str | None) -> tuple[str, bool | None]:
    """What two spellings share if they are one word. With no language, the letter case may matter."""
    if language and language not in CAPITALISES_NOUNS:
        return fold(word, language), None
    return fold(word, language), is_capitalised(respell(word), language) if language else word[:1].isupper()


def distinct(targets: Iterable[Target], language: str | None) -> list[Target]:
    """Each word once, under its first spelling."""
    kept: dict[object, Target] = {}
    for target in targets:
        key = identity(target.word, language or "en"), target.pos
        if first := kept.get(key):
            if first.word != target.word:
                note(f"'{target.name}' is the same word as '{first.name}', and is counted under that.")
            target = replace(first, forms=(*first.forms, *target.forms))
        kept[key] = target
    return list(kept.values())
