"""Finding the words that a user asks for, in any corpus."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from probekit.analysis.sampling import by_word, usages_in
from probekit.errors import ProbekitError, suggest
from probekit.protocols import Corpus, Found, HasPools, Searchable, Words
from probekit.tokens import fold
from probekit.usage import Usage


def find_words(corpus: Corpus, words: Sequence[str], limit: int, seed: int) -> dict[str, Found]:
    """With no words, the corpus's own. A word that is not there is kept, with no usages."""
    if isinstance(corpus, Searchable):
        return dict(corpus.search(words or None, limit, seed))
    if isinstance(corpus, HasPools):
        # The other pools are picked by sense, which running text cannot be.
        usages = usages_in(corpus.pools()["mono"], corpus.pools()["poly-rand"])
    else:
        usages = list(corpus.usages())
    wanted = set(map(fold, words))
    usages = [usage for usage in usages if not words or _names(usage) & wanted]
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for usage in usages:
        forms[usage.key][usage.form] += 1
    samples = by_word(usages, limit, seed)
    present = {name for own in samples.values() for name in _names(own[0])}
    absent = {word: Found((), {}) for word in words if fold(word) not in present}
    return {word: Found(own, dict(forms[word].most_common())) for word, own in samples.items()} | absent


def only(words: Words, wanted: Sequence[str], corpus: str) -> Words:
    """The wanted words. One that the corpus lacks is an error."""
    chosen: dict[str, Sequence[Usage]] = {}
    for name in wanted:
        if not (matches := {key: own for key, own in words.items() if fold(name) in _names(own[0])}):
            raise ProbekitError(f"{corpus} has no word '{name}'. {suggest(name, words)[:200]}")
        chosen |= matches
    return chosen


def _names(usage: Usage) -> set[str]:
    """`bank` takes `bank.n` and `bank_nn`, in any letter case."""
    return {fold(usage.word), fold(usage.key), fold(usage.headword[0])}
