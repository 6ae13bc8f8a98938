"""HTML, and XML that is not TEI: the text without its tags."""

from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from pathlib import Path

from probekit.readers.paragraphs import one_line, paragraphs_in
from probekit.readers.sentences import blocks_of
from probekit_plugins.corpora.formats.passages import Passage, Reading

_INSIDE_A_SENTENCE = frozenset((
    "a", "abbr", "b", "cite", "code", "em", "emph", "font", "foreign", "hi", "i", "mark", "name", "q",
    "small", "span", "strong", "sub", "sup", "term", "time", "u", "pc", "c", "wbr",
))  # fmt: skip
_PARAGRAPHS = ("p", "s", "li", "td", "seg", "blockquote", "div")
_NO_TEXT = ("script", "style", "title")


class _Paragraphs(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        #: Each stretch of text, and whether it is surely one paragraph.
        self.finished: list[tuple[str, bool]] = []
        self._parts: list[str] = []
        self._hidden = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)
        self._hidden = tag in _NO_TEXT

    def handle_endtag(self, tag: str) -> None:
        self._hidden = False
        if tag in ("br", "lb", "pb"):
            self._parts.append("\n")
        elif tag in ("w", "token", "tok"):
            self._parts.append(" ")
        elif tag not in _INSIDE_A_SENTENCE:
            self.finished.append(("".join(self._parts), tag in _PARAGRAPHS))
            self._parts = []

    def handle_data(self, data: str) -> None:
        self._parts += [] if self._hidden else [data]

    def unknown_decl(self, data: str) -> None:
        if data.startswith("CDATA["):
            self.handle_data(data.removeprefix("CDATA["))


def read(path: Path, reading: Reading) -> Iterator[Passage]:
    with reading.open(path) as stream:
        yield from passages(blocks_of(stream, path), path, reading)


def passages(blocks: Iterable[str], path: Path, reading: Reading) -> Iterator[Passage]:
    reading.remark(path, "the file holds markup. Its text is read without the tags, scripts and title")
    parser = _Paragraphs()

    def taken() -> Passage:
        texts, parser.finished = parser.finished, []
        whole = (
            one_line(text, reading.language) if is_one else text for text, is_one in texts if text.strip()
        )
        groups = (
            group for text in whole for group in paragraphs_in([text], reading.language, reading.layout)
        )
        return Passage([paragraph for group in groups for paragraph in group])

    for block in blocks:
        parser.feed(block)
        yield taken()
    parser.close()
    parser.handle_endtag("")
    yield taken()
