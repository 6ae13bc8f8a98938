"""TEI Lex-0, in which both entries and senses nest."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from probekit.protocols import Definition, Entry
from probekit_plugins.lexicons.dictionaries.files import (
    DictionaryFile,
    elements,
    marked,
    root_of,
    spans_of,
    text_of,
)

_ID = "{http://www.w3.org/XML/1998/namespace}id"
#: A sense's word and part of speech, and its element.
_Sense = tuple[str, str | None, Element]


class TeiLex0(DictionaryFile):
    def recognises(self, start: str) -> bool:
        return root_of(start) in ("TEI", "teiCorpus") or (root_of(start) == "entry" and "<orth" in start)

    def entries(self, is_wanted: Callable[[str], bool], language: str | None) -> Iterator[Entry]:
        for entry, _ in elements(self.path, ["entry"]):
            senses = defaultdict(list)
            for word, pos, sense in _senses(entry, "", None):
                if word and is_wanted(word):
                    senses[word, pos].append(_definition(sense, word))
            yield from (Entry(word, pos, its_senses) for (word, pos), its_senses in senses.items())


def _senses(element: Element, word: str, pos: str | None) -> Iterator[_Sense]:
    """What an element does not say of its word and part of speech, it has from those round it."""
    lemmas = [form for form in element.findall("form") if form.get("type", "lemma") == "lemma"]
    if element.tag == "entry" and (
        own := next(filter(None, (text_of(form.find(".//orth")) for form in lemmas)), "")
    ):
        word, pos = own, None
    for holder in (*lemmas, element):
        tags = [*holder.findall("gramGrp/gram[@type='pos']"), *holder.findall("gramGrp/pos")]
        pos = next((tag.get("norm") or tag.get("value") or text_of(tag) for tag in tags), pos)
    inner = [child for child in element if child.tag in ("entry", "sense", "hom")]
    has_content = bool(_meaning(element)) or element.find("cit[@type='example']") is not None
    if element.tag == "sense" and (has_content or not inner):
        yield word, pos, element
    for child in inner:
        yield from _senses(child, word, pos)


def _meaning(sense: Element) -> str:
    """A bilingual dictionary has translations in place of a definition."""
    translations = [cit for cit in sense.findall("cit") if cit.get("type", "").startswith("translation")]
    words = [word for cit in translations for word in (*cit.iter("orth"), *cit.findall("quote"))]
    parts = sense.findall("def") or [*sense.findall("gloss"), *words]
    return "; ".join(filter(None, map(text_of, parts)))


def _definition(sense: Element, word: str) -> Definition:
    examples = {}
    for quote in sense.findall("cit[@type='example']/quote"):
        mark = next((inner for inner in quote.iter() if "oRef" in (inner.tag, inner.get("type"))), None)
        # The word may be left out, or abbreviated as in "A~".
        if mark is not None and re.fullmatch(r"|\w?[~_.–-]", text_of(mark)):
            mark.text = word
        text, span = marked(quote, mark)
        examples[text] = span
    synonyms = [text_of(ref) for ref in sense.findall("xr[@type='synonymy']/ref")]
    # An id that only numbers the entry and the sense, as probekit's do, says less than the sense's label.
    key = sense.get(_ID, "")
    key = sense.get("n", key) if re.fullmatch(r"e\d+\.\d+", key) else key
    return Definition(key, _meaning(sense), list(examples), synonyms, spans=spans_of(examples))
