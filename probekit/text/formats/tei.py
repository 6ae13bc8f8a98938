"""TEI, as plain paragraphs or with its words annotated."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from probekit.errors import ProbekitError
from probekit.text.formats import markup, tei_header
from probekit.text.formats.passages import DOCUMENT, Passage, Reading, SentenceBuilder, Word
from probekit.text.formats.start import Start
from probekit.text.paragraphs import REMOVED, mended, one_line, set_apart
from probekit.tokens import UNSPACED

suffixes = (".xml", ".tei")

_ROOT = re.compile(r"<(?:\w+:)?(?:TEI|TEI\.2|teiCorpus|teiHeader)[\s>]")
#: The attributes of these elements are metadata.
_HOLDERS = ("teiCorpus", "TEI", "TEI.2", "text", "div", "u", "sp", "post")
_BLOCKS = (
    *_HOLDERS, "p", "ab", "lg", "item", "cell", "s", "body", "front", "back", "opener", "closer", "byline",
    "dateline", "label", "salute", "signed", "trailer", "titlePart", "castItem", "addrLine", "epigraph",
    "surface",
)  # fmt: skip
#: Empty elements that stand between words.
_PAUSES = ("pause", "vocal", "incident", "kinesic", "space", "gap")
#: Additions by an editor or transcriber, which are left out and counted.
_NOT_THE_TEXT = ("head", "note", "fw", "speaker", "stage", "del", "desc", "figDesc", "surplus")
#: Apparatus, which is ignored: index entries, marks of abbreviation, lists of witnesses and the like.
_NO_TEXT = (
    "facsimile", "standOff", "fs", "gap", "index", "am", "wit", "witDetail", "listWit",
    "metamark", "interp", "interpGrp", "certainty", "rt", "binaryObject", "spanGrp",
)  # fmt: skip
#: These are parsed into a tree before they are used.
_HELD = ("teiHeader", "choice", "app")
_AS_PRINTED = ("sic", "orig", "abbr", "am")
_TOKENS = ("w", "pc", "c")
Attributes = dict[str, str]


def fits(start: Start) -> bool:
    return start.text.lstrip().startswith("<") and bool(_ROOT.search(start.text))


def read(path: Path, reading: Reading) -> Iterator[Passage]:
    """A <sourceDoc> usually transcribes the <text> again, so it is read only if there is no other text."""
    transcribed, has_text = [], False
    for passage in _Reader(path, reading).passages():
        if passage.section:
            transcribed.append(passage._replace(section=""))
        else:
            has_text = True
            yield passage
    if not has_text:
        yield from transcribed
    elif transcribed:
        reading.dropped["pages of a <sourceDoc> that stands beside a <text>"] += len(transcribed)


class _Reader:
    def __init__(self, path: Path, reading: Reading) -> None:
        self._path, self._reading = path, reading
        self._parser = expat.ParserCreate("utf-8")
        self._parser.buffer_text = True
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end
        self._parser.CharacterDataHandler = self._characters
        self._parser.SkippedEntityHandler = lambda name, _: self._lacks(f"&{name};")
        self._parser.ExternalEntityRefHandler = lambda context, base, file, public: self._lacks(str(file))
        self._open: list[str] = []
        #: The depth at which the element that is being skipped, or parsed into a tree, began.
        self._hidden_from: int | None = None
        self._held: TreeBuilder | None = None
        self._metas: list[dict[str, str]] = [{}]
        self._speakers: dict[str, dict[str, str]] = {}
        self._finished: list[Passage] = []
        self._parts: list[str] = []
        self._line = 0
        #: Whether there has been no text since the last element began.
        self._is_empty = True
        #: Whether that element is a superscript or a reference.
        self._is_raised = False
        self._sentence = SentenceBuilder()
        #: The open token's attributes, and those of any inside it, each with its text.
        self._token: list[tuple[Attributes, list[str]]] = []
        self._ids: dict[str, int] = {}
        self._linked = self._joined = self._after_a_word = False

    def passages(self) -> Iterator[Passage]:
        try:
            for block in chain(markup.blocks(self._path, self._reading), [""]):
                self._parser.Parse(block.encode(), not block)
                yield from self._finished
                self._finished = []
        except expat.ExpatError as error:
            raise ProbekitError(f"{self._path} is not well-formed XML: {error}.") from None

    def _lacks(self, name: str) -> int:
        self._reading.remark(self._path, f"it refers to {name}, which is defined elsewhere and is not read")
        return 1

    def _start(self, name: str, attributes: Attributes) -> None:
        name = re.sub(r"^div\d$", "div", name.rpartition(":")[2])
        parent = self._open[-1] if self._open else ""
        self._open.append(name)
        self._is_empty = True
        self._is_raised = name == "ref" or (name == "hi" and "sup" in " ".join(attributes.values()))
        if name in _HELD and self._hidden_from is None:
            self._held, self._hidden_from = TreeBuilder(), len(self._open)
        if self._held:
            self._held.start(name, attributes)
        if self._hidden_from is not None:
            return
        if name in _PAUSES or (name == "ref" and "note" in attributes.get("type", "").lower()):
            self._parts.append(" ")
        elif name in ("note", "stage") and self._parts and self._parts[-1][-1:].isalpha():
            self._parts.append(REMOVED)
        if name in (*_NOT_THE_TEXT, *_NO_TEXT):
            self._hidden_from = len(self._open)
            if name not in _NO_TEXT:
                self._reading.dropped[f"<{name}> elements"] += 1
        elif name == "w" or (name in _TOKENS and (self._token or self._sentence)):
            self._token.append((attributes, []))
        elif name in _BLOCKS or (name == "seg" and parent == "u"):
            self._flush()
        elif name in ("lb", "pb", "cb", "l", "line", "zone"):
            self._break_line(joins=attributes.get("break") == "no")
        elif name == "g" and "EOL" in attributes.get("ref", ""):
            self._break_line(joins=True)
        elif name == "link":
            self._link(attributes)
        elif name == "include":
            self._lacks(attributes.get("href", "another file"))
        if name in _HOLDERS:
            self._metas.append(self._metas[-1] | self._meta(name, attributes))

    def _end(self, _: str) -> None:
        depth, name = len(self._open), self._open.pop()
        if self._held:
            self._held.end(name)
        if name == "unclear" and self._is_empty and self._hidden_from is None:
            self._parts.append(" ")
        if self._hidden_from is not None:
            if self._hidden_from == depth:
                held, self._held, self._hidden_from = self._held, None, None
                if held:
                    self._take_from(held.close())
        elif name in _TOKENS and self._token and not set(self._open[-3:]) & set(_TOKENS):
            self._add_token(name)
        elif name in _BLOCKS or (name == "seg" and self._open[-1] == "u"):
            self._flush(is_sentence=name == "s")
            if name in _HOLDERS:
                self._metas.pop()

    def _characters(self, text: str) -> None:
        is_raised, self._is_empty = self._is_raised and self._is_empty, False
        if self._held:
            self._held.data(text)
        if self._hidden_from is not None:
            return
        if not text.isspace():
            self._line = self._line or self._parser.CurrentLineNumber
        text = set_apart(text) if is_raised and not self._token else text
        parts = self._token[-1][1] if self._token else self._parts
        parts.append(text.lstrip() if parts and parts[-1].endswith("\u00ad\n") else text)

    def _take_from(self, held: Element) -> None:
        if held.tag == "teiHeader":
            self._metas[-1] = self._metas[-1] | tei_header.about_the_text(held)
            self._speakers |= tei_header.speakers(held)
        elif readings := _readings(held):
            if readings[1:]:
                self._reading.dropped[f"other readings in <{held.tag}>"] += len(readings[1:])
            self._replay(readings[0])

    def _replay(self, element: Element) -> None:
        self._start(element.tag, element.attrib)
        for part in (element.text, *(node for child in element for node in (child, child.tail))):
            if isinstance(part, Element):
                self._replay(part)
            elif part:
                self._characters(part)
        self._end(element.tag)

    def _meta(self, name: str, attributes: Attributes) -> dict[str, str]:
        meta = {}
        for key, value in attributes.items():
            if key in (tei_header.XML_ID, "id") and name not in ("div", "text", "teiCorpus"):
                # A turn in a conversation is no document. A parliamentary speech is one.
                is_a_turn = name in ("u", "sp") and not value.startswith("ParlaMint")
                meta["id" if is_a_turn else DOCUMENT] = value
            elif not key.startswith(("xmlns", "xsi:")):
                key = key.removeprefix("xml:").lower()
                is_of_the_passage = name in ("u", "sp", "post") or key == "lang"
                meta[key if is_of_the_passage else f"{name.lower()}_{key}"] = re.sub(r"(?<!\S)#", "", value)
        return meta | self._speakers.get(meta.get("who", ""), {})

    def _break_line(self, joins: bool) -> None:
        parts = self._token[-1][1] if self._token else self._parts
        before = "".join(parts).rstrip()
        # `one_line` joins the halves of a word across a soft hyphen.
        parts[:] = [f"{before}\u00ad\n" if joins else f"{before}\n"]

    def _link(self, attributes: Attributes) -> None:
        self._linked = True
        ends = [self._ids.get(end.removeprefix("#")) for end in attributes.get("target", "").split()]
        if attributes.get("ana", "").endswith("prt") and len(ends) == 2 and None not in ends:
            self._sentence.link(ends[1] or 0, ends[0] or 0)

    def _add_token(self, name: str) -> None:
        (attributes, _), *inner = tokens = self._token
        written, self._token = "".join(text for _, token in tokens for text in token), []
        form = one_line(written, self._reading.language)
        between = self._add_loose_text() or written[:1].isspace()
        if not form:
            self._parts = [" "]
            return
        # Adjacent <w> elements get a space between them, unless the attribute `join` says otherwise.
        touches = self._after_a_word and name == "w" and not UNSPACED.match(form) and form[0].isalnum()
        joined = self._joined or attributes.get("join") in ("left", "both")
        self._sentence.spaced = not joined and (between or (touches and form != "n't"))
        words = [
            (inner_attributes, "".join(text).strip() or inner_attributes.get("norm", ""))
            for inner_attributes, text in inner
            if "lemma" in inner_attributes
        ]
        for at, (word_attributes, _) in enumerate(words := words or [(attributes, form)]):
            self._ids[word_attributes.get(tei_header.XML_ID, "")] = len(self._sentence) + at
        self._sentence.add(form, [_word(*word) for word in words])
        self._joined, self._after_a_word = attributes.get("join") in ("right", "both"), name == "w"
        self._parts = [" "] if written[-1].isspace() else []

    def _add_loose_text(self) -> bool:
        """Text outside the tokens becomes tokens with no lemma. Returns whether white space ended it."""
        loose = "".join(self._parts)
        for piece in re.finditer(r"(\s*)(\w+|\S)", mended(loose)):
            self._sentence.spaced, self._joined, self._after_a_word = bool(piece[1]), False, False
            self._sentence.add(piece[2], [Word(piece[2])])
        return loose[-1:].isspace()

    def _flush(self, is_sentence: bool = False) -> None:
        meta, place = self._metas[-1], f"line {self._line}"
        section = "sourceDoc" if "sourceDoc" in self._open else ""
        if self._sentence:
            self._add_loose_text()
            passage = self._sentence.passage(meta, place, self._linked)
            self._finished.append(passage._replace(is_sentence=is_sentence, section=section))
        elif text := one_line("".join(self._parts), self._reading.language):
            self._finished.append(Passage([text], meta, place, is_sentence, section=section))
        self._parts, self._sentence, self._ids, self._line = [], SentenceBuilder(), {}, 0
        self._linked = self._joined = self._after_a_word = False


def _readings(held: Element) -> list[Element]:
    """The alternatives in a <choice> or <app>: the editor's first, and those as printed last."""
    if held.tag == "app":
        return [*held.iterfind("lem"), *held.iterfind("rdgGrp/lem"), *held.iterfind(".//rdg")]
    return sorted(held, key=lambda reading: reading.tag in _AS_PRINTED)


def _word(attributes: Attributes, form: str) -> Word:
    universal = re.search(r"UPosTag=(\w+)", attributes.get("msd", ""))
    given_tag = next(filter(None, map(attributes.get, ("pos", "type", "ana", "msd"))), "")
    given_tag = re.sub(r"^(#|mte:)", "", given_tag)
    return Word(
        form,
        attributes.get("lemma") or attributes.get("hw", ""),
        universal[1] if universal else given_tag,
        given_tag,
    )
