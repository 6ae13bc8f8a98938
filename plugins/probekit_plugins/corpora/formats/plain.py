"""Plain text."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from probekit.readers.paragraphs import paragraphs_in
from probekit.readers.sentences import blocks_of
from probekit_plugins.corpora.formats import conllu, markup, tei
from probekit_plugins.corpora.formats.passages import Passage, Reading

_OPENS_WITH_MARKUP = re.compile(
    r"\s*<(?:\?xml|!DOCTYPE|html|(\w+)[^<>]*>.*</\1>|\w+[^<>]*>\s*<\w)", re.I | re.S
)
_CONLLU_LINE = re.compile(r"^1(\t[^\t\n]+){9}\n[12](\t[^\t\n]+){9}$", re.M)
_TAG = re.compile(r"</\w+>|<\w+ ?/>|<\w+ [\w:-]+=[^<>]{1,80}>|<(?:br|p)>", re.I)


def read(path: Path, reading: Reading) -> Iterator[Passage]:
    with reading.open(path) as stream:
        blocks = blocks_of(stream, path)
        first = next(blocks, "")
        if tei.is_tei(first[:5000]) and first.lstrip()[0] == "<":
            yield from tei.read(path, reading)
        elif "\t" in first[:2000] and _CONLLU_LINE.search(first, 0, 2000):
            reading.remark(path, "the file holds CoNLL-U, and is read as that")
            yield from conllu.read(path, reading)
        elif _OPENS_WITH_MARKUP.match(first, 0, 5000):
            yield from markup.passages(chain([first], blocks), path, reading)
        else:
            watched = (remark_on_tags(block, path, reading) for block in chain([first], blocks))
            yield from map(Passage, paragraphs_in(watched, reading.language, reading.layout))


def remark_on_tags(text: str, path: Path, reading: Reading) -> str:
    if "<" in text and _TAG.search(text):
        reading.remark(path, "there is markup, such as HTML tags, in the text. It is read as part of it")
    return text
