"""A spaCy pipeline, for parts of speech, lemmas in context and the links from particles to verbs."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from typing import Any

from probekit import ProbekitError, Provenance, Token, option
from probekit.language import (
    CAPITALISES_NOUNS,
    has_lemmas,
    is_homograph,
    is_known,
    lemmas_of,
    placed_in,
    tokenise,
    visible,
)
from probekit.language.sentences import split_sentences
from probekit.tokens import UNSPACED, fold
from probekit_plugins.analysers.spacy_files import find
from probekit_plugins.citations import cited

_PARTICLE_RELATIONS = ("prt", "svp", "compound:prt")
#: A form that no dictionary has is taken to keep this many of its lemma's first letters.
_STEM_LETTERS = 3


@dataclass
class SpacyModel:
    model: str = option(
        doc="A language's code, a model such as en_core_web_sm, or its folder.", may_be_path=True
    )

    citations = cited("honnibal2020")

    @property
    def languages(self) -> Sequence[str]:
        return [self._pipeline.lang] if self._pipeline.lang != "xx" else []

    @property
    def links_particles(self) -> bool:
        return bool(self._pipeline.has_pipe("parser"))

    def prepare(self, download: bool) -> None:
        _ = self._pipeline if download else find(self.model, download=False)

    def provenance(self) -> Provenance:
        if "_pipeline" not in vars(self):
            return Provenance()
        model = "{lang}_{name} {version}".format_map(self._pipeline.meta)
        return Provenance(version=f"{model}, spaCy {version('spacy')}")

    def sentences(self, paragraphs: Sequence[str], language: str | None) -> Iterable[str]:
        # The parser could do this too, but only by reading every sentence.
        return split_sentences(paragraphs, language)

    def tokens(self, sentences: Sequence[str], language: str | None) -> Iterator[Sequence[Token]]:
        # Models were trained on straight apostrophes, and on no marks of emphasis.
        plain = (re.sub(r"\b_(?=\w)|(?<=\w)_\b", " ", visible(text)).replace("’", "'") for text in sentences)
        for text, document in zip(sentences, self._pipeline.pipe(plain, batch_size=64), strict=True):
            words = [word for word in document if not word.is_space]
            place = {word.i: at for at, word in enumerate(words)}
            tokens = [
                Token(
                    word.idx,
                    word.idx + len(word),
                    _lemmas(word, self._pipeline.lang),
                    word.pos_ or None,
                    place.get(word.head.i) if word.dep_ in _PARTICLE_RELATIONS else None,
                    _other_case(word, self._pipeline.lang),
                    place.get(word.head.i) if word.head != word else None,
                    word.dep_,
                )
                for word in words
            ]
            yield placed_in(text, tokens)

    def screen(self, lemmas: Collection[str], language: str | None) -> Callable[[str], bool]:
        """Passes a dictionary's forms of the lemmas, and unknown forms that start as one of them does."""
        stems = tuple({lemma[: 1 if UNSPACED.match(lemma) else _STEM_LETTERS] for lemma in lemmas})

        def may_hold(piece: str) -> bool:
            if not has_lemmas(language):
                return language != "zh" or any(stem in fold(piece) for stem in stems)
            for token in tokenise(piece, language):
                form = fold(piece[token.start : token.end], language)
                for part in {form, *re.split(r"[-'./]", form)}:
                    likely, unlikely = lemmas_of(part, language)
                    known = {fold(lemma, language) for lemma in (part, *likely, *unlikely, *token.lemmas)}
                    if any(lemma in lemmas for lemma in known) or _may_inflect(part, lemmas, stems, language):
                        return True
            return False

        return may_hold

    @cached_property
    def _pipeline(self) -> Any:
        import spacy

        try:
            return spacy.load(find(self.model, download=True), exclude=["ner"])
        except (AttributeError, ImportError, OSError, ValueError) as error:
            raise ProbekitError(f"spaCy cannot load '{self.model}': {error}") from None


def _may_inflect(form: str, lemmas: Collection[str], stems: tuple[str, ...], language: str | None) -> bool:
    """The dictionary gives French "porte" one lemma, and so hides that it is also a form of "porter"."""
    if not form.startswith(stems):
        return False
    roots = (lemma[: max(len(lemma) - 2, _STEM_LETTERS)] for lemma in lemmas)
    return not is_known(form, language) or (language != "en" and any(map(form.startswith, roots)))


def _other_case(word: Any, language: str) -> tuple[str, ...]:
    """At a German sentence's start, the verb that a noun could be, or the noun that a verb could."""
    if language not in CAPITALISES_NOUNS or word.i or word.pos_ not in ("NOUN", "PROPN", "VERB"):
        return ()
    readings, is_noun = lemmas_of(word.text, language, True)[0], word.pos_ != "VERB"
    return tuple(reading for reading in readings if reading[:1].isupper() != is_noun) if readings[1:] else ()


def _lemmas(word: Any, language: str) -> tuple[str, ...]:
    """The model's lemma, or the dictionary's where the model invents one or leaves a form as it is."""
    lemma = word.lemma_.partition("+")[0] if language == "ko" else word.lemma_
    if not has_lemmas(language) or not fold(word.text, language).isalpha():
        return (lemma,) if lemma else ()
    if language == "en" and word.tag_ in ("JJ", "NN") and is_homograph(word.text):
        return (word.lower_,)
    likely, unlikely = lemmas_of(word.text, language, word.is_sent_start)
    if language in CAPITALISES_NOUNS:
        is_noun = word.pos_ in ("NOUN", "PROPN")
        likely = tuple(lemma for lemma in likely if lemma[:1].isupper() == is_noun) or likely
    listed = {fold(lemma, language): lemma for lemma in (*likely, *unlikely)}
    if language == "en" and word.tag_ == "NNS" and word.lower_.endswith("ves"):
        lemma = next((lemma for lemma in likely + unlikely if lemma.endswith(("f", "fe"))), lemma)
    if spelling := listed.get(fold(lemma, language)):
        return (spelling,)
    is_invented = not is_known(lemma, language) or fold(lemma) == fold(word.text)
    return (lemma, likely[0]) if is_invented and is_known(word.text, language) else (lemma or likely[0],)
