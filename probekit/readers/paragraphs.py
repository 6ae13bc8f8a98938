"""The paragraphs of plain text, however its lines are broken."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, pairwise
from statistics import median
from typing import Literal

import numpy as np

from probekit.language.dictionary import CAPITALISES_NOUNS, has_lemmas, is_known
from probekit.language.function_words import stop_list
from probekit.tokens import UNSPACED, respell

Layout = Literal["auto", "lines", "wrapped"]
_LONGEST_PARAGRAPH = 100_000
_LINES_TO_JUDGE = 200
_WIDEST_WRAP = 140
_ENDS_A_SENTENCE = re.compile(r"[.!?;:…。！？।؟]\W*$")
_FULL_STOP = re.compile(r"[.!?।](\W|$)|。")
#: Encoders know the plain letters, and would group usages by how they were printed.
_AS_PRINTED = {letter: respell(letter) for letter in "ſﬀﬁﬂﬃﬄﬅﬆ\u00ad\ufeff"}
_SPACES = {chr(code): " " for code in range(0x3001) if chr(code).isspace() and chr(code) not in " \n"}
_ODD = list((_AS_PRINTED | _SPACES).items())
_ODD_IN_ASCII = [pair for pair in _ODD if pair[0].isascii()]
#: "Ein- und Ausgang" keeps its hyphen.
_AFTER_A_HANGING_HYPHEN = ("and", "or", "und", "oder", "bzw", "sowie", "en", "of", "och", "og", "eller")


def mended(text: str) -> str:
    """With single plain spaces, and no ligature, long s or soft hyphen."""
    if "\u00ad" in text:
        text = re.sub(r"\u00ad[^\S\n]*\n[^\S\n]*(?=\S)", "", text)
    for odd, plain in _ODD_IN_ASCII if text.isascii() else _ODD:
        if odd in text:
            text = text.replace(odd, plain)
    return re.sub("  +", " ", text) if _has_double_space(text) else text


def _has_double_space(text: str) -> bool:
    if len(text) < 5000:
        return "  " in text
    # Python's own search stops at every space, and is ten times slower.
    spaces = np.frombuffer(text.encode(errors="surrogatepass"), np.uint8) == ord(" ")
    return bool((spaces[1:] & spaces[:-1]).any())


def paragraphs_in(blocks: Iterable[str], language: str | None, layout: Layout) -> Iterator[list[str]]:
    """Paragraphs, several at a time, from a text that comes in blocks cut anywhere."""
    carried, style = "", None
    for block, following in pairwise(chain(blocks, [""])):
        text = carried + block
        style = style or (_style(text) if layout == "auto" else layout)
        text, carried = (
            _less_its_end(text, "\n\n" if style == "wrapped" else "\n") if following else (text, "")
        )
        text = mended(text)
        if style == "lines":
            found = text.split("\n")
        elif style == "sentences":
            found = _rejoined(list(map(str.strip, text.split("\n"))), language)
        else:
            parts = "\n".join(map(str.strip, text.split("\n"))).split("\n\n")
            found = [paragraph for part in parts for paragraph in _unwrapped(part.strip("\n"), language)]
        yield list(filter(None, map(str.strip, found)))


def one_line(text: str, language: str | None) -> str:
    """A paragraph whose line breaks mean nothing, as in XML."""
    return _joined(list(filter(None, map(str.strip, mended(text).split("\n")))), language)


def _less_its_end(text: str, separator: str) -> tuple[str, str]:
    """Cut where a paragraph surely ends, or in an endless one after a full stop or between words."""
    within = max(len(text) - _LONGEST_PARAGRAPH, 0)
    for boundary in (f".{separator}", "\n\n", ".\n", ". ", "。", "\n", " "):
        if (at := text.rfind(boundary, within)) >= 0:
            return text[: at + len(boundary)], text[at + len(boundary) :]
    return text, ""


def _style(text: str) -> str:
    """`wrapped`, `sentences` for lines that nearly all end one, or else `lines`."""
    lines = [line.strip() for line in text.split("\n", _LINES_TO_JUDGE)[:_LINES_TO_JUDGE]]
    inner = [line for line, following in pairwise(lines) if line and following]
    broken = [len(line) for line in inner if line[-1] != "." and not _ENDS_A_SENTENCE.search(line[-8:])]
    # Transcripts and subtitles have even lines too, but no full stops.
    if not any(map(_FULL_STOP.search, lines)):
        return "lines"
    if len(broken) >= max(1, 0.4 * len(inner)):
        width = sorted(map(len, inner))[len(inner) * 19 // 20]
        if width <= _WIDEST_WRAP and median(broken) >= 0.75 * width:
            return "wrapped"
    has_capitals = sum(line[:1].islower() for line in lines) <= len(broken) + 0.1 * len(lines)
    is_prose = len(broken) <= 0.7 * len(inner) or any(line.endswith(("-", "¬")) for line in inner)
    return "sentences" if has_capitals and is_prose else "lines"


@cache
def _function_words(language: str | None) -> frozenset[str]:
    return stop_list(language)[0]


def _rejoined(lines: list[str], language: str | None) -> list[str]:
    """Among lines that end at a full stop, one that breaks off goes on in the next."""
    broken = [at for at, line in enumerate(lines[:-1]) if line[-1:] not in ".?!"]
    for at in reversed(broken):
        line, following = lines[at : at + 2]
        needs_more = line[-1] in ",-" or line.rpartition(" ")[2] in _function_words(language)
        goes_on = following[:1].islower() or (following and needs_more and len(line) > 25)
        if goes_on and (line[-1].isalnum() or line[-1] in ",-¬"):
            lines[at : at + 2] = _joined([line, following], language), ""
    return lines


def _unwrapped(paragraph: str, language: str | None) -> list[str]:
    lines = paragraph.split("\n")
    # Lines in capitals that open a paragraph are a headline.
    body = next((at for at, line in enumerate(lines) if not line.isupper() or line[-1] == "-"), 0)
    return [_joined(half, language) for half in (lines[:body], lines[body:]) if half]


def _joined(lines: Sequence[str], language: str | None) -> str:
    parts = []
    for line, following in pairwise(lines):
        cut, between = (
            (0, " ") if "." <= line[-1:] < "\u0e00" and line[-1] != "¬" else _seam(line, following, language)
        )
        parts += [line[: len(line) - cut], between]
    return "".join([*parts, *lines[-1:]])


def _seam(line: str, following: str, language: str | None) -> tuple[int, str]:
    """How many characters a line loses, and what comes between it and the next."""
    if (UNSPACED.match(line[-1:]) or line[-1:] in "，。、；：！？") and UNSPACED.search(following[:2]):
        return 0, ""
    left, right = re.search(r"(\w+)[-\u2010¬]$", line[-60:]), re.match(r"\w+", following)
    if not left or not right:
        return 0, " "
    whole, halves = left[1] + right[0], (left[1], right[0])
    if is_known(whole, language) and whole.isalpha() and not is_known("-".join(halves), language):
        return 1, ""
    if right[0] in _AFTER_A_HANGING_HYPHEN:
        return 0, " "
    is_a_compound = all(is_known(half, language) for half in halves)
    # A German compound with a hyphen of its own has a capital after it.
    keeps = not has_lemmas(language) or (is_a_compound and language not in CAPITALISES_NOUNS)
    return int(right[0].islower() and left[1].isalpha() and not keeps), ""
