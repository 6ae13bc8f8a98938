"""Some passages as they were read, and their sentences."""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from probekit.protocols import Array
from probekit.text.formats.passages import Passage
from probekit.tokens import Token
from probekit.usage import TextOrigin


class PassageInfo(NamedTuple):
    """What all the usages in a passage share."""

    origin: TextOrigin
    id_prefix: str
    meta: Mapping[str, str]
    row: Hashable
    #: With no place: what is numbered through the file, as "paragraph", and the passage's first number.
    unit: str
    number: int


@dataclass
class Text:
    """The part of a block that another process needs, to find words in it."""

    paragraphs: list[str] = field(default_factory=list)
    #: For each passage: its first paragraph's position, and whether its sentences are numbered together.
    starts: list[int] = field(default_factory=list)
    has_place: list[bool] = field(default_factory=list)
    #: By that position, the passages whose format has marked a sentence, tokens or a node.
    marked: dict[int, Passage] = field(default_factory=dict)

    def add(self, passage: Passage) -> None:
        if passage.is_sentence or passage.node or passage.tokens is not None:
            self.marked[len(self.paragraphs)] = passage
        self.starts.append(len(self.paragraphs))
        self.has_place.append(bool(passage.place))
        self.paragraphs += passage.texts

    def passages(self) -> Iterator[tuple[Sequence[str], Sequence[Token]]]:
        """The paragraphs of each, and any tokens."""
        for start, end in zip(self.starts, [*self.starts[1:], None], strict=True):
            yield self.paragraphs[start:end], (start in self.marked and self.marked[start].tokens) or ()


@dataclass
class Block:
    text: Text = field(default_factory=Text)
    passages: list[PassageInfo] = field(default_factory=list)
    characters: int = 0
    #: The positions of the paragraphs that do not follow the one before in their document.
    breaks: set[int] = field(default_factory=set)
    #: The paragraphs next to this block.
    before: str = ""
    after: str = ""

    def passage_at(self, paragraph: int) -> PassageInfo:
        return self.passages[bisect_right(self.text.starts, paragraph) - 1]


class Annotation(NamedTuple):
    tokens: Sequence[Token]
    linked: bool


@dataclass
class Sentences:
    """Those of a text's paragraphs that were split."""

    texts: list[str] = field(default_factory=list)
    #: For each, its paragraph's position.
    paragraphs: list[int] = field(default_factory=list)
    #: By position, for the sentences that came with tokens.
    annotations: dict[int, Annotation] = field(default_factory=dict)
    #: Likewise, where a concordance has its node.
    nodes: dict[int, tuple[int, int]] = field(default_factory=dict)
    #: Likewise, the tokens of a parsed sentence in which a word was found.
    parsed: dict[int, Sequence[Token]] = field(default_factory=dict)
    is_whole: bool = True


@dataclass(frozen=True)
class Batch:
    """A block with its sentences. Where a sentence lies does not depend on which paragraphs were split."""

    block: Block
    sentences: Sentences
    split: Callable[[str], Sequence[str]]

    def passages_of(self, sentences: Array) -> Array:
        paragraphs = np.array(self.sentences.paragraphs, int)[sentences]
        return np.searchsorted(self.block.text.starts, paragraphs, side="right") - 1

    def numbers(self, sentences: Array) -> Iterator[tuple[int, int]]:
        """A sentence's number in its passage and 1, or else its paragraph's number and its own in that."""
        every, passages = np.array(self.sentences.paragraphs, int), self.passages_of(sentences)
        paragraphs, starts = every[sentences], np.array(self.block.text.starts)[passages]
        has_place = np.array(self.block.text.has_place)[passages]
        within = sentences + 1 - np.searchsorted(every, np.where(has_place, starts, paragraphs))
        in_the_file = np.array([info.number for info in self.block.passages])[passages] + paragraphs - starts
        major, minor = np.where(has_place, within, in_the_file), np.where(has_place, 1, within)
        return zip(major.tolist(), minor.tolist(), strict=True)

    def around(self, at: int) -> tuple[str, str]:
        """The sentences before and after this one."""
        return self._beside(at, -1), self._beside(at, 1)

    def _beside(self, at: int, step: int) -> str:
        block, paragraphs = self.block, self.sentences.paragraphs
        own, next_in_line = (
            paragraphs[at],
            paragraphs[at + step] if 0 <= at + step < len(paragraphs) else None,
        )
        if next_in_line != own and max(own, own + step) in block.breaks:
            return ""
        if next_in_line in (own, own + step):
            return self.sentences.texts[at + step]
        is_inside = 0 <= own + step < len(block.text.paragraphs)
        outside = block.before if step < 0 else block.after
        paragraph = block.text.paragraphs[own + step] if is_inside else outside
        return (self.split(paragraph) or [""])[min(step, 0)] if paragraph else ""
