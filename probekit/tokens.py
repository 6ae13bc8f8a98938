"""What counts as a whole word in a text."""

import re
import unicodedata
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex

#: Letters of the scripts that put no space between words: Thai, Lao, Burmese, Khmer, kana and Han.
UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
    "\uff66-\uff9f\U00020000-\U000323af]"
)
#: Unicode's property Hyphen less the soft one and the katakana dots, and the double hyphen.
HYPHENS = "-\u058a\u1806\u2010\u2011\u2e17\u2e40\ufe63\uff0d"
#: Old print has a small e above a vowel for the umlaut, and Arabic stretches a word with the tatweel.
_RESPELLED = str.maketrans(f"\u2019\u02bc\u0364{HYPHENS}", "''\u0308" + "-" * len(HYPHENS), "\u0640")
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
#: Marks that writers may leave out. Those that make another letter, as in й and أ, are composed with it.
_OPTIONAL_MARKS = regex.compile(
    r"(?<=[\p{Arabic}\p{Hebrew}\p{Syriac}])\p{Nonspacing_Mark}+"  # Vowel points
    r"|(?<=\p{Cyrillic})[\u0300\u0301]"  # Stress
    r"|\p{Indic_Syllabic_Category=Nukta}"
)
#: Marks of length or tone that these languages' dictionaries print. In others they make another letter.
_OPTIONAL_MARKS_IN = {
    **dict.fromkeys(("la", "grc", "ang"), "[\u0304\u0306]"),
    **dict.fromkeys(("sl", "hbs", "hr", "sr", "bs"), "(?<=[aeiour])[\u0300\u0301\u0302\u0304\u030f\u0311]"),
    **dict.fromkeys(("lt", "tl"), "[\u0300-\u0302]|(?<!n)\u0303"),
}
_RESPELLED_IN = {
    "tr": str.maketrans("Iİ", "ıi"),
    "az": str.maketrans("Iİ", "ıi"),
    # Arabic keyboards give another yeh and kaf.
    "fa": str.maketrans("\u064a\u0643", "\u06cc\u06a9"),
}


class Token(NamedTuple):
    """A word or a mark, at `sentence[start:end]`."""

    start: int
    end: int
    #: The likeliest first. There are several where only the context could decide.
    lemmas: tuple[str, ...] = ()
    #: A part-of-speech tag, Universal or of any usual tag set.
    pos: str | None = None
    #: For a verb's particle, the verb's position among the sentence's tokens.
    particle_of: int | None = None
    #: Lemmas that are possible but rare, as "grind" is for "ground". They are reported, and not counted.
    unlikely: tuple[str, ...] = ()
    #: In a parsed sentence: the position of the token that it depends on, if any, and its relation to that.
    head: int | None = None
    relation: str = ""


@cache
def word_pattern() -> re.Pattern[str]:
    """Matches a word. A hyphen joins its parts, and an apostrophe ends it."""
    # `\w` leaves out combining marks, which would cut Hindi words and decomposed accents in two.
    marks = "".join(chr(code) for code in range(0x300, 0x10000) if unicodedata.category(chr(code))[0] == "M")
    letters = rf"[\w{marks}\u00ad]+"
    return re.compile(rf"{letters}(?:-{letters})*")


def boundaries(text: str) -> list[tuple[int, int]]:
    """The spans between Unicode's word boundaries, which ICU finds by dictionary in unspaced scripts."""
    from icu4py.breakers import WordBreaker

    # ICU's own offsets count UTF-16 units.
    return list(pairwise(accumulate(map(len, WordBreaker(text, "")), initial=0)))


def word_spans(text: str) -> list[tuple[int, int]]:
    """The matches of `word_pattern`, with each run of an unspaced script cut into words."""
    spans = []
    for run in word_pattern().finditer(text):
        parts = boundaries(run[0]) if UNSPACED.search(run[0]) else [(0, len(run[0]))]
        spans += [(run.start() + start, run.start() + end) for start, end in parts]
    return spans


def is_short(word: str, letters: int) -> bool:
    """Whether it has at most that many letters. In Chinese or Japanese, only one character is short."""
    return len(word) <= (1 if word >= "\u3040" and UNSPACED.match(word) else letters)


def respell(word: str) -> str:
    """In plain letters: no ligature, long s, curly apostrophe or invisible mark, and accents composed."""
    if word.isascii():
        return word
    visible = _INVISIBLE.sub("", unicodedata.normalize("NFKD", word))
    return unicodedata.normalize("NFC", visible.translate(_RESPELLED))


def fold(word: str, language: str | None = None) -> str:
    """The spelling under which words are compared. Given a language, it has no optional marks."""
    lower = lower_case(word, language)
    if lower.isascii() or not language:
        return lower
    if marks := _OPTIONAL_MARKS_IN.get(language):
        lower = unicodedata.normalize("NFC", re.sub(marks, "", unicodedata.normalize("NFD", lower)))
    return _OPTIONAL_MARKS.sub("", lower)


def lower_case(word: str, language: str | None) -> str:
    """In plain letters, with all its accents."""
    if word.isascii() and language not in _RESPELLED_IN:
        return word.lower()
    respelled = _RESPELLED_IN.get(language or "")
    return (respell(word).translate(respelled) if respelled else respell(word)).lower()


def occurrences(word: str, text: str) -> list[tuple[int, int]]:
    """Where `word` stands in `text` as a whole word, in any letter case."""
    spellings = {re.escape(unicodedata.normalize(form, word)) for form in ("NFC", "NFD")}
    return [
        match.span()
        for match in re.finditer("|".join(sorted(spellings)), text, re.IGNORECASE)
        if not _continues(text, match.start() - 1) and not _continues(text, match.end())
    ]


def cuts_a_word(text: str, edge: int) -> bool:
    return _continues(text, edge - 1) and _continues(text, edge)


def _continues(text: str, index: int) -> bool:
    if not 0 <= index < len(text):
        return False
    # Scripts written without spaces have no boundary to find.
    return bool(word_pattern().match(text[index])) and unicodedata.east_asian_width(text[index]) != "W"


def token_span(text: str, index: int) -> tuple[int, int] | None:
    """The offsets of `text.split()[index]`."""
    spans = [match.span() for match in re.finditer(r"\S+", text)]
    return spans[index] if 0 <= index < len(spans) else None


def language_code(tag: str) -> str:
    """`en` for `EN`, `en-GB` or `en_US`."""
    return tag.strip().lower().replace("_", "-").partition("-")[0]
