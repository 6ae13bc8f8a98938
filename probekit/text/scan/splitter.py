"""Splitting paragraphs into sentences."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from probekit.protocols import Analyser, Array
from probekit.text.formats.passages import Passage
from probekit.text.scan.blocks import Annotation, Sentences, Text
from probekit.text.sentences import bounded
from probekit.tokens import Token

#: For each of some texts, whether it may hold a wanted word.
Sift = Callable[[Sequence[str]], Array]


@dataclass(frozen=True)
class Splitter:
    analyser: Analyser
    language: str | None

    def __call__(self, paragraph: str) -> list[str]:
        return bounded(self.analyser.sentences([paragraph], self.language))

    def sentences(self, text: Text, sift: Sift | None = None) -> Sentences:
        """Unmarked paragraphs that do not pass the sieve are left out."""
        is_kept = np.ones(len(text.paragraphs), bool)
        if sift and len(text.marked) < len(text.starts):
            passes, sizes = sift(text.paragraphs), np.diff([*text.starts, len(is_kept)])
            is_needed_whole = np.logical_or.reduceat(passes, text.starts) & text.has_place
            is_kept = passes | np.repeat(is_needed_whole, sizes)
        found, position = Sentences(is_whole=bool(is_kept.all())), 0
        for start, passage in [*text.marked.items(), (len(is_kept), None)]:
            if start > position:
                self._add_unmarked(found, text, position + np.flatnonzero(is_kept[position:start]))
            if passage:
                self._add_marked(found, passage, start)
                position = start + len(passage.texts)
        return found

    def _add_unmarked(self, found: Sentences, text: Text, positions: Array) -> None:
        paragraphs = [text.paragraphs[at] for at in positions.tolist()]
        # One call is far quicker than one for each paragraph. Counting characters tells the paragraphs apart.
        texts = bounded(self.analyser.sentences(paragraphs, self.language))
        ends, sentence_ends = _ends(paragraphs), _ends(texts)
        if np.isin(ends, sentence_ends).all() and np.array_equal(ends[-1:], sentence_ends[-1:]):
            owners = positions[np.searchsorted(ends, sentence_ends)]
        else:
            each = list(map(self, paragraphs))
            texts, owners = [text for own in each for text in own], np.repeat(positions, list(map(len, each)))
        found.texts += texts
        found.paragraphs += owners.tolist()

    def _add_marked(self, found: Sentences, passage: Passage, start: int) -> None:
        for position, paragraph in enumerate(passage.texts, start):
            texts = [paragraph]
            if not passage.is_sentence:
                texts = list(self.analyser.sentences(texts, self.language))
            if passage.node:
                sentence, found.nodes[len(found.texts)] = _round_the_node(paragraph, passage.node, texts)
                texts = [sentence]
            elif passage.tokens is None:
                texts = bounded(texts)
            else:
                for at, tokens in enumerate(_shared_out(paragraph, passage.tokens, texts), len(found.texts)):
                    found.annotations[at] = Annotation(tokens, passage.linked)
            found.texts += texts
            found.paragraphs += [position] * len(texts)


def _ends(texts: Sequence[str]) -> Array:
    """Where each text ends, if they follow each other with no spaces."""
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    return np.cumsum(lengths - np.fromiter(map(str.count, texts, repeat(" ")), np.int64, len(texts)))


def _round_the_node(
    context: str, node: tuple[int, int], sentences: Sequence[str]
) -> tuple[str, tuple[int, int]]:
    """The sentence that the node is in, and its place there."""
    first, last, end = 0, len(context), 0
    for sentence in sentences:
        start = context.index(sentence, end)
        end = start + len(sentence)
        first = start if start <= node[0] else first
        last = min(last, end) if end >= node[1] else last
    return context[first:last], (node[0] - first, node[1] - first)


def _shared_out(
    paragraph: str, tokens: Sequence[Token], sentences: Sequence[str]
) -> Iterator[Sequence[Token]]:
    """Each sentence's tokens, where the format marked the words of a paragraph and not its sentences."""
    if sentences == [paragraph]:
        yield tokens
        return
    starts, end = [token.start for token in tokens], 0
    for sentence in sentences:
        start = paragraph.index(sentence, end)
        end = start + len(sentence)
        inside = range(bisect_left(starts, start), bisect_left(starts, end))
        yield [
            token._replace(
                start=token.start - start,
                end=min(token.end, end) - start,
                particle_of=token.particle_of - inside.start if token.particle_of in inside else None,  # type: ignore[operator]
                head=token.head - inside.start if token.head in inside else None,  # type: ignore[operator]
            )
            for token in tokens[inside.start : inside.stop]
        ]
