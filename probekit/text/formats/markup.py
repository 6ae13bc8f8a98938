"""What the readers of HTML, XML and TEI share."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstringlist

from probekit.errors import ProbekitError
from probekit.text.formats.passages import Reading
from probekit.text.paragraphs import one_line, paragraphs_in
from probekit.text.sentences import blocks_of

#: A parser holds all of one tag, or of the text between two, in memory.
MAX_CHARACTERS_BETWEEN_TAGS = 20_000_000


def blocks(path: Path, reading: Reading) -> Iterator[str]:
    since_a_tag = 0
    with reading.open(path) as stream:
        for block in blocks_of(stream, path):
            since_a_tag = 0 if "<" in block else since_a_tag + len(block)
            if since_a_tag > MAX_CHARACTERS_BETWEEN_TAGS:
                raise ProbekitError(
                    f"{path} is over the limit of {MAX_CHARACTERS_BETWEEN_TAGS:,} characters between tags."
                )
            yield block


def tree(path: Path, reading: Reading) -> Element:
    try:
        return fromstringlist(list(blocks(path, reading)))
    except ParseError as error:
        raise ProbekitError(f"{path} is not well-formed XML: {error}.") from None


def paragraphs(text: str, is_one: bool, reading: Reading) -> list[str]:
    """Splits an element's text. Unless it `is_one` paragraph, its line breaks may end paragraphs."""
    text = one_line(text, reading.language) if is_one else text
    return [part for group in paragraphs_in([text], reading.language, reading.layout) for part in group]
