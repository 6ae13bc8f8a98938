"""The options that say which usages are compared, and the searches that find them."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from probekit.components import Named, option
from probekit.errors import ProbekitError, Unavailable
from probekit.gold import HasChange
from probekit.meaning.change.documents import Documents
from probekit.meaning.change.groups import Grouping, Settled
from probekit.meaning.change.samples import LEAST_USAGES, Sample
from probekit.notes import Notes, note
from probekit.present.wording import count_of
from probekit.protocols import Corpus, Searchable
from probekit.readers.dates import Order
from probekit.readers.dating import DATE_KEYS, Dating
from probekit.readers.search import every_usage, find_by_group, fresh_copy
from probekit.study import MAX_USAGES_PER_WORD
from probekit.usage import TextOrigin, Usage

Samples = Mapping[str, Sample]
#: Control words are drawn from so many.
_COMMONEST = 1000
#: Per group.
_USAGES_OF_A_CONTROL = 25


class Part(NamedTuple):
    """What one author says in one document and group."""

    group: str | None
    document: Hashable
    author: str | None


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
    document: str | None = option(None, "The column that names a usage's document, if the format does not.")
    author: str | None = option(
        None, "The column that names its author, or none. Default: speaker or author."
    )
    frequent: int = option(3000, "With no word list, how many of a text's commonest words to screen.", ge=1)
    candidates: int = option(30, "How many of the screened words are compared in full.", ge=1)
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
        is_text = isinstance(corpus.component, Searchable)
        self.documents = Documents.named_by(options.document, options.author, self._grouping.by, is_text)
        self.census = corpus.traits.take_census()
        if self.census:
            self.census.group_of = self._place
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
        self.groups = grouping.dated(self.groups)
        if lost := sum(sum(by_group[None].forms.values()) for by_group in hits.values() if None in by_group):
            kind = "date" if options.cut else "value"
            what = f"{kind} under '{grouping.by}'{grouping.unread()}" if grouping.by else "input of their own"
            note(f"Left out {count_of(lost, 'usage')} with no {what}.")
        return {word: Sample.of(by_group, self.groups, limit, self._seed) for word, by_group in hits.items()}

    def again(self, words: Sequence[str], limit: int) -> dict[str, Sample]:
        """With no words, the commonest."""
        with Notes().collecting():
            hits = find_by_group(
                fresh_copy(self._corpus), words, limit, self._seed, self._grouping.key, _COMMONEST
            )
        return {word: Sample.of(by_group, self.groups, limit, self._seed) for word, by_group in hits.items()}

    def commonest(self) -> dict[str, Sample]:
        """The corpus's commonest words that can be compared, whichever were asked for."""
        try:
            samples = self.again((), min(self._options.usages, _USAGES_OF_A_CONTROL))
        except ProbekitError:
            # A fault in text that holds none of the words asked for must not stop the run.
            return {}
        return {word: sample for word, sample in samples.items() if sample.can_be_compared}

    def sizes(self) -> Mapping[Part, int]:
        """Each part's number of words. Only running text has them."""
        sizes: Counter[Part] = Counter()
        counted: Any = self.census.words_in_group if self.census and self.census.is_whole else {}
        for (key, *sources), words in counted.items():
            if key in self.groups.names:
                sizes[Part(self.groups.names[key], *sources)] += words
        return +sizes

    def dating(self, samples: Samples) -> Dating:
        usages = (usage for sample in samples.values() for usage in sample.all)
        traits, grouping = self._corpus.traits, self._grouping
        dating = Dating.shown_by(usages, traits.provenance().values, traits.language)
        by = [grouping.by] if grouping.by and self._options.cut else []
        return Dating(traits.language, [*by, *DATE_KEYS], grouping.date_order or dating.order)

    def every_usage(self, words: Sequence[str]) -> Iterator[tuple[Usage, Part]]:
        for usage in Notes().during(every_usage(fresh_copy(self._corpus), words)):
            key, document, author = self._place(usage.meta, self.documents.origin_of(usage))
            yield usage, Part(self.groups.names.get(key), document, author)

    def _place(self, meta: Mapping[str, str], origin: TextOrigin) -> tuple[Hashable, Hashable, str | None]:
        document, author = self.documents.at(meta, origin), self.documents.author_at(meta)
        return self._grouping.key(meta, origin), document, author
