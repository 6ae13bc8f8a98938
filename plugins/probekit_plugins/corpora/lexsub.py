"""The files of SemEval-2007's lexical substitution task, which Usim's sentences come from."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from probekit import ProbekitError
from probekit.system.files import open_text

_INSTANCE = re.compile(r'<instance\s+id="([^"]+)"\s*>(.*?)</instance>', re.DOTALL)
_CONTEXT = re.compile(r"<context>(.*?)<head>(.*?)</head>(.*?)</context>", re.DOTALL)


def read_sentences(path: Path, encoding: str) -> Iterator[tuple[str, tuple[str, int, int]]]:
    """Each instance's id, text and offsets. The files are ill-formed, so no XML parser takes them."""
    with open_text(path, encoding) as stream:
        content = stream.read()
    for identifier, body in _INSTANCE.findall(content):
        if not (match := _CONTEXT.search(body)):
            raise ProbekitError(f"{path}: instance {identifier} has no <context> with a <head>.")
        before, head, after = (html.unescape(re.sub(r"(&#?\w+) ;", r"\1;", part)) for part in match.groups())
        before = before.lstrip()
        yield identifier, (before + head + after.rstrip(), len(before), len(before) + len(head))


def read_substitutes(path: Path) -> Iterator[tuple[str, tuple[tuple[str, int], ...]]]:
    """Each instance's id, with its substitutes and how many annotators gave each."""
    with open_text(path) as stream:
        for number, line in enumerate(stream, 1):
            if not line.strip():
                continue
            if not (match := re.fullmatch(r".+ (\d+) ::((?:[^;]+ \d+;)*)", line.strip())):
                raise ProbekitError(f"{path}, line {number} is not like `bright.a 1 :: clever 3;smart 1;`.")
            counted = [entry.strip().rpartition(" ") for entry in match[2].split(";") if entry]
            # "pn" marks a proper name, and is no substitute.
            yield match[1], tuple((word, int(count)) for word, _, count in counted if word != "pn")
