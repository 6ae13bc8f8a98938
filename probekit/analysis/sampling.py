"""Seeded choices that do not depend on the order of the input, or on what else is in it."""

import hashlib
import heapq
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Generic, TypeVar

import numpy as np

from probekit.protocols import Corpus, HasTexts, Searchable, Words
from probekit.tokens import fold, is_short, word_spans
from probekit.usage import Usage

T = TypeVar("T")
BACKGROUND_TEXTS = 250
BACKGROUND_WORDS_PER_TEXT = 8


def lot(*keys: object) -> int:
    """A random-looking number that the keys alone decide."""
    joined = "\0".join(map(str, keys)).encode(errors="surrogatepass")
    return int.from_bytes(hashlib.blake2b(joined, digest_size=8).digest())


def lots(seed: int, texts: Iterable[str]) -> np.ndarray:
    """`lot(seed, text)` for each of many texts."""
    fresh, drawn = hashlib.blake2b(f"{seed}\0".encode(), digest_size=8).copy, []
    for text in texts:
        state = fresh()
        state.update(text.encode())
        drawn.append(state.digest())
    return np.frombuffer(b"".join(drawn), ">u8").astype(np.uint64)


def generator(*keys: object) -> np.random.Generator:
    return np.random.default_rng(lot(*keys))


def choose(items: Iterable[T], count: int | None, *keys: object) -> list[T]:
    """Up to `count` of the items, by lots drawn from each item's text, in their own order."""
    listed = list(items)
    order = sorted(range(len(listed)), key=lambda index: lot(*keys, listed[index]))
    return [listed[index] for index in sorted(order[:count])]


class Reservoir(Generic[T]):
    """Keeps the items with the highest lots, so that a stream of any length needs constant memory."""

    __slots__ = ("_heap", "_held", "offered", "size")

    def __init__(self, size: int | None) -> None:
        self.size = size
        self.offered = 0
        self._heap: list[tuple[int, int, T]] = []
        self._held: set[int] = set()

    def offer(self, ticket: int, item: T) -> None:
        self.offered += 1
        entry = (ticket, self.offered, item)
        self._held.add(ticket)
        if self.size is None or len(self._heap) < self.size:
            heapq.heappush(self._heap, entry)
        else:
            self._held.discard(heapq.heappushpop(self._heap, entry)[0])

    def offer_once(self, ticket: int, item: T) -> None:
        """As `offer`, but an item whose ticket is already held is a duplicate, and is passed over."""
        too_low = len(self._heap) == self.size and ticket <= self._heap[0][0]
        if not too_low and ticket not in self._held:
            self.offer(ticket, item)

    def in_order(self) -> list[T]:
        return [item for _, _, item in sorted(self._heap, key=lambda entry: entry[1])]

    def shuffled(self) -> list[T]:
        return [item for _, _, item in sorted(self._heap, reverse=True)]


def by_word(usages: Iterable[Usage], limit: int | None, seed: int) -> dict[str, list[Usage]]:
    """Usages by `Usage.key`, in corpus order, with a seeded sample for words that have more than `limit`."""
    return _sample_by(lambda usage: usage.key, usages, limit, seed)


def by_form(
    usages: Iterable[Usage], forms: Collection[str], limit: int | None, seed: int
) -> dict[str, list[Usage]]:
    """The same for each of some forms, in any letter case and whatever their lemma."""
    wanted = set(map(fold, forms))
    samples = _sample_by(lambda u: fold(u.form), (u for u in usages if fold(u.form) in wanted), limit, seed)
    return {form: samples.get(fold(form), []) for form in forms}


def choose_usages(usages: Iterable[Usage], limit: int | None, seed: int) -> list[Usage]:
    """A seeded sample, in corpus order."""
    return _sample_by(lambda usage: "", usages, limit, seed).get("", [])


def _sample_by(
    key: Callable[[Usage], str], usages: Iterable[Usage], limit: int | None, seed: int
) -> dict[str, list[Usage]]:
    kept: dict[str, Reservoir[Usage]] = defaultdict(lambda: Reservoir(limit))
    for usage in usages:
        kept[key(usage)].offer(lot(seed, usage.text, usage.start), usage)
    return {name: reservoir.in_order() for name, reservoir in kept.items()}


def usages_in(*groups: Words) -> list[Usage]:
    return [usage for words in groups for usages in words.values() for usage in usages]


def sample_words(corpus: Corpus, limit: int, seed: int) -> dict[str, list[Usage]]:
    """Up to `limit` usages of every word of a corpus, whether it is searched or read through."""
    if isinstance(corpus, Searchable):
        found = corpus.search(None, limit, seed)
        return {word: list(hits.usages) for word, hits in found.items() if hits.usages}
    return by_word(corpus.usages(), limit, seed)


def background(corpus: Corpus, seed: int) -> Sequence[Usage]:
    """Ordinary words from all over a corpus, for statistics that must not depend on the word list."""
    texts = corpus.background_texts() if isinstance(corpus, HasTexts) else (u.text for u in corpus.usages())
    drawn: dict[str, int] = {}
    for text in texts:
        drawn[text] = lot(seed, "background", text)
        if len(drawn) > 20 * BACKGROUND_TEXTS:
            drawn = {
                kept: drawn[kept] for kept in heapq.nlargest(BACKGROUND_TEXTS, drawn, key=drawn.__getitem__)
            }
    usages = []
    for text in heapq.nlargest(BACKGROUND_TEXTS, drawn, key=drawn.__getitem__):
        spans = word_spans(text)
        # Short words are mostly function words, which sit apart from the words that people study.
        spans = [(start, end) for start, end in spans if not is_short(text[start:end], 3)] or spans
        for start, end in choose(spans, BACKGROUND_WORDS_PER_TEXT, seed, text):
            usages.append(Usage(text[start:end].lower(), text, start, end))
    return usages
