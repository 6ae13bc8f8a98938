"""The default analyser, which looks each word up without its context."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence

from probekit import Token
from probekit.language import Sieve, has_lemmas, is_known, knows_forms, tokenise
from probekit.language.sentences import split_sentences
from probekit.tokens import fold

#: Measured on treebanks. The method and figures are in docs/evidence.md.
_WEAK = {
    "ko": "Korean words are cut into morphemes with no context, which misses some usages and invents others",
    "zh": "Chinese words are cut by a dictionary, which misses some usages, above all of one character",
}
_LEAST_KNOWN = 0.85


class Simple:
    reads_context = False

    def sentences(self, paragraphs: Sequence[str], language: str | None) -> Iterable[str]:
        return split_sentences(paragraphs, language)

    def tokens(self, sentences: Sequence[str], language: str | None) -> Iterable[Sequence[Token]]:
        return (tokenise(sentence, language) for sentence in sentences)

    def sieve(self, lemmas: Collection[str], language: str | None) -> Sieve | None:
        # In other languages an unknown word's lemma is guessed, by rules whose forms cannot be listed.
        # A subclass too may give other lemmas than those that the sieve lists.
        return Sieve(lemmas) if language == "en" and type(self) is Simple else None

    def screen(self, lemmas: Collection[str], language: str | None) -> Callable[[str], bool]:
        if language not in ("zh", "th"):
            return lambda piece: True
        # Nothing inflects, and looking for the letters is quicker than cutting the words.
        pattern = re.compile("|".join(map(re.escape, lemmas)))
        return lambda piece: bool(pattern.search(fold(piece)))

    def weakness(self, texts: Sequence[str], language: str | None) -> str | None:
        if not knows_forms(language):
            why = f"there are no lemmas for '{language}'" if language else "it has no language"
            why += ", though there are for nb and nn" if language == "no" else ""
            why += " (a code has two letters, as en has)" if language and len(language) == 3 else ""
            return f"Only exact forms were matched, as {why}. A word list can give a column of forms."
        if language in _WEAK:
            return f"With the analyser simple, {_WEAK[language]}."
        forms = (text[token.start : token.end] for text in texts for token in tokenise(text, language))
        known = [is_known(form, language) for form in forms if form.isalpha() and form == form.lower()]
        if has_lemmas(language) and len(known) >= 200 and (share := sum(known) / len(known)) < _LEAST_KNOWN:
            return (
                f"The dictionary for '{language}' lacks {1 - share:.0%} of the words round these usages, so "
                "inflected forms and other spellings may be missed. A word list can give a column of forms."
            )
        return None
