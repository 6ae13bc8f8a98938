"""Entries as DMLex and TEI Lex-0, with the whole inventory. Only the user can make a gap a sense."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from probekit.analysis.frames import source_of
from probekit.language.parts_of_speech import word_class
from probekit.meaning.entries.good_examples import faults_of
from probekit.meaning.entries.word_entries import Entries, Sense
from probekit.meaning.tagging import with_word
from probekit.present.wording import percent
from probekit.readers.entries import lemma_in
from probekit.readers.examples import Examples, is_checked
from probekit.usage import Gloss, Headword, Usage, headword_of

_POS = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass
class _Sense:
    name: str
    #: What the corpus shows of it, unless its word has no usage.
    found: Sense | None
    definition: str = ""
    synonyms: Sequence[str] = ()
    rank: int | None = None
    #: Each with its label, "checked" or "unchecked".
    examples: list[tuple[Usage, str]] = field(default_factory=list)


class _Entry(NamedTuple):
    id: str
    headword: str
    pos: str | None
    senses: Sequence[_Sense]


def export_files(entries: Entries, title: str, is_a_draft: bool, suffix: str = "") -> dict[str, str]:
    """Each file's content, by its name."""
    language = entries.census.language or "und"
    listed = list(_listed(entries))
    return {
        f"entries{suffix}.dmlex.json": _dmlex(listed, title, language, is_a_draft),
        f"entries{suffix}.tei.xml": _tei(listed, title, language, is_a_draft),
    }


def _listed(entries: Entries) -> Iterator[_Entry]:
    words = _of_inventory(entries, entries.inventory) if entries.inventory else _induced(entries)
    for number, ((lemma, pos), senses) in enumerate(words.items(), 1):
        yield _Entry(f"e{number}", lemma_in(lemma), pos and _POS.get(word_class(pos) or "", pos), senses)


def _induced(entries: Entries) -> dict[Headword, list[_Sense]]:
    words = defaultdict(list)
    for word, senses in entries.words.items():
        for sense in senses:
            examples = [(usage, "unchecked") for usage in sense.examples]
            words[headword_of(word)].append(_Sense(sense.name, sense, sense.definition, examples=examples))
    return words


def _of_inventory(entries: Entries, inventory: Examples) -> dict[Headword, list[_Sense]]:
    """Words and senses keep the inventory's order."""
    found = {(word, sense.name): sense for word, senses in entries.words.items() for sense in senses}
    rows, words = defaultdict(list), defaultdict(list)
    for row in inventory.rows:
        if row.sense:
            rows[row.key, row.sense].append(row)
    for (word, name), own in rows.items():
        # Usages with no part of speech are tagged under the lemma.
        sense = found.get((word, name)) or found.get((inventory.lemma_of(word), with_word(word, name)))
        words[own[0].headword].append(_own_sense(name, own, sense, entries.census.language))
    return words


def _own_sense(name: str, rows: Sequence[Usage], found: Sense | None, language: str | None) -> _Sense:
    """Every example of the user's is given whole, the best first."""
    glosses = [row for row in rows if isinstance(row, Gloss)]
    own = sorted((row for row in rows if not isinstance(row, Gloss)), key=lambda u: faults_of(u, language))
    examples = [(usage, "checked" if is_checked(usage) else "unchecked") for usage in own]
    if found:
        examples += [(usage, "unchecked") for usage in found.unchecked_examples if usage not in own]
    definition = "; ".join(gloss.definition for gloss in glosses)
    synonyms = [word for gloss in glosses for word in gloss.synonyms]
    rank = min((gloss.rank for gloss in glosses if gloss.rank), default=None)
    return _Sense(name, found, definition, synonyms, rank, examples)


def _frequency(sense: Sense, is_a_draft: bool) -> str:
    share, low, high = map(percent, (sense.share.share, sense.share.low, sense.share.high))
    return f"{share} of usages (95% interval {low} to {high}{', draft' if is_a_draft else ''})"


def _dmlex(entries: Sequence[_Entry], title: str, language: str, is_a_draft: bool) -> str:
    def example(usage: Usage, label: str) -> dict[str, Any]:
        markers = [{"startIndex": start, "endIndex": end} for start, end in usage.spans]
        source = {"sourceElaboration": source_of(usage)} if source_of(usage) else {}
        return {"text": usage.text, "headwordMarkers": markers, "labels": [label], **source}

    def sense_object(name: str, sense: _Sense) -> dict[str, Any]:
        labels = [_frequency(sense.found, is_a_draft)] if sense.found else []
        labels += [f"rank {sense.rank}"] if sense.rank else []
        definitions = [{"text": sense.definition}] if sense.definition else []
        # DMLex's relations only join words that have entries, which a synonym may lack.
        definitions += [{"text": word, "definitionType": "synonym"} for word in sense.synonyms]
        examples = [example(usage, label) for usage, label in sense.examples]
        return {
            "id": name,
            "indicator": sense.name,
            "labels": labels,
            "definitions": definitions,
            "examples": examples,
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
    # A parser would read a bare carriage return as a line feed.
    xml = ElementTree.tostring(root, "unicode").replace("\r", "&#13;")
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


def _add_sense(element: Element, sense: _Sense, is_a_draft: bool) -> None:
    if sense.found:
        _add(element, "usg", _frequency(sense.found, is_a_draft), {"type": "frequency"})
    if sense.rank:
        _add(element, "note", str(sense.rank), {"type": "rank"})
    if sense.definition:
        _add(element, "def", sense.definition)
    for synonym in sense.synonyms:
        _add(_add(element, "xr", "", {"type": "synonymy"}), "ref", synonym, {"type": "entry"})
    for usage, label in sense.examples:
        citation = _add(element, "cit", "", {"type": "example", "subtype": label})
        quote = _add(citation, "quote", usage.text[: usage.start])
        next_starts = [*(start for start, _ in usage.rest), len(usage.text)]
        for (start, end), next_start in zip(usage.spans, next_starts, strict=True):
            word = SubElement(quote, "ref", type="oRef")
            word.text, word.tail = usage.text[start:end], usage.text[end:next_start]
        if source := source_of(usage):
            _add(citation, "bibl", source)
    collocations = sense.found.collocations if sense.found else ()
    for collocation in collocations:
        form = _add(element, "form", "", {"type": "collocation"})
        _add(form, "orth", collocation.collocate)
        about = f"{collocation.relation}, {len(collocation.usages)}, logDice {collocation.log_dice:.1f}"
        _add(form, "note", about)


def _add(parent: Element, tag: str, text: str = "", attributes: dict[str, str] | None = None) -> Element:
    """Each element ends its line. ElementTree's `indent` would add white space inside quotations too."""
    element = SubElement(parent, tag, attributes or {})
    element.text, element.tail = text or None, "\n"
    return element
