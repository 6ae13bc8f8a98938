"""Recognising files in unsupported formats, whose suffix would let them pass as plain text."""

import codecs
import re

from probekit.system.packed import open_bytes
from probekit.text.formats.start import Start

#: How PDF, PostScript, RTF, LaTeX, BibTeX, Praat's files, web archives and e-mail start.
_SIGNATURE = re.compile(
    r'(%.*\n|\s)*(%PDF|%!PS|\{\\rtf|\\documentclass|@\w+\{|File type = "|WARC/|From \S+ .*\n[\w-]+: '
    r"|([\w-]+: .*\n([ \t].*\n)*){1,50}(?i:Message-ID|MIME-Version): )"
)
#: A line of Toolbox's interlinear text, a setting, or a bracketed parse.
_CODED_LINE = re.compile(r"\\\w|\s*\w+ ?= ?\S|.*\([A-Z][\w$-]* [^\s()]+\) ?[()]")
_BYTES_TO_JUDGE = 8000


def fits(start: Start) -> bool:
    if _is_binary(start) or _SIGNATURE.match(start.text):
        return True
    return sum(bool(_CODED_LINE.match(line)) for line in start.lines) > len(start.lines) / 3


def _is_binary(start: Start) -> bool:
    """Judged by control characters, unless they are the nulls of UTF-16 or UTF-32."""
    with open_bytes(start.path) as stream:
        head = stream.read(_BYTES_TO_JUDGE)
    is_marked = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE))
    is_wide = is_marked or re.search("16|32", start.encoding) or bytes(8) in (head[:16:2], head[1:16:2])
    return not is_wide and len(re.findall(rb"[\0-\x08]", head)) > len(head) / 100
