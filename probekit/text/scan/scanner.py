"""The steps of a search of running text: choose the files and the words, scan, and report doubts."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from probekit.components import Named
from probekit.errors import ProbekitError, suggest
from probekit.language.census import Census
from probekit.language.targets import Target, distinct
from probekit.notes import Notes, note
from probekit.present.found import not_found
from probekit.present.wording import listed
from probekit.protocols import Analyser, Format, GroupOf
from probekit.readers.search import FoundByGroup
from probekit.readers.where import Where
from probekit.readers.word_lists import read_targets
from probekit.text.options import TextOptions
from probekit.text.scan import doubts
from probekit.text.scan.content_words import content_words
from probekit.text.scan.grammar import Grammar
from probekit.text.scan.search import Search
from probekit.text.scan.stream import Stream
from probekit.usage import Provenance, Usage

_USAGES_TO_JUDGE = 50_000
_TEXTS_TO_JUDGE = 200


class Scanner:
    """Gives a sample of some words' usages, or all of them. With no words, the options choose them."""

    def __init__(
        self,
        options: TextOptions,
        formats: Sequence[Named[Format]],
        parser_for: Callable[[str], Named[Analyser]],
    ) -> None:
        self._options, self._parser_for = options, parser_for
        self._formats = {format.name: format for format in formats}
        # A faulty condition or format is refused before any file is read.
        Where(options.where)
        if options.format not in ("auto", *self._formats):
            raise ProbekitError(
                f"There is no format '{options.format}'. {suggest(options.format, self._formats)}"
            )
        #: What the last search read and noted.
        self.provenance = Provenance()
        #: If it is set, the next search fills it.
        self.census: Census | None = None
        self._background: list[str] = []

    def sample(
        self,
        words: Sequence[str] | None,
        limit: int,
        seed: int,
        group_of: GroupOf | None = None,
        frequent: int = 0,
    ) -> FoundByGroup:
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

    def background_texts(self) -> list[str]:
        if not self._background:
            earlier = self.provenance
            self.sample((), 1, 0)
            self.provenance = earlier if earlier.formats else self.provenance
        return self._background

    def _every_usage(self, words: Sequence[str] | None, notes: Notes) -> Iterator[Usage]:
        stream, search = self._begin(words)
        usages = search.every_usage(stream.batches())
        yield from (first := list(islice(usages, _USAGES_TO_JUDGE)))
        yield from usages
        self._conclude(stream, search, first, notes)
        note(*not_found(search.unfound()))

    def _begin(self, words: Sequence[str] | None, frequent: int = 0) -> tuple[Stream, Search]:
        options, analyser = self._options, self._options.analyser
        stream, self.census = Stream(options, self._formats, self.census), None
        analyser.traits.prepare(True)
        languages = analyser.traits.languages
        if languages and options.language and options.language not in languages:
            raise ProbekitError(
                f"The analyser {analyser.label} is for {listed(languages)}, and the text's "
                f"language is {options.language}. Check --language and --analyser."
            )
        language = stream.reading.language = options.language or next(iter(languages), None)
        targets = self._own_targets(language, frequent) if words is None else list(map(Target.of, words))
        grammar, by_lemma = Grammar(language, self._parser_for), options.match == "lemma"
        return stream, Search(distinct(targets, language), analyser, grammar, language, by_lemma)

    def _own_targets(self, language: str | None, frequent: int) -> list[Target]:
        options = self._options
        targets = read_targets(options.word_list, options.encoding) if options.word_list else []
        if targets := [*targets, *map(Target.of, options.words)]:
            return targets
        batches = Stream(options, self._formats).batches()
        return list(
            map(Target, content_words(batches, options.analyser, language, frequent or options.frequent))
        )

    def _conclude(self, stream: Stream, search: Search, usages: Sequence[Usage], notes: Notes) -> None:
        language, finder, analyser = stream.reading.language, search.finder, self._options.analyser
        inflects = self._options.match == "lemma" and not all(target.forms for target in search.targets)
        texts = [usage.text for usage in usages[:: len(usages) // _TEXTS_TO_JUDGE + 1]]
        if inflects and finder.met_raw_text and (weakness := analyser.traits.weakness(texts, language)):
            note(weakness)
        if not finder.met_raw_text and analyser.traits.reads_context:
            note(f"The corpus has its own tokens, so the analyser {analyser.label} is not used.")
        doubts.check_tags(search.targets, search.counts())
        who = f"The analyser {analyser.label}" if finder.met_raw_text else "The corpus's annotation"
        note(*doubts.of_matches(search.targets, search.counts(), language, who))
        note(*analyser.traits.provenance().notes)
        version = (finder.grammar.analyser or analyser).traits.provenance().version
        if finder.grammar.analyser:
            note(f"The grammar of {listed(finder.grammar.words, 30)} is read by {version}.")
        dropped = dict(stream.reading.dropped + search.dropped)
        self.provenance = Provenance(
            notes, stream.files_read(), dropped, version, dict(stream.formats), dict(stream.values)
        )
