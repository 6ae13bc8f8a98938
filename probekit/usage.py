"""What corpora are made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from probekit.errors import ProbekitError


@dataclass(frozen=True, slots=True)
class Usage:
    """One word in one text. `text[start:end]` is the target, as Python slices the text as given."""

    word: str
    text: str
    start: int
    end: int
    id: str = ""
    pos: str | None = None
    sense: str | None = None
    #: Words that people gave in the target's place, each with how many gave it.
    substitutes: tuple[tuple[str, int], ...] | None = None
    #: Where a user would look for it, such as "usages.csv, row 3".
    source: str = field(default="", compare=False, repr=False)

    def __post_init__(self) -> None:
        if not 0 <= self.start < self.end <= len(self.text):
            fault = "are empty" if self.start >= self.end else "lie outside the text"
            raise ProbekitError(
                f"{self.where}: the offsets {self.start}:{self.end} {fault}. "
                f"They count from 0, the end is exclusive, and the text has {len(self.text)} characters."
            )
        if self.form.isspace():
            raise ProbekitError(f"{self.where}: the offsets {self.start}:{self.end} select only white space.")

    @property
    def form(self) -> str:
        return self.text[self.start : self.end]

    @property
    def key(self) -> str:
        """The name that tables use: `bank.n`, or `bank` with no part of speech."""
        return f"{self.word}.{self.pos}" if self.pos else self.word

    @property
    def where(self) -> str:
        return self.source or f"usage {self.id or repr(self.text[:60])} of '{self.word}'"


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
