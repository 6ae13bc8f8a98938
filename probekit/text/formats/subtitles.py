"""Subtitles and captions, whose cues are joined into sentences."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta
from html import unescape
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from probekit.errors import ProbekitError
from probekit.text.formats.passages import Passage, Reading
from probekit.text.formats.start import Start
from probekit.text.paragraphs import mended, one_line

own_suffixes = (".srt", ".vtt", ".sbv", ".ass", ".ssa", ".sub")

_MAX_CHARACTERS = 100_000_000
_OPENING = re.compile(r"\s*(WEBVTT|\[Script Info\]|(\d+\s+)?[\d:]+[,.]\d+ ?(-->|,) ?\d+:\d\d)")
_WORD_TIME = re.compile(r"<[\d:.]+>")
#: pysubs2 takes a number that ends a cue for the next cue's, unless an empty style follows it.
_NUMBER_SAID = re.compile(r"^ *\d+ *$(?!\n.*-->)", re.M)
#: A sound in brackets, or a musical note.
_NOT_SAID = re.compile(r"\[[^\]]*\]|\([A-Z ]+\)|[♪♫]")
_SPEAKER = re.compile(r"(?:[A-Z][\w.]*(?: [A-Z][\w.]*){0,2}): ")
_NEW_SPEAKER = re.compile(r"[-–—]\s*|>>\s*")
_ENDS_A_SENTENCE = re.compile(r"(?<!\b[MD]r)(?<!\bMrs)[.!?。！？][\"'”’»)]*$")
_TRAILS_OFF = re.compile(r"^(\.\.\.|…)\s*|\s*(\.\.\.|…)$")
_PAUSE_MILLISECONDS = 2000
#: Automatic captions have no full stops, so a passage ends at the first cue past this length.
_LONGEST_PASSAGE = 400


class _Cue(NamedTuple):
    start: int
    end: int
    lines: list[str]


def fits(start: Start) -> bool:
    return bool(_OPENING.match(start.text))


def read(path: Path, reading: Reading) -> Iterator[Passage]:
    spoken: list[str] = []
    start = end = 0
    cues, speaker = _each_line_once(_cues(path, reading)), ""
    labels = Counter(label[0] for cue in cues for line in cue.lines if (label := _SPEAKER.match(line)))
    for cue in cues:
        for line in cue.lines:
            is_new = bool(dash := _NEW_SPEAKER.match(line))
            line = line[dash.end() :] if dash else line
            label = _SPEAKER.match(line)
            if label and (labels[label[0]] > 1 or (label[0].isupper() and not line.isupper())):
                is_new, speaker, line = is_new or label[0] != speaker, label[0], line[label.end() :]
            if not (text := _NOT_SAID.sub("", line).strip()):
                continue
            if spoken and (is_new or not _goes_on(spoken, text, cue.start - end)):
                yield _passage(spoken, start, reading)
                spoken = []
            start, end = start if spoken else cue.start, cue.end
            spoken.append(text)
    if spoken:
        yield _passage(spoken, start, reading)


def _cues(path: Path, reading: Reading) -> list[_Cue]:
    import pysubs2

    with reading.open(path) as stream:
        text = stream.read(_MAX_CHARACTERS + 1)
    if len(text) > _MAX_CHARACTERS:
        raise ProbekitError(f"{path} is over the limit of {_MAX_CHARACTERS:,} characters for subtitles.")
    text = _NUMBER_SAID.sub(r"\g<0>{}", _WORD_TIME.sub("", text))
    try:
        events = pysubs2.SSAFile.from_string(text, fps=25) if text.strip() else []
    except (pysubs2.Pysubs2Error, ValueError) as error:
        raise ProbekitError(f"{path} cannot be read as subtitles: {error}.") from None
    is_webvtt = text.lstrip().startswith("WEBVTT")
    cues = []
    for event in filter(lambda event: event.is_text, events):
        # In WebVTT, what follows an empty line is a comment, or the name of the next cue.
        shown = event.plaintext.partition("\n\n")[0] if is_webvtt else event.plaintext
        lines = map(str.strip, mended(unescape(shown)).split("\n"))
        cues.append(_Cue(event.start, event.end, list(filter(None, lines))))
    return cues


def _each_line_once(cues: Sequence[_Cue]) -> Sequence[_Cue]:
    """Rolling captions show each line again above the next. In other subtitles, repeats are kept."""
    fresh = [*cues[:1], *(cue._replace(lines=_new_lines(last, cue)) for last, cue in pairwise(cues))]
    repeats = [
        (cue, fresh_cue) for cue, fresh_cue in zip(cues, fresh, strict=True) if fresh_cue.lines != cue.lines
    ]
    is_no_echo = len(repeats) > 2 or all(last.end >= cue.start for last, cue in pairwise(cues))
    rolls = len(repeats) >= len(cues) / 3 and any(repeat.lines for _, repeat in repeats)
    return fresh if rolls and is_no_echo else cues


def _new_lines(last: _Cue, cue: _Cue) -> list[str]:
    text = "\n".join(cue.lines) + "\n"
    for first in range(len(last.lines)):
        shown = "\n".join(last.lines[first:])
        if text.startswith((f"{shown}\n", f"{shown} ")):
            return text.removeprefix(shown).strip().splitlines()
    return cue.lines


def _goes_on(spoken: Sequence[str], line: str, pause: int) -> bool:
    if _TRAILS_OFF.search(spoken[-1][-3:]):
        return line[0].islower() or bool(_TRAILS_OFF.match(line))
    is_short = sum(map(len, spoken)) < _LONGEST_PASSAGE
    is_close = pause < _PAUSE_MILLISECONDS or (line[0].islower() and spoken[0][0].isupper())
    return is_short and is_close and not _ENDS_A_SENTENCE.search(spoken[-1])


def _passage(lines: Sequence[str], start: int, reading: Reading) -> Passage:
    # An ellipsis between cues only shows that the sentence continues.
    text = re.sub(r"(\.\.\.|…)?\n(\.\.\.|…)?", "\n", "\n".join(lines)).replace("-\n", "- ")
    return Passage([one_line(text, reading.language)], place=f"at {timedelta(seconds=start // 1000)}")
