"""Streaming the sentences of users' text files, however their lines are broken."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from pathlib import Path
from statistics import median
from typing import Any, Literal

from probekit.errors import ProbekitError, Unavailable
from probekit.readers.tables import table_suffix
from probekit.system import progress
from probekit.system.files import open_text

Layout = Literal["auto", "lines", "wrapped"]
#: A longer sentence is cut at white space.
MAX_SENTENCE_CHARACTERS = 1500
_BLOCK_CHARACTERS = 100_000
_LINES_TO_JUDGE = 200
_WIDEST_WRAP = 140
_ENDS_A_SENTENCE = re.compile(r"[.!?;:…。！？।؟]\W*$")
_FULL_STOP = re.compile(r"[.!?。।](\W|$)")
_NOT_PLAIN_TEXT = (
    ".pdf", ".doc", ".docx", ".odt", ".rtf", ".epub", ".xls", ".xlsx", ".ods", ".ppt", ".pptx", ".htm",
    ".html", ".xml", ".json", ".jsonl", ".csv", ".tsv", ".parquet", ".toml", ".zip", ".tar", ".tgz", ".bz2",
    ".xz", ".7z", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".mp3", ".mp4", ".npz", ".pkl", ".db", ".ini",
)  # fmt: skip


def text_files(paths: Iterable[Path]) -> tuple[list[Path], list[Path]]:
    """The files to read, and those in folders that are passed over as not plain text."""
    files: list[Path] = []
    passed_over: list[Path] = []
    for path in paths:
        if not path.exists():
            raise Unavailable(f"{path} does not exist. Check the path.")
        if not path.is_dir():
            if not _is_plain(path):
                raise ProbekitError(f"{path} is not plain text. Save it as .txt.")
            files.append(path)
            continue
        results = {
            record.parent for record in path.rglob("run.json") if record.with_name("report.html").exists()
        }
        for file in sorted(path.rglob("*")):
            # An earlier run's tables are no part of the text.
            if file.parent.parent in results and file.parent.name in ("tables", "figures"):
                continue
            if file.is_file() and not any(part.startswith(".") for part in file.relative_to(path).parts):
                (files if _is_plain(file) else passed_over).append(file)
    if not files:
        raise Unavailable(f"There are no plain text files in {', '.join(map(str, paths))}.")
    return list(dict.fromkeys(files)), passed_over


def _is_plain(path: Path) -> bool:
    return table_suffix(path) not in _NOT_PLAIN_TEXT


def read_sentences(
    files: Sequence[Path], language: str | None, encoding: str = "utf-8", layout: Layout = "auto"
) -> Iterator[tuple[int, int, str]]:
    """The file's position, the sentence's number in it, and its text with single spaces between words."""
    import simplemma

    with progress.task("Reading the text", sum(file.stat().st_size for file in files)) as advance:
        for index, file in enumerate(files):
            with open_text(file, encoding) as stream:
                number = 0
                for paragraph in _paragraphs(_lines(stream, file, advance), layout):
                    for sentence in simplemma.split_sentences(paragraph, language):
                        long = len(sentence) > MAX_SENTENCE_CHARACTERS
                        for part in textwrap.wrap(sentence, MAX_SENTENCE_CHARACTERS) if long else (sentence,):
                            number += 1
                            yield index, number, part


def _lines(stream: Any, path: Path, advance: progress.Advance) -> Iterator[str]:
    """Lines, with a very long one in several parts."""
    on_disk = getattr(stream.buffer, "fileobj", stream.buffer)
    carried, reported, unreported = "", 0, 0
    while part := stream.readline(_BLOCK_CHARACTERS):
        if "\0" in part:
            raise ProbekitError(f"{path} is not plain text. If it is UTF-16, add --encoding utf-16.")
        line, carried = carried + part, ""
        if len(part) == _BLOCK_CHARACTERS and not part.endswith("\n"):
            line, carried = _cut(line)
        yield " ".join(line.split())
        if (unreported := unreported + len(part)) > _BLOCK_CHARACTERS:
            advance(on_disk.tell() - reported)
            reported, unreported = on_disk.tell(), 0
    yield " ".join(carried.split())
    advance(path.stat().st_size - reported)


def _cut(block: str) -> tuple[str, str]:
    """Split near the end: after a full stop if there is one, and else between words."""
    for boundary in (". ", " "):
        if (position := block.rfind(boundary, -MAX_SENTENCE_CHARACTERS)) >= 0:
            return block[: position + 1], block[position + 1 :]
    return block, ""


def _paragraphs(lines: Iterator[str], layout: Layout) -> Iterator[str]:
    start = list(islice(lines, _LINES_TO_JUDGE))
    if layout == "lines" or (layout == "auto" and not _is_wrapped(start)):
        yield from filter(None, chain(start, lines))
        return
    paragraph = ""
    for line in chain(start, lines, [""]):
        # A line in capitals that opens a paragraph is a headline.
        if paragraph and (not line or (paragraph.isupper() and not line.isupper())):
            yield paragraph
            paragraph = ""
        paragraph += line if not paragraph or re.fullmatch(r"\w-", paragraph[-2:]) else f" {line}"
        if len(paragraph) > _BLOCK_CHARACTERS:
            full, paragraph = _cut(paragraph)
            yield full


def _is_wrapped(lines: Sequence[str]) -> bool:
    """Hard-wrapped lines break in mid-sentence, at about the same width."""
    inner = [line for line, following in pairwise(lines) if line and following]
    broken = [len(line) for line in inner if not _ENDS_A_SENTENCE.search(line)]
    # Transcripts and subtitles have even lines too, but no full stops.
    if len(broken) < max(1, 0.4 * len(inner)) or not any(_FULL_STOP.search(line) for line in lines):
        return False
    width = sorted(map(len, inner))[len(inner) * 19 // 20]
    return width <= _WIDEST_WRAP and median(broken) >= 0.75 * width
