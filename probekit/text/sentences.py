"""Finding users' text files, and streaming their sentences."""

import os
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TextIO

from probekit.errors import ProbekitError, Unavailable
from probekit.language.sentences import split_sentences
from probekit.readers.tables import table_suffix
from probekit.system import progress
from probekit.system.files import open_text
from probekit.system.folders import cache_folder
from probekit.system.run_files import written_by_a_run
from probekit.text.paragraphs import Layout, paragraphs_in

#: A longer sentence is cut at white space.
MAX_SENTENCE_CHARACTERS = 1500
_BLOCK_CHARACTERS = 200_000
NOT_PLAIN_TEXT = frozenset((
    ".pdf", ".doc", ".docx", ".odt", ".rtf", ".epub", ".xls", ".xlsx", ".ods", ".ppt", ".pptx", ".htm",
    ".html", ".xml", ".json", ".jsonl", ".csv", ".tsv", ".parquet", ".toml", ".zip", ".tar", ".tgz", ".rar",
    ".7z", ".wav", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".mp3", ".mp4", ".npz", ".pkl", ".db", ".ini",
    ".arrow", ".feather", ".tex", ".bib", ".mbox", ".eml", ".ann", ".css", ".py", ".r", ".sh", ".yaml",
    ".yml", ".ipynb", ".log", ".po", ".pfsx", ".tei",
))  # fmt: skip


def files_under(folder: Path) -> list[Path]:
    """At any depth and in order, but for hidden files, the cache and what an earlier run wrote."""
    return _files_under(folder, set())


def _files_under(folder: Path, results: set[Path]) -> list[Path]:
    with os.scandir(folder) as listing:
        entries = {entry.name: entry for entry in listing if not is_hidden(entry.name)}
    results = results | {folder / name for name in written_by_a_run(folder)}
    files = []
    for name, entry in sorted(entries.items()):
        if entry.is_dir(follow_symlinks=False):
            if (folder / name).resolve() != cache_folder().resolve():
                files += _files_under(folder / name, results)
        elif entry.is_file() and folder / name not in results:
            files.append(folder / name)
    return files


def is_hidden(name: str) -> bool:
    """As are Word's lock files, and what a Mac adds to a zip."""
    return name.startswith((".", "~$", "__MACOSX"))


def text_files(paths: Iterable[Path]) -> tuple[list[Path], list[Path]]:
    """The files to read, and those in folders that are passed over as not plain text."""
    files: list[Path] = []
    passed_over: list[Path] = []
    for path in paths:
        if not path.exists():
            raise Unavailable(f"{path} does not exist. Check the path.")
        if not path.is_dir() and table_suffix(path) in NOT_PLAIN_TEXT:
            raise ProbekitError(f"{path} is not plain text. Save it as .txt.")
        for file in files_under(path) if path.is_dir() else [path]:
            (passed_over if table_suffix(file) in NOT_PLAIN_TEXT else files).append(file)
    if not files:
        raise Unavailable(f"There are no plain text files in {', '.join(map(str, paths))}.")
    return list(dict.fromkeys(files)), passed_over


def read_sentences(
    files: Sequence[Path], language: str | None, encoding: str = "utf-8", layout: Layout = "auto"
) -> Iterator[tuple[int, int, str]]:
    """The file's position, the sentence's number in it, and its text with single spaces between words."""
    for index, file in progress.track(enumerate(files), "Reading the text", len(files)):
        with open_text(file, encoding) as stream:
            groups = paragraphs_in(blocks_of(stream, file), language, layout)
            sentences = (
                sentence for group in groups for sentence in bounded(split_sentences(group, language))
            )
            yield from ((index, number, sentence) for number, sentence in enumerate(sentences, 1))


def blocks_of(stream: TextIO, path: Path) -> Iterator[str]:
    while block := stream.read(_BLOCK_CHARACTERS):
        if "\0" in block:
            raise ProbekitError(f"{path} is not plain text. If it is UTF-16, add --encoding utf-16.")
        yield block


def bounded(sentences: list[str]) -> list[str]:
    if max(map(len, sentences), default=0) <= MAX_SENTENCE_CHARACTERS:
        return sentences
    return [
        part
        for whole in sentences
        for part in (
            textwrap.wrap(whole, MAX_SENTENCE_CHARACTERS, break_on_hyphens=False)
            if len(whole) > MAX_SENTENCE_CHARACTERS
            else [whole]
        )
    ]
