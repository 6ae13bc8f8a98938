"""Finding words in sentences: by lemma, by exact form, or by the user's own forms."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from probekit import ProbekitError
from probekit.readers.languages import function_words, has_lemmas
from probekit.tokens import fold, occurrences, word_pattern

#: Bounds the memory for the spellings seen, however large the text.
_MAX_TYPES = 1_000_000
_CAPITALISES_NOUNS = ("de", "lb")


def lemmatiser(language: str | None) -> Callable[[str], str]:
    import simplemma

    if not language or not has_lemmas(language):
        return lambda token: token
    lemmatize = simplemma.Lemmatizer().lemmatize
    return lambda token: lemmatize(
        unicodedata.normalize("NFC", token.replace("\u00ad", "")) or token, language
    )


class WordFinder:
    """A word with forms matches those and itself. With a language, any other also matches by lemma."""

    def __init__(self, words: Mapping[str, Sequence[str]], language: str | None) -> None:
        self._lemma = lemmatiser(language)
        self._nouns_are_capitalised = language in _CAPITALISES_NOUNS
        self._by_form: dict[str, list[str]] = defaultdict(list)
        self._by_lemma: dict[str, list[str]] = defaultdict(list)
        #: Forms of several tokens, such as "take place", under their first token.
        self._phrases: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for word, forms in words.items():
            for form in dict.fromkeys(map(fold, (word, *forms))):
                if not (tokens := word_pattern().findall(form)):
                    raise ProbekitError(f"The word list holds {word!r}, which has no letters to look for.")
                if tokens == [form]:
                    self._by_form[form].append(word)
                else:
                    self._phrases[tokens[0]].append((form, word))
            # The dictionary may spell the lemma itself another way, as with Schloss and Schloß.
            for lemma in {fold(word), fold(self._lemma(word))} if language and not forms else ():
                if lemma.casefold() == fold(word).casefold():
                    self._by_lemma[lemma].append(word)
        self._seen: set[str] = set()
        self._hits: dict[str, list[str]] = {}

    def find(self, sentence: str) -> Iterator[tuple[str, str]]:
        """Each word in the sentence, with the spelling that it has there."""
        tokens = word_pattern().findall(sentence)
        if not self._seen.issuperset(tokens):
            self._learn(tokens)
        for token in filter(self._hits.__contains__, tokens):
            for word in self._hits[token]:
                yield word, token
        for first in self._phrases.keys() & map(fold, tokens) if self._phrases else ():
            for phrase, word in self._phrases[first]:
                yield from ((word, sentence[start:end]) for start, end in occurrences(phrase, sentence))

    def _learn(self, tokens: Sequence[str]) -> None:
        if len(self._seen) > _MAX_TYPES:
            self._seen.clear()
        for token in set(tokens) - self._seen:
            self._seen.add(token)
            by_lemma = self._by_lemma.get(fold(self._lemma(token)), []) if self._by_lemma else []
            words = dict.fromkeys([*self._by_form.get(fold(token), ()), *by_lemma])
            # In German, "schloss" is a verb and no usage of "Schloss".
            if self._nouns_are_capitalised and token.islower():
                words = {word: None for word in words if not word.istitle() or word in by_lemma}
            if words:
                self._hits[token] = list(words)


def span_of(spelling: str, sentence: str) -> tuple[int, int]:
    """Where a spelling that `WordFinder.find` gave first stands."""
    tokens = (match.span() for match in word_pattern().finditer(sentence) if match[0] == spelling)
    return next(tokens, None) or occurrences(spelling, sentence)[0]


def content_words(sentences: Iterable[str], language: str | None, count: int) -> list[str]:
    """The commonest lemmas that look like neither function words nor names. No tagger is used."""
    spellings: Counter[str] = Counter()
    for sentence in sentences:
        spellings.update(word_pattern().findall(sentence))
        if len(spellings) > _MAX_TYPES:
            spellings = Counter(dict(spellings.most_common(_MAX_TYPES // 4)))
    lemma_of = lru_cache(None)(lemmatiser(language))
    totals: Counter[str] = Counter()
    capitalised: Counter[str] = Counter()
    shown: dict[str, str] = {}
    for spelling, occurs in spellings.most_common(max(50 * count, 20_000)):
        lemma = fold(lemma_of(spelling))
        shown.setdefault(lemma, lemma_of(spelling) if language in _CAPITALISES_NOUNS else lemma)
        totals[lemma] += occurs
        capitalised[lemma] += occurs * (spelling[0].isupper() and language not in _CAPITALISES_NOUNS)
    common = function_words(language) or [lemma for lemma, _ in totals.most_common(75)]
    excluded = {fold(form).casefold() for word in common for form in (word, lemma_of(word))}
    return [
        shown[lemma]
        for lemma, total in totals.most_common()
        if len(lemma) > 2
        and not any(character.isdigit() or character == "_" for character in lemma)
        and lemma.casefold() not in excluded
        and capitalised[lemma] < 0.8 * total
    ][:count]
