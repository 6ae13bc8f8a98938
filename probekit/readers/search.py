"""The two questions that any corpus answers: a random sample of some words' usages, or every usage."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import Generic, TypeVar

from probekit.analysis.copies import lot_of, without_near_copies
from probekit.analysis.sampling import Reservoir, by_word, lot, usages_in
from probekit.components import Named
from probekit.errors import ProbekitError, suggest
from probekit.language.parts_of_speech import word_class
from probekit.language.targets import Target
from probekit.notes import note
from probekit.protocols import Corpus, Found, GroupOf, HasPools, Scannable, Searchable, Words
from probekit.readers.usages import origin_from_label
from probekit.readers.word_lists import read_targets
from probekit.tokens import fold
from probekit.traits import Traits
from probekit.usage import TextOrigin, Usage

T = TypeVar("T")
#: By word and then by group. A search with no groups has the one group None.
FoundByGroup = Mapping[str, Mapping[Hashable, Found]]
_NO_LIMIT = 10**9


class UsageSampler(Generic[T]):
    """For each word in each group, a random sample of up to `limit` usages, and the counts of its forms."""

    def __init__(self, limit: int | None) -> None:
        self.samples: dict[tuple[str, Hashable], Reservoir[T]] = defaultdict(lambda: Reservoir(limit))
        self.forms: dict[tuple[str, Hashable], Counter[str]] = defaultdict(Counter)

    def found(self, as_usages: Callable[[list[T]], Sequence[Usage]]) -> FoundByGroup:
        found: dict[str, dict[Hashable, Found]] = {}
        for word, group in list(self.samples):
            # Each is freed before the next is made into usages.
            sample = self.samples.pop((word, group))
            forms = dict(self.forms[word, group].most_common())
            found.setdefault(word, {})[group] = Found(as_usages(sample.in_order()), forms)
        return found


def ungrouped(found: FoundByGroup) -> dict[str, Found]:
    return {word: groups.get(None, Found((), {})) for word, groups in found.items()}


def find_words(corpus: Corpus, words: Sequence[str], limit: int | None, seed: int) -> dict[str, Found]:
    """A sample of each word's usages. With no words, the corpus's own. An absent word gets no usages.

    With a `limit`, copies of a sentence count once. With none, a corpus that lists its usages gives all.
    """
    if isinstance(corpus, Searchable):
        return dict(corpus.search(words or None, limit or _NO_LIMIT, seed))
    if isinstance(corpus, HasPools):
        # The other pools are picked by sense, which running text cannot be.
        usages = usages_in(corpus.pools()["mono"], corpus.pools()["poly-rand"])
    else:
        usages = list(corpus.usages())
    language, sampler = Traits(corpus).language, UsageSampler[Usage](limit)
    usages = list(filter(is_among(words, language), usages)) if words else usages
    for usage in usages:
        sampler.forms[usage.key, None][usage.shown_form] += 1
    # Ready-made pools keep their duplicates.
    if limit and not isinstance(corpus, HasPools) and not Traits(corpus).keeps_copies:
        listed = by_word(usages, None, seed).values()
        usages = list(chain.from_iterable(map(without_near_copies, listed)))
        if copies := sum(map(len, listed)) - len(usages):
            note(f"Copies of a sentence, such as retweets, count once, which leaves out {copies:,}.")
    for usage in usages:
        sampler.samples[usage.key, None].offer(lot(seed, usage.text, usage.start), usage)
    return ungrouped(_with_absent(sampler.found(list), words, language))


def find_by_group(
    corpus: Named[Corpus], words: Sequence[str], limit: int, seed: int, group_of: GroupOf, frequent: int
) -> FoundByGroup:
    """As `find_words`, in each group. Text with no words to find gives its `frequent` commonest."""

    def group_at(meta: Mapping[str, str], origin: TextOrigin | str) -> Hashable:
        """A plugin's corpus may give only a label."""
        return group_of(meta, origin_from_label(origin) if isinstance(origin, str) else origin)

    if search := corpus.traits.search_by:
        return search(words or None, limit, seed, group_at, frequent)
    if isinstance(corpus.component, Scannable):
        usages = corpus.component.every_usage(words or None)
    else:
        usages = _among(words, corpus, lambda usage: group_at(usage.meta, usage.origin or usage.source))
    sampler = UsageSampler[Usage](limit)
    for usage in usages:
        cell = usage.key, group_at(usage.meta, usage.origin or usage.source)
        sampler.samples[cell].offer_once(lot_of(seed, usage), usage)
        sampler.forms[cell][usage.shown_form] += 1
    return _with_absent(sampler.found(without_near_copies), words, corpus.traits.language)


def every_usage(corpus: Named[Corpus], words: Sequence[str]) -> Iterable[Usage]:
    """The usages of these words, or of the corpus's own words, in order. They are streamed if possible."""
    if isinstance(corpus.component, Scannable):
        return corpus.component.every_usage(words or None)
    usages = (corpus.traits.streamed or corpus.component.usages)()
    return filter(is_among(words, corpus.traits.language), usages) if words else usages


def names_its_words(corpus: Named[Corpus]) -> bool:
    """Whether the corpus's own options name the words to search for."""
    return bool(corpus.options.get("words") or corpus.options.get("word_list"))


def fresh_copy(corpus: Named[Corpus]) -> Named[Corpus]:
    """For another search, which must not replace the notes and the counts of the first."""
    if names_its_words(corpus):
        return corpus.but(words=(), word_list=None)
    return corpus.but() if corpus.factory and isinstance(corpus.component, Searchable) else corpus


def _with_absent(found: FoundByGroup, words: Sequence[str], language: str | None) -> FoundByGroup:
    firsts = (next(iter(groups.values())).usages[0] for groups in found.values())
    present = {name for usage in firsts for name in _names(usage, language)}
    return {**found, **{word: {} for word in words if present.isdisjoint(_names_asked(word, language))}}


def _among(
    words: Sequence[str], corpus: Named[Corpus], group_of: Callable[[Usage], Hashable]
) -> Iterator[Usage]:
    """`group_of` sees the other usages too, so that a group that lacks the words is listed."""
    passes = is_among(words, corpus.traits.language)
    for usage in corpus.component.usages():
        if not words or passes(usage):
            yield usage
        else:
            with suppress(ProbekitError):
                group_of(usage)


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
                f"{usage.where} has no part of speech, so it may not be a usage of {target.name}. Ask for "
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
    """The words that the user named, or else those of a corpus that lists usages. None means any word."""
    word_list = corpus.options.get("word_list")
    listed = [target.name for target in read_targets(word_list, encoding)] if word_list else []
    if named := [*words, *corpus.options.get("words", ()), *listed]:
        return named
    if isinstance(corpus.component, Scannable):
        return None
    return list(dict.fromkeys(usage.word for usage in every_usage(corpus, ())))
