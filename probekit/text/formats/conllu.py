"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from probekit.errors import ProbekitError
from probekit.text.formats.passages import DOCUMENT, Meta, Passage, Reading, SentenceBuilder, Word
from probekit.text.formats.start import Start

suffixes = (".conll",)
own_suffixes = (".conllu", ".conllup")

_COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
_TWO_TOKENS = re.compile(r"^1(\t[^\t\n]+){9}\n[12](-\d)?(\t[^\t\n]+){9}$|^# global.columns", re.M)
_NEW_DOCUMENT = ("newdoc", "newdoc id", "newdoc_id")
_MAX_TOKENS = 100_000
Token = Mapping[str, Any]


def fits(start: Start) -> bool:
    return "\t" in start.text and bool(_TWO_TOKENS.search(start.text))


def metadata_beside(path: Path) -> Path | None:
    """ParlaMint keeps the metadata of X.conllu in X-meta.tsv."""
    table = path.with_name(f"{path.name.partition('.conll')[0]}-meta.tsv")
    return table if table.is_file() else None


def read(path: Path, reading: Reading) -> Iterator[Passage]:
    lasting: dict[str, str] = {}
    for index, (line, tokens) in enumerate(_sentences(reading.lines(path), path)):
        comments = {key.lower(): value or "" for key, value in tokens.metadata.items()}
        lasting, of_sentence = _metadata(comments, lasting, is_first=not index)
        yield conllu_passage(tokens, of_sentence.pop("text", ""), lasting | of_sentence, f"line {line}")


def _sentences(lines: Iterable[str], path: Path) -> Iterator[tuple[int, Any]]:
    """Each sentence with its first token's line. They are parsed singly, so that an error can name a line."""
    from conllu import parse_token_and_metadata
    from conllu.exceptions import ParseException

    columns: Sequence[str] = _COLUMNS
    # Left as text, since the features and the enhanced graph are slow to parse and are not needed.
    as_text: dict[str, Any] = {name: lambda cells, at: cells[at] for name in ("feats", "deps")}
    block: list[str] = []
    first = 0
    for number, line in enumerate(chain(lines, [""]), 1):
        if first and (line.startswith("#") or not line.strip()):
            try:
                yield first, parse_token_and_metadata("".join(block), columns, as_text)
            except ParseException as error:
                raise ProbekitError(f"{path}, line {first} or below: this is not CoNLL-U. {error}.") from None
            block, first = [], 0
        if line.startswith("# global.columns"):
            columns = line.partition("=")[2].lower().split()
        elif line.strip():
            block.append(line)
        if line.strip() and not line.startswith("#"):
            first = first or number
            _check(line, len(columns), number - first, f"{path}, line {number}")


def _check(line: str, columns: int, tokens: int, where: str) -> None:
    if (found := line.count("\t") + 1) != columns:
        raise ProbekitError(f"{where}: CoNLL-U has {columns} tab-separated columns, and this has {found}.")
    if tokens >= _MAX_TOKENS:
        raise ProbekitError(
            f"{where}: a sentence has over {_MAX_TOKENS:,} tokens. Put an empty line after each."
        )


def _metadata(comments: Meta, lasting: Meta, is_first: bool) -> tuple[dict[str, str], dict[str, str]]:
    """The metadata of the document from here on, and that of this sentence alone."""
    lasting, of_sentence = dict(lasting), {}
    # A document's comments come before those of its first sentence.
    opens_document = is_first
    for key, value in comments.items():
        name = key.removeprefix("meta::").removeprefix("newdoc ")
        if key in _NEW_DOCUMENT:
            lasting, opens_document = {DOCUMENT: value} if value else {}, True
        elif not key.startswith("newpar"):
            opens_document &= key not in ("sent_id", "text")
            if opens_document or name != key:
                lasting[name] = value
            else:
                # If later sentences have this key, the first value was not the document's.
                lasting.pop(name, None)
                of_sentence[name] = value
    return lasting, of_sentence


def conllu_passage(tokens: Sequence[Token], text: str, meta: Meta, place: str) -> Passage:
    """A sentence as the library `conllu` parses it. Its `text`, unless empty, decides the spacing."""
    # An id such as 5.1 is a word that is not written, and 5-6 is one form for two words.
    words = [token for token in tokens if isinstance(token["id"], int)]
    position = {word["id"]: at for at, word in enumerate(words)}
    built, reached, passed = SentenceBuilder(), 0, 0
    for token in tokens:
        first, mark, last = token["id"] if isinstance(token["id"], tuple) else (token["id"], "", token["id"])
        # Words are counted, since real files skip and repeat ids.
        passed += not mark
        if mark == "." or (not mark and passed <= len(built)):
            continue
        parts = words[len(built) : len(built) + last - first + 1]
        built.add(form := token["form"], [_word(part, position) for part in parts])
        built.spaced = (token.get("misc") or {}).get("SpaceAfter") != "No"
        if (at := text.find(form, reached, reached + len(form) + 3)) >= 0:
            reached = at + len(form)
            built.spaced = text[reached : reached + 1].isspace()
    return built.passage(meta, place, linked=any(word.get("deprel", "_") != "_" for word in words))


def _word(token: Token, position: Mapping[int, int]) -> Word:
    universal, language_specific = ((token.get(name) or "").strip("_") for name in ("upos", "xpos"))
    head, relation = position.get(token.get("head", 0)), (token.get("deprel") or "").strip("_")
    verb = head if relation.endswith("prt") else None
    tag = universal or language_specific
    return Word(token["form"], token.get("lemma", ""), tag, language_specific, verb, head, relation)
