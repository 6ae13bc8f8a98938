"""The corpus: its options, and the steps of a search."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import probekit
from probekit import Named, ProbekitError, Provenance, Usage, option
from probekit.language.targets import Target, distinct
from probekit.present.found import not_found
from probekit.present.wording import listed
from probekit.protocols import Analyser, Found
from probekit.readers.search import GroupOf
from probekit.readers.sentences import Layout
from probekit.readers.where import Where
from probekit.readers.word_lists import read_targets
from probekit.system.packed import archive_of
from probekit.system.paths import names_within
from probekit.tokens import language_code
from probekit_plugins.corpora.formats.choosing import Format, choose_files
from probekit_plugins.corpora.formats.metadata import JoinedTable, NamePattern
from probekit_plugins.corpora.formats.passages import Reading
from probekit_plugins.corpora.text import doubts
from probekit_plugins.corpora.text.content_words import content_words
from probekit_plugins.corpora.text.search import Search
from probekit_plugins.corpora.text.stream import Stream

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
    format: Format = option("auto", "By default, each file's suffix and start decide.")
    columns: Sequence[str] = option((), "In vertical text, the columns' names, such as word, pos and lemma.")
    text_column: str | None = option(None, "In a table, the column to search. By default, the one of prose.")

    def __post_init__(self) -> None:
        self.language = self.language and language_code(self.language)
        if isinstance(self.analyser, str):
            self.analyser = probekit.build("analyser", self.analyser)
        Where(self.where)
        self._provenance = Provenance()
        self._background: list[str] = []

    def usages(self) -> list[Usage]:
        """Up to 200 usages of each word. Experiments that know how many they want call `search`."""
        return [usage for found in self.search(None, _USAGES_OF_A_WORD, 0).values() for usage in found.usages]

    def search(self, words: Sequence[str] | None, limit: int, seed: int) -> Mapping[str, Found]:
        stream, search = self._begin(words)
        found = search.sample(stream.batches(), limit, seed)
        self._background = search.background
        self._conclude(stream, search, [usage for own in found.values() for usage in own.usages])
        return found

    def search_by(
        self, words: Sequence[str] | None, limit: int, seed: int, group_of: GroupOf, frequent: int
    ) -> Mapping[str, Mapping[Hashable, Found]]:
        stream, search = self._begin(words, frequent)
        found = search.sample_by(stream.batches(), limit, seed, group_of)
        self._background = search.background
        self._conclude(
            stream, search, [u for word in found.values() for own in word.values() for u in own.usages]
        )
        return found

    def every_usage(self, words: Sequence[str] | None) -> Iterator[Usage]:
        stream, search = self._begin(words)
        first: list[Usage] = []
        for usage in search.every_usage(stream.batches()):
            first += [usage] if len(first) < _USAGES_TO_JUDGE else []
            yield usage
        self._conclude(stream, search, first, not_found(search.unfound()))

    def background_texts(self) -> list[str]:
        if not self._background:
            told = self._provenance
            self.search((), 1, 0)
            self._provenance = told if told.files else self._provenance
        return self._background

    def provenance(self) -> Provenance:
        return self._provenance

    def _stream(self) -> Stream:
        reading = Reading(self.encoding, self.language, self.layout, self.columns, self.text_column)
        files = names_within(
            self.path, choose_files(self.path, self.format, [self.word_list, self.metadata], reading)
        )
        pattern = NamePattern(self.name_pattern) if self.name_pattern else None
        table = JoinedTable(self.metadata, self.encoding, reading.notes) if self.metadata else None
        return Stream(files, self.format, reading, self.analyser.component, Where(self.where), pattern, table)

    def _begin(self, words: Sequence[str] | None, frequent: int = 0) -> tuple[Stream, Search]:
        stream, traits = self._stream(), self.analyser.traits
        traits.prepare(True)
        if traits.languages and self.language and self.language not in traits.languages:
            raise ProbekitError(
                f"The analyser {self.analyser.label} is for {listed(traits.languages)}, and the text's "
                f"language is {self.language}. Check --language and --analyser."
            )
        language = self.language or next(iter(traits.languages), None)
        stream.reading.language, notes = language, stream.reading.notes
        targets = (
            [Target.of(word) for word in words]
            if words is not None
            else self._wanted(language, frequent or self.frequent, notes)
        )
        targets, merged = distinct(targets, language)
        notes += merged
        return stream, Search(targets, self.analyser, language, self.match == "lemma")

    def _wanted(self, language: str | None, frequent: int, notes: list[str]) -> list[Target]:
        targets = read_targets(self.word_list, self.encoding, notes) if self.word_list else []
        if targets := [*targets, *map(Target.of, self.words)]:
            return targets
        words, note = content_words(self._stream().batches(), self.analyser, language, frequent)
        notes.append(note)
        return [Target(word) for word in words]

    def _conclude(
        self, stream: Stream, search: Search, usages: Sequence[Usage], more: Sequence[str] = ()
    ) -> None:
        notes, language, finder = stream.reading.notes, stream.reading.language, search.finder
        who = f"The analyser {self.analyser.label}" if finder.met_raw_text else "The corpus's annotation"
        inflects = self.match == "lemma" and not all(target.forms for target in search.targets)
        texts = [usage.text for usage in usages[:: len(usages) // _TEXTS_TO_JUDGE + 1]]
        if inflects and finder.met_raw_text and (weakness := self.analyser.traits.weakness(texts, language)):
            notes.append(weakness)
        if not finder.met_raw_text and self.analyser.traits.reads_context:
            notes.append(f"The corpus has its own tokens, so the analyser {self.analyser.label} is not used.")
        doubts.check_tags(search.targets, search.counts())
        notes += doubts.of_matches(search.targets, search.counts(), language, who)
        told = self.analyser.traits.provenance()
        if grammar := finder.grammar.analyser:
            told = replace(told, version=grammar.traits.provenance().version)
            notes.append(f"The grammar of {listed(finder.grammar.words, 30)} is read by {told.version}.")
        stored = dict.fromkeys(archive_of(file) or file for file in stream.files)
        self._provenance = replace(
            told,
            notes=list(dict.fromkeys([*notes, *told.notes, *more])),
            files=[*stored, *stream.tables_beside, *filter(None, [self.word_list, self.metadata])],
            dropped=dict(stream.reading.dropped + search.dropped),
            formats=dict(stream.formats),
            values=dict(stream.values),
        )
