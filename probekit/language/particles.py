"""Verbs with a separable particle: "gave it up", "schlug … vor"."""

import re

from probekit.language.dictionary import is_headword, is_known, lemmas_of

#: Particles that are written in front of the infinitive, and make another verb of it.
_PREFIXES = {
    "de": "ab an auf aus bei dar durch ein entgegen fern fest fort frei heim her heran heraus herein herum "
    "hervor hin hinaus hinein hinzu hoch los mit nach nieder statt teil um vor voran voraus vorbei wahr weg "
    "weiter wieder zu zurecht zurück zusammen",
    "nl": "aan af bij binnen buiten deel door in langs mee na neer om op over plaats rond samen tegen terug "
    "toe uit vast voor weg",
}
_ENGLISH = "about across along apart around aside away back by down forth in off on out over round through up"
#: English particles that, as a preposition, make no phrase with the verb: "walked up the hill".
DIRECTIONS = ("up", "down", "off")
_CLAUSE_END = re.compile(r"[,;:!?()–—]|\.(?<!\d\.)| (?:und|oder|aber|en|of|maar) ")


def joins_particles(language: str | None) -> bool:
    return language in (*_PREFIXES, "af", "hu", "lb")


def is_usual(particle: str, language: str | None) -> bool:
    return particle in _PREFIXES.get(language or "", "").split()


def base_verb(word: str, language: str | None) -> str | None:
    """A particle verb's base verb, or None for any other word."""
    verb, _, particle = word.partition(" ")
    if language == "en":
        return verb if particle in _ENGLISH.split() else None
    prefixes = sorted(_PREFIXES.get(language or "", "").split(), key=len, reverse=True)
    cuts = [len(prefix) for prefix in prefixes if word.startswith(prefix)]
    # Any word can be a particle, as in kennenlernen. The verb's "zu" then stands inside it.
    if language == "de":
        cuts += [at for at in range(2, len(word) - 2) if _parts_at(word, at)]
    rests = (word[at:] for at in cuts)
    return next((rest for rest in rests if _is_an_infinitive(rest, language)), None)


def _is_an_infinitive(word: str, language: str | None) -> bool:
    """The Dutch dictionary lists many infinitives only as a noun's plural, as "bellen" is of "bel"."""
    return word.endswith("n") and (is_known if language == "nl" else is_headword)(word, language)


def _parts_at(verb: str, at: int) -> bool:
    form = f"{verb[:at]}zu{verb[at:]}"
    return is_known(form, "de") and verb in lemmas_of(form, "de")[0]


def stranded(verb: str, after: str, language: str | None) -> str | None:
    """The particle verb that `verb` is part of, if a particle ends its clause in the text `after` it."""
    first, *later = _CLAUSE_END.split(after)
    # A clause may come in between: "Er schlug einen Plan, den keiner kannte, vor."
    resumed = [clause for clause in later[:2] if len(clause.split()) == 1]
    for last in (word for clause in (first, *resumed) for word in clause.split()[-1:]):
        if _is_an_infinitive(last + verb, language) and base_verb(last + verb, language) == verb:
            return last + verb
    return None
