"""SemCor and MASC, tagged with the New Oxford American Dictionary's senses (Yuan et al., 2016)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Literal
from xml.etree import ElementTree

from probekit import ProbekitError, Unavailable, Usage, option
from probekit.system import is_archive, members, open_bytes
from probekit_plugins.citations import cited
from probekit_plugins.corpora.stored import StoredCorpus
from probekit_plugins.datasets import DATASETS

_DATA = DATASETS["noad"]
_PARTS_OF_SPEECH = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_BREAKS = ("SENTENCE_BREAK", "PARAGRAPH_BREAK")


@dataclass
class Noad(StoredCorpus):
    """Its senses are a lexicographer's, and coarser than WordNet's. It has their ids, and no definitions."""

    part: Literal["both", "semcor", "masc"] = option("both", "Which texts. No shipped lens saw MASC's.")

    language = "en"

    credit = "Its senses were tagged by crowd workers, for Yuan, Richardson, Doherty, Evans and Altendorf."
    version = "Yuan et al. (2016)"
    citations = cited("yuan2016")

    def _read_usages(self) -> list[Usage]:
        usages: list[Usage] = []
        for path in self._documents():
            try:
                with open_bytes(path) as stream:
                    words = list(ElementTree.parse(stream).iter("word"))
                starts = [at for at, word in enumerate(words) if at and word.get("break_level") in _BREAKS]
                for number, (first, last) in enumerate(pairwise([0, *starts, len(words)]), 1):
                    usages += self._tagged(words[first:last], f"{path.parent.name}/{path.stem}", number)
            except (ElementTree.ParseError, KeyError) as error:
                raise ProbekitError(f"{path.name} in noad is damaged ({error!r}). Get it again.") from None
        return usages

    def _documents(self) -> list[Path]:
        """From the folder, or from an archive of it that lies there."""
        archives = list(filter(is_archive, sorted(_DATA.root.glob("*"))))[:1]
        paths = members(archives[0]) if archives else sorted(_DATA.root.rglob("*.xml"))
        parts = {"semcor", "masc"} if self.part == "both" else {self.part}
        documents = [
            path
            for path in paths
            if path.suffix == ".xml" and parts & set(path.relative_to(_DATA.root).parts)
        ]
        if not documents:
            raise Unavailable(f"Its texts are not in {_DATA.root}. Get them with `probekit data get noad`.")
        self._files = archives or documents
        return documents

    def _tagged(self, sentence: Sequence[ElementTree.Element], document: str, number: int) -> Iterator[Usage]:
        text, spans = "", []
        for word in sentence:
            if text and word.get("break_level") != "NO_BREAK":
                text += " "
            spans.append((len(text), len(text) + len(word.attrib["text"])))
            text += word.attrib["text"]
        for word, (start, end) in zip(sentence, spans, strict=True):
            if not (sense := word.get("sense")):
                continue
            if not (pos := _PARTS_OF_SPEECH.get(word.get("pos", ""))):
                self._dropped["tagged words that are no noun, verb, adjective or adverb"] += 1
                continue
            lemma, name = word.attrib["lemma"].lower(), f"{document}.{number}.{start}"
            yield Usage(
                lemma, text, start, end, name, pos, sense.rpartition("/")[2], meta={"document": document}
            )
