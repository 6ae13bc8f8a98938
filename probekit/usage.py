"""What corpora are made of."""

import re
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from probekit.errors import ProbekitError

_TAGGED = re.compile(r"([^.]{2,})(?:_(nn|vb|jj|rb|n|v)|\.([nvar]))")
#: The metadata keys that may name a usage's document. The first with a value does.
DOCUMENT_COLUMNS = ("document", "doc_id", "document_id", "doc", "file", "filename")


class Headword(NamedTuple):
    lemma: str
    pos: str | None


def headword_of(word: str, pos: str | None = None) -> Headword:
    """What to look a word up by. Its name may hold the part of speech, as `attack_nn` and `attack.n` do."""
    if not (tagged := _TAGGED.fullmatch(word)):
        return Headword(word, pos)
    lemma, suffix, letter = tagged.groups()
    return Headword(lemma, pos or letter or ("a" if suffix == "jj" else suffix[0]))


@dataclass(frozen=True, slots=True)
class TextOrigin:
    """Where a text was read from. Files have their short names, with no folder above the input."""

    #: The file, folder or archive that the user gave, and the file in it.
    input: str
    file: str
    #: Such as "row 3". It is empty in plain text, whose paragraphs are numbered.
    place: str
    #: The document that the text belongs to, unless its metadata names one. It is empty if unknown.
    document: str

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.file, self.place)))


def document_at(
    meta: Mapping[str, str], origin: TextOrigin | None, columns: Sequence[str] = DOCUMENT_COLUMNS
) -> tuple[str, str] | str | None:
    """What tells apart the document of a text with this metadata and origin, if anything does."""
    for column in columns:
        if named := meta.get(column):
            # A format's ids may start again in each file.
            return (origin.file if origin and column == "document" else "", named)
    return (origin and origin.document) or None


@dataclass(frozen=True, slots=True)
class Usage:
    """One word in one text. `text[start:end]` is the target, as Python slices the text as given.

    Every field that is compared enters the cache key, and for a `span_only` encoder those marked `span`.
    A `slot` is a field's place in the released key. A field with none enters only when it is set.
    """

    word: str = field(metadata={"slot": 2})
    text: str = field(metadata={"slot": 7, "span": True})
    start: int = field(metadata={"slot": 0, "span": True})
    end: int = field(metadata={"slot": 1, "span": True})
    id: str = field(default="", metadata={"slot": 4})
    pos: str | None = field(default=None, metadata={"slot": 3})
    sense: str | None = field(default=None, metadata={"slot": 5})
    #: Words that people gave in the target's place, each with how many gave it.
    substitutes: tuple[tuple[str, int], ...] | None = field(default=None, metadata={"slot": 6})
    #: A label for people, such as "usages.csv, row 3". Code reads `origin`.
    source: str = field(default="", compare=False, repr=False)
    origin: TextOrigin | None = field(default=None, compare=False, repr=False, kw_only=True)
    #: Its date, the user's own columns and the like. Tables get it, and encoders do not.
    meta: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False, kw_only=True)
    #: The later spans of a gapped target, such as that of "up" in "gave it up".
    rest: tuple[tuple[int, int], ...] = field(default=(), metadata={"span": True}, kw_only=True)
    #: The label of its row, if it is from a DataFrame or a list of sentences.
    row: Hashable = field(default=None, compare=False, repr=False, kw_only=True)
    #: The lemmas that the grammar links it to, each after its relation, where a corpus or analyser has them.
    links: tuple[tuple[str, str], ...] | None = field(default=None, compare=False, repr=False, kw_only=True)
    #: The sentences before and after its text, where a document has them. Only the report shows them.
    around: tuple[str, str] = field(default=("", ""), compare=False, repr=False, kw_only=True)

    def __post_init__(self) -> None:
        if self.rest != ():
            object.__setattr__(self, "rest", tuple((int(start), int(end)) for start, end in self.rest))
        reached = 0
        for start, end in self.spans:
            if not 0 <= start < end <= len(self.text):
                fault = "are empty" if start >= end else "lie outside the text"
                raise ProbekitError(
                    f"{self.where}: the offsets {start}:{end} {fault}. "
                    f"They count from 0, the end is exclusive, and the text has {len(self.text)} characters."
                )
            if start < reached or self.text[start:end].isspace():
                fault = "must come after the part before" if start < reached else "select only white space"
                raise ProbekitError(f"{self.where}: the offsets {start}:{end} {fault}.")
            reached = end

    @property
    def spans(self) -> tuple[tuple[int, int], ...]:
        return (self.start, self.end), *self.rest

    @property
    def headword(self) -> Headword:
        return headword_of(self.word, self.pos)

    @property
    def form(self) -> str:
        return self.text[self.start : self.end]

    @property
    def shown_form(self) -> str:
        """The form with all its parts, as in "gave … up"."""
        return " … ".join(self.text[start:end] for start, end in self.spans) if self.rest else self.form

    @property
    def key(self) -> str:
        """The name that tables use: `bank.n`, or `bank` with no part of speech."""
        return f"{self.word}.{self.pos}" if self.pos else self.word

    @property
    def where(self) -> str:
        return self.source or f"usage {self.id or repr(self.text[:60])} of '{self.word}'"


@dataclass(frozen=True, slots=True, kw_only=True)
class Gloss(Usage):
    """A sense's definition, which stands among its examples as the text "word: definition"."""

    definition: str = field(compare=False)
    synonyms: tuple[str, ...] = field(default=(), compare=False)
    #: Its place in an entry that lists the commonest sense first.
    rank: int | None = field(default=None, compare=False)

    @property
    def with_synonyms(self) -> str:
        return f"{', '.join(self.synonyms[:3])}: {self.definition}" if self.synonyms else self.definition


@dataclass(frozen=True, slots=True)
class Judgment:
    """How alike two usages are in meaning. With no annotator, the rating is a mean over annotators."""

    first: str
    second: str
    rating: float
    annotator: str | None = None


@dataclass(frozen=True)
class Judgments:
    """Pair judgments by `Usage.key`, on a scale from unrelated to identical. Pairs hold usage ids."""

    scale: tuple[int, int]
    by_word: Mapping[str, Sequence[Judgment]]


@dataclass(frozen=True)
class Provenance:
    """What a reader of the results should know about a component. It reaches the report and `run.json`."""

    notes: Sequence[str] = ()
    files: Sequence[Path] = ()
    dropped: Mapping[str, int] = field(default_factory=dict)
    version: str | None = None
    #: By format, the inputs that were read in it.
    formats: Mapping[str, Sequence[str]] = field(default_factory=dict)
    #: By metadata key, values that the whole corpus has, whether or not a usage does.
    values: Mapping[str, Collection[str]] = field(default_factory=dict)
