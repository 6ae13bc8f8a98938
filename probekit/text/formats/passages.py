"""Passages, which every format yields, and the helpers for building them."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TextIO

from probekit.components import Named
from probekit.language.parts_of_speech import is_particle, word_class
from probekit.protocols import Format
from probekit.readers.tables import MAX_LINE_CHARACTERS, bounded_lines
from probekit.system.files import open_text
from probekit.system.packed import position_in
from probekit.text.paragraphs import Layout, joined_at_a_break, mended
from probekit.tokens import Token

#: The metadata key of a document's id, by which a table of metadata is joined.
DOCUMENT = "document"
Meta = Mapping[str, str]


class Passage(NamedTuple):
    """Paragraphs of raw text, or one sentence, that share their metadata."""

    texts: Sequence[str]
    meta: Mapping[str, str] = {}
    #: Such as "row 3" or "line 120". Without one, paragraphs are numbered through the file.
    place: str = ""
    is_sentence: bool = False
    #: The sentence's own tokens, if it has any.
    tokens: Sequence[Token] | None = None
    #: Whether its particles are linked to their verbs.
    linked: bool = False
    #: Where a concordance has its node. Only a word that touches it is a usage.
    node: tuple[int, int] | None = None
    #: As `Usage.row`.
    row: Hashable = None
    #: A part of the file that numbers its own places, such as "footnotes".
    section: str = ""
    #: True if its place is a document of its own, as a table's row is. Otherwise the file is the document.
    is_document: bool = False


def with_whole_words(passages: Iterable[Passage], language: str | None) -> Iterator[Passage]:
    """Joins a word that is broken between two passages, as when each is a printed line or page."""
    last = None
    for passage in passages:
        if last and _may_run_on(last, passage):
            whole = joined_at_a_break(last.texts[-1], passage.texts[0], language)
            if whole:
                last = last._replace(texts=[*last.texts[:-1], whole])
                passage = passage._replace(texts=passage.texts[1:])
        if passage.texts:
            yield from [last] if last else ()
            last = passage
    yield from [last] if last else ()


def _may_run_on(first: Passage, second: Passage) -> bool:
    if not second.texts or any(one.tokens or one.node or one.is_document for one in (first, second)):
        return False
    return all(first.meta.get(key) == second.meta.get(key) for key in (DOCUMENT, "speaker", "who", "tier"))


@dataclass
class Reading:
    """The options for one pass over the files, and the remarks and counts that it collects."""

    #: By name, in the order in which they are tried.
    formats: Mapping[str, Named[Format]]
    encoding: str
    language: str | None
    layout: Layout
    columns: Sequence[str]
    text_column: str | None = None
    dropped: Counter[str] = field(default_factory=Counter)
    #: The files that each remark applies to.
    remarks: dict[str, list[Path]] = field(default_factory=dict)
    #: The format of each file that has been looked at.
    recognised: dict[Path, str] = field(default_factory=dict)
    stream: TextIO | None = None

    @contextmanager
    def open(self, path: Path) -> Iterator[TextIO]:
        with open_text(path, self.encoding) as self.stream:
            yield self.stream
        self.stream = None

    def lines(self, path: Path, limit: int = MAX_LINE_CHARACTERS) -> Iterator[str]:
        with self.open(path) as stream:
            yield from bounded_lines(stream, path, limit)

    def formats_with(self, option: str) -> list[str]:
        return [name for name, format in self.formats.items() if option in format.traits.reads_options]

    def position(self) -> int:
        """How many bytes of the open file have been read."""
        return position_in(self.stream.buffer) if self.stream else 0

    def remark(self, path: Path, text: str) -> None:
        if path not in (paths := self.remarks.setdefault(text, []))[-1:]:
            paths.append(path)


class Word(NamedTuple):
    """A token as an annotated format gives it."""

    form: str
    lemma: str = ""
    pos: str = ""
    #: A finer tag or a dependency relation, which may mark the word as a particle.
    detail: str = ""
    #: For a particle, its verb's position in the sentence, if the format says.
    verb: int | None = None
    #: As in `Token`.
    head: int | None = None
    relation: str = ""


class SentenceBuilder:
    """Makes a sentence's text from its tokens."""

    def __init__(self) -> None:
        self._text = ""
        self._words: list[tuple[int, int, Word]] = []
        #: Whether a space is due before the next token.
        self.spaced = True

    def __len__(self) -> int:
        return len(self._words)

    def add(self, form: str, words: Sequence[Word]) -> None:
        """One written form may be several words, as "don't" and "du" are."""
        form = form if form.isascii() and form.isalnum() else " ".join(mended(form).split())
        start = len(self._text) + (self.spaced and bool(self._text) and bool(form))
        self._text = self._text.ljust(start) + form
        apart = len(words) > 1 and "".join(word.form for word in words) == form
        for word in words:
            end = start + len(word.form) if apart else len(self._text)
            self._words.append((start, end, word))
            start = end if apart else start
        self.spaced = True

    def link(self, particle: int, verb: int) -> None:
        start, end, word = self._words[particle]
        self._words[particle] = start, end, word._replace(verb=verb)

    def passage(self, meta: Meta, place: str, linked: bool) -> Passage:
        tokens: list[Token] = []
        written = (at for at, (start, end, _) in enumerate(self._words) if start < end)
        kept = {at: new for new, at in enumerate(written)}
        for at in kept:
            start, end, word = self._words[at]
            verb = None if word.verb is None else kept.get(word.verb)
            if verb is None and not linked and (is_particle(word.detail) or is_particle(word.pos)):
                verbs = (at for at in reversed(range(len(tokens))) if word_class(tokens[at].pos or "") == "v")
                verb = next(verbs, None)
            head = None if word.head is None else kept.get(word.head)
            tokens.append(Token(start, end, _lemmas(word), word.pos or None, verb, (), head, word.relation))
        return Passage([self._text], meta, place, True, tokens, linked)


def _lemmas(word: Word) -> tuple[str, ...]:
    if word.lemma in ("", "_", "<unknown>", "--", "@card@") and word.lemma != word.form:
        return ()
    # Korean lemmas list the morphemes, and a tagger that cannot decide gives "a|b".
    if "+" in word.lemma and "가" <= word.lemma[0] <= "힣":
        return (stem := word.lemma.partition("+")[0]), *([f"{stem}다"] if word.pos in ("VERB", "ADJ") else [])
    # Finnish, Estonian and Dutch treebanks mark the boundaries inside a compound.
    whole = re.sub(r"(?<=\w)[#_=](?=\w)", "", word.lemma)
    if whole != word.lemma and set("#_= ").isdisjoint(word.form):
        return (whole,)
    return tuple(filter(None, word.lemma.split("|"))) or (word.lemma,)
