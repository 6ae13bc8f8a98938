"""Seeded choices that do not depend on the order of the input, or on what else is in it."""

import hashlib
import heapq
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import repeat
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from probekit.components import Named
from probekit.notes import note
from probekit.protocols import Corpus, HasTexts, Searchable, Words
from probekit.tokens import fold, is_short, word_spans
from probekit.traits import Traits
from probekit.usage import Usage

T = TypeVar("T")
BACKGROUND_TEXTS = 250
BACKGROUND_WORDS_PER_TEXT = 8


def lot(*keys: object) -> int:
    """A random key: a hash of the arguments, so the same arguments always give the same number."""
    joined = "\0".join(map(str, keys)).encode(errors="surrogatepass")
    return int.from_bytes(hashlib.blake2b(joined, digest_size=8).digest())


def lots(seed: int, texts: Iterable[str]) -> np.ndarray:
    """A random key for each of many texts, from a far faster hash than `lot` uses."""
    from xxhash import xxh3_64_intdigest

    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, texts), repeat(seed)), np.uint64)


def generator(*keys: object) -> np.random.Generator:
    return np.random.default_rng(lot(*keys))


def choose(items: Iterable[T], count: int | None, *keys: object) -> list[T]:
    """Up to `count` of the items, by a random key from each item's text, in their own order."""
    listed = list(items)
    order = sorted(range(len(listed)), key=lambda index: lot(*keys, listed[index]))
    return [listed[index] for index in sorted(order[:count])]


class Reservoir(Generic[T]):
    """A random sample of a stream in constant memory: it keeps the items with the highest random keys."""

    __slots__ = ("_heap", "_held", "offered", "size")

    def __init__(self, size: int | None) -> None:
        self.size = size
        self.offered = 0
        self._heap: list[tuple[int, int, T]] = []
        self._held: set[int] = set()

    def offer(self, key: int, item: T) -> None:
        self.offered += 1
        entry = (key, self.offered, item)
        self._held.add(key)
        if self.size is None or len(self._heap) < self.size:
            heapq.heappush(self._heap, entry)
        else:
            self._held.discard(heapq.heappushpop(self._heap, entry)[0])

    def offer_once(self, key: int, item: T) -> None:
        """As `offer`, but an item whose key is already held is a duplicate, and is skipped."""
        if key >= self.floor and key not in self._held:
            self.offer(key, item)

    @property
    def floor(self) -> int:
        """An item with a lower key cannot enter the sample."""
        return self._heap[0][0] if len(self._heap) == self.size else 0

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


def distinct_usages(corpus: Corpus) -> Iterable[Usage]:
    """What an experiment reads of a corpus. Copies would form false clusters, and leak across folds."""
    return corpus.usages() if Traits(corpus).keeps_copies else without_copies(corpus.usages())


def without_copies(usages: Iterable[Usage]) -> Iterator[Usage]:
    """The first usage of each word at each place in each text."""
    seen, copies = set(), 0
    for usage in usages:
        if (place := hash((usage.key, usage.text, usage.spans))) in seen:
            copies += 1
        else:
            seen.add(place)
            yield usage
    if copies:
        note(f"A usage that is listed several times counts once, which leaves out {copies:,}.")


def sample_words(corpus: Corpus, limit: int, seed: int) -> dict[str, list[Usage]]:
    """Up to `limit` usages of every word of a corpus, whether it is searched or read through."""
    if isinstance(corpus, Searchable):
        found = corpus.search(None, limit, seed)
        return {word: list(hits.usages) for word, hits in found.items() if hits.usages}
    return by_word(distinct_usages(corpus), limit, seed)


_backgrounds: WeakKeyDictionary[Named[Corpus], dict[int, Sequence[Usage]]] = WeakKeyDictionary()


def background(corpus: Named[Corpus], seed: int) -> Sequence[Usage]:
    """Ordinary words from all over a corpus, for statistics that must not depend on the word list.

    It is drawn once, and then remembered.
    """
    by_seed, source = _backgrounds.setdefault(corpus, {}), corpus.component
    if seed not in by_seed:
        texts = (
            source.background_texts() if isinstance(source, HasTexts) else (u.text for u in source.usages())
        )
        by_seed[seed] = background_of(texts, seed)
    return by_seed[seed]


def background_of(texts: Iterable[str], seed: int) -> Sequence[Usage]:
    drawn = Reservoir[str](BACKGROUND_TEXTS)
    for text in texts:
        drawn.offer_once(lot(seed, "background", text), text)
    usages = []
    for text in drawn.shuffled():
        spans = word_spans(text)
        # Short words are mostly function words, which sit apart from the words that people study.
        spans = [(start, end) for start, end in spans if not is_short(text[start:end], 3)] or spans
        for start, end in choose(spans, BACKGROUND_WORDS_PER_TEXT, seed, text):
            usages.append(Usage(text[start:end].lower(), text, start, end))
    return usages
