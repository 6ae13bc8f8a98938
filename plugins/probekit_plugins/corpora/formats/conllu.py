"""CoNLL-U, the format of Universal Dependencies."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from probekit import ProbekitError
from probekit.readers.tables import bounded_lines
from probekit_plugins.corpora.formats.passages import DOCUMENT, Passage, Reading, SentenceBuilder, Word

_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_MAX_TOKENS = 100_000
Cells = dict[str, str]


def read(path: Path, reading: Reading) -> Iterator[Passage]:
    names: Sequence[str] = _COLUMNS
    lasting: dict[str, str] = {}
    own: dict[str, str] = {}
    rows: list[Cells] = []
    # A document's comments come before those of its first sentence.
    opens_document, first_line = True, 0
    with reading.open(path) as stream:
        for number, line in enumerate(chain(bounded_lines(stream, path), [""]), 1):
            if rows and (line.startswith("#") or not line.strip()):
                text = own.pop("text", "")
                yield _sentence(rows, text, lasting | own, f"line {first_line}")
                own, rows, opens_document = {}, [], False
            if line.startswith("#"):
                key, equals, value = (part.strip() for part in line[1:].partition("="))
                key = key.lower().removeprefix("meta::")
                if key in ("newdoc", "newdoc id", "newdoc_id"):
                    lasting, opens_document = {DOCUMENT: value} if value else {}, True
                elif key == "global.columns":
                    names = value.split()
                elif equals and not key.startswith("newpar"):
                    opens_document &= key not in ("sent_id", "text")
                    lasts = opens_document or key.startswith("newdoc ") or "meta::" in line[:10]
                    if not lasts and key in lasting:
                        # A key that sentences give for themselves was the first sentence's own.
                        del lasting[key]
                    (lasting if lasts else own)[key.removeprefix("newdoc ")] = value
            elif line.strip():
                cells = line.rstrip("\r\n").split("\t")
                if len(cells) != len(names) or not cells[0][:1].isdigit() or len(rows) >= _MAX_TOKENS:
                    fault = (
                        f"{len(names)} tab-separated columns, with a number first, and this has {len(cells)}"
                    )
                    if len(rows) >= _MAX_TOKENS:
                        fault = f"an empty line after each sentence, of at most {_MAX_TOKENS:,} tokens"
                    raise ProbekitError(f"{path}, line {number}: CoNLL-U has {fault}.")
                first_line = first_line if rows else number
                rows.append(dict(zip(names, cells, strict=True)))


def _sentence(rows: Sequence[Cells], text: str, meta: dict[str, str], place: str) -> Passage:
    # An id such as 5.1 is a word that is not written, and 5-6 is one form for two words.
    words = [row for row in rows if row["ID"].isdigit()]
    position = {row["ID"]: at for at, row in enumerate(words)}
    built, reached = SentenceBuilder(), 0
    for row in rows:
        first, _, last = row["ID"].partition("-")
        if position.get(first) != len(built):
            continue
        parts = words[len(built) : position.get(last, len(built)) + 1]
        built.add(row["FORM"], [_word(part, position) for part in parts])
        built.spaced = "SpaceAfter=No" not in row.get("MISC", "")
        if (at := text.find(row["FORM"], reached, reached + len(row["FORM"]) + 3)) >= 0:
            reached = at + len(row["FORM"])
            built.spaced = text[reached : reached + 1].isspace()
    return built.passage(meta, place, linked=any(row.get("DEPREL", "_") != "_" for row in words))


def _word(row: Cells, position: dict[str, int]) -> Word:
    universal, own = (row.get(name, "_").strip("_") for name in ("UPOS", "XPOS"))
    verb = position.get(row.get("HEAD", "")) if row.get("DEPREL", "").endswith("prt") else None
    return Word(row["FORM"], row.get("LEMMA", ""), universal or own, own, verb)
