"""TEI Lex-0, in which both entries and senses nest, and the TEI P5 that it narrows, as FreeDict has it."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from probekit.protocols import Definition, Entry, Quotation
from probekit_plugins.lexicons.dictionaries.files import (
    DictionaryFile,
    elements,
    is_checked,
    marked,
    root_of,
    text_of,
)

_ID, _LANGUAGE = (f"{{http://www.w3.org/XML/1998/namespace}}{name}" for name in ("id", "lang"))
#: `re` is a related entry, and `hom` a homograph.
_ENTRIES = ("superEntry", "entry", "entryFree", "re", "hom")
_EXAMPLES = ("example", "quotation", "eg", None)
_TRANSLATIONS = ("trans", "translation", "translationEquivalent")


class _Headword(NamedTuple):
    word: str
    pos: str | None
    language: str | None


class TeiLex0(DictionaryFile):
    def recognises(self, start: str) -> bool:
        return root_of(start) in ("TEI", "teiCorpus") or (root_of(start) == "entry" and "<orth" in start)

    def entries(self, is_wanted: Callable[[str], bool], language: str | None) -> Iterator[Entry]:
        for entry, inherited in elements(self.path, _ENTRIES):
            for (word, pos, code), sense in _senses(entry, _Headword("", None, inherited.get(_LANGUAGE))):
                if word and is_wanted(word) and self.is_in(code, language):
                    yield Entry(word, pos, [_definition(sense, word)])


def _senses(element: Element, outer: _Headword) -> Iterator[tuple[_Headword, Element]]:
    headword = _headword(element, outer)
    inner = [child for child in element if child.tag in (*_ENTRIES, "sense")]
    has_content = bool(_meaning(element) or _quotations(element, headword.word))
    # An entry with one meaning may have no sense element.
    is_undivided = has_content and element.find("sense") is None
    if (has_content or not inner) if element.tag == "sense" else is_undivided:
        yield headword, element
    for child in inner:
        yield from _senses(child, headword)


def _headword(element: Element, outer: _Headword) -> _Headword:
    """An element inherits its word, part of speech and language from its ancestors, unless it gives them."""
    word, pos, language = outer
    forms = [form for form in element.findall("form") if form.get("type", "lemma") == "lemma"]
    if element.tag != "sense":
        language = element.get(_LANGUAGE, language)
        # A homograph may list only its inflections. Any other entry is named by whatever form it has.
        is_a_homograph = element.tag == "hom" or element.get("type") == "homonymicEntry"
        forms = forms if forms or is_a_homograph else element.findall("form")
        spelled = [form for form in forms if form.find(".//orth") is not None or not len(form)]
        for form in spelled[:1]:
            orth = next(form.iter("orth"), form)
            _marks(orth, outer.word)
            if own := orth.get("expand") or re.sub("[~⁓]", lambda _: outer.word, text_of(orth)):
                word, pos, language = own, None, orth.get(_LANGUAGE) or form.get(_LANGUAGE, language)
    for holder in (*forms, element):
        tags = [*holder.findall("gramGrp/gram[@type='pos']"), *holder.findall("gramGrp/pos")]
        pos = next((tag.get("norm") or tag.get("value") or text_of(tag) for tag in tags), pos)
    return _Headword(word, pos, language)


def _marks(element: Element, word: str) -> list[Element]:
    """The references to the headword, which is filled into any that is empty or has a tilde, as in "A~"."""
    marks = [inner for inner in element.iter() if "oRef" in (inner.tag, inner.get("type"))]
    for mark in marks:
        if re.fullmatch(r"|\w?[~_.–-]", text_of(mark)):
            mark.text = word
    return marks


def _quotations(sense: Element, word: str) -> list[Quotation]:
    quotations = []
    for cit in (child for child in sense if child.tag in ("cit", "eg") and child.get("type") in _EXAMPLES):
        source, checked = text_of(cit.find("bibl")), is_checked([cit.get("subtype")])
        for quote in (child for child in cit if child.tag in ("quote", "q")):
            # Our own examples keep their white space, by which they are matched with the corpus.
            text, spans = marked(quote, _marks(quote, word), is_verbatim=checked is not None)
            quotations.append(Quotation(text, spans, source, checked))
    return quotations


def _meaning(sense: Element) -> str:
    """A bilingual dictionary has translations in place of a definition."""
    translations = [cit for cit in sense.findall("cit") if cit.get("type") in _TRANSLATIONS]
    words = [word for cit in translations for word in (*cit.iter("orth"), *cit.findall("quote"))]
    parts = sense.findall("def") or [*sense.findall("gloss"), *words]
    return "; ".join(filter(None, map(text_of, parts)))


def _definition(sense: Element, word: str) -> Definition:
    synonyms = [text_of(ref) for ref in sense.findall("xr[@type='synonymy']/ref")]
    # An id that only numbers the entry and the sense, as probekit's do, says less than the sense's label.
    key = sense.get(_ID, "")
    label = sense.get("n", "") if re.fullmatch(r"e\d+\.\d+", key) else ""
    rank = text_of(sense.find("note[@type='rank']"))
    return Definition(
        key,
        _meaning(sense),
        synonyms=synonyms,
        quotations=_quotations(sense, word),
        rank=int(rank) if re.fullmatch(r"[1-9]\d{0,8}", rank) else None,
        label=label,
    )
