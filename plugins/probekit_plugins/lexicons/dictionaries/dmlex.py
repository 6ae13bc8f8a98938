"""OASIS DMLex 1.0, in JSON and in XML. A file holds a whole dictionary, or entries alone."""

import re
from collections.abc import Callable, Iterator
from typing import Any
from xml.etree.ElementTree import Element

from pydantic import BaseModel, Field

from probekit import ProbekitError
from probekit.protocols import EXAMPLE_LABELS, Definition, Entry, Quotation
from probekit.system import open_bytes
from probekit_plugins.lexicons.dictionaries.files import (
    DictionaryFile,
    elements,
    marked,
    root_of,
    text_of,
    validated,
)

_START_BYTES = 100_000


class _Marker(BaseModel):
    start: int = Field(alias="startIndex")
    end: int = Field(alias="endIndex")


class _Text(BaseModel):
    text: str
    markers: list[_Marker] = Field([], alias="headwordMarkers")
    kind: str | None = Field(None, alias="definitionType")
    source: str | None = Field(None, alias="sourceElaboration")
    labels: list[object] = []


class _Sense(BaseModel, coerce_numbers_to_str=True, str_strip_whitespace=True):
    id: str | None = None
    indicator: str | None = None
    labels: list[object] = []
    definitions: list[_Text] = []
    explanations: list[_Text] = Field([], alias="headwordExplanations")
    translations: list[_Text] = Field([], alias="headwordTranslations")
    examples: list[_Text] = []


class _Entry(BaseModel):
    headword: str
    tags: list[str] = Field([], alias="partsOfSpeech")
    senses: list[_Sense] = []


class DmLex(DictionaryFile):
    def recognises(self, start: str) -> bool:
        if start.lstrip().startswith("{"):
            keys = set(re.findall(r'"(\w+)"\s*:', start))
            # A table may have a column `headword` too.
            return "langCode" in keys or ("headword" in keys and bool(keys & {"senses", "entries"}))
        root = root_of(start)
        return root == "lexicographicResource" or (root == "entry" and "<headword" in start)

    def entries(self, is_wanted: Callable[[str], bool], language: str | None) -> Iterator[Entry]:
        with open_bytes(self.path) as stream:
            start = stream.read(_START_BYTES)
        if start.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{"):
            yield from self._from_json(start, is_wanted, language)
            return
        for entry, resource in elements(self.path, ["entry"]):
            word = text_of(entry.find("headword"))
            if word and is_wanted(word) and self.is_in(resource.get("langCode"), language):
                tags = [tag.get("tag") for tag in entry.findall("partOfSpeech")]
                yield Entry(word, next(iter(tags), None), list(map(_of_element, entry.findall("sense"))))

    def _from_json(
        self, start: bytes, is_wanted: Callable[[str], bool], language: str | None
    ) -> Iterator[Entry]:
        is_a_resource = re.search(rb'"(?:entries|langCode)"\s*:', start.partition(b'"senses"')[0])
        # The language may come after the entries, so it takes a pass of its own.
        code = next(self._values(start, "langCode"), None) if is_a_resource else None
        for number, value in enumerate(self._values(start, "entries.item" if is_a_resource else ""), 1):
            word = value.get("headword") if isinstance(value, dict) else None
            if isinstance(word, str) and not (is_wanted(word) and self.is_in(str(code or ""), language)):
                continue
            entry = validated(_Entry, value, f"{self.path}, entry {number}, is not valid DMLex")
            yield Entry(entry.headword, next(iter(entry.tags), None), list(map(_of_object, entry.senses)))

    def _values(self, start: bytes, prefix: str) -> Iterator[Any]:
        import ijson

        try:
            with open_bytes(self.path) as stream:
                stream.read(start.index(b"{"))
                yield from ijson.items(stream, prefix, multiple_values=True)
        except (ijson.JSONError, ValueError) as error:
            reason = " ".join(repr(error).split())
            raise ProbekitError(f"{self.path} is not valid DMLex in JSON: {reason:.200}") from None


def _of_object(sense: _Sense) -> Definition:
    """A bilingual dictionary has explanations or translations in place of a definition."""
    synonyms = [part.text for part in sense.definitions if part.kind == "synonym"]
    definitions = [part for part in sense.definitions if part.kind != "synonym"]
    text = "; ".join(part.text for part in definitions or [*sense.explanations, *sense.translations])
    ranks = (re.fullmatch(r"rank ([1-9]\d{0,8})", str(label)) for label in sense.labels)
    return Definition(
        sense.id or "",
        text or ", ".join(synonyms),
        synonyms=synonyms,
        quotations=list(map(_quotation, sense.examples)),
        rank=next((int(rank[1]) for rank in ranks if rank), None),
        label=sense.indicator or "",
    )


def _quotation(example: _Text) -> Quotation:
    spans = [(marker.start, marker.end) for marker in example.markers]
    label = next((label for label in EXAMPLE_LABELS if label in example.labels), "")
    return Quotation(example.text, spans, example.source or "", label)


def _of_element(sense: Element) -> Definition:
    parts = sense.findall("definition/text") or [
        *sense.findall("headwordExplanation/text"),
        *sense.findall("headwordTranslation/text"),
    ]
    quotations = [
        Quotation(*marked(text, text.findall("headwordMarker"))) for text in sense.findall("example/text")
    ]
    text, label = "; ".join(map(text_of, parts)), text_of(sense.find("indicator"))
    return Definition(sense.get("id", ""), text, quotations=quotations, label=label)
