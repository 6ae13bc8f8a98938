"""The text files of COHA, COCA and related corpora, which mark texts, paragraphs and removed words."""

import re
from collections.abc import Iterator
from pathlib import Path

from probekit.text.formats import plain
from probekit.text.formats.passages import DOCUMENT, Passage, Reading
from probekit.text.formats.start import Start
from probekit.text.paragraphs import mended, one_line

TEXT_ID = re.compile(r"\s*(?:@@|##)(\d+)(?!\S)")
#: Removed words, the marks for a paragraph or a heading, and a speaker's name. No sentence runs across one.
_BREAK = re.compile(r"(?<!\S)(?:@(?: @)+|</?[phPH]>|#|//|@!\S+(?: :)?|@\(\S+)(?!\S)")
#: A whole book is one line.
_LONGEST_LINE = 50_000_000


def fits(start: Start) -> bool:
    return bool(TEXT_ID.match(start.text)) or " @ @ @ @ @ @ @ @ @ @ " in start.text


def read(path: Path, reading: Reading) -> Iterator[Passage]:
    reading.remark(path, "the marks of COHA or COCA, such as @ for a removed word, are left out")
    meta = {}
    for number, line in enumerate(reading.lines(path, _LONGEST_LINE), 1):
        if text_id := TEXT_ID.match(line):
            meta, line = {DOCUMENT: text_id[1]}, line[text_id.end() :]
        parts = (plain.without_html(part, path, reading) for part in _BREAK.split(mended(line)))
        if paragraphs := [text for part in parts if (text := one_line(part, reading.language))]:
            yield Passage(paragraphs, meta, f"line {number}")
