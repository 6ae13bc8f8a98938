"""Headwords without a dictionary's marks. The number in bank² is one, and that in B2 or catch-22 is not."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from probekit.notes import note
from probekit.tokens import fold, is_short
from probekit.usage import Headword

_NUMBER = r"(?P<number>[1-9¹²³⁴-⁹₁-₉]|(?<![^\W_])(?:I{1,3}|IV|VI{0,3})\b)"
_AFTER = re.compile(rf"(?P<bare>\D+?)[ _#^:.-]?[(\[]?{_NUMBER}[)\]]?")
_BEFORE = re.compile(rf"{_NUMBER}(?:[.)] ?|(?<![IV]) ?)(?P<bare>\D+)")
#: Signs for an obsolete or unattested word, stress marks, and syllable breaks in the Latin script.
_MARKS = re.compile(r"^[†‡*]+ ?(?=[^\W\d])|[ˈˌ]|(?<=[A-Za-zÀ-ž])[·‧|](?=[A-Za-zÀ-žˈˌ])")
_WITH_POS = re.compile(r"(.+), ?((?:n|v|adj|adv)\.|noun|verb|adjective|adverb)")


class Headed(NamedTuple):
    """A sense under its headword as the dictionary spells it, with any text that should contain the word."""

    word: str
    key: str
    text: str


def unmarked(word: str, language: str | None) -> Headword:
    """`harbour` for `†har·bour`, and `bank` with its part of speech for `bank, n.`."""
    found = _WITH_POS.fullmatch(word)
    lemma, pos = found.groups() if found else (word, None)
    # In Catalan and Occitan, a middle dot is part of the spelling.
    lemma = _MARKS.sub(lambda mark: "·" if mark[0] == "·" and language in ("ca", "oc") else "", lemma)
    if lemma != word:
        note("Headwords are read without marks such as those in †word, ˈword, head·word and 'word, n.'.")
    return Headword(lemma, pos)


def parted(word: str) -> tuple[str, str]:
    """The word without what may be a homograph's number, and that number in plain characters."""
    found = _AFTER.fullmatch(word) or _BEFORE.fullmatch(word)
    return (found["bare"], fold(found["number"]).upper()) if found else (word, "")


def unnumbered(senses: Sequence[Headed], is_wanted: Callable[[str], bool]) -> list[Headed]:
    """Homographs become one word. If they share a key, each of their keys gets the number in front: `2.1`."""
    numbers = defaultdict(set)
    for bare, number in map(parted, {sense.word for sense in senses}):
        numbers[bare].add(number)
    shown = {sense.word for sense in senses if fold(sense.word) in fold(sense.text)}
    homographs = {
        word: (bare, number)
        for word in {sense.word for sense in senses} - shown
        for bare, number in [parted(word)]
        if number and is_wanted(bare) and _is_a_homograph(word, bare, numbers[bare])
    }
    if homographs:
        note(f"Numbered homographs, such as {min(homographs)}, are read as one word with no number.")
    keyed = {(sense.word, fold(sense.key)) for sense in senses if sense.key}
    keys = Counter((homographs.get(word, (word,))[0], key) for word, key in keyed)
    clashing = {word for (word, _), count in keys.items() if count > 1}

    def renamed(sense: Headed) -> Headed:
        bare, number = homographs.get(sense.word, (sense.word, ""))
        needs_number = number and sense.key and bare in clashing
        return Headed(bare, f"{number}.{sense.key}" if needs_number else sense.key, sense.text)

    return list(map(renamed, senses))


def _is_a_homograph(word: str, bare: str, numbers: set[str]) -> bool:
    """Brackets mark a homograph, as does a superscript except in units like m². Others must form a series."""
    if re.search(r"[)\]]", word) or (re.search("[¹²³⁴-⁹]", word) and not is_short(bare, 2)):
        return True
    is_a_series = ("¹" in word or {"1", "2"} <= numbers or {"I", "II"} <= numbers) and "" not in numbers
    return is_a_series and " " not in bare and not (bare.isupper() and is_short(bare, 2))
