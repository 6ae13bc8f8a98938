"""HTML: the text that a page shows, without its menus."""

import re
from collections.abc import Iterator, Sequence
from html.parser import HTMLParser
from pathlib import Path

from probekit.text.formats import gutenberg, markup
from probekit.text.formats.passages import Passage, Reading
from probekit.text.formats.start import Start
from probekit.text.paragraphs import REMOVED, set_apart

suffixes = (".xml", ".tei")
own_suffixes = (".html", ".htm", ".xhtml")

_OPENING = re.compile(r"\s*(<\?xml[^>]*>\s*|<!--.*?-->\s*){0,5}<(!DOCTYPE html|html)", re.I | re.S)
_BLOCKS = frozenset((
    "address", "article", "aside", "blockquote", "body", "button", "caption", "dd", "details", "div", "dl",
    "dt", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li",
    "main", "ol", "option", "p", "pre", "section", "summary", "table", "td", "th", "tr", "ul",
))  # fmt: skip
_NO_TEXT = ("script", "style", "title", "nav", "noscript", "template", "svg", "rt")
#: These have no end tag, so nothing is inside them.
_VOID = ("area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr")
#: These may lack an end tag. The next of the same name ends them then.
_MAY_STAY_OPEN = ("p", "li", "dd", "dt", "td", "th", "tr", "option")
_HIDING_STYLE = re.compile(r"display: *none|visibility: *hidden", re.I)
#: Project Gutenberg's classes for its licence, and for the printed page and line numbers.
_NO_TEXT_CLASS = re.compile("pg-boilerplate|pagenum|pageno|linenum")
#: hOCR need have no space between its words or lines.
_HOCR = ("ocrx_word", "ocr_line")


def fits(start: Start) -> bool:
    return bool(_OPENING.match(start.text))


def read(path: Path, reading: Reading) -> Iterator[Passage]:
    reading.remark(
        path, "the file holds markup. Its tags, scripts, title, menus and hidden text are left out"
    )
    page = _Page(reading)
    for block in markup.blocks(path, reading):
        page.feed(block)
        yield from page.finished
        page.finished.clear()
    page.close()
    page.handle_endtag("body")
    yield from page.finished


class _Page(HTMLParser):
    def __init__(self, reading: Reading) -> None:
        super().__init__()
        self._reading = reading
        self.finished: list[Passage] = []
        self._parts: list[str] = []
        #: The element that is being skipped, and the elements that are open inside it.
        self._hidden: list[str] = []
        self._in_licence, self._last_tag = False, ""

    def handle_starttag(self, tag: str, attrs: Sequence[tuple[str, str | None]]) -> None:
        self._last_tag, attributes = tag, {key: value or "" for key, value in attrs}
        if tag in _MAY_STAY_OPEN and self._hidden[-1:] == [tag]:
            self._hidden.pop()
        classes = attributes.get("class", "")
        is_hidden = "hidden" in attributes or _HIDING_STYLE.search(attributes.get("style", ""))
        if self._hidden or is_hidden or tag in _NO_TEXT or _NO_TEXT_CLASS.search(classes):
            self._parts.append(REMOVED)
            if tag not in (*_VOID, "html", "body"):
                self._hidden.append(tag)
        elif tag == "br" or classes in _HOCR:
            self._parts.append("\n")
        elif tag in _BLOCKS:
            self._end_paragraph(is_one=False)

    def handle_endtag(self, tag: str) -> None:
        self._last_tag = ""
        if tag in self._hidden:
            while self._hidden.pop() != tag:
                pass
        elif tag in _BLOCKS:
            # An element that was left open ends with the block that holds it.
            if self._hidden and self._hidden[0] in _MAY_STAY_OPEN:
                self._hidden.clear()
            self._end_paragraph(is_one=tag not in ("pre", "body"))

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self._parts.append(set_apart(data) if self._last_tag in ("sup", "a") else data)

    def _end_paragraph(self, is_one: bool) -> None:
        text, self._parts = "".join(self._parts).lstrip(f" \n{REMOVED}"), []
        # Gutenberg's older pages keep the header and the licence in plain blocks.
        if any(map(gutenberg.START.match, text.split("\n"))):
            self._in_licence = False
            return
        self._in_licence |= bool(gutenberg.END.match(text))
        if text.strip() and not self._in_licence:
            self.finished += (Passage([part]) for part in markup.paragraphs(text, is_one, self._reading))
