"""HTML, and XML that is not TEI: the text without its tags."""

from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from pathlib import Path

from probekit.readers.paragraphs import one_line
from probekit.readers.sentences import blocks_of
from probekit_plugins.corpora.formats.passages import Passage, Reading

_INSIDE_A_SENTENCE = frozenset((
    "a", "abbr", "b", "cite", "code", "em", "emph", "font", "foreign", "hi", "i", "mark", "name", "q",
    "small", "span", "strong", "sub", "sup", "term", "time", "u", "w", "wbr",
))  # fmt: skip
_NO_TEXT = ("script", "style", "title")


class _Paragraphs(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.finished: list[str] = []
        self._parts: list[str] = []
        self._hidden = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)
        self._hidden = tag in _NO_TEXT

    def handle_endtag(self, tag: str) -> None:
        self._hidden = False
        if tag in ("br", "lb", "pb"):
            self._parts.append("\n")
        elif tag not in _INSIDE_A_SENTENCE:
            self.finished.append("".join(self._parts))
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
        return Passage([one_line(text, reading.language) for text in texts if text.strip()])

    for block in blocks:
        parser.feed(block)
        yield taken()
    parser.close()
    parser.handle_endtag("")
    yield taken()
