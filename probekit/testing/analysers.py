"""Checks for analysers."""

import re
from collections.abc import Sequence
from itertools import pairwise

from probekit.testing.base import Checks, require
from probekit.tokens import Token, fold, word_pattern

_AWKWARD = ("?", "a", "🙂 x", "Cafe\u0301 <b>", "x" * 300, "東京 3.5 ’")


class AnalyserChecks(Checks):
    """For another language, set `language` and `paragraphs`."""

    kind = "analyser"
    language = "en"
    paragraphs: Sequence[str] = (
        "The banks were shut. She gave it up, and didn't come back!",
        "A heading with no full stop",
    )

    def _sentences(self) -> list[str]:
        return list(self.subject.sentences(self.paragraphs, self.language))

    def _tokens(self, sentences: Sequence[str]) -> list[list[Token]]:
        return [list(tokens) for tokens in self.subject.tokens(sentences, self.language)]

    def test_sentences_lose_no_text(self) -> None:
        sentences = self._sentences()
        require(
            all(sentence and sentence == sentence.strip() for sentence in sentences),
            "A sentence is empty, or has spaces round it.",
        )
        require(
            all(any(sentence in text for text in self.paragraphs) for sentence in sentences),
            "A sentence is not as written.",
        )
        letters = ("".join("".join(texts).split()) for texts in (sentences, self.paragraphs))
        require(len(set(letters)) == 1, "The sentences should hold all of the text, in order.")

    def test_tokens_lie_in_order_and_cover_the_words(self) -> None:
        sentences = [*self._sentences(), *_AWKWARD]
        analysed = self._tokens(sentences)
        require(len(analysed) == len(sentences), "tokens() should give one list for each sentence.")
        for text, tokens in zip(sentences, analysed, strict=True):
            require(
                all(isinstance(token, Token) for token in tokens),
                "tokens() should give probekit.Token objects.",
            )
            require(
                all(0 <= t.start < t.end <= len(text) for t in tokens), f"A token lies outside {text!r:.60}."
            )
            require(
                all(a.start <= b.start for a, b in pairwise(tokens)),
                f"Tokens are out of order in {text!r:.60}.",
            )
            covered = {at for token in tokens for at in range(token.start, token.end)}
            starts = {word.start() for word in word_pattern().finditer(text)}
            require(starts <= covered, f"A word of {text!r:.60} is in no token. Do offsets count characters?")
            require(all(isinstance(t.lemmas, tuple) for t in tokens), "A token's lemmas should be a tuple.")

    def test_a_sentence_does_not_depend_on_the_others(self) -> None:
        sentences = self._sentences()
        alone = [self._tokens([sentence])[0] for sentence in sentences]
        require(self._tokens(sentences) == alone, "A sentence's tokens change with the sentences beside it.")

    def test_particles_point_at_tokens(self) -> None:
        for tokens in self._tokens(self._sentences()):
            for at, token in enumerate(tokens):
                if token.particle_of is not None:
                    require(
                        self.named.traits.links_particles,
                        "It links particles, so set links_particles = True.",
                    )
                    require(
                        token.particle_of in set(range(len(tokens))) - {at}, f"{token} points at no verb."
                    )

    def test_without_context_a_piece_is_read_alone(self) -> None:
        for text in () if self.named.traits.reads_context else self._sentences():
            pieces = [piece for piece in text.split() if piece.islower()]
            alone = [token.lemmas for tokens in self._tokens(pieces) for token in tokens]
            together = [token.lemmas for token in self._tokens([" ".join(pieces)])[0]] if pieces else []
            require(alone == together, "Its lemmas depend on the context, so set reads_context = True.")

    def test_the_screen_passes_every_lemma(self) -> None:
        screen, sentences = self.named.traits.screen, self._sentences()
        for text, tokens in zip(sentences, self._tokens(sentences), strict=True) if screen else ():
            for lemma in (fold(lemma, self.language) for token in tokens for lemma in token.lemmas):
                if screen and re.fullmatch(r"\w+", lemma):
                    passes = screen({lemma}, self.language)
                    require(any(map(passes, text.split(" "))), f"The screen hides '{lemma}' in {text!r:.60}.")
