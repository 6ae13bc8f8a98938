"""Which words are for development and which for test, and which of them can be scored."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from probekit import Usage
from probekit.analysis.agreement import sense_sizes
from probekit.analysis.sampling import by_word
from probekit.protocols import Words

LEAST_LABELLED = 20


@dataclass(frozen=True)
class WordSet:
    dev: Words
    test: Words
    #: Eligible words that neither split has room for.
    spare: Sequence[str] = ()

    @property
    def splits(self) -> dict[str, Words]:
        return {"dev": self.dev, "test": self.test}

    @property
    def words(self) -> Words:
        return {**self.dev, **self.test}

    def with_usages(self, words: Words) -> "WordSet":
        """The same split of `words`, which may lack some."""
        dev, test = (
            {word: words[word] for word in split if word in words} for split in (self.dev, self.test)
        )
        return WordSet(dev, test)


def can_be_scored(usages: Sequence[Usage]) -> bool:
    """ARI is 1 for any clustering of a word with one labelled usage, which is how the paper came to .457."""
    sizes = sense_sizes(usages)
    return len(sizes) > 1 and sizes.total() >= LEAST_LABELLED


def hashed_split(
    usages: Sequence[Usage], size: int, min_usages: int, min_per_sense: int, max_usages: int, seed: int
) -> WordSet:
    """Eligible words in the order of their SHA-256, which no seed changes. Fewer than enough are halved."""
    eligible = [
        word
        for word, word_usages in by_word(usages, None, seed).items()
        if len(word_usages) >= min_usages
        and sum(count >= min_per_sense for count in sense_sizes(word_usages).values()) > 1
    ]
    eligible.sort(key=lambda word: hashlib.sha256(word.encode()).hexdigest())
    size = min(size, len(eligible) // 2)
    samples = by_word(usages, max_usages, seed)
    dev, test = ({word: samples[word] for word in eligible[start : start + size]} for start in (0, size))
    return WordSet(dev, test, eligible[2 * size :])
