"""Finding the target words among a sentence's tokens, wherever the tokens came from."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from probekit.language import particles
from probekit.language.dictionary import (
    CAPITALISES_NOUNS,
    citations,
    is_capitalised,
    is_known,
    is_lower_case_word,
    spellings,
)
from probekit.language.parts_of_speech import AFFIX, is_known_tag, is_name, word_class
from probekit.language.targets import GAP, Target, differ_in_marks
from probekit.tokens import UNSPACED, Token, fold, respell

MAX_GAP_WORDS = 6
#: Places inside a word at which a tokeniser may split it.
_MAY_PART = re.compile(rf"(?=\W|n't)|(?<=\W)|(?={UNSPACED.pattern}|[가-힣])|(?<={UNSPACED.pattern})")

Doubt = Literal[
    "", "rival", "guessed", "untagged", "apart", "unlikely", "other lemma", "other tag", "unknown tag", "gap",
    "name", "other word",
]  # fmt: skip
#: A hit with one of these is a usage. Any other is a near miss, which is only reported.
COUNTED = ("", "rival", "guessed")
#: Only a tagger or parser can decide these: a part of speech, or a verb that may have a particle.
NEED_GRAMMAR = ("untagged", "apart")
#: For each token, the folded spellings that match it, and whether each is its form rather than its lemma.
_Keys = Sequence[dict[str, bool]]


class Hit(NamedTuple):
    #: The position among the targets.
    target: int
    spans: tuple[tuple[int, int], ...]
    doubt: Doubt = ""
    #: The other lemma or tag that the doubt is about.
    other: str = ""


class _Entry(NamedTuple):
    target: int
    by_lemma: bool
    doubt: Doubt = ""


class Matcher:
    def __init__(self, targets: Sequence[Target], language: str | None, by_lemma: bool = True) -> None:
        self.targets, self.language, self.by_lemma = targets, language, by_lemma
        self._entries: dict[str, list[_Entry]] = defaultdict(list)
        #: The prefixes of targets that have several tokens.
        self._starts: set[str] = set()
        #: The same, for targets that contain a space.
        self._phrase_starts: set[str] = set()
        #: By base verb: the position and particle of each target that is a particle verb.
        self._particles: dict[str, list[tuple[int, str]]] = defaultdict(list)
        #: Whether each target is an ordinary word, so that a name with its spelling is left out.
        self.is_common = [by_lemma and _is_common(target, language) for target in targets]
        self._capitals = [is_capitalised(respell(target.word), language) for target in targets]
        self._keys = lru_cache(1 << 16)(self._keys_of)
        for index, target in enumerate(targets):
            inflects = by_lemma and not target.forms
            listed = {fold(form, language) for form in (target.word, *target.forms)}
            for key in citations(target.word, language) if inflects else listed:
                # Folding has spelled the mark for a gap as three full stops.
                self._add(key := key.replace(" ... ", f" {GAP} "), _Entry(index, inflects))
                if inflects and (verb := particles.base_verb(key, language)):
                    particle = key.rpartition(" ")[2] if " " in key else key.removesuffix(verb)
                    self._particles[verb] += [] if self._capitals[index] else [(index, particle)]
                    # A parser often fails to link an unusual particle.
                    if " " not in key and not particles.is_usual(particle, language):
                        self._add(f"{verb} {GAP} {particle}", _Entry(index, inflects, "gap"))
                elif " " in key and GAP not in key:
                    self._add(key.replace(" ", f" {GAP} ", 1), _Entry(index, inflects, "gap"))
                    others, _, last = key.rpartition(" ")
                    # A finite verb comes first, where the infinitive is last: "freut sich".
                    ends_in_a_verb = target.word.rpartition(" ")[2].islower()
                    if inflects and ends_in_a_verb and particles.joins_particles(language):
                        self._add(f"{last} {GAP} {others}", _Entry(index, inflects, "gap"))
        self._firsts = self._starts | self._entries.keys() | self._particles.keys()
        self._phrase_starts |= self._particles.keys()

    def __reduce__(self) -> tuple[object, ...]:
        return Matcher, (self.targets, self.language, self.by_lemma)

    @property
    def first_words(self) -> set[str]:
        """The folded lemmas and forms at which a hit can start."""
        return {key for key in self._firsts if " " not in key}

    def may_start(self, text: str, tokens: Sequence[Token]) -> bool:
        """A quick test, which is false only if no hit starts among these tokens."""
        keys = (key for token in tokens for key in self._keys_of(text[token.start : token.end], token.lemmas))
        return any(token.unlikely for token in tokens) or not self._firsts.isdisjoint(keys)

    def may_go_on(self, text: str, tokens: Sequence[Token]) -> bool:
        """Whether a hit could start among these tokens, and end beyond them."""
        keys = (key for token in tokens for key in self._keys(text[token.start : token.end], token.lemmas))
        return not self._phrase_starts.isdisjoint(keys)

    def hits(self, text: str, tokens: Sequence[Token], in_context: bool, linked: bool = False) -> list[Hit]:
        """Lemmas found `in_context` are trusted over the spelling. With `linked`, particles are marked."""
        keys = [self._keys(text[token.start : token.end], token.lemmas) for token in tokens]
        found = list(self._particle_verbs(text, tokens, keys)) if linked else []
        found += self._parted_verbs(text, tokens, keys) if self._particles and not linked else ()
        parted = {token.particle_of for token in tokens} if particles.joins_particles(self.language) else ()
        for at, token in enumerate(tokens):
            for lemma in token.unlikely:
                for entry in self._entries.get(lemma.lower(), ()):
                    if entry.by_lemma:
                        found.append(Hit(entry.target, (token[:2],), "unlikely", token.lemmas[0]))
            if self._firsts.isdisjoint(keys[at]) or token.pos == AFFIX:
                continue
            if at not in parted:
                found += self._single(text[token.start : token.end], token, keys[at], in_context)
            for key in self._starts.intersection(keys[at]):
                found += self._phrases(text, tokens, keys, [at], key, linked)
        best: dict[tuple[int, int], Hit] = {}
        for hit in sorted(found, key=_surest_first):
            best.setdefault((hit.target, hit.spans[0][0]), hit)
        return list(best.values())

    def _add(self, key: str, entry: _Entry) -> None:
        self._entries[key].append(entry)
        starts = {key[: cut.start()] for cut in _MAY_PART.finditer(key, 1)} - {key}
        self._starts |= starts
        self._phrase_starts |= starts if " " in key else set()

    def _keys_of(self, form: str, lemmas: tuple[str, ...]) -> dict[str, bool]:
        """Each folded spelling that matches a token, and whether it is the form rather than a lemma."""
        written = spellings(form, self.language)
        # A word that was broken at a line's end keeps its hyphen if no dictionary knows it.
        if "-" in written[0][1:-1] and not is_known(joined := written[0].replace("-", ""), self.language):
            written.append(joined)
        return {fold(lemma, self.language): False for lemma in lemmas} | dict.fromkeys(written, True)

    def _single(self, form: str, token: Token, keys: dict[str, bool], in_context: bool) -> Iterator[Hit]:
        for key, is_form in keys.items():
            for entry in self._entries.get(key, ()):
                word, capital = self.targets[entry.target].word, self._capitals[entry.target]
                if entry.by_lemma and differ_in_marks(form, word, self.language):
                    yield Hit(entry.target, (token[:2],), "other word", "a word with other marks")
                    continue
                fitting = [lemma for lemma in token.lemmas if capital in (None, lemma[:1].isupper())]
                exact = [lemma for lemma in fitting if fold(lemma, self.language) == key]
                # The dictionary's letter case never excludes the exact form that was asked for.
                may_be_it = fitting or not token.lemmas or (form == word and not in_context)
                if not (exact and entry.by_lemma) and not (is_form and may_be_it):
                    if is_form:
                        yield Hit(entry.target, (token[:2],), "other lemma", token.lemmas[0])
                    continue
                hit = Hit(entry.target, (token[:2],))
                rivals = [lemma for lemma in token.lemmas if lemma not in exact] if entry.by_lemma else []
                if rivals and in_context and not exact and self.language != "ko":
                    yield hit._replace(doubt="other lemma", other=rivals[0])
                    continue
                # Where tags are given, several lemmas are only spellings of one.
                if rivals and not in_context and not token.pos and self._differ(rivals[0], key, form):
                    hit = hit._replace(doubt="rival", other=rivals[0])
                if in_context and token.unlikely:
                    hit = hit._replace(doubt="guessed", other=token.unlikely[0])
                if token.pos and is_name(token.pos) and form.istitle() and self.is_common[entry.target]:
                    hit = hit._replace(doubt="name", other="")
                yield self._tagged(hit, [token])

    def _differ(self, lemma: str, key: str, form: str) -> bool:
        by_case = self.language in CAPITALISES_NOUNS and fold(lemma) == key
        return by_case or fold(lemma, self.language).casefold().replace("-", "") != key.casefold()

    def _phrases(
        self, text: str, tokens: Sequence[Token], keys: _Keys, taken: list[int], so_far: str, linked: bool
    ) -> Iterator[Hit]:
        """All phrases that continue from the tokens `taken`, which spell `so_far`."""
        last = taken[-1]
        steps = [(last + 1, " " * (tokens[last].end < token.start)) for token in tokens[last + 1 : last + 2]]
        if f"{so_far} {GAP}" in self._starts:
            for at in range(last + 1, min(last + 2 + MAX_GAP_WORDS, len(tokens))):
                if not any(map(str.isalnum, text[tokens[at].start : tokens[at].end])):
                    break
                steps.append((at, f" {GAP} "))
        for at, between in steps:
            for key in keys[at]:
                spelled, parts = so_far + between + key, [*taken, at]
                if spelled in self._starts:
                    yield from self._phrases(text, tokens, keys, parts, spelled, linked)
                token = tokens[at]
                leads_on = linked and token.particle_of is None and token.pos in ("ADP", "IN")
                if leads_on and key in particles.DIRECTIONS and particles.base_verb(spelled, self.language):
                    continue
                for entry in self._entries.get(spelled, ()):
                    if entry.by_lemma or self._is_as_written(spelled, [keys[part] for part in parts]):
                        hit = Hit(entry.target, _joined(tokens, parts), entry.doubt)
                        yield hit if entry.doubt else self._tagged(hit, [tokens[part] for part in parts])

    @staticmethod
    def _is_as_written(spelled: str, keys: _Keys) -> bool:
        forms = ("|".join(re.escape(key) for key, is_form in lemmas.items() if is_form) for lemmas in keys)
        return bool(re.fullmatch(f"[ {GAP}]*".join(f"(?:{form})" for form in forms), spelled))

    def _particle_verbs(self, text: str, tokens: Sequence[Token], keys: _Keys) -> Iterator[Hit]:
        for at, token in enumerate(tokens):
            if (verb := token.particle_of) is None:
                continue
            particle = fold(text[token.start : token.end], self.language)
            for lemma in keys[verb]:
                # Some corpora give the verb the lemma of the whole.
                joined = particle + lemma if not lemma.startswith(particle) or keys[verb][lemma] else lemma
                joined = joined if particles.joins_particles(self.language) else f"{lemma} {particle}"
                for entry in self._entries.get(joined, ()):
                    if entry.by_lemma and not self._capitals[entry.target]:
                        hit = Hit(entry.target, _joined(tokens, sorted([verb, at])))
                        yield self._tagged(hit, [tokens[verb]])

    def _parted_verbs(self, text: str, tokens: Sequence[Token], keys: _Keys) -> Iterator[Hit]:
        """Verbs whose particle may be a later word, in a sentence with no dependency links."""
        reach = len(tokens) if particles.joins_particles(self.language) else MAX_GAP_WORDS + 2
        # In Dutch it may come first: "op te bellen".
        back = 2 if self.language == "nl" else 0
        for at, token in enumerate(tokens):
            for key in keys[at]:
                for target, particle in self._particles.get(key, ()):
                    near = (*keys[at + 1 : at + reach], *keys[max(at - back, 0) : at])
                    if any(particle in other for other in near):
                        yield Hit(target, (token[:2],), "apart")

    def _tagged(self, hit: Hit, tokens: Sequence[Token]) -> Hit:
        """A phrase has the part of speech of any of its words."""
        wanted, tags = self.targets[hit.target].pos, [token.pos for token in tokens if token.pos]
        if not wanted or wanted in map(word_class, tags):
            return hit
        if not tags:
            return hit._replace(doubt="untagged", other="")
        is_placed = is_known_tag(tags[0]) or wanted not in ("n", "v", "a", "r")
        return hit._replace(doubt="other tag" if is_placed else "unknown tag", other=tags[0])


def _is_common(target: Target, language: str | None) -> bool:
    if " " in target.word or target.forms or is_name(target.pos or ""):
        return False
    # Whoever types "london" means the name.
    return language in CAPITALISES_NOUNS or (
        target.word.islower() and is_lower_case_word(target.word, language)
    )


def _surest_first(hit: Hit) -> tuple[object, ...]:
    return hit.spans[0][0], hit.doubt not in COUNTED, hit.doubt not in NEED_GRAMMAR, hit.spans[-1]


def _joined(tokens: Sequence[Token], parts: Sequence[int]) -> tuple[tuple[int, int], ...]:
    """One span for each unbroken run of tokens."""
    spans: list[tuple[int, int]] = []
    for at in parts:
        follows = spans and (at - 1 in parts or tokens[at].start < spans[-1][1])
        spans.append((spans.pop()[0] if follows else tokens[at].start, tokens[at].end))
    return tuple(spans)
