"""Word tokens for ELMo and context2vec, which were trained on text with punctuation and clitics split off."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from probekit import Encoded, Usage
from probekit.system import is_out_of_memory

_CHUNK = re.compile(
    r"""(?x)
    (?P<kept> `` | '' | -- | \.\.\. | (?i: ['’](?:s|re|ve|d|ll|m) | n['’]t )(?!\w)
      | (?:[^\W\d_]\.){2,} | (?:Mr|Mrs|Ms|Dr|Prof|St|Jr|Sr|Inc|Co|Corp|vs|etc)\. )
    | \w(?:[\w\u0300-\u036f]|[-./&](?=\w)|[,:](?=\d))*? (?=(?i:n['’]t)(?!\w))
    | \w(?:[\w\u0300-\u036f]|[-./&](?=\w)|[,:](?=\d)|['’](?!(?i:s|re|ve|d|ll|m)(?!\w))(?=\w))*
    | \S
    """
)
WINDOWED = "the text is longer than max_tokens, so a window round the target was encoded"
Batch = Sequence[tuple[str, ...]]
#: A network: given sentences and targets as (sentence, first token, one past the last), the targets' vectors.
Forward = Callable[[Batch, Sequence[tuple[int, int, int]]], np.ndarray]


def token_spans(text: str, pretokenised: bool) -> list[tuple[int, int]]:
    return [match.span() for match in (re.finditer(r"\S+", text) if pretokenised else _CHUNK.finditer(text))]


@dataclass
class Tokenised:
    """Each distinct token list once, with its targets as (usage, first token, one past the last)."""

    sentences: dict[tuple[str, ...], list[tuple[int, int, int]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    notes: dict[int, list[str]] = field(default_factory=dict)

    def encoded(self, forward: Forward, shape: tuple[int, int, int], budget: int) -> Encoded:
        """`shape` is (usages, layers, dimensions). A batch that runs out of memory is split in two."""
        vectors, waiting = np.empty(shape, np.float32), list(self._batches(budget))
        while waiting:
            batch = waiting.pop(0)
            targets = [(row, *place) for row, tokens in enumerate(batch) for place in self.sentences[tokens]]
            spans = [(row, first, last) for row, _, first, last in targets]
            try:
                vectors[[index for _, index, _, _ in targets]] = forward(batch, spans)
            except (RuntimeError, MemoryError) as error:
                if len(batch) == 1 or not is_out_of_memory(error):
                    raise
                waiting = [batch[: len(batch) // 2], batch[len(batch) // 2 :], *waiting]
        return Encoded(vectors, notes=self.notes)

    def _batches(self, budget: int) -> Iterator[Batch]:
        """Longest first, and each within a budget of tokens."""
        batch: list[tuple[str, ...]] = []
        for sentence in sorted(self.sentences, key=len, reverse=True):
            if batch and (len(batch) + 1) * len(batch[0]) > budget:
                yield batch
                batch = []
            batch.append(sentence)
        if batch:
            yield batch


def tokenise(usages: Sequence[Usage], pretokenised: bool, max_tokens: int) -> Tokenised:
    """A token that the target's edge falls in is split there, so the target is always whole tokens."""
    result = Tokenised()
    for index, usage in enumerate(usages):
        spans: list[tuple[int, int]] = []
        for start, end in token_spans(usage.text, pretokenised):
            cuts = [edge for edge in (usage.start, usage.end) if start < edge < end]
            spans += pairwise([start, *cuts, end])
        inside = [i for i, (start, end) in enumerate(spans) if usage.start <= start and end <= usage.end]
        first, last = inside[0], inside[-1] + 1
        size = max(max_tokens, last - first)
        offset = max(0, min(first - (size - (last - first)) // 2, len(spans) - size))
        if len(spans) > size:
            result.notes[index] = [WINDOWED]
        tokens = tuple(usage.text[start:end] for start, end in spans[offset : offset + size])
        result.sentences[tokens].append((index, first - offset, last - offset))
    return result
