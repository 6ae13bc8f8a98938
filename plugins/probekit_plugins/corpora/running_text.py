"""The user's running text, in any format: the options, and the steps of a search."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

import probekit
from probekit import Named, ProbekitError, Provenance, Usage, option
from probekit.errors import suggest
from probekit.language.census import Census
from probekit.language.targets import Target, distinct
from probekit.notes import Notes, note
from probekit.present.found import not_found
from probekit.present.wording import listed
from probekit.protocols import Analyser, Found
from probekit.readers.search import GroupOf
from probekit.readers.where import Where
from probekit.readers.word_lists import read_targets
from probekit.system.packed import archive_of
from probekit.system.paths import names_within
from probekit.text import (
    Grammar,
    JoinedTable,
    Layout,
    NamePattern,
    Reading,
    Search,
    Stream,
    choose_files,
    content_words,
)
from probekit.text.scan import doubts
from probekit.tokens import language_code

_USAGES_OF_A_WORD = 200
_USAGES_TO_JUDGE = 50_000
_TEXTS_TO_JUDGE = 200


@dataclass
class RunningText:
    path: Sequence[Path] = option(doc="Files, folders or archives.", min_length=1)
    language: str | None = option(None, "Its language code. Without one, only exact forms match.")
    words: Sequence[str] = option((), "The words to find. By default, the frequent content words.")
    word_list: Path | None = option(None, "A file of words to find, which may give their pos and forms.")
    frequent: int = option(100, "How many frequent content words to take, when none are given.", ge=1)
    match: Literal["lemma", "form"] = option("lemma", "Whether inflected forms count.")
    layout: Layout = option("auto", "lines: a line break ends a sentence. wrapped: only an empty line does.")
    encoding: str = option("utf-8", "The encoding of the text, the word list and the metadata.")
    analyser: Named[Analyser] = option("simple", "Finds the sentences and words of raw text.")
    where: Sequence[str] = option((), "Conditions on the metadata, each as COLUMN=VALUE.")
    metadata: Path | None = option(None, "A table that is joined by its column 'file' or 'id'.")
    name_pattern: str | None = option(None, "Reads metadata from file names, as {year}-{speaker}.txt does.")
    format: str = option("auto", "See `probekit list formats`. By default, a file's suffix and start decide.")
    columns: Sequence[str] = option((), "In vertical text, the columns' names, such as word, pos and lemma.")
    text_column: str | None = option(None, "In a table, the column to search. By default, the one of prose.")

    def __post_init__(self) -> None:
        self.language = self.language and language_code(self.language)
        if isinstance(self.analyser, str):
            self.analyser = probekit.build("analyser", self.analyser)
        Where(self.where)
        self._formats = {format.name: format for format in probekit.build_all("format")}
        self.format = self.format.strip().lower()
        if self.format not in ("auto", *self._formats):
            raise ProbekitError(f"There is no format '{self.format}'. {suggest(self.format, self._formats)}")
        self._provenance = Provenance()
        self._background: list[str] = []
        self._census: Census | None = None

    def usages(self) -> list[Usage]:
        """Up to 200 usages of each word. Experiments that know how many they want call `search`."""
        return [usage for found in self.search(None, _USAGES_OF_A_WORD, 0).values() for usage in found.usages]

    def search(self, words: Sequence[str] | None, limit: int, seed: int) -> Mapping[str, Found]:
        return {word: groups[None] for word, groups in self.search_by(words, limit, seed, None, 0).items()}

    def search_by(
        self, words: Sequence[str] | None, limit: int, seed: int, group_of: GroupOf | None, frequent: int
    ) -> Mapping[str, Mapping[Hashable, Found]]:
        with Notes().collecting() as notes:
            stream, search = self._begin(words, frequent)
            found = search.sample(stream.batches(), limit, seed, group_of)
            samples = (sample for groups in found.values() for sample in groups.values())
            self._conclude(stream, search, [usage for sample in samples for usage in sample.usages], notes)
        self._background = search.background
        return found

    def every_usage(self, words: Sequence[str] | None) -> Iterator[Usage]:
        notes = Notes()
        return notes.during(self._every_usage(words, notes))

    def _every_usage(self, words: Sequence[str] | None, notes: Notes) -> Iterator[Usage]:
        stream, search = self._begin(words)
        usages = search.every_usage(stream.batches())
        yield from (first := list(islice(usages, _USAGES_TO_JUDGE)))
        yield from usages
        self._conclude(stream, search, first, notes)
        note(*not_found(search.unfound()))

    def background_texts(self) -> list[str]:
        if not self._background:
            earlier = self._provenance
            self.search((), 1, 0)
            self._provenance = earlier if earlier.formats else self._provenance
        return self._background

    def take_census(self) -> Census:
        self._census = Census(self.language)
        return self._census

    def provenance(self) -> Provenance:
        return self._provenance

    def _stream(self) -> Stream:
        reading = Reading(
            self._formats, self.encoding, self.language, self.layout, self.columns, self.text_column
        )
        files = choose_files(self.path, self.format, [self.word_list, self.metadata], reading)
        pattern = NamePattern(self.name_pattern) if self.name_pattern else None
        table = JoinedTable(self.metadata, self.encoding) if self.metadata else None
        names = names_within(self.path, files)
        return Stream(names, self.format, reading, self.analyser.component, Where(self.where), pattern, table)

    def _begin(self, words: Sequence[str] | None, frequent: int = 0) -> tuple[Stream, Search]:
        stream, traits = self._stream(), self.analyser.traits
        stream.census, self._census = self._census, None
        traits.prepare(True)
        if traits.languages and self.language and self.language not in traits.languages:
            raise ProbekitError(
                f"The analyser {self.analyser.label} is for {listed(traits.languages)}, and the text's "
                f"language is {self.language}. Check --language and --analyser."
            )
        language = stream.reading.language = self.language or next(iter(traits.languages), None)
        if words is None:
            targets = self._wanted(language, frequent or self.frequent)
        else:
            targets = [Target.of(word) for word in words]
        grammar = Grammar(language, lambda code: probekit.build("analyser", f"spacy:{code}"))
        return stream, Search(
            distinct(targets, language), self.analyser, grammar, language, self.match == "lemma"
        )

    def _wanted(self, language: str | None, frequent: int) -> list[Target]:
        targets = read_targets(self.word_list, self.encoding) if self.word_list else []
        if targets := [*targets, *map(Target.of, self.words)]:
            return targets
        words = content_words(self._stream().batches(), self.analyser, language, frequent)
        return [Target(word) for word in words]

    def _conclude(self, stream: Stream, search: Search, usages: Sequence[Usage], notes: Notes) -> None:
        language, finder, traits = stream.reading.language, search.finder, self.analyser.traits
        inflects = self.match == "lemma" and not all(target.forms for target in search.targets)
        texts = [usage.text for usage in usages[:: len(usages) // _TEXTS_TO_JUDGE + 1]]
        if inflects and finder.met_raw_text and (weakness := traits.weakness(texts, language)):
            note(weakness)
        if not finder.met_raw_text and traits.reads_context:
            note(f"The corpus has its own tokens, so the analyser {self.analyser.label} is not used.")
        doubts.check_tags(search.targets, search.counts())
        who = f"The analyser {self.analyser.label}" if finder.met_raw_text else "The corpus's annotation"
        note(*doubts.of_matches(search.targets, search.counts(), language, who), *traits.provenance().notes)
        version = traits.provenance().version
        if grammar := finder.grammar.analyser:
            version = grammar.traits.provenance().version
            note(f"The grammar of {listed(finder.grammar.words, 30)} is read by {version}.")
        read = [*stream.files, *stream.tables_beside, self.word_list, self.metadata]
        files = list(dict.fromkeys(archive_of(file) or file for file in read if isinstance(file, Path)))
        dropped = dict(stream.reading.dropped + search.dropped)
        self._provenance = Provenance(
            notes, files, dropped, version, dict(stream.formats), dict(stream.values)
        )
