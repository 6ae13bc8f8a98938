"""The format of each file. One that no format recognises is refused."""

from pathlib import Path
from types import ModuleType
from typing import Literal

from probekit import ProbekitError
from probekit.readers.rows import Rows
from probekit.readers.sentences import NOT_PLAIN_TEXT
from probekit.readers.tables import TABLE_SUFFIXES, table_suffix
from probekit_plugins.corpora.formats import (
    chat,
    coha,
    concordance,
    conllu,
    documents,
    elan,
    foreign,
    gutenberg,
    numbered,
    page_xml,
    plain,
    subtitles,
    tagged,
    tei,
    vertical,
    web_pages,
    word_files,
    xml_files,
)
from probekit_plugins.corpora.formats.passages import Reading
from probekit_plugins.corpora.formats.start import Start

Format = Literal[
    "auto", "plain", "documents", "concordance", "conllu", "vertical", "tagged", "numbered", "coha",
    "gutenberg", "subtitles", "chat", "docx", "tei", "page", "elan", "html", "xml",
]  # fmt: skip
#: In the order in which they are tried on a file that is saved as plain text.
FORMATS: dict[str, ModuleType] = {
    "tei": tei,
    "page": page_xml,
    "elan": elan,
    "chat": chat,
    "html": web_pages,
    "subtitles": subtitles,
    "conllu": conllu,
    "vertical": vertical,
    "tagged": tagged,
    "xml": xml_files,
    "numbered": numbered,
    "coha": coha,
    "concordance": concordance,
    "documents": documents,
    "gutenberg": gutenberg,
    "plain": plain,
    "docx": word_files,
}
#: The formats that a file may have. The last is the one that its suffix stands for.
_BY_SUFFIX = {
    **{suffix: ["concordance", "documents"] for suffix in TABLE_SUFFIXES},
    **{suffix: ["conllu"] for suffix in (".conllu", ".conllup")},
    **{suffix: ["vertical"] for suffix in (".vert", ".vrt", ".vertical")},
    **{suffix: ["tei", "page", "elan", "html", "vertical", "xml"] for suffix in (".xml", ".tei")},
    **{suffix: ["html"] for suffix in (".html", ".htm", ".xhtml")},
    **{suffix: ["subtitles"] for suffix in (".srt", ".vtt", ".sbv", ".ass", ".ssa", ".sub")},
    ".conll": ["conllu", "vertical"],
    ".tsv": ["vertical", "concordance", "documents"],
    ".cha": ["chat"],
    ".docx": ["docx"],
}
#: A suffix is no evidence for these, since any text can be read as they are.
_CATCH_ALLS = ("plain", "xml")


def format_of(path: Path, reading: Reading) -> str:
    if isinstance(path, Rows):
        is_a_concordance = not reading.text_column and concordance.fits_rows(Start(path, "").rows)
        return "concordance" if is_a_concordance else "documents"
    return recognised(path, reading)


def refusal(path: Path) -> ProbekitError:
    return ProbekitError(
        f"{path} is not plain text, nor in another format that is read: {', '.join(sorted(FORMATS))}. "
        "Save its text as .txt or as a table, or if it is one of these, name it with --format."
    )


def candidates(path: Path) -> list[str]:
    suffix = table_suffix(path)
    of_any_text = [name for name in FORMATS if name != "docx"]
    return _BY_SUFFIX.get(suffix, [] if suffix in NOT_PLAIN_TEXT else of_any_text)


def recognised(path: Path, reading: Reading) -> str:
    """Its format, by its suffix and how it starts. That is empty if none fits."""
    if path not in reading.formats:
        reading.formats[path] = _first_fit(path, reading)
    return reading.formats[path]


def _first_fit(path: Path, reading: Reading) -> str:
    names, start = candidates(path), Start(path, reading.encoding)
    if not names or ("plain" in names and foreign.fits(start)):
        return ""
    if reading.text_column and "documents" in names:
        column = reading.text_column.strip().lower()
        if "plain" not in names or any(column in row.cells for row in start.rows):
            return "documents"
    by_suffix = None if names[-1] in _CATCH_ALLS and start.lines else names[-1]
    return next((name for name in names if name == by_suffix or FORMATS[name].fits(start)), "")
