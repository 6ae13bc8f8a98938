"""The paragraphs of plain text, however its lines are broken."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from statistics import median
from typing import Literal
from unicodedata import normalize

import numpy as np
import regex

from probekit.language.dictionary import CAPITALISES_NOUNS, has_lemmas, is_capitalised, is_known
from probekit.language.function_words import stop_list
from probekit.tokens import HYPHENS, UNSPACED, respell

Layout = Literal["auto", "lines", "wrapped"]
#: Stands where a note or a page number was removed, perhaps from inside a word. No text holds it.
REMOVED = "\ufdd1"
_LONGEST_PARAGRAPH = 100_000
_LINES_TO_JUDGE = 200
_WIDEST_WRAP = 140
_ENDS_A_SENTENCE = re.compile(r"[.!?;:…。！？।؟]\W*$")
_FULL_STOP = re.compile(r"[.!?।](\W|$)|。")
#: Encoders know the plain letters, and would group usages by how they were printed.
_OLD_UMLAUTS = [f"{vowel}\u0364" for vowel in "aouAOU"]
_AS_PRINTED = {letter: respell(letter) for letter in (*"ſﬀﬁﬂﬃﬄﬅﬆ\u00ad\ufeff", *_OLD_UMLAUTS)}
_SPACES = {chr(code): " " for code in range(0x3001) if chr(code).isspace() and chr(code) not in " \n"}
_ODD = list((_AS_PRINTED | _SPACES | {REMOVED: ""}).items())
_ODD_IN_ASCII = [pair for pair in _ODD if pair[0].isascii()]
_PAGE_NUMBER = r" *\n\s*[-\[(]? ?(?:(?:Pg|Page|p\.) )?\d{1,4} ?[-\])]? *(?=\n)"
#: OCR gives the hyphen at a line's end as ¬ or = too.
_BREAK_MARKS = f"{HYPHENS}¬=\u00ad"
_GAP_AFTER_A_MARK = rf"(?<=\S.)((?:{_PAGE_NUMBER})?\s+)(?=\w)"
#: EEBO's sign for the hyphen at a line's end.
_EEBO_BREAK = re.compile(r"(?<=\w\w)∣(?=\w)|(?<=\w)∣(?=\w\w)")
#: A line break after a hyphen, or after what may be a script with no spaces.
_MAY_NEED_NO_SPACE = re.compile("\n(?<=[-\u0e00-\U0010ffff]\n)")
#: Nobody types these for a dash.
_ONLY_IN_PRINT = "¬\u2e17\u2e40"
_FIRST_WORD, _LAST_WORD = regex.compile(r"\w+"), regex.compile(r"(?r)\w+")
_REACH = 60
#: "Ein- und Ausgang" keeps its hyphen.
_AFTER_A_SUSPENDED_HYPHEN = (
    "and", "or", "to", "und", "vnd", "u", "oder", "bis", "bzw", "sowie", "en", "of", "och", "og", "eller",
)  # fmt: skip


def mended(text: str) -> str:
    """With single plain spaces, and no ligature, long s, old umlaut or soft hyphen."""
    if "\u00ad" in text:
        text = re.sub(rf"[{HYPHENS}¬]?\u00ad[^\S\n]*\n[^\S\n]*(?=\S)", "", text)
    if "∣" in text:
        text = _EEBO_BREAK.sub("", text)
    # Excel escapes control characters, such as a cell's line breaks.
    if "_x00" in text:
        text = re.sub("_x00[01][0-9A-F]_", " ", text)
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
        if following:
            text, carried = _less_its_end(text, "\n\n" if style == "wrapped" else "\n")
        text = mended(_unbroken(text, language))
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
    return _joined(mended_lines(text, language), language)


def mended_lines(text: str, language: str | None) -> list[str]:
    """The non-empty lines, with broken words joined."""
    return list(filter(None, map(str.strip, mended(_unbroken(text, language)).split("\n"))))


def _less_its_end(text: str, separator: str) -> tuple[str, str]:
    """Cut where a paragraph surely ends, or in an endless one after a full stop or between words."""
    within = max(len(text) - _LONGEST_PARAGRAPH, 0)
    for boundary in (f".{separator}", "\n\n", ".\n", ". ", "。", "\n", " "):
        if (at := text.rfind(boundary, within)) >= 0:
            return text[: at + len(boundary)], text[at + len(boundary) :]
    return text, ""


def _style(text: str) -> str:
    """`wrapped`, `sentences` for lines that nearly all end one, or else `lines`."""
    lines = [normalize("NFC", line).strip() for line in text.split("\n", _LINES_TO_JUDGE)[:_LINES_TO_JUDGE]]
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
    is_prose = len(broken) <= 0.7 * len(inner) or any(line[-1] in HYPHENS + "¬" for line in inner)
    return "sentences" if has_capitals and is_prose else "lines"


def _rejoined(lines: list[str], language: str | None) -> list[str]:
    """Among lines that end at a full stop, one that breaks off goes on in the next."""
    broken = [at for at, line in enumerate(lines[:-1]) if line[-1:] not in ".?!"]
    for at in reversed(broken):
        line, following = lines[at : at + 2]
        needs_more = line[-1] in ",-" or line.rpartition(" ")[2] in stop_list(language)[0]
        goes_on = following[:1].islower() or (following and needs_more and len(line) > 25)
        if goes_on and (_LAST_WORD.match(line) or line[-1] in ",-"):
            lines[at : at + 2] = _joined([line, following], language), ""
    return lines


def _unwrapped(paragraph: str, language: str | None) -> list[str]:
    lines = paragraph.split("\n")
    if not lines[0].isupper() and not _MAY_NEED_NO_SPACE.search(paragraph):
        return [" ".join(lines)]
    # Lines in capitals that open a paragraph are a headline.
    body = next((at for at, line in enumerate(lines) if not line.isupper() or line[-1] == "-"), 0)
    return [_joined(half, language) for half in (lines[:body], lines[body:]) if half]


def _joined(lines: Sequence[str], language: str | None) -> str:
    parts = []
    for line, following in pairwise(lines):
        if line[-1:] == "-" and (seam := _seam(line[:-1], following, language, True)) is not None:
            parts += [line[:-1], seam]
        else:
            is_unspaced = line[-1:] >= "\u0e00" and (UNSPACED.match(line[-1]) or line[-1] in "，。、；：！？")
            parts += [line, "" if is_unspaced and UNSPACED.search(following[:2]) else " "]
    return "".join([*parts, *lines[-1:]])


def _unbroken(text: str, language: str | None) -> str:
    """With the halves of broken words joined, also where a line break has since become a space."""

    def mend(gap: re.Match[str]) -> str:
        before, after = text[max(gap.start() - _REACH, 0) : gap.start()], text[gap.end() : gap.end() + _REACH]
        if (seam := _seam(before, after, language, is_a_break=gap[1] in _ONLY_IN_PRINT)) is not None:
            return seam
        return f"-{gap[2]}" if gap[1] in HYPHENS + "¬" else gap[0]

    def close(gap: re.Match[str]) -> str:
        left, right = _LAST_WORD.match(text, 0, gap.start()), _FIRST_WORD.match(text, gap.end())
        are_two = left and right and not is_known(left[0] + right[0], language)
        return " " if are_two and not UNSPACED.match(text, gap.end()) else ""

    if REMOVED in text:
        text = re.sub(f"{REMOVED}+", close, text)
    # Most texts have only one of the marks, and one is found many times faster than any of several.
    marks = "".join(filter(text.__contains__, _BREAK_MARKS))
    return re.sub(f"([{marks}]){_GAP_AFTER_A_MARK}", mend, text) if marks else text


def joined_at_a_break(first: str, second: str, language: str | None) -> str | None:
    """Two paragraphs as one, if a word is broken between them."""
    if not first.endswith((*HYPHENS, "¬")) or not second[:1].islower():
        return None
    seam = _seam(first[:-1], second, language, is_a_break=first[-1] in _ONLY_IN_PRINT)
    return None if seam is None else first[:-1] + seam + second


def set_apart(raised: str) -> str:
    """Superscript or linked text. A note's number is no part of the words beside it."""
    return f" {raised}{REMOVED}" if raised[:1].isdigit() else raised


def _seam(before: str, after: str, language: str | None, is_a_break: bool) -> str | None:
    """What replaces the hyphen and gap between two halves, or None if they are not halves of one word.

    Unless a line is known to break there, the hyphen may be a dash, and only the dictionary can tell.
    """
    last, first = _LAST_WORD.match(before), _FIRST_WORD.match(after)
    if not last or not first:
        return None
    left, right = last[0], first[0]
    is_a_word = is_known(left + right, language) and not is_known(f"{left}-{right}", language)
    # But "sail- or steam-driven" holds no sailor, and Dutch "land- en tuinbouw" no plural of "land".
    is_suspended = not is_a_word or language == "nl" or re.match(r"\w+ \w+-\w", after)
    if right in _AFTER_A_SUSPENDED_HYPHEN and is_suspended:
        return None
    if is_a_word and (is_a_break or right.islower() or (left + right).isupper()):
        return ""
    if not is_a_break:
        # A German noun in lower case is the end of a compound, which the dictionary may lack.
        ends_a_compound = left.istitle() and right.islower() and is_capitalised(right, language)
        return "" if ends_a_compound and right not in stop_list(language)[0] else None
    is_a_compound = is_known(left, language) and is_known(right, language)
    # A German compound with a hyphen of its own has a capital after it.
    keeps = not has_lemmas(language) or (is_a_compound and language not in CAPITALISES_NOUNS)
    return "" if right.islower() and not left.isdigit() and not keeps else "-"
