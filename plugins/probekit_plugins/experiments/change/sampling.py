"""The options that say which usages are compared, and the searches that find them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import log

from probekit import Named, ProbekitError, Unavailable, Usage, note, option
from probekit.gold import HasChange
from probekit.meaning.dating import Dating
from probekit.meaning.groups import Grouping, Settled
from probekit.meaning.samples import LEAST_USAGES, Sample
from probekit.notes import Notes
from probekit.present.wording import count_of
from probekit.protocols import Corpus
from probekit.readers.dates import Order
from probekit.readers.search import every_usage, find_by_group, names_its_words
from probekit.study import MAX_USAGES_PER_WORD

Samples = Mapping[str, Sample]
#: Control words are chosen among so many of the commonest, and have so many usages in a group.
_CONTROLS, _CONTROLS_AMONG, _USAGES_OF_A_CONTROL = 40, 1000, 25


@dataclass(kw_only=True)
class SamplingOptions:
    by: str | None = option(None, "The column that gives the groups. By default, each input is one.")
    cut: Sequence[str | int | float] = option(
        (), "A year or date at which a period starts, or a unit such as decade."
    )
    dates: Order | None = option(None, "Whether 01/02/1999 has the day first, or the month.")
    order: Sequence[str] = option(
        (), "The groups as a series, such as early,middle,late. Dates and numbers need none."
    )
    frequent: int = option(3000, "With no word list, how many of a text's commonest words to screen.", ge=1)
    usages: int = option(
        100, "The most usages of a word in a group.", ge=LEAST_USAGES, le=MAX_USAGES_PER_WORD // 2
    )


class Sampler:
    """The first search settles the groups, and later ones keep to them."""

    def __init__(self, options: SamplingOptions, corpus: Named[Corpus], seed: int) -> None:
        self._options, self._corpus, self._seed = options, corpus, seed
        paths = corpus.options.get("path")
        inputs, by = list(paths) if isinstance(paths, list | tuple) else [], options.by
        if not by and len(inputs) < 2:
            if not (isinstance(corpus.component, HasChange) and (gold := corpus.component.change())):
                raise Unavailable(
                    "Name the column that gives the groups with --by, or give an input for each group."
                )
            by = gold.by
        self._grouping = Grouping(
            by, list(map(str, options.cut)), options.dates, inputs, corpus.traits.language
        )
        self.census = corpus.traits.take_census()
        if self.census:
            self.census.group_of = self._grouping.key
        self.groups = Settled({}, (), False)

    def first(self, words: Sequence[str], limit: int) -> dict[str, Sample]:
        options, grouping = self._options, self._grouping
        hits = find_by_group(self._corpus, words, limit, self._seed, grouping.key, options.frequent)
        self.groups = grouping.settle()
        if len(self.groups.in_order) == 1:
            raise Unavailable(
                f"Every usage is in one group, '{self.groups.in_order[0]}'. Check --by and --cut."
            )
        if options.order:
            self.groups = self.groups.as_series(options.order)
        if lost := sum(sum(by_group[None].forms.values()) for by_group in hits.values() if None in by_group):
            kind = "date" if options.cut else "value"
            what = f"{kind} under '{grouping.by}'{grouping.unread()}" if grouping.by else "input of their own"
            note(f"Left out {count_of(lost, 'usage')} with no {what}.")
        return {word: Sample.of(by_group, self.groups, limit, self._seed) for word, by_group in hits.items()}

    def again(self, words: Sequence[str], limit: int) -> dict[str, Sample]:
        """With no words, the commonest."""
        with Notes().collecting():
            hits = find_by_group(self._fresh(), words, limit, self._seed, self._grouping.key, _CONTROLS_AMONG)
        return {word: Sample.of(by_group, self.groups, limit, self._seed) for word, by_group in hits.items()}

    def controls(self, asked: Samples) -> dict[str, Sample]:
        """Other words, of which each word that was asked for picks the nearest in frequency in turn."""
        try:
            samples = self.again((), min(self._options.usages, _USAGES_OF_A_CONTROL))
        except ProbekitError:
            # A fault in text that holds none of the words asked for must not stop the run.
            return {}
        lemmas = {_lemma(sample) for sample in asked.values()}
        others = {w: s for w, s in samples.items() if s.can_be_compared and _lemma(s) not in lemmas}
        frequencies = sorted(sample.frequency for sample in asked.values())
        chosen = {}
        for turn in range(min(_CONTROLS, len(others))):
            wanted = frequencies[turn * len(frequencies) // _CONTROLS]
            _, word = min((abs(log(sample.frequency / wanted)), word) for word, sample in others.items())
            chosen[word] = others.pop(word)
        return chosen

    def every_usage(self, words: Sequence[str]) -> Iterable[Usage]:
        return Notes().during(every_usage(self._fresh(), words))

    def sizes(self) -> dict[str, int]:
        """Each group's number of words, in order. It is empty unless the corpus is whole text."""
        sizes: Counter[str | None] = Counter()
        if not self.census or not self.census.is_whole:
            return {}
        for key, words in self.census.words_in_group.items():
            sizes[self.groups.names.get(key)] += words
        return {name: sizes[name] for name in self.groups.in_order}

    def dating(self) -> Dating:
        by = [self._grouping.by] if self._grouping.by and self._options.cut else []
        return Dating(self._corpus.traits.language, [*by, *Dating.keys], self._grouping.date_order)

    def _fresh(self) -> Named[Corpus]:
        """So that a later search does not replace the notes of the first."""
        if names_its_words(self._corpus):
            return self._corpus.but(words=(), word_list=None)
        return self._corpus.but() if self._corpus.factory and self.census else self._corpus


def _lemma(sample: Sample) -> str:
    return sample.all[0].headword[0].lower()
