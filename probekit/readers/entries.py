"""A dictionary's entries as an inventory's rows: a gloss for a definition, and a usage for an example."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from probekit.errors import ProbekitError
from probekit.language.parts_of_speech import word_class
from probekit.language.targets import identity
from probekit.notes import note
from probekit.protocols import Defines, Definition, Entry, Quotation
from probekit.readers.checks import CHECKED
from probekit.readers.offsets import Span, first_place, selects
from probekit.readers.usages import MAX_TEXT_CHARACTERS
from probekit.tokens import fold, language_code
from probekit.usage import Gloss, Usage, headword_of

_MOST_NAMED = 10
#: The codes for an undetermined language, for none, and for one that has no code yet.
_NO_LANGUAGE = ("", "und", "zxx", "qaa")


def lemma_in(word: str) -> str:
    """The lemma as running text spells it: `take place` for `take_place.v`."""
    return headword_of(word).lemma.replace("_", " ")


def is_in_language(named: str | None, language: str | None, source: str) -> bool:
    """Whether to keep an entry. Its language is `named` by an ISO 639 code or in words, or is unknown."""
    import langcodes

    code = language_code(named or "")
    if not language or code in (*_NO_LANGUAGE, language):
        return True
    with suppress(LookupError, ValueError):
        known = code if langcodes.tag_is_valid(code) else langcodes.find(str(named))
        # Bokmål has a distance of 1 from Norwegian.
        if langcodes.tag_distance(known, language) > 1:
            note(
                f"Entries of {source} for the language '{named:.20}' are not used: --language is {language}."
            )
            return False
    return True


def gloss_of(word: str, pos: str | None, definition: Definition, source: str = "") -> Gloss:
    lemma = lemma_in(word)
    text = " ".join(definition.text.split())
    if len(text) > MAX_TEXT_CHARACTERS:
        raise ProbekitError(
            f"{source}: a definition of '{word}' is over the limit of {MAX_TEXT_CHARACTERS:,} characters."
        )
    return Gloss(
        word,
        f"{lemma}: {text}",
        0,
        len(lemma),
        f"{definition.key} (definition)",
        pos,
        definition.key,
        source=source,
        definition=text,
        synonyms=tuple(definition.synonyms),
        rank=definition.rank,
    )


def looked_up(dictionary: Defines, word: str, pos: str | None, language: str | None) -> list[Definition]:
    """The definitions for all parts of speech, unless one is given. Ranks count within a part of speech."""
    return [
        replace(definition, rank=rank)
        for senses in dictionary.definitions(word, pos, language)
        for rank, definition in enumerate(senses, 1)
    ]


def rows_of(entries: Iterable[Entry], language: str | None, source: str) -> list[Usage]:
    """Senses and examples that cannot be used are reported in a note."""
    rows: list[Usage] = []
    unused, unfound = [], []
    for entry in _with_keys(list(entries), language, source):
        for sense in entry.senses:
            glosses = [gloss_of(entry.word, entry.pos, sense, source)] if sense.text.strip() else []
            quotations = [*map(Quotation, sense.examples), *sense.quotations]
            examples = list(_examples(entry, sense.key, quotations, language, source))
            rows += [*glosses, *filter(None, examples)]
            unfound += [quoted.text for quoted, usage in zip(quotations, examples, strict=True) if not usage]
            if not glosses and not any(examples):
                unused.append(f"'{sense.key}' of {entry.word}")
    if unfound:
        note(
            f"Examples in {source} that lack their word are not used ({len(unfound):,} in all), such "
            f"as {unfound[0]!r:.80}."
        )
    if unused:
        note(
            f"Senses in {source} with no definition and no example are not used ({len(unused):,} in all): "
            f"{', '.join(unused[:_MOST_NAMED])}."
        )
    return rows


def _with_keys(entries: Sequence[Entry], language: str | None, source: str) -> Iterator[Entry]:
    """Senses with no key are numbered consecutively across a word's entries, skipping numbers in use."""
    keys = {(fold(entry.word), entry.pos, sense.key) for entry in entries for sense in entry.senses}
    labels = Counter((fold(e.word), e.pos, fold(sense.label)) for e in entries for sense in e.senses)
    numbers: Counter[object] = Counter()
    taken = set()
    for entry in entries:
        lemma, senses = identity(entry.word, language or "en"), []
        for sense in entry.senses:
            numbers[lemma] += 1
            while not sense.key and (fold(entry.word), entry.pos, str(numbers[lemma])) in keys:
                numbers[lemma] += 1
            label = sense.label if labels[fold(entry.word), entry.pos, fold(sense.label)] == 1 else ""
            senses.append(replace(sense, key=label or sense.key or str(numbers[lemma])))
            if (name := (lemma, entry.pos, senses[-1].key)) in taken:
                raise ProbekitError(
                    f"{source} has two senses '{senses[-1].key}' of {entry.word}. Give each an id of its own."
                )
            taken.add(name)
        yield replace(entry, senses=senses)


def with_plain_pos(rows: Sequence[Usage], language: str | None) -> list[Usage]:
    """Maps the dictionary's parts of speech to n, v, a or r.

    If one of a word's entries has no such tag, usages could not be divided among them, so none keeps one.
    """
    tags: dict[object, set[str | None]] = defaultdict(set)
    tags_of_a_sense: dict[object, set[str | None]] = defaultdict(set)
    for row in rows:
        tags[identity(row.word, language or "en")].add(row.pos)
        tags_of_a_sense[identity(row.word, language or "en"), row.sense].add(row.pos)

    def plain(row: Usage) -> Usage:
        lemma = identity(row.word, language or "en")
        if all(map(_word_class, tags[lemma])):
            return replace(row, pos=_word_class(row.pos))
        if row.pos:
            note("A word's parts of speech are ignored unless each is a noun, verb, adjective or adverb.")
        is_shared = row.sense and len(tags_of_a_sense[lemma, row.sense] - {None}) > 1
        return replace(row, pos=None, sense=f"{row.pos} {row.sense}" if is_shared else row.sense)

    return list(map(plain, rows))


def _word_class(tag: str | None) -> str | None:
    # "s." is a noun in many dictionaries, and an adjective in WordNet.
    found = word_class(tag) if tag and tag.lower() != "s." else None
    return found if found in ("n", "v", "a", "r") else None


def _examples(
    entry: Entry, key: str, quotations: Sequence[Quotation], language: str | None, source: str
) -> Iterator[Usage | None]:
    """None for an example that lacks its word."""
    lemma = lemma_in(entry.word)
    for number, quoted in enumerate(quotations, 1):
        text = quoted.text
        if not (spans := _marked_form(lemma, quoted, language)):
            # A printed dictionary saves space with a tilde.
            text = re.sub(r"(?<!\w)[~⁓](?!\d)", lambda _: lemma, text)
            spans = first_place(lemma, text, language) if len(text) <= MAX_TEXT_CHARACTERS else ()
        if not spans:
            yield None
            continue
        meta = {"source": quoted.source} if quoted.source else {}
        if quoted.label == "unchecked":
            meta[CHECKED] = "False"
        name, rest = f"{key} (example {number})", tuple(spans[1:])
        yield Usage(entry.word, text, *spans[0], name, entry.pos, key, source=source, meta=meta, rest=rest)


def _marked_form(lemma: str, quoted: Quotation, language: str | None) -> Sequence[Span]:
    """A dictionary marks auxiliaries and repetitions too, as in "hat … ausgemacht"."""
    text = quoted.text
    marks = sorted((a, b) for a, b in quoted.spans if 0 <= a < b <= len(text) and text[a:b].strip())
    if quoted.label:
        return marks
    # A single marked form is trusted, since it may be a form that no lemmatiser knows.
    if len({fold(text[start:end]) for start, end in marks}) == 1:
        return marks[:1]
    places = [*zip(marks), *pairwise(marks)]
    return next((spans for spans in places if selects(lemma, text, spans, language)), ())
