"""Lines that each start with a number, as the Leipzig corpora's sentences and a Bible's verses do."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from probekit.text.formats import plain
from probekit.text.formats.passages import Passage, Reading
from probekit.text.formats.start import Start

_NUMBER = re.compile(r" *[(\[]?(\d{1,9})(?::(\d{1,3}))?[.):\]]?(?:\t| +|$)")
_HEADER = re.compile(r"[^\t:]+\t[^\t\d]+")
_TITLE_LINES = 5
_YEARS = range(1400, 2100)


def fits(start: Start) -> bool:
    found = [number for number in map(_NUMBER.match, start.lines) if number]
    # A title may stand above them.
    above = start.lines.index(found[0].string) if found else 0
    below = len(start.lines) - min(above, _TITLE_LINES)
    has_more_columns = any("\t" in match.string[match.end() :] for match in found)
    if has_more_columns or len(found) < max(3 if above else 2, 0.8 * below):
        return False
    numbers = [(int(match[1]), int(match[2] or 0)) for match in found]
    rising = sum(one < other for one, other in pairwise(numbers)) >= 0.8 * (len(numbers) - 1)
    # "12 men left" is not a numbered line, unless 13 follows.
    if all(match[0].strip().isdigit() and match[0].endswith(" ") for match in found):
        rising = sum(other[0] - one[0] == 1 for one, other in pairwise(numbers)) >= 0.8 * (len(numbers) - 1)
    has_header = above > 0 and _HEADER.fullmatch(start.lines[above - 1])
    return rising and not has_header and not all(first in _YEARS for first, _ in numbers)


def read(path: Path, reading: Reading) -> Iterator[Passage]:
    reading.remark(path, "the lines are numbered, and the numbers are left out")
    lines = (line[match.end() :] if (match := _NUMBER.match(line)) else line for line in reading.lines(path))
    yield from plain.passages(plain.in_blocks(lines), path, reading)
