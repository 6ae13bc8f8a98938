"""The lexical substitutes that fit one sense of a word better than its other senses."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice
from math import log

from probekit.analysis.sampling import choose_usages
from probekit.errors import Unavailable
from probekit.language.dictionary import has_lemmas, is_known, lemmas_of
from probekit.language.function_words import stop_list
from probekit.meaning.naming.context_words import Groups, target_words
from probekit.notes import note
from probekit.study import Substitutes, Vectors
from probekit.tokens import fold, is_short
from probekit.usage import Usage

#: Each usage costs a forward pass, so a sense is named from a few in its more typical half.
_USAGES = 5
_PER_USAGE, _KEPT = 8, 12
_SMOOTHING = 0.05


def distinctive(
    vectors: Vectors, words: Mapping[str, Groups], language: str | None, seed: int
) -> dict[Usage, dict[str, str]]:
    """Keyed by each sense's most typical usage: its best substitutes' commonest spellings, by lemma."""
    samples = {
        sense[0]: choose_usages(sense[: max(2 * _USAGES, len(sense) // 2)], _USAGES, seed)
        for senses in words.values()
        for sense in senses
    }
    try:
        offered = vectors.substitutes([usage for sample in samples.values() for usage in sample])
    except Unavailable as error:
        note(f"With {vectors.label}, senses are named without substitutes. {error}")
        return {}
    found, vocabulary = {}, _Vocabulary(language)
    for senses in words.values():
        barred = target_words(usage for sense in senses for usage in sense)
        shares = [vocabulary.shares(samples[sense[0]], offered, barred) for sense in senses]
        for sense, ours in zip(senses, shares, strict=True):
            best = _contrasted(ours, [other for other in shares if other is not ours])
            found[sense[0]] = {lemma: ours[lemma][1] for lemma in best}
    return found


#: By lemma: its weight in a sense, and its commonest spelling.
_Shares = dict[str, tuple[float, str]]


def _contrasted(ours: _Shares, others: Sequence[_Shares]) -> list[str]:
    scores = {}
    for lemma, (share, _) in ours.items():
        elsewhere = max((other[lemma][0] for other in others if lemma in other), default=0)
        if share > elsewhere:
            scores[lemma] = share * log((share + _SMOOTHING) / (elsewhere + _SMOOTHING))
    return sorted(scores, key=lambda lemma: (-scores[lemma], lemma))[:_KEPT]


class _Vocabulary:
    def __init__(self, language: str | None) -> None:
        import wordfreq

        self._language = language
        self._function_words = stop_list(language)[0]
        is_counted = language in wordfreq.available_languages("small")
        self._common = wordfreq.get_frequency_dict(language or "", "small") if is_counted else {}

    def shares(self, usages: Sequence[Usage], offered: Substitutes, barred: set[str]) -> _Shares:
        """Weighted by rank, as one word often takes nearly all of a model's probability."""
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        weights: dict[str, list[float]] = defaultdict(list)
        for usage in usages:
            lemmas: dict[str, str] = {}
            for word in offered[usage]:
                if lemma := self._lemma(word, barred):
                    lemmas.setdefault(lemma, word)
            for rank, (lemma, word) in enumerate(islice(lemmas.items(), _PER_USAGE), 1):
                weights[lemma].append(rank**-0.5)
                spellings[lemma][word] += 1
        return {
            lemma: (sum(lemma_weights) / len(usages), spellings[lemma].most_common(1)[0][0])
            for lemma, lemma_weights in weights.items()
            if len(lemma_weights) > 1
        }

    def _lemma(self, word: str, barred: set[str]) -> str | None:
        """None for a word piece, a function word, or a form of the target."""
        language, folded = self._language, fold(word, self._language)
        can_tell = self._common or has_lemmas(language)
        if is_short(word, 2) or (
            can_tell and word.casefold() not in self._common and not is_known(word, language)
        ):
            return None
        lemmas = [fold(lemma, language) for lemma in lemmas_of(word, language)[0]] or [folded]
        if any(spelling in barred or spelling in self._function_words for spelling in (folded, *lemmas)):
            return None
        return lemmas[0]
