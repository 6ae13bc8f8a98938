"""Choosing the words to study, when the user names none."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from probekit.analysis.sampling import Reservoir, lots
from probekit.components import Named
from probekit.errors import ProbekitError
from probekit.language import particles
from probekit.language.dictionary import CAPITALISES_NOUNS
from probekit.language.function_words import stop_list
from probekit.language.parts_of_speech import word_class
from probekit.notes import note
from probekit.protocols import Analyser
from probekit.text.scan.blocks import Annotation, Sentences
from probekit.text.scan.finder import with_lemmas
from probekit.tokens import Token, fold, is_short, word_pattern

SENTENCES = 20_000
#: With no list for the language, this many of the text's commonest words are taken for function words.
_COMMONEST = 75
_NAME_SHARE = 0.8


def content_words(
    batches: Iterable[Sentences], analyser: Named[Analyser], language: str | None, count: int
) -> list[str]:
    """The commonest content words."""
    sample = _sample(map(_nodes_alone, batches))
    stop_words, list_name = stop_list(language)
    totals, tagged, content, capitals, stopped = (Counter[str]() for _ in range(5))
    for text, tokens in _analysed(sample, analyser.component, language):
        for token in tokens:
            form = text[token.start : token.end]
            lemma = (token.lemmas or (form,))[0]
            lemma = lemma if language in CAPITALISES_NOUNS else fold(lemma, language)
            totals[lemma] += 1
            tagged[lemma] += bool(token.pos)
            content[lemma] += word_class(token.pos or "") in ("n", "v", "a")
            capitals[lemma] += form[:1].isupper() and language not in CAPITALISES_NOUNS
            stopped[lemma] += not token.pos and not stop_words.isdisjoint((fold(form, language), fold(lemma)))
    has_tags = content.total() > 0 and tagged.total() > totals.total() / 2
    commonest = [] if stop_words or has_tags else [lemma for lemma, _ in totals.most_common(_COMMONEST)]

    def is_content(lemma: str) -> bool:
        if not word_pattern().fullmatch(lemma) or any(letter.isdigit() or letter == "_" for letter in lemma):
            return False
        # A particle verb would need a parser, which the user has not asked for.
        if not has_tags and lemma.islower() and particles.base_verb(lemma, language):
            return False
        if has_tags:
            return content[lemma] > totals[lemma] / 2
        is_a_name = capitals[lemma] >= _NAME_SHARE * totals[lemma]
        is_a_function_word = stopped[lemma] > totals[lemma] / 4 or lemma in commonest
        return not (is_a_name or is_a_function_word or is_short(lemma, 2))

    by_frequency = sorted(totals, key=lambda lemma: (-totals[lemma], lemma))
    words = list(filter(is_content, by_frequency))[:count]
    if not words:
        raise ProbekitError("The text has no content words to take. Is it empty, or very short?")
    if has_tags:
        rule = "that are tagged as a noun, verb or adjective"
    else:
        stops = f"those in {list_name}" if stop_words else f"the commonest {_COMMONEST}"
        names = "" if language in CAPITALISES_NOUNS else ", those that nearly always have a capital"
        rule = (
            f"except for {stops}{names} and very short ones. With no tagger, a function word may be included"
        )
    among = f"a sample of {SENTENCES:,} sentences" if len(sample) == SENTENCES else "the text"
    note(f"With no word list, the {len(words)} commonest lemmas in {among} were taken, {rule}.")
    return words


def _nodes_alone(batch: Sentences) -> Sentences:
    """Only a concordance's nodes are usages."""
    for at, (start, end) in batch.nodes.items():
        batch.texts[at] = batch.texts[at][start:end]
    return batch


def _sample(batches: Iterable[Sentences]) -> list[tuple[str, Annotation | None]]:
    sample = Reservoir[tuple[str, Annotation | None]](SENTENCES)
    for batch in batches:
        keys = lots(0, batch.texts)
        for at in np.flatnonzero(keys >= sample.floor).tolist():
            sample.offer_once(int(keys[at]), (batch.texts[at], batch.annotations.get(at)))
    return sample.in_order()


def _analysed(
    sample: Sequence[tuple[str, Annotation | None]], analyser: Analyser, language: str | None
) -> Iterator[tuple[str, Sequence[Token]]]:
    for text, annotation in sample:
        if annotation:
            yield text, with_lemmas(text, annotation.tokens, language)
    if raw := [text for text, annotation in sample if not annotation]:
        yield from zip(raw, analyser.tokens(raw, language), strict=True)
