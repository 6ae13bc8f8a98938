"""Entries as DMLex and TEI Lex-0. Gaps are left out, as only the user can make one a sense."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from probekit.analysis.frames import source_of
from probekit.meaning.entries.word_entries import Entries, Sense
from probekit.present.wording import percent
from probekit.readers.entries import lemma_in
from probekit.usage import Usage, headword_of

_POS = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class _Entry(NamedTuple):
    id: str
    headword: str
    pos: str | None
    senses: Sequence[Sense]


def export_files(entries: Entries, title: str, is_a_draft: bool, suffix: str = "") -> dict[str, str]:
    """Each file's content, by its name."""
    language = entries.census.language or "und"
    listed = list(_listed(entries))
    return {
        f"entries{suffix}.dmlex.json": _dmlex(listed, title, language, is_a_draft),
        f"entries{suffix}.tei.xml": _tei(listed, title, language, is_a_draft),
    }


def _listed(entries: Entries) -> Iterator[_Entry]:
    for number, (word, senses) in enumerate(entries.words.items(), 1):
        pos = headword_of(word).pos
        kept = [sense for sense in senses if not sense.is_a_gap and (sense.definition or sense.examples)]
        yield _Entry(f"e{number}", lemma_in(word), _POS.get(pos or ""), kept)


def _frequency(sense: Sense, is_a_draft: bool) -> str:
    share, low, high = map(percent, (sense.share.share, sense.share.low, sense.share.high))
    return f"{share} of usages (95% interval {low} to {high}{', draft' if is_a_draft else ''})"


def _dmlex(entries: Sequence[_Entry], title: str, language: str, is_a_draft: bool) -> str:
    def example(usage: Usage) -> dict[str, Any]:
        markers = [{"startIndex": start, "endIndex": end} for start, end in usage.spans]
        source = {"sourceElaboration": source_of(usage)} if source_of(usage) else {}
        return {"text": usage.text, "headwordMarkers": markers, **source}

    def sense_object(name: str, sense: Sense) -> dict[str, Any]:
        return {
            "id": name,
            "indicator": sense.name,
            "labels": [_frequency(sense, is_a_draft)],
            "definitions": [{"text": sense.definition}] if sense.definition else [],
            "examples": list(map(example, sense.examples)),
        }

    objects = [
        {
            "id": entry.id,
            "headword": entry.headword,
            "partsOfSpeech": [entry.pos] if entry.pos else [],
            "senses": [sense_object(f"{entry.id}.{at}", sense) for at, sense in enumerate(entry.senses, 1)],
        }
        for entry in entries
    ]
    document = {"title": title, "langCode": language, "entries": objects}
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def _tei(entries: Sequence[_Entry], title: str, language: str, is_a_draft: bool) -> str:
    root = Element("TEI", xmlns="http://www.tei-c.org/ns/1.0", type="lex-0")
    _add_header(root, title, language)
    body = _add(_add(root, "text"), "body")
    for entry in entries:
        element = _add(body, "entry", "", {"xml:id": entry.id, "xml:lang": language, "type": "mainEntry"})
        _add(_add(element, "form", "", {"type": "lemma"}), "orth", entry.headword)
        if entry.pos:
            _add(_add(element, "gramGrp"), "gram", entry.pos, {"type": "pos"})
        for at, sense in enumerate(entry.senses, 1):
            inner = _add(element, "sense", "", {"xml:id": f"{entry.id}.{at}", "n": sense.name})
            _add_sense(inner, sense, is_a_draft)
    xml = ElementTree.tostring(root, "unicode")
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + _NOT_IN_XML.sub("\ufffd", xml) + "\n"


def _add_header(root: Element, title: str, language: str) -> None:
    header = _add(root, "teiHeader")
    about = _add(header, "fileDesc")
    _add(_add(about, "titleStmt"), "title", title)
    publication = _add(about, "publicationStmt")
    _add(publication, "publisher")
    _add(_add(publication, "availability"), "p", "The examples are quoted from the corpus, on its terms.")
    languages = _add(_add(header, "profileDesc"), "langUsage")
    _add(languages, "language", language, {"ident": language, "role": "objectLanguage"})


def _add_sense(element: Element, sense: Sense, is_a_draft: bool) -> None:
    _add(element, "usg", _frequency(sense, is_a_draft), {"type": "frequency"})
    if sense.definition:
        _add(element, "def", sense.definition)
    for usage in sense.examples:
        citation = _add(element, "cit", "", {"type": "example"})
        quote = _add(citation, "quote")
        quote.text = usage.text[: usage.start]
        word = SubElement(quote, "ref", type="oRef")
        word.text, word.tail = usage.form, usage.text[usage.end :]
        if source := source_of(usage):
            _add(citation, "bibl", source)
    for collocation in sense.collocations:
        form = _add(element, "form", "", {"type": "collocation"})
        _add(form, "orth", collocation.collocate)
        about = f"{collocation.relation}, {len(collocation.usages)}, logDice {collocation.log_dice:.1f}"
        _add(form, "note", about)


def _add(parent: Element, tag: str, text: str = "", attributes: dict[str, str] | None = None) -> Element:
    """Each element ends its line. ElementTree's `indent` would add white space inside quotations too."""
    element = SubElement(parent, tag, attributes or {})
    element.text, element.tail = text or None, "\n"
    return element
