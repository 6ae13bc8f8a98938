"""Finding the wanted words in a block of text.

If the analyser has a sieve, only the paragraphs that pass it are split into sentences. Most of what is left
is spellings that were seen before. So each piece, which is what lies between two spaces, is looked at once,
and a sentence is analysed whole only if one of its pieces needs the others.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from probekit.components import Named
from probekit.language.census import Counts
from probekit.language.matching import Hit, Matcher
from probekit.language.words import tokenise
from probekit.protocols import Analyser, Array
from probekit.text.scan.blocks import Annotation, Sentences, Text
from probekit.text.scan.hits import Hits, Match
from probekit.text.scan.look_alikes import LookAlikes
from probekit.text.scan.pieces import Pieces, starts_of
from probekit.text.scan.splitter import Splitter
from probekit.tokens import Token

#: Bounds the memory for the pieces seen, however large the text.
_MAX_PIECES = 500_000
_LONGEST_REMEMBERED = 40
_NOTHING, _NEEDS_ITS_SENTENCE = 0, 1
#: Put before a piece, to see how it is read when it opens no sentence.
_ANY_WORD = "x "
#: A hit's start and the number of its match, alone or after its sentence's position in the batch.
_Hits = tuple[tuple[int, int], ...]
_Row = tuple[int, int, int]


class _Verdicts(dict[str, int]):
    def __init__(self, judge: Callable[[str], int]) -> None:
        self._judge = judge

    def __missing__(self, piece: str) -> int:
        verdict = self._judge(piece)
        if len(piece) <= _LONGEST_REMEMBERED:
            self[piece] = verdict
        return verdict


class Found(NamedTuple):
    sentences: Sentences
    hits: Hits
    counts: Counts | None


class Finder:
    """What it finds in a text does not depend on the texts before, so several processes can each have one."""

    def __init__(self, matcher: Matcher, analyser: Named[Analyser], counts_words: bool) -> None:
        self.matcher, self.analyser, self._counts_words = matcher, analyser, counts_words
        self._tokens, self._language = analyser.component.tokens, matcher.language
        self._reads_context, self._links = analyser.traits.reads_context, analyser.traits.links_particles
        self.splitter = Splitter(analyser.component, self._language)
        screen, words = analyser.traits.screen, matcher.first_words
        self._may_hold = screen(words, self._language) if screen else lambda piece: True
        self._sift = analyser.traits.sieve(words, self._language) if words else None
        self._matches: list[Match] = []
        self._numbers: dict[Match, int] = {}
        self._look_alikes = LookAlikes(matcher)
        #: For each match, whether it may be a look-alike.
        self._is_in_doubt: list[bool] = []
        self._forget()

    def __reduce__(self) -> tuple[Any, ...]:
        return Finder, (self.matcher, self.analyser, self._counts_words)

    def __call__(self, text: Text) -> Found:
        batch = self.splitter.sentences(text, self._sift)
        is_raw = np.ones(len(batch.texts), bool)
        is_raw[list(batch.annotations)] = False
        raw = np.flatnonzero(is_raw & self._sift(batch.texts) if self._sift and is_raw.any() else is_raw)
        found, whole = [], []
        if pieces := Pieces.of([batch.texts[at] for at in raw.tolist()]):
            quick, needed = self._by_pieces(pieces)
            found.append(np.stack([raw[quick[0]], *quick[1:]]))
            whole = raw[needed].tolist()
        slow = list(self._by_sentences(batch, whole))
        rows = np.concatenate([*found, np.array(slow, np.int64).reshape(-1, 3).T], axis=1)
        sentences, starts, matches = rows[:, np.argsort(rows[0], kind="stable")] if slow else rows
        hits = Hits(sentences, starts, matches, self._matches)
        self._settle_look_alikes(batch, hits)
        counts = Counts.of(text.passages(), self._language) if self._counts_words else None
        return Found(batch, hits.renumbered(), counts)

    def _settle_look_alikes(self, batch: Sentences, hits: Hits) -> None:
        for at in np.flatnonzero(np.array(self._is_in_doubt, bool)[hits.matches]).tolist():
            sentence, match = int(hits.sentences[at]), self._matches[hits.matches[at]]
            annotation = batch.annotations.get(sentence)
            is_tagged = any(token.pos for token in annotation.tokens) if annotation else self._reads_context
            text, is_linked = batch.texts[sentence], annotation.linked if annotation else self._links
            hits.matches[at] = self._number(
                self._look_alikes.settled(match, text, int(hits.starts[at]), is_tagged, is_linked)
            )

    def _judge(self, piece: str) -> int:
        """A piece's verdict: one of the two above, or the number of the hits that it always holds."""
        if not piece or not self._may_hold(piece):
            return _NOTHING
        if self._reads_context:
            return _NEEDS_ITS_SENTENCE
        [tokens] = self._tokens([piece], self._language)
        if not self.matcher.may_start(piece, tokens):
            return _NOTHING
        hits = self._numbered(piece, self.matcher.hits(piece, tokens, False))
        if self.matcher.may_go_on(piece, tokens) or (hits and hits != self._inside_a_sentence(piece, hits)):
            return _NEEDS_ITS_SENTENCE
        if hits and hits not in self._known_hits:
            self._known_hits[hits] = len(self._counts)
            self._counts.append(len(hits))
            self._hits += hits
        return self._known_hits.get(hits, _NOTHING)

    def _inside_a_sentence(self, piece: str, hits: _Hits) -> _Hits:
        if piece == piece.lower():
            return hits
        [tokens] = self._tokens([text := _ANY_WORD + piece], self._language)
        later = self._numbered(text, self.matcher.hits(text, tokens, False))
        return tuple((start - len(_ANY_WORD), match) for start, match in later)

    def _forget(self) -> None:
        self._verdicts = _Verdicts(self._judge)
        self._known_hits: dict[_Hits, int] = {}
        #: How many hits each verdict has, and all of them in a row as a start and a match.
        self._counts = [0, 0]
        self._hits: list[tuple[int, int]] = []

    def _verdicts_of(self, pieces: Sequence[str]) -> Array:
        if len(self._verdicts) > _MAX_PIECES:
            self._forget()
        passes = self._sift(pieces) if self._sift else np.ones(len(pieces), bool)
        verdicts = np.full(len(pieces), _NOTHING)
        verdicts[passes] = list(map(self._verdicts.__getitem__, compress(pieces, passes.tolist())))
        return verdicts

    def _by_pieces(self, pieces: Pieces) -> tuple[Array, Array]:
        """The hits that pieces settle, as three rows, and the sentences that they do not settle."""
        verdicts = self._verdicts_of(pieces.distinct)
        places = np.flatnonzero(verdicts.astype(bool).take(pieces.kinds))
        verdicts, sentences = verdicts[pieces.kinds[places]], pieces.sentences_of(places)
        is_unsettled = np.zeros(len(pieces.sentence_starts), bool)
        is_unsettled[sentences[verdicts == _NEEDS_ITS_SENTENCE]] = True
        # A piece may hold several hits, so from here on each piece is repeated once for each.
        counts = np.array(self._counts)
        hit_counts = np.where(is_unsettled[sentences], 0, counts[verdicts])
        places, sentences = np.repeat(places, hit_counts), np.repeat(sentences, hit_counts)
        first_rows = np.repeat(starts_of(counts)[verdicts], hit_counts)
        rank_in_piece = np.arange(len(places)) - np.repeat(starts_of(hit_counts), hit_counts)
        offsets, matches = np.array(self._hits, np.int64).reshape(-1, 2)[first_rows + rank_in_piece].T
        starts = pieces.starts[places] - pieces.sentence_starts[sentences] + offsets
        return np.stack([sentences, starts, matches]), np.flatnonzero(is_unsettled)

    def _by_sentences(self, batch: Sentences, raw: Sequence[int]) -> Iterator[_Row]:
        analysed = self._tokens([batch.texts[at] for at in raw], self._language) if raw else ()
        for at, tokens in zip(raw, analysed, strict=True):
            yield from self._in_sentence(batch, at, Annotation(tokens, self._links), self._reads_context)
        for at, (tokens, linked) in batch.annotations.items():
            annotation = Annotation(with_lemmas(batch.texts[at], tokens, self._language), linked)
            yield from self._in_sentence(batch, at, annotation, any(token.lemmas for token in tokens))

    def _in_sentence(self, batch: Sentences, at: int, annotation: Annotation, in_context: bool) -> list[_Row]:
        text, (tokens, linked) = batch.texts[at], annotation
        hits = self.matcher.hits(text, tokens, in_context and self.matcher.by_lemma, linked)
        if hits and any(token.relation for token in tokens):
            batch.parsed[at] = tokens
        return [(at, *hit) for hit in self._numbered(text, hits)]

    def _numbered(self, text: str, hits: Sequence[Hit]) -> _Hits:
        matches = (Match.of(text, hit) for hit in hits)
        return tuple((start, self._number(match)) for start, match in matches)

    def _number(self, match: Match) -> int:
        if self._numbers.setdefault(match, len(self._matches)) == len(self._matches):
            self._matches.append(match)
            self._is_in_doubt.append(self._look_alikes.is_in_doubt(match))
        return self._numbers[match]


def with_lemmas(text: str, tokens: Sequence[Token], language: str | None) -> Sequence[Token]:
    """A token that its corpus gives no lemma gets the dictionary's."""
    if all(token.lemmas for token in tokens):
        return tokens
    words = {word.start: word for word in tokenise(text, language)}

    def lemmatised(token: Token) -> Token:
        word = words.get(token.start)
        # Brown's "bank's" is one token, of which the word is the first part.
        fits = word and (word.end == token.end or text[word.end : token.end] in ("'s", "’s", "'"))
        return token._replace(end=word.end, lemmas=word.lemmas) if word and fits else token

    return [token if token.lemmas else lemmatised(token) for token in tokens]
