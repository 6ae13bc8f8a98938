"""The steps of a search of running text: choose the files and the words, scan, and report doubts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice

from probekit.components import Named
from probekit.errors import ProbekitError, suggest
from probekit.language.census import Census
from probekit.language.matching import Matcher
from probekit.language.targets import Target, distinct
from probekit.notes import Notes, note
from probekit.present.wording import listed, not_found
from probekit.protocols import Analyser, Format, Found, GroupOf
from probekit.readers.search import FoundByGroup, ungrouped
from probekit.readers.where import Where
from probekit.readers.word_lists import read_targets
from probekit.text.options import TextOptions
from probekit.text.scan import doubts
from probekit.text.scan.content_words import content_words
from probekit.text.scan.finder import Finder
from probekit.text.scan.grammar import Grammar
from probekit.text.scan.search import Search
from probekit.text.scan.splitter import Splitter
from probekit.text.scan.stream import Stream
from probekit.tokens import language_code
from probekit.usage import Provenance, Usage

_USAGES_OF_A_WORD = 200
_USAGES_TO_JUDGE = 50_000
_TEXTS_TO_JUDGE = 200


class Scanner(TextOptions):
    """Running text as a corpus. With no words to search for, the options choose them."""

    def set_up(self, formats: Sequence[Named[Format]], parser_for: Callable[[str], Named[Analyser]]) -> None:
        """Formats and parsers are plugins, which only the caller can load."""
        self.language = self.language and language_code(self.language)
        self.format = self.format.strip().lower()
        self._parser_for = parser_for
        self._formats = {format.name: format for format in formats}
        # A faulty condition or format is refused before any file is read.
        Where(self.where)
        if self.format not in ("auto", *self._formats):
            raise ProbekitError(f"There is no format '{self.format}'. {suggest(self.format, self._formats)}")
        #: What the last search read and noted.
        self._provenance = Provenance()
        #: If it is set, the next search fills it.
        self._census: Census | None = None
        self._background: list[str] = []
        self._seed = 0

    def provenance(self) -> Provenance:
        return self._provenance

    def take_census(self) -> Census:
        self._census = Census(self.language)
        return self._census

    def usages(self) -> list[Usage]:
        """Up to 200 usages of each word. Experiments that know how many they want call `search`."""
        return [usage for found in self.search(None, _USAGES_OF_A_WORD, 0).values() for usage in found.usages]

    def search(self, words: Sequence[str] | None, limit: int, seed: int) -> Mapping[str, Found]:
        return ungrouped(self.search_by(words, limit, seed, None, 0))

    def search_by(
        self, words: Sequence[str] | None, limit: int, seed: int, group_of: GroupOf | None, frequent: int
    ) -> FoundByGroup:
        with Notes().collecting() as notes:
            search = self._begin(words, frequent)
            found = search.sample(limit, seed, group_of)
            samples = (sample for groups in found.values() for sample in groups.values())
            self._conclude(search, [usage for sample in samples for usage in sample.usages], notes)
        self._background, self._seed = search.background, seed
        return found

    def every_usage(self, words: Sequence[str] | None) -> Iterator[Usage]:
        notes = Notes()
        return notes.during(self._every_usage(words, notes))

    def background_texts(self) -> list[str]:
        if not self._background:
            earlier = self._provenance
            self.search((), 1, self._seed)
            self._provenance = earlier if earlier.formats else self._provenance
        return self._background

    def _every_usage(self, words: Sequence[str] | None, notes: Notes) -> Iterator[Usage]:
        search = self._begin(words)
        usages = search.every_usage()
        yield from (first := list(islice(usages, _USAGES_TO_JUDGE)))
        yield from usages
        self._conclude(search, first, notes)
        note(*not_found(search.unfound()))

    def _begin(self, words: Sequence[str] | None, frequent: int = 0) -> Search:
        stream, census, self._census = Stream(self, self._formats), self._census, None
        self.analyser.traits.prepare(True)
        languages = self.analyser.traits.languages
        if languages and self.language and self.language not in languages:
            raise ProbekitError(
                f"The analyser {self.analyser.label} is for {listed(languages)}, and the text's "
                f"language is {self.language}. Check --language and --analyser."
            )
        language = stream.reading.language = self.language or next(iter(languages), None)
        targets = self._own_targets(language, frequent) if words is None else list(map(Target.of, words))
        matcher = Matcher(distinct(targets, language), language, by_lemma=self.match == "lemma")
        finder = Finder(matcher, self.analyser, counts_words=bool(census))
        return Search(stream, finder, Grammar(matcher, self._parser_for), census)

    def _own_targets(self, language: str | None, frequent: int) -> list[Target]:
        targets = read_targets(self.word_list, self.encoding) if self.word_list else []
        if targets := [*targets, *map(Target.of, self.words)]:
            return targets
        splitter = Splitter(self.analyser.component, self.language)
        batches = (splitter.sentences(block.text) for block in Stream(self, self._formats).blocks())
        words = content_words(batches, self.analyser, language, frequent or self.frequent)
        return list(map(Target, words))

    def _conclude(self, search: Search, usages: Sequence[Usage], notes: Notes) -> None:
        stream, analyser, language = search.stream, self.analyser, search.stream.reading.language
        inflects = self.match == "lemma" and not all(target.forms for target in search.targets)
        texts = [usage.text for usage in usages[:: len(usages) // _TEXTS_TO_JUDGE + 1]]
        if inflects and search.met_raw_text and (weakness := analyser.traits.weakness(texts, language)):
            note(weakness)
        if not search.met_raw_text and analyser.traits.reads_context:
            note(f"The corpus has its own tokens, so the analyser {analyser.label} is not used.")
        doubts.check_tags(search.targets, search.counts)
        who = f"The analyser {analyser.label}" if search.met_raw_text else "The corpus's annotation"
        note(*doubts.of_matches(search.targets, search.counts, language, who))
        note(*analyser.traits.provenance().notes)
        version = (search.grammar.analyser or analyser).traits.provenance().version
        if search.grammar.analyser:
            note(f"The grammar of {listed(search.grammar.words, 30)} is read by {version}.")
        dropped = dict(stream.reading.dropped + search.dropped)
        self._provenance = Provenance(
            notes, stream.files_read(), dropped, version, dict(stream.formats), dict(stream.values)
        )
