"""A corpus's size and lemma frequencies, counted during a search."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import filterfalse
from typing import NamedTuple

from probekit.errors import ProbekitError
from probekit.language.dictionary import lemmas_of
from probekit.protocols import GroupOf
from probekit.tokens import UNSPACED, Token, fold, word_pattern, word_spans
from probekit.usage import TextOrigin

#: These limit memory. With more forms than this, the rarer half is discarded.
_MOST_FORMS, _MOST_VALUES = 1_000_000, 1000
_PUNCTUATION_AS_SPACES = bytes.maketrans(b'.,;:!?"()', b" " * 9)


class Counts(NamedTuple):
    """Of some passages: each one's number of words, and their forms, or their lemmas where annotated."""

    words: Sequence[int]
    forms: Counter[str]
    lemmas: Counter[str]

    @staticmethod
    def of(passages: Iterable[tuple[Sequence[str], Sequence[Token]]], language: str | None) -> "Counts":
        sizes, forms, lemmas = [], Counter[str](), Counter[str]()
        for paragraphs, tokens in passages:
            text = " ".join(paragraphs)
            if any(token.lemmas for token in tokens):
                words = [token for token in tokens if word_pattern().search(text, token.start, token.end)]
                lemmas.update(fold(token.lemmas[0], language) for token in words if token.lemmas)
                sizes.append(len(words))
            else:
                forms.update(found := _words_in_any_order(text))
                sizes.append(len(found))
        return Counts(sizes, forms, lemmas)


class Census:
    def __init__(self, language: str | None) -> None:
        self.language = language
        self.words = 0
        #: By metadata key and value, the number of words.
        self.words_by: dict[str, Counter[str]] = defaultdict(Counter)
        #: False if the text is only excerpts around the target words, which give no relative frequency.
        self.is_whole = True
        #: If set, the words of each group are counted too.
        self.group_of: GroupOf | None = None
        self.words_in_group: Counter[Hashable] = Counter()
        self._forms: Counter[str] = Counter()
        self._lemmas: Counter[str] = Counter()

    @staticmethod
    def of_excerpts(texts: Iterable[str], language: str | None) -> "Census":
        census = Census(language)
        census.is_whole = False
        counts = Counts.of((([text], ()) for text in set(texts)), language)
        census.add(counts, [({}, None)] * len(counts.words))
        return census

    def add(self, counts: Counts, passages: Sequence[tuple[Mapping[str, str], TextOrigin | None]]) -> None:
        self._forms.update(counts.forms)
        self._lemmas.update(counts.lemmas)
        for count, (meta, origin) in zip(counts.words, passages, strict=True):
            self.words += count
            if self.group_of and origin:
                # Faulty metadata is reported later, if a usage has it.
                with suppress(ProbekitError):
                    self.words_in_group[self.group_of(meta, origin)] += count
            for key, value in meta.items():
                if len(self.words_by[key]) <= _MOST_VALUES or value in self.words_by[key]:
                    self.words_by[key][value] += count
        if len(self._forms) > _MOST_FORMS:
            self._forms = Counter(dict(self._forms.most_common(_MOST_FORMS // 2)))

    @cached_property
    def lemmas(self) -> Counter[str]:
        """Lemma frequencies. They are cached, so read them only after the last `add`."""
        lemmas = self._lemmas.copy()
        for form, count in self._forms.items():
            lemmas[lemma_of(form, self.language)] += count
        return lemmas


def words_in(text: str) -> list[str]:
    if not text.isascii() and UNSPACED.search(text):
        return [text[start:end] for start, end in word_spans(text)]
    words = []
    for piece in _pieces(text):
        if piece.isalnum():
            words.append(piece)
        else:
            words += word_pattern().findall(piece)
    return words


def _words_in_any_order(text: str) -> list[str]:
    """As `words_in`, with no step in Python for each word."""
    if not text.isascii() and UNSPACED.search(text):
        return words_in(text)
    pieces = _pieces(text)
    others = " ".join(filterfalse(str.isalnum, pieces))
    return [*filter(str.isalnum, pieces), *word_pattern().findall(others)]


def _pieces(text: str) -> list[str]:
    """The pattern is slow, and most words lie between spaces once the usual punctuation is gone."""
    spaced = text.encode(errors="surrogatepass").translate(_PUNCTUATION_AS_SPACES)
    return spaced.decode(errors="surrogatepass").split()


@lru_cache(1 << 16)
def lemma_of(form: str, language: str | None) -> str:
    """The form's likeliest lemma out of context."""
    return fold((lemmas_of(form, language)[0] or (form,))[0], language)
