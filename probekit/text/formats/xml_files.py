"""XML that is not TEI. An element inside running text is part of its sentence, whatever it is called."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from html import unescape
from html.parser import HTMLParser
from itertools import combinations
from pathlib import Path

from probekit.errors import ProbekitError
from probekit.language.sentences import split_sentences
from probekit.readers.headers import are_headings, words_in
from probekit.system.files import open_text
from probekit.text.formats import concordance, markup, plain
from probekit.text.formats.layers import TOKENS, is_text_once
from probekit.text.formats.passages import DOCUMENT, Meta, Passage, Reading
from probekit.text.formats.start import Start
from probekit.text.paragraphs import REMOVED

suffixes = (".xml", ".tei")
is_fallback = True

_OPENING = re.compile(
    r"\s*<(?:\?xml|!DOCTYPE|!--|(\w+)[^<>]*>.*</\1>|\w+[^<>]*>\s*<\w|\w+ \w+=)", re.I | re.S
)
#: The roots of schemas that keep translations or annotations as they keep the text.
_LAYERED = ("tmx", "xliff", "alto", "FoLiA", "D-Spin", "NAF", "KAF", "basic-transcription", "CHAT", "PcGts")
_CHARACTERS_TO_JUDGE = 1_000_000
#: HTML's parser would take the end of a DOCTYPE's own declarations for text.
_DECLARATIONS = re.compile(r"<!DOCTYPE[^<>\[]*\[.*?\]\s*>", re.S)
_ENTITY = re.compile(r"""<!ENTITY\s+([\w.-]+)\s+(["'])([^<]{0,200}?)\2""")
_PARAGRAPHS = ("p", "para", "paragraph", "s", "sentence", "seg", "u", "li", "context")
_BLOCKS = (*_PARAGRAPHS, "div", "doc", "text", "section", "chapter", "headline", "h1", "h2", "h3")
#: The id of any other element, such as a line, a turn or a chapter, names only a part of a document.
_DOCUMENTS = (
    "doc", "document", "text", "article", "story", "letter", "book", "speech", "post", "comment", "message",
    "tweet", "review", "item", "entry", "record", "rec", "row", "instance", "file",
)  # fmt: skip
_LINE_BREAKS = ("br", "lb", "pb")
_NOTES = ("note", "footnote", "fn")
_LABELS = ("date", "year", "time", "speaker", "who", "author", "name", "place")
_HEADERS = ("header", "meta", "metadata", "info")
#: A larger element with no text of its own has its children read as they end, to save memory.
_HELD_CHARACTERS = 100_000
_MAX_DEPTH = 200
_EXCERPT_LETTERS = 100
#: Marks a Senseval target while its context is cut into sentences. No text holds this character.
_HEAD = "\ufdd0"


@dataclass
class _Element:
    name: str
    meta: dict[str, str]
    line: int
    content: list["str | _Element"] = field(default_factory=list)
    characters: int = 0
    has_own_text: bool = False

    @property
    def children(self) -> list["_Element"]:
        return [piece for piece in self.content if isinstance(piece, _Element)]


def fits(start: Start) -> bool:
    if not _OPENING.match(start.text) or start.root in _LAYERED:
        return False
    with open_text(start.path, start.encoding) as stream:
        return is_text_once(stream.read(_CHARACTERS_TO_JUDGE))


def read(path: Path, reading: Reading) -> Iterator[Passage]:
    reading.remark(path, "the file holds markup. Its tags are left out, and short fields are metadata")
    parser = _Parser(path, reading)
    for block in markup.blocks(path, reading):
        parser.entities |= {f"&{name};": unescape(value) for name, _, value in _ENTITY.findall(block)}
        parser.feed(_DECLARATIONS.sub(lambda found: "\n" * found[0].count("\n"), block))
        yield from parser.finished
        parser.finished.clear()
    parser.close()
    yield from parser.finished


class _Parser(HTMLParser):
    """An HTML parser, since corpora have several roots, bare ampersands and unclosed tags."""

    def __init__(self, path: Path, reading: Reading) -> None:
        super().__init__()
        self._path, self._reading = path, reading
        self._open = [_Element("", {}, 1)]
        self.finished: list[Passage] = []
        self.entities: dict[str, str] = {}

    def close(self) -> None:
        super().close()
        self._close_from(1)
        self.finished += self._passages(self._open[0], {})

    def handle_starttag(self, tag: str, attrs: Sequence[tuple[str, str | None]]) -> None:
        name, last = tag.rpartition(":")[2], self._open[-1]
        if last.name in _LINE_BREAKS or (last.name == name and name in (*_PARAGRAPHS, *TOKENS)):
            self._close_from(len(self._open) - 1)
        if len(self._open) > _MAX_DEPTH:
            raise ProbekitError(f"{self._path}, line {self.getpos()[0]}: <{last.name}> is never closed.")
        given = {key: value for key, value in attrs if value and not key.startswith(("xmlns", "xsi:"))}
        meta = {key.removeprefix("xml:"): value for key, value in given.items()}
        self._open.append(_Element(name, meta, self.getpos()[0]))

    def handle_endtag(self, tag: str) -> None:
        names = [element.name for element in self._open]
        if (name := tag.rpartition(":")[2]) in names[1:]:
            self._close_from(len(names) - 1 - names[::-1].index(name))

    def handle_data(self, data: str) -> None:
        if self.entities:
            data = re.sub(r"&[\w.-]+;", lambda name: self.entities.get(name[0], name[0]), data)
        element = self._open[-1]
        element.content.append(data)
        element.characters += len(data)
        element.has_own_text |= not data.isspace()

    def unknown_decl(self, data: str) -> None:
        if data.startswith("CDATA["):
            self.handle_data(data.removeprefix("CDATA["))

    def _close_from(self, depth: int) -> None:
        while len(self._open) > depth:
            element, parent = self._open.pop(), self._open[-1]
            if element.name in _NOTES and any(element.has_own_text for element in self._open):
                self._reading.dropped[f"<{element.name}> elements"] += 1
                parent.content.append(REMOVED)
                continue
            parent.content.append(element)
            parent.characters += element.characters + 1
            if parent.characters > _HELD_CHARACTERS and not any(map(_is_running_text, self._open)):
                self._give_up()

    def _give_up(self) -> None:
        """Reads all that has ended so far, so that a large file is never held whole."""
        meta: Meta = {}
        for element in self._open:
            fields = _fields(element, is_complete=False)
            self.finished += self._passages(element, meta, is_complete=False)
            element.content = [
                child for child in element.children if child.name in fields or child.name in _HEADERS
            ]
            meta, element.characters = _meta_inside(element, meta, fields), 0

    def _passages(self, element: _Element, outer: Meta, is_complete: bool = True) -> Iterator[Passage]:
        if _is_running_text(element):
            yield from self._of_running_text(element, _meta_inside(element, outer, {}))
            return
        fields = _fields(element, is_complete)
        meta = _meta_inside(element, outer, fields)
        named = {child.name: child for child in element.children}
        if columns := concordance.columns_by_name(list(named)):
            cells = [_text(named[column]) for column in columns]
            meta = {key: value for key, value in meta.items() if key not in columns}
            yield from concordance.passages(cells, meta, f"line {element.line}", self._path, self._reading)
            return
        labels, excerpts = _labels(element), _excerpts(element)
        for child in element.children:
            if child.name in labels:
                meta = {**meta, child.name: _value(child)}
            elif child.name in excerpts:
                self._reading.dropped[f"<{child.name}> elements that repeat a longer text"] += 1
            elif child.name not in fields and child.name not in _HEADERS:
                yield from self._passages(child, meta)

    def _of_running_text(self, element: _Element, meta: Meta) -> Iterator[Passage]:
        place, is_one = f"line {element.line}", element.name in _PARAGRAPHS
        text = plain.without_html(_text(element), self._path, self._reading)
        texts = []
        for part in text.split("\0"):
            texts += markup.paragraphs(part, is_one, self._reading)
        if _HEAD not in text:
            yield Passage(texts, meta, place)
            return
        # The answer is about the target, and not about its word in the sentences round it.
        others = {key: value for key, value in meta.items() if not key.startswith("answer_")}
        for sentence in split_sentences(texts, self._reading.language):
            own = meta if _HEAD in sentence else others
            yield Passage([sentence.replace(_HEAD, "")], own, place, is_sentence=True)


def _is_running_text(element: _Element) -> bool:
    if element.has_own_text:
        return True
    names = {child.name for child in element.children}
    return not names.isdisjoint(TOKENS) or (element.name in _PARAGRAPHS and names.isdisjoint(_BLOCKS))


def _text(element: _Element) -> str:
    """The element's text, with a null character at each boundary of an inner paragraph."""
    parts = []
    for part in element.content:
        if isinstance(part, str):
            parts.append(part)
        elif part.name in _LINE_BREAKS:
            parts.append(f"\n{_text(part)}")
        elif part.name == "head" and element.name in ("context", "s"):
            parts.append(f"{_text(part)}{_HEAD}")
        else:
            text = _text(part)
            # A footnote's number is no part of the word before it.
            is_apart = part.name in TOKENS or (text.isdigit() and part.name != "sub")
            edge = "\0" if part.name in _BLOCKS else " " if is_apart else ""
            parts.append(f"{edge}{text}{edge}")
    return "".join(parts)


def _value(element: _Element) -> str:
    return " ".join(_text(element).replace(REMOVED, "").split())


def _fields(element: _Element, is_complete: bool) -> dict[str, str]:
    """Children such as <year>1843</year>, which are metadata for their siblings."""
    children = element.children
    counts = Counter(child.name for child in children)
    wordiest = max(children, key=lambda child: (child.name in _BLOCKS, child.characters), default=None)
    fields: dict[str, str] = {}
    for child in children:
        text = _value(child) if child.characters < 200 and not child.children else None
        if child.name in _HEADERS:
            fields |= {grandchild.name: _value(grandchild) for grandchild in child.children}
        elif text == "":
            for key, value in ((f"{child.name}_{key}", value) for key, value in child.meta.items()):
                fields[key] = f"{fields[key]} {value}" if fields.get(key, value) != value else value
        elif text is None or counts[child.name] > 1 or child.name in _BLOCKS:
            continue
        elif (child is not wordiest or not is_complete) and (not words_in(text) or are_headings([text])):
            fields[child.name] = text
    return fields


def _labels(element: _Element) -> set[str]:
    """Children such as <speaker>, which recur, and apply to the text that follows each."""
    counts = Counter(child.name for child in element.children if child.name in _LABELS)
    return {name for name, count in counts.items() if count > 1}


def _excerpts(element: _Element) -> set[str]:
    """Children that only repeat the start of a longer one, as a feed's <description> does."""
    counts = Counter(child.name for child in element.children)
    single = [child for child in element.children if counts[child.name] == 1 and child.characters > 30]
    single.sort(key=lambda child: child.characters)
    starts = {child.name: re.sub(r"<[^<>]*>|\W", "", _text(child))[:_EXCERPT_LETTERS] for child in single}
    pairs = combinations(filter(starts.get, starts), 2)
    return {short for short, long in pairs if starts[long].startswith(starts[short])}


def _meta_inside(element: _Element, outer: Meta, fields: Meta) -> Meta:
    meta = dict(outer)
    for key, value in (element.meta | dict(fields)).items():
        if key == "id":
            key = DOCUMENT if element.name in _DOCUMENTS else f"{element.name}_id"
        meta[key if meta.get(key, value) == value or key == DOCUMENT else f"{element.name}_{key}"] = value
    return meta
