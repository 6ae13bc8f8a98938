"""Finding users' text files, and streaming their sentences."""

import textwrap
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse
from pathlib import Path
from typing import TextIO

from probekit.errors import ProbekitError, Unavailable
from probekit.language.sentences import split_sentences
from probekit.notes import note
from probekit.readers.tables import table_suffix
from probekit.system import progress
from probekit.system.files import open_text
from probekit.system.folders import cache_folder
from probekit.system.run_files import KEPT_INPUTS, written_by_a_run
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
    """All files at any depth, each once, except hidden files, the cache and an earlier run's results."""
    seen = {cache_folder(), *folder.resolve().parents}
    files, waiting = [], deque([folder])
    while waiting:
        if not (path := waiting.popleft()).exists():
            note(f"{path.name} is a link to nothing, and is skipped.")
        elif (real := path.resolve()) not in seen:
            seen.add(real)
            if path.is_dir():
                if results := written_by_a_run(path):
                    seen.update(real / name for name in results)
                    seen.update(real.glob(f"{KEPT_INPUTS}/[0-9]*/"))
                entries = sorted(entry for entry in path.iterdir() if not is_hidden(entry.name))
                # Links come last, so that a file that is also linked to keeps its own name.
                waiting.extend(filter(Path.is_symlink, entries))
                waiting.extendleft(filterfalse(Path.is_symlink, entries))
            elif path.is_file():
                files.append(path)
    return sorted(files)


def is_hidden(name: str) -> bool:
    """Word's lock files, and the folder that macOS adds to a zip, count as hidden too."""
    return name.startswith((".", "~$", "__MACOSX"))


def text_files(paths: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """The files to read, and those in folders that are skipped as not plain text."""
    files: list[Path] = []
    skipped: list[Path] = []
    for path in paths:
        if not path.exists():
            raise Unavailable(f"{path} does not exist. Check the path.")
        if not path.is_dir() and table_suffix(path) in NOT_PLAIN_TEXT:
            raise ProbekitError(f"{path} is not plain text. Save it as .txt.")
        for file in files_under(path) if path.is_dir() else [path]:
            (skipped if table_suffix(file) in NOT_PLAIN_TEXT else files).append(file)
    if not files:
        raise Unavailable(f"There are no plain text files in {', '.join(map(str, paths))}.")
    return list(dict.fromkeys(files)), skipped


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


def bounded(sentences: Iterable[str]) -> list[str]:
    parts = []
    for sentence in sentences:
        if len(sentence) > MAX_SENTENCE_CHARACTERS:
            parts += textwrap.wrap(sentence, MAX_SENTENCE_CHARACTERS, break_on_hyphens=False)
        else:
            parts.append(sentence)
    return parts
