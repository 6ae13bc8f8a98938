"""SemCor 3.0, as NLTK distributes it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from xml.etree import ElementTree

from probekit import ProbekitError, Usage, option
from probekit.readers import files_of, nltk_corpus
from probekit_plugins.citations import cited
from probekit_plugins.corpora.stored import StoredCorpus

# Satellite adjectives (5) count as adjectives.
_PARTS_OF_SPEECH = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}


def document_of(usage: Usage) -> str:
    """An id names the document, the sentence and the token, as in br-a01.1.14."""
    return usage.id.partition(".")[0]


@dataclass
class SemCor(StoredCorpus):
    """A sentence is its tokens joined by spaces, with underscores left in, as in Mono-Poly's pools."""

    several_senses: Literal["drop", "first"] = option("drop", 'For tokens tagged like wnsn="2;1".')
    retired_senses: Literal["drop", "keep"] = option("drop", "For senses that WordNet 3.0 no longer has.")
    multiwords: Literal["drop", "keep"] = option("drop", "For targets such as took_place.")

    language = "en"

    credit = "SemCor was tagged at Princeton University (Miller et al., 1993), and mapped by Rada Mihalcea."
    version = "SemCor 3.0"
    citations = cited("miller1993", "fellbaum1998")
    document_of = staticmethod(document_of)
    keeps_copies = True

    def __post_init__(self) -> None:
        super().__post_init__()
        self._numbers: dict[str, int] = {}

    def sense_numbers(self) -> Mapping[str, int]:
        self.usages()
        return self._numbers

    def _read_usages(self) -> list[Usage]:
        usages: list[Usage] = []
        with nltk_corpus("semcor") as root:
            self._files = files_of(root)
            for name in _documents(root):
                with root.join(name).open() as stream:
                    try:
                        document = ElementTree.fromstring(stream.read())
                    except ElementTree.ParseError as error:
                        raise ProbekitError(f"SemCor's {name} is damaged ({error}). Get it again.") from None
                for sentence in document.iter("s"):
                    usages += self._read_sentence(sentence, f"{Path(name).stem}.{sentence.get('snum')}")
        return usages

    def _read_sentence(self, sentence: ElementTree.Element, name: str) -> Iterator[Usage]:
        tokens = [token for token in sentence if token.text]
        text = " ".join(token.text or "" for token in tokens)
        start = 0
        for position, token in enumerate(tokens):
            end = start + len(token.text or "")
            if "lexsn" in token.attrib and "lemma" in token.attrib:
                if reason := self._reason_to_drop(token):
                    self._dropped[reason] += 1
                else:
                    lemma, tag = token.attrib["lemma"], token.attrib["lexsn"].split(";")[0]
                    sense = f"{lemma}%{tag}"
                    if number := int(token.attrib["wnsn"].split(";")[0]):
                        self._numbers[sense] = number
                    yield Usage(
                        lemma, text, start, end, f"{name}.{position}", _PARTS_OF_SPEECH[tag[0]], sense
                    )
            start = end + 1

    def _reason_to_drop(self, token: ElementTree.Element) -> str | None:
        if "pn" in token.attrib:
            return "proper names"
        if self.multiwords == "drop" and "_" in f"{token.get('lemma')}{token.text}":
            return "multiword targets"
        if self.several_senses == "drop" and ";" in f"{token.get('wnsn')}{token.get('lexsn')}":
            return "tagged with several senses"
        if self.retired_senses == "drop" and token.attrib["wnsn"].split(";")[0] == "0":
            return "tagged with a retired sense"
        return None


def _documents(root: Any) -> list[str]:
    if hasattr(root, "zipfile"):
        names = [name.removeprefix(root.entry) for name in root.zipfile.namelist()]
    else:
        names = [path.relative_to(root.path).as_posix() for path in files_of(root)]
    return sorted(name for name in names if re.fullmatch(r"brown./tagfiles/[^/]+\.xml", name))
