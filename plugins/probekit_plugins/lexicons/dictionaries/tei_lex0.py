"""TEI Lex-0, in which both entries and senses nest, and the TEI P5 that it narrows, as FreeDict has it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple
from xml.etree.ElementTree import Element

from probekit.protocols import EXAMPLE_LABELS, Definition, Entry, Quotation
from probekit.tokens import fold
from probekit_plugins.lexicons.dictionaries.files import DictionaryFile, elements, marked, root_of, text_of

_ID, _LANGUAGE = (f"{{http://www.w3.org/XML/1998/namespace}}{name}" for name in ("id", "lang"))
#: `re` is a related entry, and `hom` a homograph.
_ENTRIES = ("superEntry", "entry", "entryFree", "re", "hom", "dictScrap")
#: A sense that opens with such a form belongs to that word.
_OTHER_WORDS = ("compound", "derivative", "phrase")
_SUPERSCRIPTS = str.maketrans("123456789", "¹²³⁴⁵⁶⁷⁸⁹")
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
        found = []
        for entry, inherited in elements(self.path, _ENTRIES):
            outer = _Headword("", None, inherited.get(_LANGUAGE))
            for (word, pos, code), number, sense in _senses(entry, outer, ""):
                if word and is_wanted(word) and self.is_in(code, language):
                    found.append(Entry(word, pos, [_definition(sense, word, number)]))
        return _with_series(found)


def _with_series(entries: Sequence[Entry]) -> Iterator[Entry]:
    """Where a word's numbers start again, as at a homograph, each gets its series in front: `2.1`."""
    series: dict[object, list[set[str]]] = defaultdict(lambda: [set()])
    places = []
    for entry in entries:
        of_word, key = series[fold(entry.word), entry.pos], fold(entry.senses[0].key)
        if key and key in of_word[-1]:
            of_word.append(set())
        of_word[-1].add(key)
        places.append(len(of_word))
    for entry, place in zip(entries, places, strict=True):
        (sense,) = entry.senses
        if sense.key and len(series[fold(entry.word), entry.pos]) > 1:
            sense = replace(sense, key=f"{place}.{sense.key}")
        yield replace(entry, senses=[sense])


def _senses(element: Element, outer: _Headword, above: str) -> Iterator[tuple[_Headword, str, Element]]:
    """Each sense with its word and its number. `above` is the number of the enclosing sense."""
    number = _number(element.get("n", "").strip("(). "), above) if element.tag == "sense" else ""
    headword = _headword(element, outer)
    inner = [child for child in element if child.tag in (*_ENTRIES, "sense")]
    has_content = bool(_meaning(element) or _quotations(element, headword.word))
    # An entry with one meaning may have no sense element.
    is_undivided = has_content and element.find("sense") is None
    if (has_content or not inner) if element.tag == "sense" else is_undivided:
        yield headword, number, element
    for child in inner:
        yield from _senses(child, headword, number)


def _number(own: str, above: str) -> str:
    """`1a` for `a` under `1`, and `1.2` for `2`. A subsense may already have its parent's number."""
    if not own or not above or re.match(rf"{re.escape(above)}(\W|(?<=\d)\D)", own):
        return own
    return f"{above}{own}" if above[-1].isdigit() and own.islower() else f"{above}.{own}"


def _headword(element: Element, outer: _Headword) -> _Headword:
    """An element inherits its word, part of speech and language from its ancestors, unless it gives them."""
    word, pos, language = outer
    forms = [form for form in element.findall("form") if form.get("type", "lemma") == "lemma"]
    if element.tag == "sense":
        opening = takewhile(lambda child: child.tag != "def", element)
        named = [child for child in opening if child.tag == "form" and child.get("type") in _OTHER_WORDS]
    else:
        language = element.get(_LANGUAGE, language)
        # A homograph may list only its inflections. Any other entry is named by whatever form it has.
        is_a_homograph = element.tag == "hom" or element.get("type") == "homonymicEntry"
        named = forms = forms if forms or is_a_homograph else element.findall("form")
    spelled = [form for form in named if form.find(".//orth") is not None or not len(form)]
    for form in spelled[:1]:
        orth = next(form.iter("orth"), form)
        _marks(orth, outer.word)
        for raised in (hi for hi in orth.iter("hi") if hi.get("rend", "").startswith("sup")):
            raised.text = text_of(raised).translate(_SUPERSCRIPTS)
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
        label = cit.attrib["subtype"] if cit.get("subtype") in EXAMPLE_LABELS else ""
        for quote in (child for child in cit if child.tag in ("quote", "q")):
            # Our own examples keep their white space, by which they are matched with the corpus.
            text, spans = marked(quote, _marks(quote, word), is_verbatim=bool(label))
            quotations.append(Quotation(text, spans, text_of(cit.find("bibl")), label))
    return quotations


def _meaning(sense: Element) -> str:
    """A bilingual dictionary has translations in place of a definition."""
    translations = [cit for cit in sense.findall("cit") if cit.get("type") in _TRANSLATIONS]
    words = [word for cit in translations for word in (*cit.iter("orth"), *cit.findall("quote"))]
    parts = sense.findall("def") or [*sense.findall("gloss"), *words]
    return "; ".join(filter(None, map(text_of, parts)))


def _definition(sense: Element, word: str, number: str) -> Definition:
    synonyms = [text_of(ref) for ref in sense.findall("xr[@type='synonymy']/ref")]
    # An id that only numbers the entry and the sense, as probekit's do, says less than the sense's label.
    key = sense.get(_ID, "")
    label = sense.get("n", "") if re.fullmatch(r"e\d+\.\d+", key) else ""
    rank = text_of(sense.find("note[@type='rank']"))
    return Definition(
        key or number,
        _meaning(sense),
        synonyms=synonyms,
        quotations=_quotations(sense, word),
        rank=int(rank) if re.fullmatch(r"[1-9]\d{0,8}", rank) else None,
        label=label,
    )
