"""What simplemma and wordfreq know about a language."""

from collections.abc import Iterable
from itertools import islice

from probekit.tokens import word_pattern

_FUNCTION_WORDS = 150


def has_lemmas(language: str | None) -> bool:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return language in SUPPORTED_LANGUAGES


def function_words(language: str | None) -> list[str]:
    """The language's commonest words, which stand in for a stop list."""
    import wordfreq

    known = language in wordfreq.available_languages()
    return list(wordfreq.top_n_list(language or "", _FUNCTION_WORDS)) if known else []


def looks_foreign(texts: Iterable[str], language: str | None) -> bool:
    """In its own language, about half of any text is function words."""
    common = set(function_words(language))
    words = [word for text in islice(texts, 300) for word in word_pattern().findall(text.casefold())]
    return bool(common) and len(words) >= 50 and sum(word in common for word in words) < 0.15 * len(words)
