"""What counts as a whole word in a text."""

import re
import unicodedata
from functools import cache


@cache
def _letter() -> str:
    # `\w` leaves out combining marks, which would cut Hindi words and decomposed accents in two.
    marks = "".join(chr(code) for code in range(0x300, 0x10000) if unicodedata.category(chr(code))[0] == "M")
    return rf"[\w{marks}\u00ad]"


@cache
def word_pattern() -> re.Pattern[str]:
    """Matches a word. A hyphen joins its parts, and an apostrophe ends it."""
    return re.compile(rf"{_letter()}+(?:-{_letter()}+)*")


def fold(word: str) -> str:
    """The spelling under which words are compared: any letter case, and accents composed but kept."""
    return unicodedata.normalize("NFC", word.replace("\u00ad", "")).lower()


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
