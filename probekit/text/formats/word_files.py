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
from probekit.text.paragraphs import mended_lines, set_apart

own_suffixes = (".docx",)

#: Word stores a text box twice, the second time as a fallback for old programs.
_FALLBACK = "ancestor::*[local-name() = 'Fallback']"
#: Deleted, moved away, hidden, or ruby text.
_NOT_SHOWN = "ancestor::w:del | ancestor::w:moveFrom | w:rPr/w:vanish[not(@w:val)] | ancestor::w:rt"
_RAISED = "w:rPr[w:vertAlign/@w:val = 'superscript' or contains(w:rStyle/@w:val, 'Ref')]"
#: A large initial letter is a paragraph of its own.
_DROP_CAP = "w:pPr/w:framePr[@w:dropCap != 'none']"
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
    if main.element.xpath(".//w:altChunk"):
        raise ProbekitError(f"{path} has text in an embedded file. Open it in Word, and save it again.")
    if comments := main.element.xpath(".//w:commentReference"):
        reading.dropped["comments"] += len(comments)
    for name, part in parts:
        drop_cap = ""
        for number, paragraph in enumerate(part.iter(qn("w:p")), 1):
            # A text box lies inside a run, and has paragraphs of its own.
            runs = paragraph.xpath(f".//w:r[not({_NOT_SHOWN} | {_FALLBACK})]")
            own = (run for run in runs if next(run.iterancestors(qn("w:p"))) is paragraph)
            text = drop_cap + "".join(set_apart(run.text) if run.xpath(_RAISED) else run.text for run in own)
            drop_cap = text if paragraph.xpath(_DROP_CAP) else ""
            if not drop_cap:
                yield Passage(mended_lines(text, reading.language), place=f"paragraph {number}", section=name)
