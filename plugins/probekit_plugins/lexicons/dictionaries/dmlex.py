"""OASIS DMLex 1.0, in JSON and in XML. A file holds a whole dictionary, or entries alone."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any
from xml.etree.ElementTree import Element

from probekit import ProbekitError
from probekit.protocols import Definition, Entry
from probekit.system.packed import open_bytes
from probekit_plugins.lexicons.dictionaries.files import (
    DictionaryFile,
    elements,
    marked,
    root_of,
    spans_of,
    text_of,
)

_START_BYTES = 100_000


class DmLex(DictionaryFile):
    def recognises(self, start: str) -> bool:
        if start.lstrip().startswith("{"):
            return bool(re.search(r'"(?:headword|langCode)"\s*:', start))
        return root_of(start) == "lexicographicResource" or (
            root_of(start) == "entry" and "<headword" in start
        )

    def entries(self, is_wanted: Callable[[str], bool], language: str | None) -> Iterator[Entry]:
        with open_bytes(self.path) as stream:
            start = stream.read(_START_BYTES)
        if start.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{"):
            yield from self._from_json(start, is_wanted)
            return
        for entry, _ in elements(self.path, ["entry"]):
            if (word := text_of(entry.find("headword"))) and is_wanted(word):
                tags = [tag.get("tag") for tag in entry.findall("partOfSpeech")]
                yield Entry(word, next(iter(tags), None), list(map(_of_element, entry.findall("sense"))))

    def _from_json(self, start: bytes, is_wanted: Callable[[str], bool]) -> Iterator[Entry]:
        import ijson

        prefix = (
            "entries.item"
            if re.search(rb'"(?:entries|langCode)"\s*:', start.partition(b'"senses"')[0])
            else ""
        )
        try:
            with open_bytes(self.path) as stream:
                stream.read(start.index(b"{"))
                for entry in ijson.items(stream, prefix, multiple_values=True):
                    if (word := entry.get("headword")) and is_wanted(word):
                        pos = next(iter(entry.get("partsOfSpeech", ())), None)
                        yield Entry(word, pos, list(map(_of_object, entry.get("senses", ()))))
        except (ijson.JSONError, AttributeError, KeyError, TypeError, ValueError) as error:
            reason = " ".join(repr(error).split())
            raise ProbekitError(f"{self.path} is no valid DMLex in JSON: {reason:.200}") from None


def _of_object(sense: Mapping[str, Any]) -> Definition:
    """A bilingual dictionary has explanations or translations in place of a definition."""
    parts = sense.get("definitions") or [
        *sense.get("headwordExplanations", ()),
        *sense.get("headwordTranslations", ()),
    ]
    examples = {}
    for example in sense.get("examples", ()):
        spans = (
            (int(mark["startIndex"]), int(mark["endIndex"])) for mark in example.get("headwordMarkers", ())
        )
        examples[example["text"]] = next(spans, None)
    text = "; ".join(part["text"] for part in parts)
    key = str(sense.get("indicator") or sense.get("id", ""))
    return Definition(key, text, list(examples), spans=spans_of(examples))


def _of_element(sense: Element) -> Definition:
    parts = sense.findall("definition/text") or [
        *sense.findall("headwordExplanation/text"),
        *sense.findall("headwordTranslation/text"),
    ]
    examples = dict(marked(text, text.find("headwordMarker")) for text in sense.findall("example/text"))
    key = text_of(sense.find("indicator")) or sense.get("id", "")
    return Definition(key, "; ".join(map(text_of, parts)), list(examples), spans=spans_of(examples))
