"""Sense counts from WordNet for English, and from the Open Multilingual Wordnet for other languages."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from probekit import Provenance, Unavailable
from probekit.protocols import Definition
from probekit.readers import files_of, nltk_corpus
from probekit.tokens import fold
from probekit_plugins.citations import cited
from probekit_plugins.lexicons.parts_of_speech import wordnet_pos
from probekit_plugins.lexicons.wordnet_senses import SENSE_TYPES, WordNetDatabase

_OMW_FILES = {
    "ar": "arb/arb", "bg": "bul/bul", "ca": "mcr/cat", "da": "dan/dan", "el": "ell/ell", "es": "mcr/spa",
    "eu": "mcr/eus", "fi": "fin/fin", "fr": "fra/fra", "gl": "mcr/glg", "he": "heb/heb", "hr": "hrv/hrv",
    "id": "msa/ind", "is": "isl/isl", "it": "ita/ita", "ja": "jpn/jpn", "lt": "slk/lit", "ms": "msa/zsm",
    "nb": "nor/nob", "nl": "nld/nld", "nn": "nor/nno", "pl": "pol/pol", "pt": "por/por", "ro": "ron/ron",
    "sk": "slk/slk", "sl": "slv/slv", "sq": "als/als", "sv": "swe/swe", "th": "tha/tha", "zh": "cow/cmn",
}  # fmt: skip

#: The vowel marks of Arabic and Hebrew, which the wordnets write and ordinary text does not.
_VOWEL_MARKS = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0640\u064b-\u0652\u0670]")
_MARKUP = re.compile(r"\+(?=[^\0-\u2fff])|[][()|]")
_OPTIONAL = re.compile(r"\+[^\0-\u2fff].*|\[.*?\]|\(.*?\)|\|.*?\|")
#: Synsets by lemma and part of speech.
Index = dict[str, dict[str, set[str]]]


def _plain(word: str) -> str:
    return _VOWEL_MARKS.sub("", fold(word.strip())).replace(" ", "_")


def _spellings(lemma: str) -> set[str]:
    """In text, a part after `+` or in brackets may be absent, as in 可以+的 and "[se] îneca"."""
    lemma = lemma.strip().removeprefix("!")
    whole, bare = _MARKUP.sub("", lemma), _OPTIONAL.sub("", lemma)
    # `GAP!` marks a lexical gap.
    return {_plain(" ".join(spelling.split())) for spelling in (lemma, whole, bare) if lemma != "GAP!"} - {""}


class WordNet:
    """Counts the exact lemma, with no stemming: `glasses` is not `glass`, and the verb `saw` is not `see`."""

    @property
    def citations(self) -> tuple[str, ...]:
        has_read_omw = any(language != "en" for language in self._indices)
        return cited("fellbaum1998", *(["bond2013"] if has_read_omw else []))

    def __init__(self) -> None:
        self._indices: dict[str, Index] = {}
        self._files: list[Path] = []

    def source(self, language: str | None) -> str:
        self._index(language)
        return "WordNet" if language in (None, "en") else "the Open Multilingual Wordnet 1.4"

    def sense_count(self, word: str, pos: str | None, language: str | None) -> int | None:
        by_pos = self._index(language).get(_plain(word), {})
        wanted = by_pos.values() if pos is None else [by_pos.get(wordnet_pos(pos), set())]
        return sum(map(len, wanted)) or None

    def definitions(self, word: str, pos: str | None, language: str | None) -> Sequence[Sequence[Definition]]:
        lemma = fold(word).replace(" ", "_")
        return self._database.definitions(lemma, pos and wordnet_pos(pos)) if language in (None, "en") else []

    @cached_property
    def _database(self) -> WordNetDatabase:
        return WordNetDatabase(partial(self._lines, "wordnet"))

    def provenance(self) -> Provenance:
        return Provenance(files=self._files)

    def _index(self, language: str | None) -> Index:
        code = language or "en"
        if code not in self._indices:
            index: Index = defaultdict(lambda: defaultdict(set))
            for lemma, pos, synset in self._english() if code == "en" else self._other(code):
                index[lemma][pos].add(synset)
            self._indices[code] = index
        return self._indices[code]

    def _english(self) -> list[tuple[str, str, str]]:
        # NLTK's full reader takes seconds to start, and the sense index has all that is needed.
        keys = [line.split()[:2] for line in self._lines("wordnet", "index.sense")]
        return [
            (key.partition("%")[0], SENSE_TYPES[key.partition("%")[2][0]], synset) for key, synset in keys
        ]

    def _other(self, language: str) -> list[tuple[str, str, str]]:
        if language not in _OMW_FILES:
            raise Unavailable(
                f"The Open Multilingual Wordnet has no '{language}'. Give your own counts as counts:FILE."
            )
        folder, name = _OMW_FILES[language].split("/")
        rows = [line.split("\t") for line in self._lines("omw-1.4", f"{folder}/wn-data-{name}.tab")]
        return [
            (spelling, wordnet_pos(row[0][-1]), row[0][:-2])
            for row in rows
            if len(row) > 2 and row[1].rpartition(":")[2] == "lemma"
            for spelling in _spellings(row[2])
        ]

    def _lines(self, corpus: str, name: str) -> list[str]:
        with nltk_corpus(corpus) as root:
            try:
                pointer: Any = root.join(name)
            except OSError:
                raise Unavailable(
                    f"NLTK's {corpus} lacks {name}. Run `probekit data get {corpus} --force`."
                ) from None
            self._files += files_of(pointer)
            with pointer.open() as stream:
                return list(stream.read().decode("utf-8").rstrip("\n").split("\n"))
