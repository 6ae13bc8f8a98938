"""Finding usages in a command's input, with no model."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

import pandas as pd

from probekit.analysis.frames import by_row, metadata_columns
from probekit.engine.recipe.builder import as_list
from probekit.engine.recipe.sources import Source
from probekit.engine.registry import Registry
from probekit.errors import ProbekitError
from probekit.notes import Notes, note, with_notes
from probekit.present.caveats import of_provenance
from probekit.present.found import check_language
from probekit.present.wording import listed, not_found
from probekit.protocols import Scannable
from probekit.readers.search import find_words
from probekit.system.paths import shortener
from probekit.usage import Usage

COLUMNS = ("id", "word", "pos", "text", "start", "end", "rest", "source")
_ROWS_AT_ONCE = 20_000
_EXAMPLES = 3


class Finding:
    """The counts, examples and notes are complete once `frames` has been read through."""

    def __init__(self, source: Source, limit: int | None, seed: int, registry: Registry) -> None:
        if limit is not None and limit < 1:
            raise ProbekitError(f"--usages is {limit}, and should be at least 1.")
        self.notes, self._limit, self._seed = Notes(), limit, seed
        with self.notes.collecting():
            self.corpus, self._words = source.built(registry)
        #: For each word, how often each form occurs, how many usages are kept, and the first few.
        self.forms: dict[str, Counter[str]] = defaultdict(Counter)
        self.kept: Counter[str] = Counter()
        self.examples: dict[str, list[Usage]] = defaultdict(list)
        #: The table's name for each column of `frames`.
        self.names = {column: column for column in COLUMNS}

    @property
    def paths(self) -> Sequence[Path]:
        """The files and folders that the user named."""
        items = (item for value in self.corpus.options.values() for item in as_list(value))
        return [item for item in items if isinstance(item, Path)]

    @property
    def formats(self) -> Mapping[str, Sequence[str]]:
        return self.corpus.traits.provenance().formats

    def frames(self) -> Iterator[pd.DataFrame]:
        """The table in parts. A column of metadata has a dot in front, until `names` is known."""
        return self.notes.during(self._frames())

    def _frames(self) -> Iterator[pd.DataFrame]:
        usages, shorten = iter(self._usages()), shortener(self.corpus.spec())
        with_each_key: dict[str, Usage] = {}
        texts: list[str] = []
        while part := list(islice(usages, _ROWS_AT_ONCE)):
            texts = texts or [usage.text for usage in part]
            for usage in part:
                self.kept[usage.key] += 1
                if self.kept[usage.key] <= _EXAMPLES:
                    self.examples[usage.key].append(usage)
                with_each_key.update(dict.fromkeys(usage.meta, usage))
            self.names |= {"sense": "sense"} if any(usage.sense for usage in part) else {}
            frame = pd.DataFrame(map(_row, part))
            yield by_row(frame.assign(source=frame.source.map(shorten)), part)
        # Read back as a usages file, a column `sense` would pass for gold senses.
        for key, column in metadata_columns(with_each_key.values(), [*COLUMNS, "sense"]).items():
            self.names[f".{key}"] = column
            if key != column:
                note(f"Its column '{key}' is written as '{column}', since a usages file needs that name.")
        self._conclude(texts)

    def _usages(self) -> Iterable[Usage]:
        corpus = self.corpus.component
        if self._limit is None and isinstance(corpus, Scannable):
            for usage in corpus.every_usage(self._words or None):
                self.forms[usage.key][usage.shown_form] += 1
                yield usage
            return
        found = find_words(corpus, self._words, self._limit, self._seed)
        note(*not_found([word for word, hits in found.items() if not hits.usages]))
        for word, hits in found.items():
            self.forms[word].update(hits.forms)
            yield from hits.usages

    def _conclude(self, texts: Sequence[str]) -> None:
        provenance = self.corpus.traits.provenance()
        note(*of_provenance(provenance))
        check_language(texts, self.corpus.traits.language)
        if not self.kept:
            read_as = [f"Read as {format}: {listed(files)}." for format, files in provenance.formats.items()]
            raise ProbekitError(with_notes("Nothing was found. Check the spelling and --language.", *read_as))


def _row(usage: Usage) -> dict[str, object]:
    rest = json.dumps(usage.rest) if usage.rest else None
    cells = (usage.id, usage.word, usage.pos, usage.text, usage.start, usage.end, rest, usage.source)
    meta = {f".{key}": value for key, value in usage.meta.items()}
    return {**dict(zip(COLUMNS, cells, strict=True)), "sense": usage.sense, **meta}
