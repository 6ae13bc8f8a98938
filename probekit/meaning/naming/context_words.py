"""The context words that set a cluster apart, which name it if nothing else does."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count
from math import log

from probekit.language.census import words_in
from probekit.language.function_words import commonest_words
from probekit.present.wording import listed
from probekit.readers.rows import MISSING
from probekit.results import Cluster
from probekit.tokens import fold, is_short, word_spans
from probekit.usage import Usage

_NAMES = 6
_WINDOW_CHARACTERS = 100


@dataclass(frozen=True)
class Namer:
    ignored: frozenset[str]
    #: The share of the background's texts that each word is in.
    usual: dict[str, float]

    @staticmethod
    def of(background: Iterable[Usage], language: str | None) -> "Namer":
        texts = {usage.text for usage in background}
        counts = Counter(word for text in texts for word in set(map(fold, words_in(text))))
        return Namer(
            frozenset(commonest_words(language)), {word: count / len(texts) for word, count in counts.items()}
        )

    def facts(self, clusters: Sequence[Cluster]) -> list[dict[str, str]]:
        """For each of one word's clusters."""
        counts = [self._count(cluster.usages) for cluster in clusters]
        usages = [usage for cluster in clusters for usage in cluster.usages]
        total, barred, facts = sum(counts, Counter[str]()), target_words(usages), []
        for cluster, ours in zip(clusters, counts, strict=True):
            others = max(len(usages) - len(cluster.usages), 1)
            theirs = {
                word: (total[word] - count) / others for word, count in ours.items() if word not in barred
            }
            forms = Counter(usage.form for usage in cluster.usages).most_common()
            context = ", ".join(self._names(cluster.usages, ours, theirs))
            facts.append({"Context": context, "Forms": listed(f"{form} ({count})" for form, count in forms)})
        return facts

    def _names(self, inside: Sequence[Usage], ours: Counter[str], theirs: dict[str, float]) -> list[str]:
        """Words near the target in many of the cluster's usages, and in few other texts."""
        spellings = {fold(word): word for usage in inside for word in words_in(usage.text)[::-1]}
        scores = {}
        for word, share in theirs.items():
            count, elsewhere = ours[word], max(share, self.usual.get(word, 0)) + 0.01
            if count > 1 and count / len(inside) > 1.5 * elsewhere:
                scores[word] = count * log(count / len(inside) / elsewhere)
        return [spellings[word] for word in sorted(scores, key=lambda word: (-scores[word], word))[:_NAMES]]

    def _count(self, usages: Sequence[Usage]) -> Counter[str]:
        counts: Counter[str] = Counter()
        for usage in usages:
            window = range(usage.start - _WINDOW_CHARACTERS + 1, usage.end + _WINDOW_CHARACTERS)
            near = {fold(usage.text[start:end]) for start, end in word_spans(usage.text) if start in window}
            near = {word for word in near if not is_short(word, 2) and not word[0].isdigit()}
            counts.update(word for word in near if word.casefold() not in self.ignored)
        return counts


def sense_name(words: str, number: int, taken: Iterable[str]) -> str:
    """What an inventory calls a cluster, from its best words. No two of a word's senses share one."""
    name = " / ".join(words.split(", ")[:3])
    barred = {"", *map(fold, taken)}
    numbered = (f"sense {later}" for later in count(number))
    return next(free for free in chain([name], numbered) if free not in MISSING and fold(free) not in barred)


def target_words(usages: Iterable[Usage]) -> set[str]:
    """The targets' forms and lemmas, and each word of those that are phrases."""
    names = {name for usage in usages for name in (usage.form, usage.shown_form, usage.headword.lemma)}
    return {fold(word) for name in names for word in (name, *words_in(name.replace("_", " ")))}
