"""A sense's collocates, ranked by logDice (Rychlý, 2008)."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log2
from typing import Any

from probekit.language.census import Census, lemma_of, words_in
from probekit.language.function_words import stop_list
from probekit.tokens import fold, is_short
from probekit.usage import Usage

#: With no parse, a collocate is any word within the window, and has this relation.
NEARBY, _WINDOW = "nearby", 4
_WINDOW_CHARACTERS = 150
_CLAUSE_END = re.compile(r"[.!?;。！？]+(?:\s|$)|[。！？]")
_LEAST_TEXTS = 2
_MOST_IDS = 50
_MOST_NEARBY, _MOST_OF_A_RELATION = 12, 6


@dataclass(frozen=True)
class Collocation:
    relation: str
    collocate: str
    #: The usages with this collocate, one from each text.
    usages: Sequence[Usage]
    log_dice: float

    def as_row(self) -> dict[str, Any]:
        return {
            "relation": self.relation,
            "collocate": self.collocate,
            "count": len(self.usages),
            "log_dice": self.log_dice,
            "ids": " | ".join(usage.id for usage in self.usages[:_MOST_IDS]),
        }


def collocations(usages: Sequence[Usage], census: Census, weight: float = 1.0) -> list[Collocation]:
    """The strongest in each relation. Each usage stands for `weight` of the corpus's."""
    texts: dict[tuple[str, str], dict[str, Usage]] = defaultdict(dict)
    for usage in usages:
        for link in _links(usage, census.language):
            texts[link].setdefault(usage.text, usage)
    by_relation: dict[str, list[Collocation]] = defaultdict(list)
    for (relation, collocate), found in texts.items():
        if len(found) >= _LEAST_TEXTS:
            together = weight * len(found)
            apart = weight * len(usages) + max(census.lemmas[collocate], together)
            log_dice = 14 + log2(2 * together / apart)
            by_relation[relation].append(Collocation(relation, collocate, list(found.values()), log_dice))
    strongest = []
    for relation, of_relation in sorted(by_relation.items(), key=lambda item: (-len(item[1]), item[0])):
        of_relation.sort(key=lambda collocation: (-collocation.log_dice, collocation.collocate))
        strongest += of_relation[: _MOST_NEARBY if relation == NEARBY else _MOST_OF_A_RELATION]
    return strongest


def _links(usage: Usage, language: str | None) -> Iterator[tuple[str, str]]:
    """The usage's relations with content words."""
    if usage.links is not None:
        links = [(relation, fold(lemma, language)) for relation, lemma in usage.links]
    else:
        links = [(NEARBY, lemma_of(form, language)) for form in _nearby(usage)]
    target = fold(usage.headword.lemma, language)
    for relation, lemma in links:
        is_a_word = lemma[:1].isalpha() and not is_short(lemma, 2 if lemma.isascii() else 0)
        if is_a_word and lemma != target and lemma not in stop_list(language)[0]:
            yield relation, lemma


def _nearby(usage: Usage) -> list[str]:
    before = _CLAUSE_END.split(usage.text[max(usage.start - _WINDOW_CHARACTERS, 0) : usage.start])[-1]
    after = _CLAUSE_END.split(usage.text[usage.end : usage.end + _WINDOW_CHARACTERS])[0]
    return [*words_in(before)[-_WINDOW:], *words_in(after)[:_WINDOW]]
