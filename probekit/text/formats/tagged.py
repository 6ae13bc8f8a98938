"""Text with a tag on each word, as word_TAG or word/TAG, and perhaps a lemma too."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from probekit.errors import ProbekitError
from probekit.language.parts_of_speech import is_known_tag
from probekit.text.formats import vertical
from probekit.text.formats.passages import Passage, Reading
from probekit.text.formats.start import Start

reads_options = ("columns",)

_SEPARATORS = "_/|\\"
_TOKEN = re.compile(r"</?\w+(?: [^<>]*)?/?>(?!\S)|\S+")
#: CLAWS marks a sentence's start, and the Penn Treebank puts phrases in brackets.
_NO_TOKENS = re.compile(r"\^|\[|\]|={5,}|-{5}_PUNC")
_LINES_TO_JUDGE = 200
_LONGEST_LINE = 50_000_000


def fits(start: Start) -> bool:
    # Prose is ruled out before it is tokenised, since a folder may hold thousands of files.
    text = " ".join(line[:2000] for line in start.lines[:30])
    is_prose = "<" not in text and max(map(text.count, _SEPARATORS)) < len(text.split()) / 10
    return not is_prose and _pattern(start.lines) is not None


def read(path: Path, reading: Reading) -> Iterator[Passage]:
    lines = reading.lines(path, _LONGEST_LINE)
    first = list(islice(lines, _LINES_TO_JUDGE))
    if not (pattern := _pattern(first, must_know_the_tags=False)):
        raise ProbekitError(f"{path} is not tagged text, in which words look like bank_NN or bank/NN.")
    rows = _as_vertical(chain(first, lines), *pattern, _is_wrapped(first))
    yield from vertical.passages(rows, path, reading)


def _tokens(line: str) -> list[str]:
    return [token for token in _TOKEN.findall(line) if not _NO_TOKENS.fullmatch(token)]


def _pattern(lines: Sequence[str], must_know_the_tags: bool = True) -> tuple[str, int] | None:
    """The separator, and how many times a token has it."""
    tokens = [token for line in lines[:30] for token in _tokens(line[:2000]) if not token.startswith("<")]
    for separator in _SEPARATORS:
        counts = Counter(token.count(separator) for token in tokens if separator in token)
        if counts.total() < max(3, 0.8 * len(tokens)):
            continue
        [(times, _)] = counts.most_common(1)
        labels = [token.rsplit(separator, times)[1:] for token in tokens]
        has_tags = sum(any(is_known_tag(cell) or cell.isupper() for cell in cells) for cells in labels)
        if has_tags > len(tokens) / 2 or not must_know_the_tags:
            return separator, times
    return None


def _is_wrapped(lines: Sequence[str]) -> bool:
    """Whether there are full stops, but mostly not where the lines end."""
    rows = [tokens for tokens in map(_tokens, lines) if tokens and not tokens[-1].startswith("<")]
    has_stops = any(token[0] in ".!?" for tokens in rows for token in tokens)
    return has_stops and sum(tokens[-1][0].isalnum() for tokens in rows) > 0.4 * len(rows)


def _as_vertical(
    lines: Iterable[str], separator: str, times: int, wrapped: bool
) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines, 1):
        for token in _tokens(line):
            is_a_tag = token.startswith("<") and token.endswith(">")
            yield number, token if is_a_tag else "\t".join(token.rsplit(separator, times)).strip() or token
        if not wrapped or not line.strip():
            yield number, ""
