"""The development words, and their vectors. No word of a test set is among them."""

import hashlib
from collections.abc import Sequence
from functools import cache

import probekit
from probekit import Named, Usage
from probekit.analysis.pools import PoolOptions
from probekit.analysis.sampling import by_word, choose, usages_in
from probekit.protocols import Corpus, Words
from probekit.study import WordVectors
from probekit.system.devices import processor_has_bfloat16
from probekit_plugins.experiments.induction.word_sets import WordSet, hashed_split

SEED = 0
#: These limits only save time.
_GRAPH_USAGES, _RANKED_WORDS = 60, 400
#: As in Mono-Poly's pools, on which `rank` is tested.
_RANKED_USAGES = 10


@cache
def semcor() -> Named[Corpus]:
    return probekit.build("corpus", "semcor")


@cache
def _semcor_usages() -> list[Usage]:
    return [usage for usage in semcor().component.usages() if len(usage.text.split()) <= 100]


@cache
def _hashed_split() -> WordSet:
    return hashed_split(_semcor_usages(), 80, 50, 10, 100, SEED)


@cache
def _monosemous_split() -> WordSet:
    pools = PoolOptions(sense_counts=probekit.build("lexicon", "wordnet")).pools_of(semcor(), SEED)
    words = sorted(
        pools.by_band["poly-rand"]["mono"], key=lambda word: hashlib.sha256(word.encode()).digest()
    )
    samples, half = by_word(_semcor_usages(), 100, SEED), len(words) // 2
    return WordSet(
        dev={word: samples[word] for word in words[:half]},
        test={word: samples[word] for word in words[half:]},
    )


def polysemous_words() -> Words:
    """The 80 development words of SemCor's hashed split."""
    return _hashed_split().dev


def monosemous_words() -> Words:
    """The development half of SemCor's monosemous words."""
    return _monosemous_split().dev


def monosemous_usages() -> list[Usage]:
    """Of both halves."""
    return list(usages_in(_monosemous_split().dev, _monosemous_split().test))


def ranked_words() -> Words:
    """A random sample of SemCor's words, outside the lemmas of Mono-Poly and of both test splits."""
    tested = [*_usages_of("monopoly:en"), *usages_in(_hashed_split().test, _monosemous_split().test)]
    test_lemmas = {usage.headword.lemma for usage in tested}
    eligible = {
        word: usages
        for word, usages in by_word(_semcor_usages(), _RANKED_USAGES, SEED).items()
        if len(usages) == _RANKED_USAGES and usages[0].headword.lemma not in test_lemmas
    }
    return {word: eligible[word] for word in choose(eligible, _RANKED_WORDS, SEED)}


def norwegian_words() -> Words:
    return by_word(_usages_of("wug:nordiachange", language="nb"), _GRAPH_USAGES, SEED)


def german_words() -> Words:
    """DWUG DE, outside the words of DWUG DE Sense."""
    test_words = {usage.key for usage in _usages_of("wug:dwug_de_sense", language="de")}
    words = by_word(_usages_of("wug:dwug_de", language="de"), _GRAPH_USAGES, SEED)
    return {word: usages for word, usages in words.items() if word not in test_words}


def _usages_of(corpus: str, **options: str) -> list[Usage]:
    return list(probekit.build("corpus", corpus, **options).component.usages())


def encoded(usages: Sequence[Usage], encoder: str) -> WordVectors:
    """Every layer's vectors. They go through the cache, so only the first run is slow."""
    precision = "bfloat16" if processor_has_bfloat16() else "float32"
    embedding = probekit.embed(usages, encoder, precision=precision)
    return WordVectors(usages, embedding.vectors, embedding.layers.tolist())


def encoded_words(words: Words, encoder: str) -> list[WordVectors]:
    whole = encoded(usages_in(words), encoder)
    parts, start = [], 0
    for usages in words.values():
        parts.append(WordVectors(usages, whole.vectors[start : start + len(usages)], whole.layers))
        start += len(usages)
    return parts
