"""Distinguishing names from common words, with no tagger: "Bill said", "the United States"."""

import re
from collections import defaultdict
from functools import cache

from probekit.language import neighbours
from probekit.language.dictionary import CAPITALISES_NOUNS, is_lower_case_word
from probekit.language.english_tables import table
from probekit.language.function_words import ENGLISH

_AFTER_A_TITLE = re.compile(
    r"\b(?:(?:Mrs?|Ms|Dr|Prof|Messrs|Mme|Mlle|Sra?|Sig)\.?|M\.|Miss|Sir|Lord|Lady|Aunt|Uncle|Senator|Captain"
    r"|President|Herrn?|Frau|[Mm]onsieur|[Mm]adame|[Ss]eñora?|[Ss]ignora?|[Mm]evrouw|[Mm]eneer) \Z"
)
#: Offices, institutions and powers, which are capitalised and lack an article, yet are common nouns.
_OFFICES = """president speaker chairman chair secretary minister mayor commissioner justice chancellor
ambassador king queen bishop parliament government congress council cabinet senate court church state police
staff management science research history nature heaven hell god love death fortune mother father
präsident präsidentin vorsitzender kommissar kommissarin kollege kollegin ministerin abgeordneter doktor
président présidente presidente presidenta ministro voorzitter"""
_NO_NAMES = frozenset(_OFFICES.split())
_OF_A_NATION = ("an", "ish", "ese", "ch", "ic")
_SPEAKS = ("said", "says", "asked", "told", "replied", "announced", "wrote", "added", "smiled", "laughed")
_IS_A_SUBJECT = re.compile(r"['’]s\b| (?:is|was|has|had|does|did|will|would|can|could|and [A-Z]\w+|\w+ed)\b")
_OPENS = re.compile(r"""(?:^\W*|[.:!?"“‘(]\s*)\Z""")
_WORD = re.compile(r"[^\W\d_]+")


def is_name(text: str, start: int, end: int, language: str | None, is_tagged_so: bool = False) -> bool:
    """For a capitalised word. A capital alone is weak evidence, since headlines and old books have many.

    Taggers also rely on it too much, in "Member States" and at a sentence's start.
    """
    form = text[start:end]
    longer_names = _names_by_word().get(form, ()) if language == "en" else ()
    if any(text.startswith(name, start - at) for name, at in longer_names):
        return True
    before, after = neighbours.before(text, start), neighbours.after(text, end)
    if form.lower().removesuffix("s") in _NO_NAMES or form.lower() in _NO_NAMES:
        # "Ohio State" is a name, and "the French State" is none.
        return language == "en" and _is_proper(before[0], language) and not before[0].endswith(_OF_A_NATION)
    if _AFTER_A_TITLE.search(text, max(start - 12, 0), start):
        return True
    opens = bool(_OPENS.search(text[max(start - 12, 0) : start].rstrip("_")))
    if language in CAPITALISES_NOUNS or (is_tagged_so and not opens):
        return is_tagged_so
    if _is_proper(before[0], language) or (_is_proper(after[0], language) and not opens):
        return True
    return language == "en" and _is_an_english_name(text, start, end, opens)


def _is_an_english_name(text: str, start: int, end: int, opens: bool) -> bool:
    form, before, after = text[start:end], neighbours.before(text, start), neighbours.after(text, end)
    is_first_name = form in _first_names()
    if after[0] == "of" and _is_proper(after[1], "en"):
        return not opens or not form.endswith("s")
    if opens:
        if is_first_name and (_is_proper(after[0], "en") or _IS_A_SUBJECT.match(text, end)):
            return True
        return after[0] in _SPEAKS and not form.endswith("s")
    nearest = before[:1] if before[0].lower() in ENGLISH else before[:2]
    if any(word.lower() in (*neighbours.DETERMINERS, "this") for word in nearest):
        return False
    if is_first_name or form in _names():
        return before[0].islower() or not _is_headline(text)
    # A noun in the singular seldom goes without an article: "She works at Apple".
    is_bare = before[0] in ENGLISH and before[0] not in ("of", "is", "was") and not form.endswith("s")
    return is_bare and not _has_other_capitals(text, start)


def _is_proper(word: str, language: str | None) -> bool:
    word = re.sub(r"['’].*", "", word)
    if not (word.istitle() and word.isalpha() and len(word) > 1):
        return False
    if language == "en" and word.lower() in ENGLISH:
        return False
    return not is_lower_case_word(word, language) or (language == "en" and word in _first_names())


def _is_headline(text: str) -> bool:
    long_words = [word for word in _WORD.findall(text) if len(word) > 3]
    return len(long_words) > 1 and all(word[0].isupper() for word in long_words)


def _has_other_capitals(text: str, start: int) -> bool:
    """Whether other common words inside the sentence are capitalised too."""
    others = (
        match[0] for match in list(_WORD.finditer(text))[1:] if match.start() != start and match[0].istitle()
    )
    return any(word.lower() not in ENGLISH and not _is_proper(word, "en") for word in others)


@cache
def _names() -> frozenset[str]:
    return frozenset(table("names"))


@cache
def _first_names() -> frozenset[str]:
    return frozenset(name for name in table("first names") if name.lower() not in _NO_NAMES)


@cache
def _names_by_word() -> dict[str, list[tuple[str, int]]]:
    """For each word, the names of several words that contain it, and its offset in each."""
    by_word = defaultdict(list)
    for name in _names():
        for word in _WORD.finditer(name) if " " in name else ():
            by_word[word[0]].append((name, word.start()))
    return by_word
