"""The tagger and parser that is loaded when a word needs a part of speech or a particle."""

from collections.abc import Callable, Iterable, Sequence

from probekit.components import Named
from probekit.errors import Unavailable
from probekit.present.wording import listed
from probekit.protocols import Analyser
from probekit.tokens import Token


class Grammar:
    """It is loaded only when a sentence needs it, so that other searches lose no time."""

    def __init__(self, language: str | None, analyser_for: Callable[[str], Named[Analyser]]) -> None:
        self._language, self._analyser_for = language, analyser_for
        self.analyser: Named[Analyser] | None = None
        #: The words that it was needed for.
        self.words: dict[str, None] = {}

    def tokens(self, sentences: Sequence[str], words: Iterable[str], file: str) -> Iterable[Sequence[Token]]:
        self.words |= dict.fromkeys(words)
        self.analyser = self.analyser or self._loaded(file)
        return self.analyser.component.tokens(sentences, self._language)

    def _loaded(self, file: str) -> Named[Analyser]:
        need = f"Only a tagger or parser can identify the usages of {listed(self.words)} in {file}."
        if not self._language:
            raise Unavailable(f"{need} Give the text's language.")
        analyser = self._analyser_for(self._language)
        try:
            analyser.traits.prepare(True)
        except Unavailable as error:
            cure = "If other files are tagged, their --format reads those alone."
            raise Unavailable(f"{need} {error}\n{cure}") from None
        return analyser
