"""An inventory that can be read, plotted, edited, saved and applied."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from probekit import defaults
from probekit.analysis.frames import source_of, stacked
from probekit.analysis.senses import leaves
from probekit.analysis.spaces import plane
from probekit.api.dictionaries import open_senses
from probekit.api.running import PathLike, build
from probekit.engine.encoding.session import Session
from probekit.engine.recipe.builder import as_list
from probekit.engine.recipe.options import options_of
from probekit.engine.recipe.sources import Source
from probekit.engine.registry import Registry
from probekit.engine.schedule import select_layers
from probekit.errors import ProbekitError
from probekit.meaning import GapFinder, InventoryTagger, SpaceOptions, Tags
from probekit.meaning.inventory import Senses
from probekit.meaning.tags import COLUMNS, usages_to_tag
from probekit.notes import Notes, note
from probekit.present.caveats import of_provenance
from probekit.readers.inventory import read_inventory
from probekit.readers.rows import Rows
from probekit.readers.tables import open_table
from probekit.report import usages_file
from probekit.report.caveats import of_encodings
from probekit.system.files import file_digest, user_path
from probekit.usage import Gloss, Usage

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Inventory(Senses):
    """`senses` is a table or DataFrame of senses, a dictionary file, or "wordnet". The rest is as for `tag`.

    A dictionary is read only for the `words`, if any are given.
    The model is loaded when it is first needed, and then kept.
    """

    def __init__(
        self,
        senses: PathLike | pd.DataFrame,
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
        precision: str = "float32",
    ) -> None:
        table: Any = user_path(senses) if isinstance(senses, str | os.PathLike) else Rows.of(senses, "senses")
        super().__init__(open_senses(table, None if words is None else as_list(words), encoding, language))
        self._as_read = self.examples
        #: By file, its hash when it was last read or saved.
        self._hashes: dict[Path, str] = {}
        self._saved: set[Path] = set()
        if isinstance(table, Path) and self.examples.is_whole and table.is_file():
            self._hashes[table.resolve()] = file_digest(table)
        if isinstance(encoder, list | tuple):
            if len(encoder) != 1:
                raise ProbekitError("An inventory tags with one encoder.")
            (encoder,) = encoder
        if doubt is not None and not 0 <= doubt <= 1:
            raise ProbekitError(f"doubt is {doubt}, and should lie between 0 and 1.")
        self._encoder = build("encoder", defaults.encoder_for(language) if encoder is None else encoder)
        self._analyser = analyser and build("analyser", analyser)
        self._language, self._encoding, self._doubt = language, encoding, doubt
        self._space = _space_options(space=space, lens=lens and os.fspath(user_path(lens)))
        self._session = Session.open(device, precision, None, keeps_models=True)

    def tag(self, sentences: Any) -> pd.DataFrame:
        """A row for each usage of the inventory's words in any input. Notes are given as warnings.

        For a list of sentences, the column `sentence` counts them from 0. One with no such word has a row
        too, whose `word` is empty.
        """
        if isinstance(sentences, Mapping):
            raise ProbekitError("Give sentences or usages as a list or table.")
        given = (
            sentences
            if isinstance(sentences, str | os.PathLike) or hasattr(sentences, "iloc")
            else list(sentences)
        )
        if isinstance(given, list | pd.DataFrame | pd.Series) and not len(given):
            return pd.DataFrame(columns=COLUMNS)
        with self._noting():
            by_position = list(given) if isinstance(given, pd.Series) else given
            corpus, _ = Source(by_position, None, self._language, self._encoding).built(Registry())
            if self._analyser and "analyser" in corpus.options:
                corpus = corpus.but(analyser=self._analyser)
            usages = usages_to_tag(corpus, self.examples)
            table = Tags.of(usages, self._tagger, self._doubt, corpus.label, gaps=self._gap_finder).table
            note(*of_provenance(corpus.traits.provenance()))
            if table.empty:
                note("There is no usage of the inventory's words in these sentences.")
        (source, *_) = corpus.options.get("path", [None])
        if not isinstance(source, Rows) or source.name != "sentences":
            return table
        table = _for_every_sentence(table, [cells["text"] for cells in source.cells])
        return table.set_axis(given.index[table.sentence]) if isinstance(given, pd.Series) else table

    def split(self, sense: str, name: str | None = None, *, word: str | None = None) -> Self:
        """Parts a sense where its usages differ most. The smaller part gets `name`."""
        word = self._word_of(sense, word)
        name = self._free_name(f"{sense} 2" if name is None else name, word, ())
        with self._noting():
            read = self._tagger.vectors.read(_without_glosses(self._usages_of(word, sense)))
        if len(read.usages) < 2:
            raise ProbekitError(f"The sense '{sense}' has too few usages to split.")
        places, heights = np.array(leaves(self._tagger.space.vectors(read))).T
        is_first = places <= places[heights.argmax()]
        is_smaller = is_first if 2 * is_first.sum() < len(is_first) else ~is_first
        return self._assign(
            [usage for usage, moves in zip(read.usages, is_smaller, strict=True) if moves], name
        )

    def plot(self, word: str | None = None) -> "Figure":
        """A word's usages on their first two principal components, coloured by sense."""
        from probekit.report.figures import scatter

        words = [
            key
            for key, usages in self.examples.words.items()
            if word in (None, key, usages[0].headword.lemma)
        ]
        if len(words) != 1:
            raise ProbekitError(f"Name one word to plot: {', '.join(words or self.examples.words)}.")
        with self._noting():
            read = self._tagger.vectors.read(_without_glosses(self.examples.words[words[0]]))
        if len(read.usages) < 2:
            raise ProbekitError(f"{words[0]} has too few examples to plot.")
        places = plane(self._tagger.space.points(read).vectors)
        return scatter(words[0], places, [usage.sense or "No sense" for usage in read.usages])

    def save(self, path: PathLike) -> None:
        """As one table, which `Inventory` and `probekit tag` read. Nothing unread is replaced."""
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
        return "is no inventory that can be saved again as it is"

    def __repr__(self) -> str:
        return self.senses[["word", "sense", "usages", "share"]].to_string(index=False, max_rows=60)

    def _repr_html_(self) -> str:
        with pd.option_context("display.max_colwidth", 200):
            return self.senses.to_html(index=False, na_rep="", float_format="{:.2f}".format, max_rows=200)

    @cached_property
    def _gap_finder(self) -> GapFinder:
        clusterer = build("clusterer", defaults.GAP_CLUSTERER)
        return GapFinder(clusterer=clusterer, dictionary=build("lexicon", defaults.DICTIONARY))

    @cached_property
    def _tagger(self) -> InventoryTagger:
        self._encoder.traits.prepare(True)
        self._space.check_encoder(self._encoder)
        layers = select_layers(self._encoder, None)
        vectors, _ = self._session.vectors(
            self._encoder, layers, _without_glosses(self.examples.rows), self.examples.name
        )
        return InventoryTagger(
            self.examples, vectors, self._space.space_of(self.examples.as_corpus, vectors, 0)
        )

    def _assign(self, usages: Any, sense: str | None) -> Self:
        vars(self).pop("_tagger", None)
        return super()._assign(usages, sense)

    @contextmanager
    def _noting(self) -> Iterator[None]:
        """Gives each note once, with the encoder's."""
        with Notes().collecting() as notes:
            yield
        note(*notes, *of_encodings(self._session.encodings))
        self._session.encodings.clear()


def _without_glosses(rows: Sequence[Usage]) -> list[Usage]:
    return [row for row in rows if not isinstance(row, Gloss)]


def _content(row: Usage) -> tuple[object, ...]:
    """All that a saved row says. A definition's id and source are made anew when it is read."""
    if isinstance(row, Gloss):
        return row.key, row.sense, row.definition, row.synonyms, row.rank
    cells = frozenset((name, cell) for name, cell in row.meta.items() if cell and name != "source")
    return row.key, row.sense, row.text, row.spans, row.id, source_of(row), cells


def _space_options(**given: Any) -> SpaceOptions:
    declared = options_of(SpaceOptions)
    try:
        options = SpaceOptions(**{key: declared[key].check(value) for key, value in given.items() if value})
    except ValueError as error:
        raise ProbekitError(str(error)) from None
    options.check_lens()
    return options


def _for_every_sentence(table: pd.DataFrame, sentences: list[str]) -> pd.DataFrame:
    table = table.drop(columns="source").assign(sentence=table.index.astype(int))
    if lacking := sorted(set(range(len(sentences))).difference(table.sentence)):
        rows = pd.DataFrame(
            {"text": [sentences[at] for at in lacking], "doubtful": False, "sentence": lacking}
        )
        table = stacked([table.astype({"start": "Int64", "end": "Int64"}), rows])
    return table.sort_values("sentence", kind="stable", ignore_index=True)
