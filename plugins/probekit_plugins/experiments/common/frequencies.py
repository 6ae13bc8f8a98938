"""Word frequencies for a corpus, from the first lexicon that can give them."""

from collections.abc import Sequence
from dataclasses import dataclass

from probekit import Named, Unavailable, Usage, option
from probekit.protocols import Corpus, KnowsFrequency
from probekit_plugins.experiments.common.pools import PoolOptions

_ENOUGH_WORDS = 0.9


@dataclass
class FrequencyOptions(PoolOptions):
    frequencies: Sequence[Named[KnowsFrequency]] = option(
        ("oscar", "wordfreq"), "The first that knows nine in ten of a corpus's words is used.", min_length=1
    )

    def frequencies_of(self, corpus: Named[Corpus], usages: Sequence[Usage]) -> tuple[dict[str, float], str]:
        """The lemma's frequency, whatever its part of speech, by `Usage.key`; and a note on the source."""
        language = getattr(corpus.component, "language", None)
        lemmas = {usage.key: usage.word for usage in usages}
        best: tuple[dict[str, float], str] = {}, ""
        reasons = []
        for lexicon in self.frequencies:
            try:
                source = lexicon.component.source(language)
            except Unavailable as error:
                reasons.append(str(error))
                continue
            found = {key: lexicon.component.frequency(lemma, language) for key, lemma in lemmas.items()}
            known = {key: value for key, value in found.items() if value is not None}
            if len(known) > len(best[0]):
                best = (
                    known,
                    f"Frequencies are from {source}, which has {len(known):,} of the {len(lemmas):,} words.",
                )
            if len(known) >= _ENOUGH_WORDS * len(lemmas):
                break
        if not best[0]:
            raise Unavailable(" ".join(["No lexicon has its words' frequencies.", *reasons]))
        return best
