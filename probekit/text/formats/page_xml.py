"""PAGE XML, as Transkribus and OCR-D write it. Regions, lines and words each repeat the text."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from probekit.text.formats import markup
from probekit.text.formats.passages import Passage, Reading
from probekit.text.formats.start import Start
from probekit.text.paragraphs import one_line

suffixes = (".xml", ".tei")


def fits(start: Start) -> bool:
    return start.root == "PcGts"


def read(path: Path, reading: Reading) -> Iterator[Passage]:
    for page in markup.tree(path, reading).iterfind("{*}Page"):
        for region, text in _regions(page):
            yield Passage([one_line(text, reading.language)], place=f"region {region.get('id')}")


def _regions(parent: Element) -> Iterator[tuple[Element, str]]:
    """Regions and table cells, each with its lines' text. A region's own text is the fallback."""
    for region in parent:
        if region.tag.endswith(("Region", "TableCell")):
            inner = list(_regions(region))
            lines = "\n".join(map(_line, region.iterfind("{*}TextLine"))).strip()
            if text := lines or ("" if inner else _own_text(region)):
                yield region, text
            yield from inner


def _line(line: Element) -> str:
    return _own_text(line) or " ".join(map(_own_text, line.iterfind("{*}Word")))


def _own_text(element: Element) -> str:
    """Of several readings, the one with the lowest index is the main one."""
    readings = sorted(element.iterfind("{*}TextEquiv"), key=lambda other: other.get("index", "").zfill(9))
    return readings[0].findtext("{*}Unicode", "").strip() if readings else ""
