"""Hits that are spelled like the wanted word and are another: a name, an adjective, a particle verb."""

from probekit.language import homographs, names, neighbours, particles
from probekit.language.matching import COUNTED, Matcher
from probekit.text.scan.hits import Match
from probekit.tokens import fold

_INSIDE_A_DUTCH_VERB = ("te", "zal", "zou", "kan", "moet", "wil", "gaat", "heeft")


class LookAlikes:
    """Settles them by the words next to them. That costs little, since few spellings are in doubt."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher, self._language = matcher, matcher.language

    def is_in_doubt(self, match: Match) -> bool:
        doubts = (self._may_be_a_name, self._is_a_homograph, self._may_have_a_particle)
        return match.doubt == "name" or any(holds(match) for holds in doubts)

    def settled(self, match: Match, text: str, start: int, is_tagged: bool, is_linked: bool) -> Match:
        """What the match is in this sentence. Where it has tags or links, those have decided already."""
        end, word = start + len(match.form), self._matcher.targets[match.target].word
        if match.doubt == "name":
            is_name = names.is_name(text, start, end, self._language, is_tagged_so=True)
            return match if is_name else match._replace(doubt="")
        if not is_tagged and self._may_be_a_name(match) and names.is_name(text, start, end, self._language):
            return match._replace(doubt="name", other="")
        if not is_tagged and self._is_a_homograph(match):
            return _by_reading(match, word, text, start)
        if not is_linked and self._may_have_a_particle(match):
            verb = particles.stranded(word, text[end:], self._language)
            before = neighbours.before(text, start)
            if self._language == "nl" and before[0] in _INSIDE_A_DUTCH_VERB:
                verb = verb or particles.stranded(word, before[1], self._language)
            return match._replace(doubt="other word", other=verb) if verb else match
        return match

    def _is_common(self, match: Match) -> bool:
        return self._matcher.is_common[match.target] and match.doubt in (*COUNTED, "unlikely")

    def _may_be_a_name(self, match: Match) -> bool:
        return self._is_common(match) and match.form.istitle()

    def _is_a_homograph(self, match: Match) -> bool:
        return self._language == "en" and self._is_common(match) and homographs.is_homograph(match.form)

    def _may_have_a_particle(self, match: Match) -> bool:
        word = self._matcher.targets[match.target].word
        is_a_verb = self._is_common(match) and word.islower() and word.endswith("n")
        # Only a finite verb leaves its particle behind.
        is_a_participle = fold(match.form).startswith("ge") and not word.startswith("ge")
        return particles.joins_particles(self._language) and is_a_verb and not is_a_participle


def _by_reading(match: Match, word: str, text: str, start: int) -> Match:
    """The very form that was asked for is left out only on evidence. With none, it stays in doubt."""
    end, is_the_form = start + len(match.form), match.form.lower() == word
    reading = homographs.reading(text, start, end)
    if reading == ("own" if is_the_form else "verb"):
        return match._replace(doubt="", other="")
    if is_the_form and homographs.is_surely_a_verb(text, start, end):
        return match._replace(doubt="other word", other="a verb's form")
    if not is_the_form and reading == "own":
        return match._replace(doubt="other word", other="a word of its own")
    return match
