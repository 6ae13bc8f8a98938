"""Which files make up a corpus, and the format of each."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from types import ModuleType
from typing import Literal

from probekit import ProbekitError, Unavailable
from probekit.notes import note
from probekit.present.wording import count_of, listed
from probekit.readers.rows import Rows
from probekit.readers.sentences import NOT_PLAIN_TEXT, files_under, is_hidden
from probekit.readers.tables import TABLE_SUFFIXES, table_suffix
from probekit.readers.usages import holds_usages
from probekit.system.packed import is_archive, members, size_of, unpacked_name
from probekit_plugins.corpora.formats import (
    coha,
    concordance,
    conllu,
    documents,
    gutenberg,
    numbered,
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
    "gutenberg", "subtitles", "docx", "tei", "html", "xml",
]  # fmt: skip
#: In the order in which they are tried on a file that is saved as plain text.
FORMATS: dict[str, ModuleType] = {
    "tei": tei,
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
#: For each kind of file, the formats that it may have. It has the last, unless another fits.
_CANDIDATES = {
    "conllu": ["conllu"],
    "conll": ["conllu", "vertical"],
    "vertical": ["vertical"],
    "text": [name for name in FORMATS if name != "docx"],
    "subtitles": ["subtitles"],
    "xml": ["tei", "html", "vertical", "xml"],
    "html": ["html"],
    "tabs": ["vertical", "concordance", "documents"],
    "table": ["concordance", "documents"],
    "json": ["concordance", "documents"],
    "docx": ["docx"],
}
_KINDS = {
    **dict.fromkeys(TABLE_SUFFIXES, "table"),
    **dict.fromkeys((".conllu", ".conllup"), "conllu"),
    **dict.fromkeys((".vert", ".vrt", ".vertical"), "vertical"),
    **dict.fromkeys((".xml", ".tei"), "xml"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".srt", ".vtt", ".sbv", ".ass", ".ssa", ".sub"), "subtitles"),
    **{".conll": "conll", ".tsv": "tabs", ".json": "json", ".docx": "docx"},
}
#: A folder often holds one text in several formats. The first of these groups that it has is the corpus.
_PRECEDENCE = (
    ("conllu", "conll", "vertical"),
    ("text", "subtitles"),
    ("xml",),
    ("html",),
    ("table", "tabs"),
    ("docx",),
    ("json",),
    ("archive",),
)
#: What comes with a corpus and is no part of it.
_ABOUT_THE_CORPUS = re.compile(r"(readme|licen[cs]e|copying|metadata)([._-]\w\w)?(\.|$)", re.I)
#: The Leipzig corpora keep these beside X-sentences.txt.
_LEIPZIG_INDEX = re.compile(r"(.*)-(words|sources|co_[ns]|inv_(w|so)|meta|import)\.\w+")
#: A kind of file that is this much smaller than a later kind only holds notes on it.
_NOTES_SHARE = 0.02


def choose_files(
    paths: Sequence[Path], wanted: Format, others: Sequence[Path | None], reading: Reading
) -> list[Path]:
    """`others`, such as the word list, are no part of a folder's text."""
    files: list[Path] = []
    passed_over: list[Path] = []
    for path in paths:
        if isinstance(path, Rows):
            return [path]
        if not path.exists():
            raise Unavailable(f"{path} does not exist. Check the path.")
        if path.is_dir() or is_archive(path):
            inside = [file for file in _files_in(path) if file not in others]
            files += _in_a_folder(path, inside, wanted, reading.encoding)
            passed_over += inside
        elif _kind_of(path) or wanted != "auto":
            files.append(path)
        else:
            raise ProbekitError(
                f"{path} is not plain text, nor another format that is read. Save it as .txt."
            )
    if not files:
        kind = "text" if wanted in ("auto", "plain") else wanted
        raise Unavailable(f"There are no {kind} files in {listed(paths)}.")
    chosen = dict.fromkeys(files)
    archives = {parent for file in chosen for parent in file.parents}
    if names := [file.name for file in passed_over if file not in chosen and file not in archives]:
        note(f"Passed over {count_of(len(names), 'file')} of other kinds: {listed(names, 3)}.")
    return list(chosen)


def format_of(path: Path, reading: Reading) -> str:
    """By its suffix, and where that leaves a choice by how it starts."""
    if isinstance(path, Rows):
        is_a_concordance = not reading.text_column and concordance.fits_rows(Start(path, "").rows)
        return "concordance" if is_a_concordance else "documents"
    candidates = _CANDIDATES[_kind_of(path)]
    if reading.text_column and "documents" in candidates:
        return "documents"
    start = Start(path, reading.encoding)
    *others, last = candidates
    return next((name for name in others if FORMATS[name].fits(start)), last)


def _files_in(path: Path) -> list[Path]:
    if path.is_dir():
        return files_under(path)
    return [file for file in members(path) if not any(map(is_hidden, file.relative_to(path).parts))]


def _kind_of(path: Path) -> str:
    """It is empty for a file that holds no text that can be read."""
    suffix = table_suffix(path)
    return "archive" if is_archive(path) else _KINDS.get(suffix, "" if suffix in NOT_PLAIN_TEXT else "text")


def _in_a_folder(folder: Path, files: Sequence[Path], wanted: Format, encoding: str) -> list[Path]:
    by_kind = _by_kind(files, encoding)
    if wanted != "auto":
        kinds = [kind for kind in by_kind if kind != "text" and wanted in _CANDIDATES.get(kind, ())]
        surest = [kind for kind in kinds if _CANDIDATES[kind][-1] == wanted]
        kinds = surest or kinds or ["text"]
    else:
        groups = ([kind for kind in group if kind in by_kind] for group in _PRECEDENCE)
        sizes = {kind: sum(map(size_of, files_of_kind)) for kind, files_of_kind in by_kind.items()}
        least = _NOTES_SHARE * max(sizes.get(kind, 0) for kind in ("xml", "html", "table", "tabs"))
        large = (group for group in groups if group and (group != ["text"] or sizes["text"] >= least))
        kinds = next(large, [])
        if {"conllu", "vertical"} <= set(kinds):
            raise ProbekitError(f"{folder} holds several formats. Name one, as in --format conllu.")
        # Those who keep their texts in Word often have a few as plain text too.
        kinds += ["docx"] if "text" in kinds else []
    chosen = _without_twins([file for kind in kinds for file in by_kind.get(kind, ())])
    if kinds == ["archive"]:
        return [
            file for choice in chosen for file in _in_a_folder(choice, _files_in(choice), wanted, encoding)
        ]
    return [file for file in files if file in chosen]


def _by_kind(files: Sequence[Path], encoding: str) -> dict[str, list[Path]]:
    """Without what has been found or tagged in the text before, which would count it twice."""
    names = {file.name for file in files}
    texts = [file for file in files if _kind_of(file) and not _is_about_the_corpus(file, names)]
    by_kind: dict[str, list[Path]] = defaultdict(list)
    for file in texts or filter(_kind_of, files):
        if table_suffix(file) not in TABLE_SUFFIXES or not holds_usages(file, encoding):
            by_kind[_kind_of(file)].append(file)
    return by_kind


def _is_about_the_corpus(file: Path, names: Collection[str]) -> bool:
    index = _LEIPZIG_INDEX.fullmatch(file.name)
    return bool(_ABOUT_THE_CORPUS.match(file.name) or (index and f"{index[1]}-sentences.txt" in names))


def _without_twins(files: Sequence[Path]) -> dict[Path, None]:
    """One file for each text, if it is there as X.ana.xml and X.xml, X.txt and X.docx, or X and X.gz."""
    texts: dict[tuple[Path, str], Path] = {}
    for file in sorted(files, key=lambda candidate: ".ana." not in candidate.name):
        name, suffix = unpacked_name(file.name).replace(".ana.", "."), table_suffix(file)
        is_an_export = suffix == ".txt" or _KINDS.get(suffix) in ("docx", "subtitles", "table", "tabs")
        texts.setdefault((file.parent, name[: -len(suffix)] if is_an_export else name), file)
    return dict.fromkeys(texts.values())
