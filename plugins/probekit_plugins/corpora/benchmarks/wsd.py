"""Five all-words disambiguation sets, in the format of Raganato, Camacho-Collados and Navigli (2017)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal
from xml.etree import ElementTree

from probekit import ProbekitError, Usage, option
from probekit.gold import Answers
from probekit.language import word_class
from probekit.readers import nltk_corpus
from probekit.system.files import open_text
from probekit_plugins.citations import cited
from probekit_plugins.corpora.stored import StoredCorpus
from probekit_plugins.datasets import DATASETS

_MAKERS = {
    "senseval2": "edmonds2001",
    "senseval3": "snyder2004",
    "semeval2007": "pradhan2007",
    "semeval2013": "navigli2013",
    "semeval2015": "moro2015",
}


@dataclass
class Disambiguation(StoredCorpus):
    set: Literal["senseval2", "senseval3", "semeval2007", "semeval2013", "semeval2015"] = option(doc="Which.")

    language = "en"

    @property
    def citations(self) -> tuple[str, ...]:
        return cited("raganato2017", _MAKERS[self.set])

    def answers(self) -> Answers:
        wanted = {usage.key for usage in self._usages}
        return Answers(self._right, {key: sense for key, sense in _first_senses() if key in wanted})

    def _file(self, ending: str) -> Path:
        return self._recorded(DATASETS["wsd"].require(f"{self.set}/{self.set}.{ending}"))

    @cached_property
    def _right(self) -> dict[str, frozenset[str]]:
        with open_text(self._file("gold.key.txt")) as stream:
            return {cells[0]: frozenset(cells[1:]) for cells in map(str.split, stream) if cells}

    def _read_usages(self) -> list[Usage]:
        self.version = f"{self.set}, as unified by Raganato et al. (2017)"
        try:
            sentences = ElementTree.parse(self._file("data.xml")).iter("sentence")
            return [usage for sentence in sentences for usage in self._instances(sentence)]
        except (ElementTree.ParseError, KeyError, ValueError) as error:
            raise ProbekitError(f"The set {self.set} is damaged ({error!r}). Get it again.") from None

    def _instances(self, sentence: ElementTree.Element) -> Iterator[Usage]:
        text, start = " ".join(token.text or "" for token in sentence), 0
        for token in sentence:
            end, about = start + len(token.text or ""), token.attrib
            if token.tag == "instance":
                sense = min(self._right[about["id"]])
                yield Usage(
                    about["lemma"].lower(), text, start, end, about["id"], word_class(about["pos"]), sense
                )
            start = end + 1


def _first_senses() -> Iterator[tuple[str, str]]:
    with nltk_corpus("wordnet") as root, root.join("index.sense").open() as stream:
        lines = stream.read().decode().splitlines()
    for sense, _, number, _ in map(str.split, lines):
        if number == "1":
            lemma, _, tag = sense.partition("%")
            yield f"{lemma}.{'nvara'[int(tag[0]) - 1]}", sense
