"""Choosing the words and usages to compare, before any model loads."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import pandas as pd

from probekit.components import Named
from probekit.errors import Unavailable
from probekit.meaning.change import trends
from probekit.meaning.change.controls import Controls
from probekit.meaning.change.sampler import Sampler, Samples, SamplingOptions
from probekit.meaning.change.samples import LEAST_USAGES
from probekit.notes import note, with_notes
from probekit.present.wording import count_of, listed, not_found
from probekit.protocols import Corpus
from probekit.readers.search import names_its_words

#: In each group. Only the candidates get full samples.
USAGES_TO_SCREEN = 50
_WORDS_NAMED = 20


class Selection:
    """One corpus's samples: of `every` word looked for, of those `compared`, and of the `controls`."""

    def __init__(
        self, options: SamplingOptions, corpus: Named[Corpus], words: Sequence[str], seed: int
    ) -> None:
        self.corpus, self.seed = corpus, seed
        self.sampler = Sampler(options, corpus, seed)
        self.is_a_vocabulary = self.sampler.documents.is_text and not words and not names_its_words(corpus)
        limit = min(options.usages, USAGES_TO_SCREEN) if self.is_a_vocabulary else options.usages
        self.every = self.sampler.first(words, limit)
        self.groups = self.sampler.groups
        self.compared = {word: sample for word, sample in self.every.items() if sample.can_be_compared}
        self.is_screened = self.is_a_vocabulary and len(self.compared) > options.candidates
        if self.is_a_vocabulary and self.compared and not self.is_screened:
            self.compared = self.sampler.again(list(self.compared), options.usages)
            self.every |= self.compared
        if not self.is_a_vocabulary:
            _note_shortages(self.every)
        elif rare := len(self.every) - len(self.compared):
            note(f"Not screened: {count_of(rare, 'word')} with under {LEAST_USAGES} distinct usages a group.")
        if not self.compared:
            lack = f"No word has {LEAST_USAGES} usages in each of two groups."
            cure = "Give more text, or fewer groups (--cut)."
            raise Unavailable(with_notes(f"{lack} {cure}", *corpus.traits.provenance().notes))
        commonest = {} if self.is_screened else self.sampler.commonest()
        self.controls = Controls.among(commonest)
        self.pilot = self.controls.pilot() if self.sampler.documents.is_text else None
        seen = [*self.compared.values(), *commonest.values()]
        self.documents = self.sampler.documents.among(seen)
        controls = (self.pilot or self.controls).of(self.compared.values())
        samples = [*self.compared.values(), *controls.values()]
        self.usages = [usage for sample in samples for usage in sample.all]

    @cached_property
    def trends(self) -> pd.DataFrame:
        """They come from counts, so all encoders share them."""
        has_two_sides = self.groups.are_ordered or len(self.groups.in_order) == 2
        if has_two_sides and self.documents.give_p:
            return trends.trends(self.every, self.sampler, bool(self.documents.authors))
        return pd.DataFrame(columns=trends.COLUMNS)


def _note_shortages(samples: Samples) -> None:
    note(*not_found([word for word, sample in samples.items() if not sample.forms]))
    pooled = [word for word, sample in samples.items() if len(sample.kept) > len(sample.usages)]
    if named := listed(pooled, _WORDS_NAMED):
        note(f"Neighbouring periods with under {LEAST_USAGES} usages are pooled for {named}.")
    lacking = defaultdict(list)
    for word, sample in samples.items():
        short = [f"{group} ({count})" for group, count in sample.distinct.items() if group not in sample.kept]
        if sample.forms and short:
            title = "Left out of some groups" if sample.can_be_compared else "Not compared"
            lacking[title].append(f"{word} in {listed(short, 3)}")
    for title, words in lacking.items():
        more = ". The table found has the rest" if len(words) > _WORDS_NAMED else ""
        note(f"{title}, with under {LEAST_USAGES} distinct usages: {'; '.join(words[:_WORDS_NAMED])}{more}.")
