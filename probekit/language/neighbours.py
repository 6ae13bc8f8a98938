"""The words that stand next to a word in raw text."""

import re

_REACH = 60
_LAST_WORDS = re.compile(r"(?:[\w'’-]+ )*\Z")
_FIRST_WORDS = re.compile(r"(?: [\w'’-]+)*")
DETERMINERS = frozenset((
    "a", "an", "the", "my", "your", "his", "its", "our", "their", "every", "no", "another", "any",
))  # fmt: skip


def before(text: str, start: int) -> list[str]:
    """The nearest first, as far back as a punctuation mark. Two empty ones follow the last."""
    found = _LAST_WORDS.search(text, max(start - _REACH, 0), start)
    return [*reversed(found[0].split() if found else ()), "", ""]


def after(text: str, end: int) -> list[str]:
    """Likewise."""
    found = _FIRST_WORDS.match(text, end, end + _REACH)
    return [*(found[0].split() if found else ()), "", ""]
