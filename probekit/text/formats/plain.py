"""Plain text, from which stray HTML is removed."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from html.entities import html5
from itertools import islice
from pathlib import Path

from probekit.readers.headers import words_in
from probekit.readers.tables import table_suffix
from probekit.text.formats.passages import Passage, Reading
from probekit.text.formats.start import Start
from probekit.text.paragraphs import mended_lines, paragraphs_in
from probekit.text.sentences import blocks_of

is_fallback = True

_LINES_AT_ONCE = 2000
_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s<>"']+))*\s*/?"""
_INLINE_TAG = re.compile(
    rf"</?(?:a|b|i|u|em|strong|span|font|su[bp]|code|small|mark|del|img|cite|abbr){_ATTRIBUTES}>", re.I
)
_BLOCK_TAG = re.compile(
    rf"</?(?:p|br|hr|div|h[1-6]|li|[ou]l|blockquote|pre|table|tbody|t[rdh]|figure|figcaption){_ATTRIBUTES}>",
    re.I,
)
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][\da-fA-F]{1,6};|\w{2,31};)")
_OPENS_AS_XML = re.compile(r"\s*<(\?xml|\w[^<>]*>\s*<\w)")


def fits(start: Start) -> bool:
    """A file with an unknown suffix must also consist mostly of words."""
    suffix, lines = table_suffix(start.path), [line[:1000] for line in start.lines]
    if _OPENS_AS_XML.match(start.text):
        return False
    if suffix == ".txt" or not re.fullmatch(r"\.[a-z]\w*", suffix):
        return True
    return sum(map(words_in, lines)) >= sum(len(line.split()) for line in lines) / 2


def read(path: Path, reading: Reading) -> Iterator[Passage]:
    with reading.open(path) as stream:
        yield from passages(blocks_of(stream, path), path, reading)


def passages(
    blocks: Iterable[str], path: Path, reading: Reading, meta: Mapping[str, str] = {}, place: str = ""
) -> Iterator[Passage]:
    """The passages of a text that comes in blocks, which may be cut anywhere."""
    for paragraphs in paragraphs_in(blocks, reading.language, reading.layout):
        whole = "\n".join(paragraphs)
        if (cleaned := without_html(whole, path, reading)) != whole:
            paragraphs = mended_lines(cleaned, reading.language)
        yield Passage(paragraphs, meta, place)


def in_blocks(lines: Iterable[str]) -> Iterator[str]:
    remaining = iter(lines)
    while some := list(islice(remaining, _LINES_AT_ONCE)):
        yield "".join(some) or "\n"


def without_html(text: str, path: Path, reading: Reading) -> str:
    """Only HTML's own tags and entities go, so that "x < 5" and "R&D;" stay."""
    cleaned = _BLOCK_TAG.sub("\n", _INLINE_TAG.sub("", text)) if "<" in text else text
    if cleaned != text:
        reading.remark(path, "the text holds markup. Its HTML tags are left out")
    return _ENTITY.sub(_character, cleaned) if "&" in cleaned else cleaned


def _character(entity: re.Match[str]) -> str:
    """Decodes an entity, which a dump of social media may have escaped twice."""
    if entity[1] in html5 or entity[1].startswith("#"):
        return html.unescape(f"&{entity[1]}")
    return f"&{entity[1]}"
