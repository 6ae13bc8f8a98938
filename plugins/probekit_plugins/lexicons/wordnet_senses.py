"""English definitions from WordNet's database files."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from probekit.protocols import Definition

#: By the digit in a sense key. Satellite adjectives count as adjectives.
SENSE_TYPES = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
_FILES = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}


class _Synset(NamedTuple):
    words: Sequence[str]
    gloss: str


class WordNetDatabase:
    """NLTK's own reader takes seconds to start, and needs the Open Multilingual Wordnet too."""

    def __init__(self, lines: Callable[[str], list[str]]) -> None:
        self._read = lines
        self._files: dict[str, list[str]] = {}

    def _starting(self, name: str, start: str) -> list[str]:
        """A file's lines that start so. Bisection finds them sooner than an index could be built."""
        if name not in self._files:
            self._files[name] = sorted(self._read(name))
        lines = self._files[name]
        return lines[bisect_left(lines, start) : bisect_left(lines, f"{start}\U0010ffff")]

    def definitions(self, lemma: str, pos: str | None) -> Sequence[Sequence[Definition]]:
        by_pos = defaultdict(list)
        rows = map(str.split, self._starting("index.sense", f"{lemma}%"))
        for key, offset, *_ in sorted(rows, key=lambda row: int(row[2])):
            if pos in (None, key_pos := SENSE_TYPES[key.partition("%")[2][0]]):
                by_pos[key_pos].append(self._definition(key, key_pos, offset))
        return list(by_pos.values())

    def _definition(self, key: str, pos: str, offset: str) -> Definition:
        synset = self._synset(pos, offset)
        text = re.split(r'[;:,]\s*"', synset.gloss)[0].strip("; \n")
        examples = re.findall(r'"([^"]+)"', synset.gloss[len(text) :])
        lemma = key.partition("%")[0].replace("_", " ")
        synonyms = [word for word in synset.words if word.lower() != lemma]
        return Definition(key, text, examples, synonyms)

    def _synset(self, pos: str, offset: str) -> _Synset:
        """A line's fourth cell is a hexadecimal count of words, and each word takes two cells."""
        head, _, gloss = self._starting(f"data.{_FILES[pos]}", f"{offset} ")[0].partition(" | ")
        cells = head.split()
        end = 4 + 2 * int(cells[3], 16)
        # An adjective may have its position after it, as in "afraid(p)".
        words = [word.partition("(")[0].replace("_", " ") for word in cells[4:end:2]]
        return _Synset(words, gloss)
