"""A word as a user asks for it: `bank`, `run.n`, `give up`, `take ... into account`."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace

from rapidfuzz.distance import LCSseq

from probekit.errors import ProbekitError
from probekit.language.dictionary import CAPITALISES_NOUNS, is_capitalised
from probekit.language.parts_of_speech import word_class
from probekit.notes import note
from probekit.tokens import fold, lower_case, respell

GAP = "…"
MAX_WORD_CHARACTERS = 200
_WITH_POS = re.compile(r"([^.]{2,}|[^\0-\u02ff])(?:\.((?i:[nvar]|noun|verb|adj|adv))|_(nn|vb|jj|rb|n|v))")
#: Marks that change within one word: Hebrew's accents and dagesh, and Arabic's case endings.
_BY_CONTEXT = re.compile("[\u0591-\u05af\u05bc\u05bd]|[\u064b-\u0652]+$")


@dataclass(frozen=True)
class Target:
    word: str
    pos: str | None = None
    #: If there are any, only these and the word itself are matched, without lemmatising.
    forms: tuple[str, ...] = ()

    @staticmethod
    def of(typed: str, pos: str = "", forms: Iterable[str] = ()) -> "Target":
        word = " ".join(re.sub(r"(?<=\w)\s*(\.\.\.|…)\s*(?=\w)", f" {GAP} ", typed).split())
        if not respell(word).strip() or len(word) > MAX_WORD_CHARACTERS:
            raise ProbekitError(f"{typed!r:.60} is not a word. Give 1 to {MAX_WORD_CHARACTERS} characters.")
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
    """A key that is equal for two spellings of one word. With no language, the letter case may matter.

    Optional marks do matter, since dictionaries tell "mālum" from "malum" by them.
    """
    lower = lower_case(word, language)
    if language and language not in CAPITALISES_NOUNS:
        return lower, None
    return lower, is_capitalised(respell(word), language) if language else word[:1].isupper()


def differ_in_marks(form: str, word: str, language: str | None) -> bool:
    """Whether they have the same letters, and each has an optional mark that the other lacks."""
    if form.isascii() or fold(form, language) != fold(word, language):
        return False
    decomposed = (unicodedata.normalize("NFD", lower_case(spelling, language)) for spelling in (form, word))
    one, other = (_BY_CONTEXT.sub("", spelling) for spelling in decomposed)
    return LCSseq.similarity(one, other) < min(len(one), len(other))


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
