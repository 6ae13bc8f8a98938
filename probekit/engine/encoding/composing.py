"""One encoding of accents for encoders, so that NFC and NFD text get the same vector."""

from dataclasses import replace
from unicodedata import is_normalized, normalize

from probekit.usage import Usage


def composed(usage: Usage) -> Usage:
    """The usage in NFC, with its offsets moved to match. One that is in NFC already is returned as it is."""
    text = usage.text
    if is_normalized("NFC", text) and is_normalized("NFC", usage.word):
        return usage
    spans: list[tuple[int, int]] = []
    for start, end in usage.spans:
        first, last = (len(normalize("NFC", text[:edge])) for edge in (start, end))
        # A span of a bare accent takes the letter that the accent has become part of.
        first = min(first, last - 1)
        spans.append((spans.pop()[0], last) if spans and first < spans[-1][1] else (first, last))
    (start, end), *rest = spans
    word = normalize("NFC", usage.word)
    return replace(usage, word=word, text=normalize("NFC", text), start=start, end=end, rest=tuple(rest))
