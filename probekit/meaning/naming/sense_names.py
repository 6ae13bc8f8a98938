"""A sense's name: the start of its definition or else its substitutes, followed by its typical phrase."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import count

from probekit.language import neighbours
from probekit.language.dictionary import lemmas_of
from probekit.language.function_words import stop_list
from probekit.meaning.naming.definitions import Match
from probekit.protocols import Definition
from probekit.readers.rows import MISSING
from probekit.tokens import fold
from probekit.usage import Usage

_PARTS = 3
#: In words.
_SHORTEST_GLOSS, _LONGEST_GLOSS = 3, 8
#: The least count and share of a sense's usages in which a typical phrase occurs.
_PHRASE_USAGES, _PHRASE_SHARE = 3, 0.2


def names(
    senses: Sequence[Sequence[Usage]],
    matches: Sequence[Match | None],
    substitutes: Sequence[Mapping[str, str]],
    entry: Sequence[Definition],
    language: str | None,
) -> list[list[str]]:
    """The parts of a name for each of one word's senses, from its matched definition and its substitutes.

    `entry` has all the word's definitions, if there is a dictionary.
    """
    function_words = stop_list(language)[0]
    phrases = [_phrases(usages, function_words, language) for usages in senses]
    in_any_sense = sum(phrases, Counter[str]())
    found = []
    for usages, match, offered, counts in zip(senses, matches, substitutes, phrases, strict=True):
        if match and gives_a_name(match, matches):
            parts = [*_synonym(match.definition, entry), _short_gloss(match.definition, function_words)]
        else:
            parts = _fitting(offered, entry)
        least = max(_PHRASE_USAGES, _PHRASE_SHARE * len(usages))
        typical = [
            phrase
            for phrase, times in counts.most_common(1)
            if times >= least and times > 2 * (in_any_sense[phrase] - times)
        ]
        found.append([*parts[: _PARTS - len(typical)], *typical])
    return found


def inventory_name(keywords: Sequence[str], number: int, taken: Iterable[str]) -> str:
    """Such as "shore / river bank", or "sense 2" if that name is empty or taken."""
    barred = {"", *map(fold, taken)}
    name = " / ".join(keywords[:_PARTS])
    if name not in MISSING and fold(name) not in barred:
        return name
    return next(f"sense {later}" for later in count(number) if f"sense {later}" not in barred)


def gives_a_name(match: Match | None, matches: Iterable[Match | None]) -> bool:
    """A definition that fits several senses names only the one that it fits best."""
    if not match or not match.is_confident:
        return False
    rivals = [other for other in matches if other and other.definition.key == match.definition.key]
    return match is max(rivals, key=lambda rival: rival.chance)


def _fitting(offered: Mapping[str, str], entry: Sequence[Definition]) -> list[str]:
    """A masked model offers whatever fills the slot, as "wrong" and "going" do for "right".

    So antonyms are barred, and where the dictionary knows some substitutes as synonyms, only those are kept.
    """
    synonyms = {fold(word) for definition in entry for word in definition.synonyms}
    antonyms = {fold(word) for definition in entry for word in definition.antonyms}
    lemmas = [lemma for lemma in offered if lemma in synonyms] or [
        lemma for lemma in offered if lemma not in antonyms
    ]
    return [offered[lemma] for lemma in lemmas]


def _synonym(definition: Definition, entry: Sequence[Definition]) -> list[str]:
    """The first synonym, if any, that is neither in the definition nor shared with another sense."""
    shared = {word for other in entry if other.key != definition.key for word in other.synonyms}
    taken = {*shared, *definition.text.split()}
    return [word for word in definition.synonyms if word not in taken and " " not in word][:1]


def _short_gloss(definition: Definition, function_words: frozenset[str]) -> str:
    """The definition's first clause, with no brackets and no article."""
    clause = re.sub(r"\s*\([^)]*\)", "", definition.text).strip("; ").partition(";")[0]
    clause = re.sub(r"^(?:an?|the|to) ", "", clause.strip())
    opening = clause.partition(",")[0].split()
    words = opening if len(opening) >= _SHORTEST_GLOSS else clause.replace(",", "").split()
    if len(words) <= _LONGEST_GLOSS:
        return " ".join(words) or definition.text
    words = words[:_LONGEST_GLOSS]
    while words[1:] and words[-1] in function_words:
        words.pop()
    return " ".join(words) + "…"


def _phrases(usages: Sequence[Usage], function_words: frozenset[str], language: str | None) -> Counter[str]:
    """Counts the bigrams of the target and an adjacent content word."""
    counts: Counter[str] = Counter()
    for usage in usages:
        before = neighbours.before(usage.text, usage.start)[0]
        after = neighbours.after(usage.text, usage.end)[0]
        for neighbour, phrase in ((before, f"{before} {usage.form}"), (after, f"{usage.form} {after}")):
            if usage.rest or not neighbour.isalpha():
                continue
            if function_words.isdisjoint([fold(neighbour), *lemmas_of(neighbour, language)[0]]):
                counts[phrase.lower()] += 1
    return counts
