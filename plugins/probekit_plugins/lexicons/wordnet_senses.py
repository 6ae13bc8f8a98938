"""English definitions from WordNet's database files."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from probekit.protocols import Definition

#: By the digit in a sense key. Satellite adjectives count as adjectives.
SENSE_TYPES = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}


class Senses:
    """NLTK's own reader takes seconds to start, and needs the Open Multilingual Wordnet too."""

    def __init__(self, lines: Callable[[str], list[str]]) -> None:
        self._lines = lines
        self._glosses: dict[str, dict[str, str]] = {}
        self._index: dict[str, list[str]] = defaultdict(list)
        for line in lines("index.sense"):
            self._index[line.partition("%")[0]].append(line)

    def of(self, lemma: str, pos: str | None) -> Sequence[Sequence[Definition]]:
        by_pos = defaultdict(list)
        for key, offset, *_ in sorted(
            map(str.split, self._index.get(lemma, ())), key=lambda row: int(row[2])
        ):
            if pos in (None, key_pos := SENSE_TYPES[key.partition("%")[2][0]]):
                by_pos[key_pos].append(self._definition(key, key_pos, offset))
        return list(by_pos.values())

    def _definition(self, key: str, pos: str, offset: str) -> Definition:
        if pos not in self._glosses:
            lines = self._lines(f"data.{_FILES[pos]}")
            self._glosses[pos] = {line[:8]: line.partition(" | ")[2] for line in lines}
        gloss = self._glosses[pos][offset]
        text = re.split(r'[;:,]\s*"', gloss)[0].strip("; \n")
        return Definition(key, text, re.findall(r'"([^"]+)"', gloss[len(text) :]))
