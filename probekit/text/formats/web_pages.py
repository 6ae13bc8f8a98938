"""HTML: the text that a page shows, without its menus."""

import re
from collections.abc import Iterator, Sequence
from html.parser import HTMLParser
from pathlib import Path

from probekit.text.formats import gutenberg, markup
from probekit.text.formats.passages import Passage, Reading
from probekit.text.formats.start import Start

suffixes = (".xml", ".tei")
own_suffixes = (".html", ".htm", ".xhtml")

_OPENING = re.compile(r"\s*(<\?xml[^>]*>\s*|<!--.*?-->\s*){0,5}<(!DOCTYPE html|html)", re.I | re.S)
_BLOCKS = frozenset((
    "address", "article", "aside", "blockquote", "body", "button", "caption", "dd", "details", "div", "dl",
    "dt", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li",
    "main", "ol", "option", "p", "pre", "section", "summary", "table", "td", "th", "tr", "ul",
))  # fmt: skip
_NO_TEXT = ("script", "style", "title", "nav", "noscript", "template", "svg", "rt")
#: hOCR need have no space between its words or lines.
_HOCR = ("ocrx_word", "ocr_line")


def fits(start: Start) -> bool:
    return bool(_OPENING.match(start.text))


def read(path: Path, reading: Reading) -> Iterator[Passage]:
    reading.remark(path, "the file holds markup. Its text is read without the tags, scripts, title and menus")
    page = _Page(reading)
    for block in markup.blocks(path, reading):
        page.feed(block)
        yield page.taken()
    page.close()
    page.handle_endtag("body")
    yield page.taken()


class _Page(HTMLParser):
    def __init__(self, reading: Reading) -> None:
        super().__init__()
        self._reading = reading
        self._paragraphs: list[str] = []
        self._parts: list[str] = []
        #: The element that is being passed over, once for each of that name that is open.
        self._hidden: list[str] = []
        self._in_licence, self._last_tag = False, ""

    def taken(self) -> Passage:
        paragraphs, self._paragraphs = self._paragraphs, []
        return Passage(paragraphs)

    def handle_starttag(self, tag: str, attrs: Sequence[tuple[str, str | None]]) -> None:
        self._last_tag = tag
        classes = dict(attrs).get("class") or ""
        if tag in self._hidden or (not self._hidden and (tag in _NO_TEXT or "pg-boilerplate" in classes)):
            self._hidden.append(tag)
        elif tag == "br" or classes in _HOCR:
            self._parts.append("\n")
        elif tag in _BLOCKS:
            self._end_paragraph(is_one=False)

    def handle_endtag(self, tag: str) -> None:
        self._last_tag = ""
        if tag in self._hidden:
            self._hidden.pop()
        elif tag in _BLOCKS:
            self._end_paragraph(is_one=tag not in ("pre", "body"))

    def handle_data(self, data: str) -> None:
        # A footnote's number is no part of the word before it.
        is_a_mark = self._last_tag in ("sup", "a") and data[:1].isdigit()
        if not self._hidden:
            self._parts.append(f" {data}" if is_a_mark else data)

    def _end_paragraph(self, is_one: bool) -> None:
        text, self._parts = "".join(self._parts), []
        # Gutenberg's older pages keep the header and the licence in plain blocks.
        if any(map(gutenberg.START.match, text.split("\n"))):
            self._in_licence = False
            return
        self._in_licence |= bool(gutenberg.END.match(text))
        if text.strip() and not self._in_licence:
            self._paragraphs += markup.paragraphs(text, is_one, self._reading)
