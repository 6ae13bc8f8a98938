"""The words that stand next to a word in raw text."""

import re

_REACH = 60
_FIRST_WORDS = re.compile(r"(?: [\w'’-]+)*")
DETERMINERS = frozenset((
    "a", "an", "the", "my", "your", "his", "its", "our", "their", "every", "no", "another", "any",
))  # fmt: skip


def before(text: str, start: int) -> list[str]:
    """The preceding words, nearest first, back to a punctuation mark. Padded with two empty strings."""
    # Matching the text backwards is far quicker than searching it for a match that ends here.
    found = _FIRST_WORDS.match(text[max(start - _REACH, 0) : start][::-1])
    return [*reversed(found[0][::-1].split() if found else ()), "", ""]


def after(text: str, end: int) -> list[str]:
    """The following words, up to a punctuation mark. Padded with two empty strings."""
    found = _FIRST_WORDS.match(text, end, end + _REACH)
    return [*(found[0].split() if found else ()), "", ""]
