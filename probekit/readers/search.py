"""Finding the words that a user asks for, in any corpus."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence

from probekit.analysis.sampling import Reservoir, by_word, lot, usages_in
from probekit.components import Named
from probekit.errors import ProbekitError, suggest
from probekit.language.parts_of_speech import word_class
from probekit.language.targets import Target
from probekit.protocols import Corpus, Found, HasPools, Scannable, Searchable, Words
from probekit.tokens import fold
from probekit.usage import Usage

GroupOf = Callable[[Mapping[str, str], str], Hashable]
_CANDIDATES = 3


def find_words(
    corpus: Corpus, words: Sequence[str], limit: int, seed: int, notes: list[str] | None = None
) -> dict[str, Found]:
    """With no words, the corpus's own. A word that is not there is kept, with no usages."""
    if isinstance(corpus, Searchable):
        return dict(corpus.search(words or None, limit, seed))
    if isinstance(corpus, HasPools):
        # The other pools are picked by sense, which running text cannot be.
        usages = usages_in(corpus.pools()["mono"], corpus.pools()["poly-rand"])
    else:
        usages = list(corpus.usages())
    untagged = {fold(usage.word) for usage in usages if not usage.headword[1]}
    asked = {word: Target.of(word) for word in words}
    loose = {word: own.word for word, own in asked.items() if own.pos and fold(own.word) in untagged}
    if loose and notes is not None:
        notes.append(f"The usages have no part of speech, so the pos is not used for {', '.join(loose)}.")
    names = {word: {fold(word), fold(own.name)} for word, own in asked.items()}
    wanted, bare = {name for own in names.values() for name in own}, set(map(fold, loose.values()))
    usages = [u for u in usages if not words or _names(u) & wanted or (not u.pos and fold(u.word) in bare)]
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for usage in usages:
        forms[usage.key][usage.shown_form] += 1
    samples = by_word(usages, limit, seed)
    present = {name for own in samples.values() for name in _names(own[0])}
    absent = {word: Found((), {}) for word in words if word not in loose and not names[word] & present}
    return {word: Found(own, dict(forms[word].most_common())) for word, own in samples.items()} | absent


def names_its_words(corpus: Named[Corpus]) -> bool:
    """Whether it was given words to search for, as a command gives them to text."""
    return bool(corpus.options.get("words") or corpus.options.get("word_list"))


def find_by_group(
    corpus: Named[Corpus], words: Sequence[str], limit: int, seed: int, group_of: GroupOf, frequent: int
) -> Mapping[str, Mapping[Hashable, Found]]:
    """Up to `limit` distinct usages of each word in each group, which follows from metadata and a source.

    Text with no words to find offers several times `frequent` content words to choose from.
    """
    if search := corpus.traits.search_by:
        return search(words or None, limit, seed, group_of, _CANDIDATES * frequent)
    if isinstance(corpus.component, Scannable):
        usages = corpus.component.every_usage(words or None)
    else:
        usages = filter(is_among(words), corpus.component.usages()) if words else corpus.component.usages()
    samples: dict[tuple[str, Hashable], Reservoir[Usage]] = defaultdict(lambda: Reservoir(limit))
    forms: dict[tuple[str, Hashable], Counter[str]] = defaultdict(Counter)
    for usage in usages:
        key = usage.key, group_of(usage.meta, usage.source)
        samples[key].offer_once(lot(seed, usage.text, usage.start), usage)
        forms[key][usage.shown_form] += 1
    found: dict[str, dict[Hashable, Found]] = defaultdict(dict)
    for (word, group), sample in samples.items():
        found[word][group] = Found(sample.in_order(), forms[word, group])
    firsts = [next(iter(own.values())).usages[0] for own in found.values()]
    return {**found, **{word: {} for word in words if not any(map(is_among([word]), firsts))}}


def is_among(words: Sequence[str]) -> Callable[[Usage], bool]:
    """A test for usages of these words. One with no part of speech passes for any."""
    targets = [Target.of(word) for word in words]
    names, bare = (
        {*map(fold, words), *(fold(own.name) for own in targets)},
        {fold(own.word) for own in targets},
    )
    return lambda usage: bool(_names(usage) & names) or (not usage.headword[1] and fold(usage.word) in bare)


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
    lemma, pos = usage.headword
    return set(map(fold, (usage.word, usage.key, lemma, f"{lemma}.{word_class(pos)}" if pos else lemma)))
