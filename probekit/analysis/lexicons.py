"""Looking a corpus's words up in lexicons."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from probekit.components import Named
from probekit.errors import Unavailable
from probekit.protocols import Corpus, CountsSenses, HasSenseCounts, KnowsFrequency
from probekit.usage import Usage

_ENOUGH_WORDS = 0.9


@dataclass(frozen=True)
class Lookup:
    #: By `Usage.key`, for the words that the source knows.
    values: Mapping[str, float]
    source: str
    asked: int


def sense_counts(
    corpus: Named[Corpus],
    usages: Sequence[Usage],
    lexicon: Named[CountsSenses] | None = None,
    fallback: Named[CountsSenses] | None = None,
) -> Lookup:
    """From the lexicon if there is one, else from the corpus, else from the fallback."""
    words, language = {usage.key: usage for usage in usages}, corpus.traits.language
    if lexicon is None and isinstance(corpus.component, HasSenseCounts):
        from_the_corpus = {key: n for key, n in corpus.component.sense_counts().items() if key in words}
        return Lookup(from_the_corpus, "the corpus's own dictionary", len(words))
    if not (named := lexicon or fallback):
        raise Unavailable("It has no sense counts of its own. Name a lexicon in experiment.sense_counts.")
    found = _look_up(named, words, lambda it, word, pos: it.sense_count(word, pos, language) or None)
    return Lookup(found, named.component.source(language), len(words))


def frequencies(
    corpus: Named[Corpus], usages: Sequence[Usage], lexicons: Sequence[Named[KnowsFrequency]]
) -> Lookup:
    """Of lemmas, from the first lexicon that knows nine in ten of them, or else the one that knows most."""
    words, language = {usage.key: usage for usage in usages}, corpus.traits.language
    lookups, reasons = [], []
    for lexicon in lexicons:
        try:
            source = lexicon.component.source(language)
        except Unavailable as error:
            reasons.append(str(error))
            continue
        found = _look_up(lexicon, words, lambda it, word, pos: it.frequency(word, language))
        lookups.append(Lookup(found, source, len(words)))
        if len(found) >= _ENOUGH_WORDS * len(words):
            break
    if not lookups:
        raise Unavailable(" ".join(["No lexicon has its words' frequencies.", *reasons]))
    return max(lookups, key=lambda lookup: len(lookup.values))


def _look_up(lexicon: Named[Any], words: Mapping[str, Usage], ask: Callable[..., Any]) -> dict[str, float]:
    found: dict[str, float] = {}
    for key, usage in words.items():
        names = [usage.headword, (usage.word, usage.pos)]
        for name in reversed(names) if lexicon.traits.lists_names else names:
            if key not in found and (value := ask(lexicon.component, *name)) is not None:
                found[key] = value
    return found
