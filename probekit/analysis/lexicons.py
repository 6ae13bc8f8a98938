"""Looking a corpus's words up in lexicons."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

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
        own = {key: n for key, n in corpus.component.sense_counts().items() if key in words}
        return Lookup(own, "the corpus's own dictionary", len(words))
    if not (named := lexicon or fallback):
        raise Unavailable("It has no sense counts of its own. Name a lexicon in experiment.sense_counts.")
    count = named.component.sense_count
    found = {key: count(*u.headword, language) or count(u.word, u.pos, language) for key, u in words.items()}
    return Lookup({key: n for key, n in found.items() if n}, named.component.source(language), len(words))


def frequencies(
    corpus: Named[Corpus], usages: Sequence[Usage], lexicons: Sequence[Named[KnowsFrequency]]
) -> Lookup:
    """Of lemmas, from the first lexicon that knows nine in ten of them, or else the one that knows most."""
    words, language = {usage.key: usage for usage in usages}, corpus.traits.language
    lookups, reasons = [], []
    for lexicon in (named.component for named in lexicons):
        try:
            source = lexicon.source(language)
        except Unavailable as error:
            reasons.append(str(error))
            continue
        # The lemma's value wins. The name is for a user's file that lists `attack_nn` as it stands.
        found = {
            key: value
            for key, usage in words.items()
            for name in (usage.word, usage.headword[0])
            if (value := lexicon.frequency(name, language)) is not None
        }
        lookups.append(Lookup(found, source, len(words)))
        if len(found) >= _ENOUGH_WORDS * len(words):
            break
    if not lookups:
        raise Unavailable(" ".join(["No lexicon has its words' frequencies.", *reasons]))
    return max(lookups, key=lambda lookup: len(lookup.values))
