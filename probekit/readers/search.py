"""Finding the words that a user asks for, in any corpus."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain

from probekit.analysis.copies import lot_of, without_near_copies
from probekit.analysis.sampling import Reservoir, by_word, usages_in
from probekit.components import Named
from probekit.errors import ProbekitError, suggest
from probekit.language.parts_of_speech import word_class
from probekit.language.targets import Target
from probekit.notes import note
from probekit.protocols import Corpus, Found, HasPools, Scannable, Searchable, Words
from probekit.readers.word_lists import read_targets
from probekit.tokens import fold
from probekit.traits import Traits
from probekit.usage import Usage

GroupOf = Callable[[Mapping[str, str], str], Hashable]
_NO_LIMIT = 10**9


def find_words(corpus: Corpus, words: Sequence[str], limit: int | None, seed: int) -> dict[str, Found]:
    """With no words, the corpus's own. A word that is not there is kept, with no usages.

    Up to a `limit`, copies of a sentence count once. With none, a corpus that lists its usages gives all.
    """
    if isinstance(corpus, Searchable):
        return dict(corpus.search(words or None, limit or _NO_LIMIT, seed))
    if isinstance(corpus, HasPools):
        # The other pools are picked by sense, which running text cannot be.
        usages = usages_in(corpus.pools()["mono"], corpus.pools()["poly-rand"])
    else:
        usages = list(corpus.usages())
    language = Traits(corpus).language
    usages = list(filter(is_among(words, language), usages)) if words else usages
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for usage in usages:
        forms[usage.key][usage.shown_form] += 1
    # Ready-made pools keep their duplicates.
    if limit and not isinstance(corpus, HasPools) and not Traits(corpus).keeps_copies:
        listed = by_word(usages, None, seed).values()
        usages = list(chain.from_iterable(map(without_near_copies, listed)))
        if copies := sum(map(len, listed)) - len(usages):
            note(f"Copies of a sentence, such as retweets, count once, which leaves out {copies:,}.")
    samples = by_word(usages, limit, seed)
    present = {name for sample in samples.values() for name in _names(sample[0], language)}
    absent = {word: Found((), {}) for word in words if present.isdisjoint(_names_asked(word, language))}
    return {word: Found(sample, dict(forms[word].most_common())) for word, sample in samples.items()} | absent


def every_usage(corpus: Named[Corpus], words: Sequence[str]) -> Iterable[Usage]:
    """Of these words, or with none of the corpus's own, in order and as a stream if it can give one."""
    if isinstance(corpus.component, Scannable):
        return corpus.component.every_usage(words or None)
    usages = (corpus.traits.streamed or corpus.component.usages)()
    return filter(is_among(words, corpus.traits.language), usages) if words else usages


def names_its_words(corpus: Named[Corpus]) -> bool:
    """Whether it was given words to search for, as a command gives them to text."""
    return bool(corpus.options.get("words") or corpus.options.get("word_list"))


def find_by_group(
    corpus: Named[Corpus], words: Sequence[str], limit: int, seed: int, group_of: GroupOf, frequent: int
) -> Mapping[str, Mapping[Hashable, Found]]:
    """Up to `limit` distinct usages of each word in each group, which follows from metadata and a source.

    Text with no words to find gives its `frequent` commonest content words.
    """
    if search := corpus.traits.search_by:
        return search(words or None, limit, seed, group_of, frequent)
    language = corpus.traits.language
    if isinstance(corpus.component, Scannable):
        usages = corpus.component.every_usage(words or None)
    else:
        usages = _among(words, corpus, group_of)
    samples: dict[tuple[str, Hashable], Reservoir[Usage]] = defaultdict(lambda: Reservoir(limit))
    forms: dict[tuple[str, Hashable], Counter[str]] = defaultdict(Counter)
    for usage in usages:
        key = usage.key, group_of(usage.meta, usage.source)
        samples[key].offer_once(lot_of(seed, usage), usage)
        forms[key][usage.shown_form] += 1
    found: dict[str, dict[Hashable, Found]] = defaultdict(dict)
    for (word, group), sample in samples.items():
        found[word][group] = Found(without_near_copies(sample.in_order()), forms[word, group])
    firsts = [next(iter(by_group.values())).usages[0] for by_group in found.values()]
    return {**found, **{word: {} for word in words if not any(map(is_among([word], language), firsts))}}


def _among(words: Sequence[str], corpus: Named[Corpus], group_of: GroupOf) -> Iterator[Usage]:
    """`group_of` sees the others too, so that a group that lacks the words is listed."""
    passes = is_among(words, corpus.traits.language)
    for usage in corpus.component.usages():
        if not words or passes(usage):
            yield usage
        else:
            with suppress(ProbekitError):
                group_of(usage.meta, usage.source)


def is_among(words: Sequence[str], language: str | None = None) -> Callable[[Usage], bool]:
    """A test for usages of these words. It refuses to guess the part of speech of one that has none."""
    targets = [Target.of(word) for word in words]
    names = {name for word in words for name in _names_asked(word, language)}
    with_pos = {fold(target.word, language): target for target in targets if target.pos}

    def passes(usage: Usage) -> bool:
        if not names.isdisjoint(_names(usage, language)):
            return True
        if not usage.headword.pos and (target := with_pos.get(fold(usage.word, language))):
            raise ProbekitError(
                f"{usage.where} has no part of speech, so it is not known if it is of {target.name}. Ask for "
                f"'{target.word}', or fill in a column 'pos', as `probekit find --word {target.name}` does."
            )
        return False

    return passes


def only(words: Words, wanted: Sequence[str], corpus: str) -> Words:
    """The wanted words. One that the corpus lacks is an error."""
    chosen: dict[str, Sequence[Usage]] = {}
    for name in wanted:
        if not (matches := {key: usages for key, usages in words.items() if fold(name) in _names(usages[0])}):
            raise ProbekitError(f"{corpus} has no word '{name}'. {suggest(name, words)[:200]}")
        chosen |= matches
    return chosen


def _names_asked(word: str, language: str | None) -> set[str]:
    return {fold(word, language), fold(Target.of(word).name, language)}


def _names(usage: Usage, language: str | None = None) -> set[str]:
    """`bank` takes `bank.n` and `bank_nn`, in any letter case."""
    lemma, pos = usage.headword
    names = usage.word, usage.key, lemma, f"{lemma}.{word_class(pos)}" if pos else lemma
    return {fold(name, language) for name in names}


def words_asked(corpus: Named[Corpus], words: Sequence[str], encoding: str) -> list[str] | None:
    """Those that the user named, or else those of a corpus that lists its usages. None for any word."""
    word_list = corpus.options.get("word_list")
    listed = [target.name for target in read_targets(word_list, encoding)] if word_list else []
    if named := [*words, *corpus.options.get("words", ()), *listed]:
        return named
    if isinstance(corpus.component, Scannable):
        return None
    return list(dict.fromkeys(usage.word for usage in every_usage(corpus, ())))
