"""Word's .docx files: the paragraphs of the body, with those in tables and text boxes."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import Path

from probekit import ProbekitError
from probekit.readers.paragraphs import mended
from probekit.system.files import read_bytes
from probekit.system.packed import check_zip
from probekit_plugins.corpora.formats.passages import Passage, Reading

#: Word stores a text box twice, the second time as a fallback for old programs.
_PARAGRAPHS = ".//w:p[not(ancestor::*[local-name() = 'Fallback'])]"
#: The text as it is once all tracked changes are accepted.
_RUNS = "./w:r | ./*[not(self::w:del or self::w:moveFrom)]/w:r | ./*/w:ins/w:r | ./w:sdt/w:sdtContent/w:r"
_NOTES = ".//w:footnoteReference | .//w:endnoteReference | .//w:commentReference"


def read(path: Path, reading: Reading) -> Iterator[Passage]:
    import docx

    content = io.BytesIO(read_bytes(path))
    try:
        check_zip(path, content)
        body = docx.Document(content).element.body
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise ProbekitError(
            f"{path} cannot be read as a Word file: {error}. Save it as .docx again."
        ) from None
    if notes := len(body.xpath(_NOTES)):
        reading.dropped["footnotes, endnotes and comments"] += notes
    for number, paragraph in enumerate(body.xpath(_PARAGRAPHS), 1):
        text = "".join(run.text for run in paragraph.xpath(_RUNS))
        if lines := list(filter(None, map(str.strip, mended(text).split("\n")))):
            yield Passage(lines, place=f"paragraph {number}")
