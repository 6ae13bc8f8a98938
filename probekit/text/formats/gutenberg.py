"""Books from Project Gutenberg, without the header and the licence around each."""

import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from probekit.text.formats import plain
from probekit.text.formats.passages import Passage, Reading
from probekit.text.formats.start import Start

START = re.compile(r"\s*(\*{3}\s*START OF (THE |THIS )?PROJECT GUTENBERG|\*END\*? ?THE SMALL PRINT)", re.I)
END = re.compile(r"\s*(\*{3}\s*)?END OF (THE |THIS )?PROJECT GUTENBERG", re.I)
_FIELD = re.compile(r"(Title|Author): +(.+)")
_CREDIT = re.compile(
    r"(Produced|E-?text prepared|Transcribed|This e-?(text|book) was produced) (by|from) ", re.I
)


def fits(start: Start) -> bool:
    return "gutenberg" in start.text.lower() and any(map(START.match, start.text.split("\n")))


def read(path: Path, reading: Reading) -> Iterator[Passage]:
    reading.remark(path, "Project Gutenberg's header and licence are left out")
    meta = {}
    # One file may hold several books.
    for line in (lines := reading.lines(path)):
        if field := _FIELD.match(line):
            meta[field[1].lower()] = field[2].strip()
        elif START.match(line):
            book = _without_credit(line, takewhile(lambda block: not END.match(block), lines))
            yield from plain.passages(plain.in_blocks(book), path, reading, meta)
            meta = {}


def _without_credit(start_line: str, lines: Iterator[str]) -> Iterator[str]:
    """Skips the rest of a START line that a long title has wrapped, and the transcribers' credit."""
    first = next(filter(str.strip, lines), "")
    if first.rstrip().endswith("***") and not start_line.rstrip().endswith("*"):
        first = next(filter(str.strip, lines), "")
    if _CREDIT.match(first):
        first = next((line for line in lines if not line.strip()), "")
    yield first
    yield from lines
