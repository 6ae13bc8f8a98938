"""CHAT, the transcripts of CHILDES and TalkBank. Only the main tier, which starts with a star, is speech."""

import re
from collections.abc import Iterator
from pathlib import Path

from probekit.errors import ProbekitError
from probekit.text.formats.passages import Passage, Reading
from probekit.text.formats.start import Start
from probekit.text.paragraphs import one_line

own_suffixes = (".cha",)

_OPENING = re.compile(r"\s*(@(UTF8|Begin)\b|@[\w ]+:\t|\*\w+:\s.*\n%\w+:)")
#: A line that starts with white space goes on from the last.
_UTTERANCE = re.compile(r"^\*([^\s:]+):(.*(?:\n[ \t].*)*)", re.M)
#: In "goed [: went]", the second is the word that was meant.
_REPLACED = re.compile(r"(?:<[^<>]*>|(?<!\S)\S+)\s+\[::? ([^\]]*)\]")
#: Time bullets, codes in brackets, pauses, fillers and events, omitted and unintelligible words, and linkers.
_NO_WORDS = re.compile(r"\x15[^\x15]*\x15|\[[^\]]*\]|\([\d:.]+\)|(?<![^\s<])(?:[&0+]\S*|(?:xxx|yyy|www)\b)")
#: Marks on a word, as in "(be)cause", "ba:ll" and "doggie@c", and those of overlap and intonation.
_MARKS = re.compile(r"[@$][\w:&+$]+|↫[^↫]*↫|[()<>:^ˈˌ‡„°∆∇≈≋↑↓→↗↘⇗⇘⌈⌉⌊⌋]")


def fits(start: Start) -> bool:
    return bool(_OPENING.match(start.text) and _UTTERANCE.search(start.text))


def read(path: Path, reading: Reading) -> Iterator[Passage]:
    with reading.open(path) as stream:
        transcript = stream.read()
    if stray := re.search(r"^[^*%@\s].*", transcript, re.M):
        raise ProbekitError(f"{path}: {stray[0]!r:.60} is on no tier. Start its line with *, %, @ or a tab.")
    for number, (speaker, coded) in enumerate(_UTTERANCE.findall(transcript), 1):
        spoken = _MARKS.sub("", _NO_WORDS.sub(" ", _REPLACED.sub(r"\1", coded)))
        # "ice+cream" and "teddy_bear" are two words each.
        if text := one_line(re.sub("[+_]", " ", spoken), reading.language):
            yield Passage([text], {"speaker": speaker}, f"utterance {number}")
