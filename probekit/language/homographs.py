"""English forms that may be an inflected verb or a separate word: "interesting", "building", "saw"."""

from typing import Literal

from probekit.language import neighbours
from probekit.language.english_tables import table

_DEGREES = ("very", "too", "quite", "most", "more", "rather", "how", "less", "extremely", "pretty")
_SUBJECTS = ("i", "he", "she", "we", "they", "who", "you")
_HAVE = ("have", "has", "had", "having", "i've", "we've", "they've", "you've")
_BE = ("am", "is", "are", "was", "were", "be", "been", "i'm", "we're", "they're", "you're")
_BEFORE_AN_INFINITIVE = ("to", "will", "would", "can", "could", "must", "should", "might", "may", "shall")
_OBJECT_PRONOUNS = ("me", "him", "us", "them", "itself", "himself", "themselves")
_OBJECTS = (*neighbours.DETERMINERS, "her", *_OBJECT_PRONOUNS)
_OPEN_A_NOUN_PHRASE = frozenset((*neighbours.DETERMINERS, "her", "this", "that", "one", "each", "some"))


def is_homograph(form: str) -> bool:
    return form.lower() in table("homographs") and form.lower() not in _BE


def is_surely_a_verb(text: str, start: int, end: int) -> bool:
    """Whether it has a pronoun for its subject, or an object. "A red rose the size of a plate" has none."""
    before = [word.lower() for word in neighbours.before(text, start)[:3]]
    following = neighbours.after(text, end)[0].lower()
    if before[0] in _SUBJECTS or following in _OBJECT_PRONOUNS:
        return True
    return following in _OBJECTS and _OPEN_A_NOUN_PHRASE.isdisjoint(before)


def reading(text: str, start: int, end: int) -> Literal["own", "verb", ""]:
    """Decided by the neighbouring words, or else by the form's usual reading. Empty if neither decides."""
    form = text[start:end].lower()
    pos, is_usually_own = table("homographs")[form]
    last = neighbours.before(text, start)[0].lower().replace("’", "'")
    following = neighbours.after(text, end)[0].lower()
    is_regular = form.endswith(("ing", "ed", "en"))
    is_an_infinitive = last in _BEFORE_AN_INFINITIVE and not is_regular
    if last in neighbours.DETERMINERS or last in _DEGREES or is_an_infinitive:
        return "own"
    if form.endswith("ing"):
        follows_a_verb_cue = last in _BE and pos == "n" and bool(following)
    else:
        follows_a_verb_cue = last in _SUBJECTS or (last in _HAVE and not (is_usually_own and is_regular))
    if follows_a_verb_cue or following in _OBJECTS:
        return "verb"
    return "own" if is_usually_own else ""
