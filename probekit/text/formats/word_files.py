"""Word's .docx files: the text that Word shows once all tracked changes are accepted."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from probekit.errors import ProbekitError
from probekit.system.files import read_bytes
from probekit.system.packed import check_zip
from probekit.text.formats.passages import Passage, Reading
from probekit.text.formats.start import Start
from probekit.text.paragraphs import one_line

own_suffixes = (".docx",)

#: Word stores a text box twice, the second time as a fallback for old programs.
_FALLBACK = "ancestor::*[local-name() = 'Fallback']"
#: Deleted, moved away, hidden, or a reading aid above a character.
_NOT_SHOWN = "ancestor::w:del | ancestor::w:moveFrom | w:rPr/w:vanish[not(@w:val)] | ancestor::w:rt"
_OTHER_PARTS = ("footnotes", "endnotes", "header", "footer")


def fits(start: Start) -> bool:
    """A Word file is recognised by its suffix alone."""
    return False


def read(path: Path, reading: Reading) -> Iterator[Passage]:
    import docx
    from docx.oxml import parse_xml
    from docx.oxml.ns import qn

    content = io.BytesIO(read_bytes(path))
    try:
        check_zip(path, content)
        main = docx.Document(content).part
        parts = [("", main.element)]
        for link in main.rels.values():
            if (name := link.reltype.rpartition("/")[2]) in _OTHER_PARTS:
                parts.append((name, parse_xml(link.target_part.blob)))
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, SyntaxError) as error:
        raise ProbekitError(
            f"{path} cannot be read as a Word file: {error}. Save it as .docx again."
        ) from None
    if unread := len(main.element.xpath(".//w:commentReference | .//w:altChunk")):
        reading.dropped["comments and embedded files"] += unread
    for name, part in parts:
        for number, paragraph in enumerate(part.iter(qn("w:p")), 1):
            # A text box lies inside a run, and has paragraphs of its own.
            runs = paragraph.xpath(f".//w:r[not({_NOT_SHOWN} | {_FALLBACK})]")
            text = "".join(run.text for run in runs if next(run.iterancestors(qn("w:p"))) is paragraph)
            if lines := [line for part in text.split("\n") if (line := one_line(part, reading.language))]:
                yield Passage(lines, place=f"paragraph {number}", section=name)
