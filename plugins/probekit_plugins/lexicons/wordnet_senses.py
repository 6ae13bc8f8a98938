"""English definitions from WordNet's database files."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from probekit.protocols import Definition

#: By the digit in a sense key. Satellite adjectives count as adjectives.
SENSE_TYPES = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
_FILES = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}
#: Broader, narrower, similar, see also, and of the same verb group.
_NEIGHBOURS = ("@", "~", "&", "^", "$")


class Senses:
    """NLTK's own reader takes seconds to start, and needs the Open Multilingual Wordnet too."""

    def __init__(self, lines: Callable[[str], list[str]]) -> None:
        self._lines = lines
        self._synsets: dict[str, dict[str, str]] = {}
        self._index: dict[str, list[str]] = defaultdict(list)
        for line in lines("index.sense"):
            self._index[line.partition("%")[0]].append(line)

    def of(self, lemma: str, pos: str | None) -> Sequence[Sequence[Definition]]:
        by_pos = defaultdict(list)
        for key, offset, *_ in sorted(
            map(str.split, self._index.get(lemma, ())), key=lambda row: int(row[2])
        ):
            if pos in (None, own := SENSE_TYPES[key.partition("%")[2][0]]):
                by_pos[own].append(self._definition(key, own, offset))
        return list(by_pos.values())

    def _definition(self, key: str, pos: str, offset: str) -> Definition:
        words, pointers, gloss = self._synset(pos, offset)
        for symbol, other, its_pos in pointers:
            words += self._synset(its_pos, other)[0] if symbol in _NEIGHBOURS else []
        text = re.split(r'[;:,]\s*"', gloss)[0].strip("; \n")
        return Definition(key, text, re.findall(r'"([^"]+)"', gloss[len(text) :]), frozenset(words))

    def _synset(self, pos: str, offset: str) -> tuple[list[str], list[list[str]], str]:
        if (name := _FILES[pos]) not in self._synsets:
            self._synsets[name] = {line[:8]: line for line in self._lines(f"data.{name}")}
        head, _, gloss = self._synsets[name][offset].partition(" | ")
        fields = head.split()
        end = 4 + 2 * int(fields[3], 16)
        words = [word.partition("(")[0].replace("_", " ").lower() for word in fields[4:end:2]]
        return words, [fields[at : at + 3] for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4)], gloss
