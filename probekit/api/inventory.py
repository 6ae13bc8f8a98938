"""An inventory that can be read, plotted, edited, saved and applied."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from probekit import defaults
from probekit.analysis.frames import inventory_table, source_of, stacked, tidy
from probekit.analysis.senses import leaves
from probekit.analysis.spaces import plane
from probekit.api.building import build
from probekit.api.dictionaries import open_senses
from probekit.api.running import PathLike
from probekit.components import construct
from probekit.engine.encoding.session import Session
from probekit.engine.recipe.builder import as_list
from probekit.engine.recipe.sources import Source
from probekit.engine.registry import Registry
from probekit.engine.schedule import select_layers
from probekit.errors import ProbekitError
from probekit.meaning import Examples, InventoryTagger, Tagger, WordSenses, edits
from probekit.meaning.induction import InducedSense
from probekit.meaning.tagging import place_of
from probekit.meaning.tags import COLUMNS, usages_to_tag
from probekit.notes import Notes, note
from probekit.present.caveats import of_provenance
from probekit.readers.checks import as_clustered, in_entry
from probekit.readers.inventory import inventory_of, read_inventory
from probekit.readers.rows import Rows
from probekit.readers.tables import open_table
from probekit.report import usages_file
from probekit.report.caveats import of_encodings
from probekit.study import WordVectors
from probekit.system.files import file_digest, user_path
from probekit.tokens import language_code
from probekit.usage import Gloss, Usage

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Inventory:
    """`senses` is a table or DataFrame of senses, a dictionary file, or "wordnet". The rest is as for `tag`.

    A dictionary is read only for the `words`, if any are given. The model is loaded once, on first use.
    An edit changes the inventory in place and returns it. Give `word` if two words share a sense's name.
    """

    def __init__(
        self,
        senses: PathLike | pd.DataFrame | Examples,
        *,
        words: str | Sequence[str] | None = None,
        language: str = "en",
        encoder: Any = None,
        analyser: Any = None,
        doubt: float | None = None,
        space: str | None = None,
        lens: PathLike | None = None,
        encoding: str = "utf-8",
        device: str | None = None,
        precision: str = "auto",
    ) -> None:
        #: By file, its hash when it was last read or saved.
        self._hashes: dict[Path, str] = {}
        self._saved: set[Path] = set()
        if isinstance(senses, Examples):
            self.examples = senses
        else:
            table: Any = (
                user_path(senses) if isinstance(senses, str | os.PathLike) else Rows.of(senses, "senses")
            )
            self.examples = open_senses(table, None if words is None else as_list(words), encoding, language)
            if isinstance(table, Path) and self.examples.is_whole and table.is_file():
                self._hashes[table.resolve()] = file_digest(table)
        self._as_read = self.examples
        #: By word and name, the induced senses whose usages have not been edited.
        self._induced: dict[tuple[str, str | None], InducedSense] = {}
        if isinstance(encoder, list | tuple):
            if len(encoder) != 1:
                raise ProbekitError("An inventory tags with one encoder.")
            (encoder,) = encoder
        self._encoder = build("encoder", defaults.encoder_for(language) if encoder is None else encoder)
        self._analyser = analyser and build("analyser", analyser)
        self._language, self._encoding = language, encoding
        options = {"doubt": doubt, "space": space, "lens": lens and os.fspath(user_path(lens))}
        self._tagger = construct(Tagger, {key: value for key, value in options.items() if value is not None})
        self._tagger.spaces.check_lens()
        self._session = Session.open(device, precision, None, in_one_process=True)
        self._session.needed_later.add(self._encoder)

    @classmethod
    def of_induced(cls, words: Mapping[str, WordSenses], language: str = "en", **options: Any) -> Self:
        """From what an `Inducer` found. Unassigned usages are kept, with no sense."""
        rows = []
        for found in words.values():
            names = {usage: sense.name for sense in found.assigned for usage in sense.cluster.usages}
            rows += [replace(as_clustered(usage), sense=names.get(usage)) for usage in found.usages]
        examples = inventory_of(rows, Path("senses"), language_code(language), is_a_choice=False)
        inventory = cls(examples, language=language, **options)
        for word, found in words.items():
            inventory._induced |= {(word, sense.name): sense for sense in found.assigned}
        return inventory

    @property
    def usages(self) -> pd.DataFrame:
        """A row for each usage, as the inventory is saved."""
        rows = self.examples.rows
        return inventory_table(rows, sense=[usage.sense for usage in rows])

    @property
    def senses(self) -> pd.DataFrame:
        """A row for each sense, the commonest of a word first."""
        rows = []
        for word, usages in self.examples.words.items():
            examples = _without_glosses(usages)
            defined = {gloss.sense: gloss.definition for gloss in self.examples.glosses([word])}
            counts = Counter(dict.fromkeys(defined, 0))
            counts.update(usage.sense for usage in examples if usage.sense)
            for sense, count in counts.most_common():
                row = {"word": word, "sense": sense, "usages": count, "share": count / max(len(examples), 1)}
                row["typical"] = next((usage.text for usage in examples if usage.sense == sense), None)
                if sense in defined:
                    row["definition"] = defined[sense]
                if induced := self._induced.get((word, sense)):
                    row |= induced.as_row()
                rows.append(row)
        return tidy(rows, ["word", "sense", "usages", "share", "typical"])

    def tag(self, sentences: Any) -> pd.DataFrame:
        """A row for each usage of the inventory's words in any input. Notes are given as warnings.

        For a list of sentences, the column `sentence` counts them from 0. A sentence with none of the
        words has a row too, whose `word` is empty.
        """
        if isinstance(sentences, Mapping):
            raise ProbekitError("Give sentences or usages as a list or table.")
        is_path_or_table = isinstance(sentences, str | os.PathLike) or hasattr(sentences, "iloc")
        given = sentences if is_path_or_table else list(sentences)
        if isinstance(given, list | pd.DataFrame | pd.Series) and not len(given):
            return pd.DataFrame(columns=COLUMNS)
        with self._noting():
            by_position = list(given) if isinstance(given, pd.Series) else given
            corpus, _ = Source(by_position, None, self._language, self._encoding).built(Registry())
            if self._analyser and "analyser" in corpus.options:
                corpus = corpus.but(analyser=self._analyser)
            usages = usages_to_tag(corpus, self.examples)
            table = self._tagger.tag(self._fitted, usages, corpus.label).table
            note(*of_provenance(corpus.traits.provenance()))
            if table.empty:
                note("There is no usage of the inventory's words in these sentences.")
        (source, *_) = corpus.options.get("path", [None])
        if not isinstance(source, Rows) or source.name != "sentences":
            return table
        table = _for_every_sentence(table, [cells["text"] for cells in source.cells])
        return table.set_axis(given.index[table.sentence]) if isinstance(given, pd.Series) else table

    def rename(self, sense: str, name: str, *, word: str | None = None) -> Self:
        usages = edits.usages_of_sense(self.examples, sense, word)
        word = usages[0].key
        name = edits.free_name(self.examples, word, name, [sense])
        induced = self._induced.get((word, sense))
        self._assign(usages, name)
        if induced:
            self._induced[word, name] = replace(induced, name=name)
        return self

    def merge(self, *senses: str, name: str | None = None, word: str | None = None) -> Self:
        """The merged sense keeps the first one's name, unless `name` is given."""
        if len(set(map(str, senses))) < 2:
            raise ProbekitError("Give at least two senses to merge, each as a separate argument.")
        word = edits.usages_of_sense(self.examples, senses[0], word)[0].key
        usages = [usage for sense in senses for usage in edits.usages_of_sense(self.examples, sense, word)]
        name = edits.free_name(self.examples, word, senses[0] if name is None else name, senses)
        return self._assign(usages, name)

    def drop(self, sense: str, *, word: str | None = None) -> Self:
        """The sense's usages stay, with no sense."""
        return self._assign(edits.usages_of_sense(self.examples, sense, word), None)

    def move(self, ids: str | Sequence[str], sense: str, *, word: str | None = None) -> Self:
        """Gives the usages with these ids a sense, which may be a new one."""
        usages = edits.usages_with_ids(self.examples, ids, word)
        return self._assign(usages, edits.free_name(self.examples, usages[0].key, sense, [sense]))

    def split(self, sense: str, name: str | None = None, *, word: str | None = None) -> Self:
        """Splits a sense at the top of its Ward tree. The smaller part gets `name`."""
        usages = edits.usages_of_sense(self.examples, sense, word)
        name = edits.free_name(self.examples, usages[0].key, f"{sense} 2" if name is None else name)
        read = self._read(usages, f"The sense '{sense}' has too few usages to split.")
        places, heights = np.array(leaves(self._fitted.space.vectors(read))).T
        is_first = places <= places[heights.argmax()]
        is_smaller = is_first if 2 * is_first.sum() < len(is_first) else ~is_first
        moved = set(map(place_of, compress(read.usages, is_smaller)))
        # An approved example that stays in its sense keeps its check.
        divided = [row for row in read.usages if place_of(row) in moved or not in_entry(row)]
        self.examples = edits.unchecked(self.examples, divided)
        rows = edits.usages_of_sense(self.examples, sense, word)
        return self._assign([row for row in rows if place_of(row) in moved], name)

    def plot(self, word: str | None = None) -> "Figure":
        """A word's usages on their first two principal components, coloured by sense."""
        from probekit.report.drawing import scatter

        words = [
            key for key, rows in self.examples.words.items() if word in (None, key, rows[0].headword.lemma)
        ]
        if len(words) != 1:
            raise ProbekitError(f"Name one word to plot: {', '.join(words or self.examples.words)}.")
        read = self._read(self.examples.words[words[0]], f"{words[0]} has too few examples to plot.")
        places = plane(self._fitted.space.points(read).vectors)
        return scatter(words[0], places, [usage.sense or "No sense" for usage in read.usages])

    def save(self, path: PathLike) -> None:
        """Saves one table, which `Inventory` and `probekit tag` read. Refuses to overwrite unread data."""
        file = user_path(path).resolve()
        usages_file.check_suffix(file)
        if file.is_file() and file.stat().st_size and (loss := self._loss_in_replacing(file)):
            raise ProbekitError(f"{path} is there already, and {loss}. Choose another name, or remove it.")
        usages = self.usages
        usages_file.write_usages([usages], {column: column for column in usages.columns}, file)
        self._hashes[file] = file_digest(file)
        self._saved.add(file)

    def _loss_in_replacing(self, file: Path) -> str | None:
        if file in self._hashes and self._hashes[file] != file_digest(file):
            return "has changed since this inventory read or saved it"
        if file in self._saved:
            return None
        with suppress(ProbekitError), Notes().collecting(), open_table(file, self._encoding) as table:
            if table.has("word", "text", "sense"):
                stored = read_inventory(file, self._encoding, self.examples.language)
                known = set(map(_content, (*self._as_read.rows, *self.examples.rows)))
                if unknown := [row for row in stored.rows if _content(row) not in known]:
                    return f"has rows that this inventory has not read, such as one of '{unknown[0].key}'"
                return None if stored.is_whole else "has a title, columns or examples that would be lost"
        return "is not an inventory that can be safely replaced"

    def __repr__(self) -> str:
        return self.senses[["word", "sense", "usages", "share"]].to_string(index=False, max_rows=60)

    def _repr_html_(self) -> str:
        with pd.option_context("display.max_colwidth", 200):
            return self.senses.to_html(index=False, na_rep="", float_format="{:.2f}".format, max_rows=200)

    @cached_property
    def _fitted(self) -> InventoryTagger:
        self._encoder.traits.prepare(True)
        self._tagger.spaces.check_encoder(self._encoder)
        usages, layers = _without_glosses(self.examples.rows), select_layers(self._encoder, None)
        vectors, _ = self._session.vectors(self._encoder, layers, usages, self.examples.name)
        return self._tagger.fit(self.examples, vectors, self.examples.as_corpus)

    def _read(self, rows: Sequence[Usage], if_too_few: str) -> WordVectors:
        with self._noting():
            read = self._fitted.vectors.read(_without_glosses(rows))
        if len(read.usages) < 2:
            raise ProbekitError(if_too_few)
        return read

    def _assign(self, usages: Sequence[Usage], sense: str | None) -> Self:
        vars(self).pop("_fitted", None)
        for usage in usages:
            self._induced.pop((usage.key, usage.sense), None)
            self._induced.pop((usage.key, sense), None)
        self.examples = edits.assigned(self.examples, usages, sense)
        return self

    @contextmanager
    def _noting(self) -> Iterator[None]:
        """Gives each note once, together with the encoder's notes."""
        with Notes().collecting() as notes:
            yield
        note(*notes, *of_encodings(self._session.encodings))
        self._session.encodings.clear()


def _without_glosses(rows: Sequence[Usage]) -> list[Usage]:
    return [row for row in rows if not isinstance(row, Gloss)]


def _content(row: Usage) -> tuple[object, ...]:
    """What a saved row holds. A definition's id and source are made anew when it is read."""
    if isinstance(row, Gloss):
        return row.key, row.sense, row.definition, row.synonyms, row.rank
    cells = frozenset((name, cell) for name, cell in row.meta.items() if cell and name != "source")
    return row.key, row.sense, row.text, row.spans, row.id, source_of(row), cells


def _for_every_sentence(table: pd.DataFrame, sentences: list[str]) -> pd.DataFrame:
    table = table.drop(columns="source").assign(sentence=table.index.astype(int))
    if lacking := sorted(set(range(len(sentences))).difference(table.sentence)):
        texts = [sentences[at] for at in lacking]
        rows = pd.DataFrame({"text": texts, "doubtful": False, "sentence": lacking})
        table = stacked([table.astype({"start": "Int64", "end": "Int64"}), rows])
    return table.sort_values("sentence", kind="stable", ignore_index=True)
