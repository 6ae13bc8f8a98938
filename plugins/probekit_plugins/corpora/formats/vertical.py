"""Vertical text, as Sketch Engine and the Corpus Workbench keep it: a token or a tag on each line."""

import re
from collections.abc import Iterator, Sequence
from html import unescape
from itertools import chain, islice
from pathlib import Path

from probekit import ProbekitError
from probekit.language.parts_of_speech import PARTICLE_TAGS, word_class
from probekit.readers.tables import bounded_lines
from probekit_plugins.corpora.formats.passages import DOCUMENT, Passage, Reading, SentenceBuilder, Word

_TAG = re.compile(r"<(/?)([\w:.-]+)((?:\s+[\w:.-]+\s*=\s*(?:\"[^\"]*\"|'[^']*'|[^\s>\"']+))*)\s*(/?)>\s*")
_ATTRIBUTE = re.compile(r"([\w:.-]+)\s*=\s*(\"[^\"]*\"|'[^']*'|[^\s>\"']+)")
_DECLARED_COLUMNS = re.compile(r"<!--.*positional-attributes:(.*?)-->")
_SENTENCES, _PARAGRAPHS = ("s", "sentence"), ("p", "paragraph", "seg", "head", "l")
_DOCUMENTS = ("doc", "text", "speech", "u", "article", "post", "file")
_LINES_TO_JUDGE = 2000
_MOST_TOKENS = 1000


def read(path: Path, reading: Reading) -> Iterator[Passage]:
    with reading.open(path) as stream:
        lines = bounded_lines(stream, path)
        start = list(islice(lines, _LINES_TO_JUDGE))
        lemma, pos = _columns(start, path, reading)
        marks_sentences = any(line.startswith(("<s>", "<s ", "<sentence")) for line in start)
        structures: list[tuple[str, dict[str, str]]] = []
        built, first_line, linked = SentenceBuilder(), 0, False
        for number, line in enumerate(chain(start, lines, [""]), 1):
            tag = _TAG.fullmatch(line) if line.startswith("<") else None
            name = tag[2].lower() if tag else ""
            ends = not line.strip() or name in (*_SENTENCES, *_PARAGRAPHS, *_DOCUMENTS)
            if not tag and line.strip() and not line.startswith(("<!--", "<?")):
                cells = [unescape(cell) if ";" in cell else cell for cell in line.rstrip("\r\n").split("\t")]
                first_line = first_line if built else number
                word = _word(cells, lemma, pos)
                linked |= bool(word.detail)
                built.add(word.form, [word])
                ends = len(built) >= _MOST_TOKENS or (
                    not marks_sentences and word.form in (".", "!", "?", "。")
                )
            if ends and built:
                passage = built.passage(_meta(structures), f"line {first_line}", linked=False)
                yield passage._replace(linked=linked or _has_particle_tags(passage))
                built = SentenceBuilder()
            if name == "g":
                built.spaced = False
            elif tag and tag[1] and name in (names := [own for own, _ in structures]):
                del structures[len(names) - 1 - names[::-1].index(name)]
            elif (
                tag and not tag[1] and not tag[4] and (ends or (not built and not _in_a_sentence(structures)))
            ):
                attributes = {key.lower(): unescape(v.strip("\"'")) for key, v in _ATTRIBUTE.findall(tag[3])}
                # A file may open the next sentence without closing the last.
                structures = [own for own in structures if own[0] != name] + [(name, attributes)]


def _in_a_sentence(structures: Sequence[tuple[str, dict[str, str]]]) -> bool:
    return any(name in _SENTENCES for name, _ in structures)


def _has_particle_tags(passage: Passage) -> bool:
    """Whether the tags are Penn's, CLAWS's or STTS's, which would mark a particle."""
    return any(re.match("V[BV]", token.pos or "") for token in passage.tokens or ())


def _meta(structures: Sequence[tuple[str, dict[str, str]]]) -> dict[str, str]:
    """An inner structure's attribute has its name in front, if an outer one has it too: `p_lang`."""
    meta: dict[str, str] = {}
    for name, attributes in structures:
        for key, value in attributes.items():
            if key == "id" and name in _DOCUMENTS:
                meta |= {f"outer_{DOCUMENT}": meta[DOCUMENT]} if DOCUMENT in meta else {}
                meta[DOCUMENT] = value
            elif key == "id":
                meta["sent_id" if name in _SENTENCES else f"{name}_id"] = value
            else:
                meta[key if meta.get(key, value) == value else f"{name}_{key}"] = value
    return meta


def _word(cells: Sequence[str], lemma: int | None, pos: int | None) -> Word:
    base, tag = (cells[at] if at is not None and at < len(cells) else "" for at in (lemma, pos))
    # Sketch Engine's "lempos" ends in a letter for the part of speech.
    if re.fullmatch(r".+-[a-z]", base) and not cells[0].lower().endswith(base[-2:]):
        base = base[:-2]
    detail = next((cell for cell in cells[1:] if cell in PARTICLE_TAGS), "")
    return Word(cells[0], base.removesuffix("|").removeprefix("|") or base, tag.strip("-_"), detail)


def _columns(start: Sequence[str], path: Path, reading: Reading) -> tuple[int | None, int | None]:
    """Which columns hold the lemma and the tag: as the user or the file says, or else as they look."""
    declared = next(filter(None, map(_DECLARED_COLUMNS.match, start)), None)
    rows = [line.rstrip("\r\n").split("\t") for line in start if line[:1].isalpha()]
    if len(rows) > 2 and sum(" " in row[0] for row in rows) > len(rows) / 2:
        raise ProbekitError(
            f"{path} is not vertical text, which has a token on a line and tabs between columns."
        )
    if names := [
        name.strip("/").lower() for name in reading.columns or (declared[1].split() if declared else ())
    ]:
        if reading.columns and rows and len(names) > max(map(len, rows)):
            raise ProbekitError(f"{path} has fewer columns than the {len(names)} that 'columns' names.")
        lemma, pos = (
            next((names.index(name) for name in wanted if name in names), None)
            for wanted in (("lemma", "lempos", "baseform"), ("upos", "pos", "tag", "msd"))
        )
        return lemma, pos
    width = min(map(len, rows), default=1)
    alike = {at: sum(_resembles(row[0], row[at]) for row in rows) for at in range(1, width)}
    changed = {at: sum(row[at].lower() != row[0].lower() for row in rows) for at in alike}
    lemma = max((at for at in alike if alike[at] > len(rows) / 2), key=changed.__getitem__, default=None)
    tagged = {at: sum(word_class(row[at]) in ("n", "v") for row in rows) for at in alike if at != lemma}
    pos = next((at for at in tagged if tagged[at] > len(rows) / 10), None)
    told = (
        f"{what} in column {at + 1}" if at else f"no {what}"
        for what, at in (("lemmas", lemma), ("tags", pos))
    )
    reading.remark(
        path, f"it seems to have {' and '.join(told)}. If not, name them with the option 'columns'"
    )
    return lemma, pos


def _resembles(form: str, lemma: str) -> bool:
    return lemma.lower().startswith(form[:2].lower())
