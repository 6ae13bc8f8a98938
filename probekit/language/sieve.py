"""Passing over English text that cannot hold a wanted word, without looking at its words."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import compress

import numpy as np
from ahocorasick_rs import BytesAhoCorasick, Implementation

from probekit.language.words import english_beginnings
from probekit.protocols import Array

#: In less text, listing the forms costs more than it saves.
_LEAST_CHARACTERS = 500_000
_TEXTS_TO_TRY = 200
#: If more of their characters pass, sifting the rest would save nothing.
_MOST_PASSING = 0.75
#: Beyond ASCII and this punctuation, a character may fold to a letter or to nothing. Its text always passes.
_MAY_FOLD = re.compile("[^\0-\x7f‘’“”«»–—…£€]")
_LOWER_CASE_OR_SPACE = bytes(ord(chr(code).lower()) if bytes([code]).isalnum() else 32 for code in range(256))


class Sieve:
    """For the simple analyser's tokens. It passes all text with a form of these folded lemmas."""

    def __init__(self, lemmas: Collection[str]) -> None:
        self._lemmas, self._characters = lemmas, 0

    def __call__(self, texts: Sequence[str]) -> Array:
        """For each text, whether it may hold one of the words."""
        self._characters += sum(map(len, texts))
        if self._characters < _LEAST_CHARACTERS:
            return np.ones(len(texts), bool)
        trial = texts[:: len(texts) // _TEXTS_TO_TRY + 1]
        passing = sum(map(len, compress(trial, self._passing(trial))))
        is_worth_it = passing <= _MOST_PASSING * sum(map(len, trial))
        return self._passing(texts) if is_worth_it else np.ones(len(texts), bool)

    def _passing(self, texts: Sequence[str]) -> Array:
        passes, joined = np.zeros(len(texts), bool), " ".join(texts)
        found = self._automaton.find_matches_as_indexes(_plain(joined), overlapping=True)
        starts = [start for _, start, _ in found]
        # A match starts at the space before its word, and each text has one before it.
        ends = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)
        passes[np.searchsorted(ends, starts, side="right")] = True
        if not joined.isascii():
            passes |= [not text.isascii() and bool(_MAY_FOLD.search(text)) for text in texts]
        return passes

    @cached_property
    def _automaton(self) -> BytesAhoCorasick:
        patterns = {b" " + _plain(beginning).strip() for beginning in english_beginnings(self._lemmas)}
        return BytesAhoCorasick(list(patterns), implementation=Implementation.DFA)


def _plain(text: str) -> bytes:
    """A space, and then a byte for each character: its lower case if it is an ASCII letter or digit."""
    return b" " + text.encode("ascii", "replace").translate(_LOWER_CASE_OR_SPACE)
