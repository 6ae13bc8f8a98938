"""Every usage of a corpus with its sense, and the accuracy to expect."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from probekit.analysis import stats
from probekit.analysis.frames import source_of, tidy, with_metadata
from probekit.components import Named
from probekit.meaning.gaps import GapFinder
from probekit.meaning.tagging import InventoryTagger, Place, place_of
from probekit.meaning.tags.tagging_a_word import tag_word
from probekit.meaning.tags.word_tags import WordTags
from probekit.notes import note
from probekit.present.wording import count_of, listed
from probekit.protocols import Array, Corpus, Scannable
from probekit.readers.examples import Examples, Headwords
from probekit.readers.search import every_usage, names_its_words
from probekit.usage import Usage

COLUMNS = [
    "id", "word", "sense", "confidence", "doubtful", "text", "start", "end", "source", "nearest_sense", "gap",
]  # fmt: skip
DOUBT = 0.8
_LARGEST_HALF = np.finfo(np.float16).max


def usages_to_tag(corpus: Named[Corpus], examples: Examples, words: Sequence[str] = ()) -> Iterator[Usage]:
    """The corpus's usages of the inventory's words, or only of `words`."""
    if not words and isinstance(corpus.component, Scannable) and not names_its_words(corpus):
        words = examples.to_search_for()
    unknown: Counter[str] = Counter()
    for usage in every_usage(corpus, words):
        if examples.words_for(usage):
            yield usage
        else:
            unknown[usage.key] += 1
    if unknown:
        names = listed((word for word, _ in unknown.most_common()), 10)
        note(f"Left out {count_of(unknown.total(), 'usage')} of words that the inventory lacks: {names}.")


@dataclass
class Tags:
    tagger: InventoryTagger
    #: A tag with less confidence is doubtful.
    doubt: float
    #: A row for each usage, in the corpus's order.
    table: pd.DataFrame = field(default_factory=pd.DataFrame)
    #: By the table's word: its usages that have vectors, and the inventory's words that it stands for.
    words: dict[str, WordTags] = field(default_factory=dict)
    entries: dict[str, Headwords] = field(default_factory=dict)

    @staticmethod
    def of(
        usages: Iterable[Usage],
        tagger: InventoryTagger,
        doubt: float | None = None,
        subject: str = "the usages",
        may_resume: bool = False,
        gaps: GapFinder | None = None,
        seed: int = 0,
    ) -> "Tags":
        """Usages are encoded in batches, and only a short vector of each is kept in memory."""
        tags = Tags(tagger, DOUBT if doubt is None else doubt)
        every: list[Usage] = []
        positions: dict[str, list[int]] = defaultdict(list)
        rows: dict[str, list[Array]] = defaultdict(list)
        examples, in_text = set(map(place_of, tagger.examples.usages())), dict[Place, Array]()
        key = tagger.key() if may_resume else None
        for part in tagger.vectors.stream(usages, tagger.reduce, subject, key, keep=tagger.streams):
            for usage, row in zip(part.usages, part.rows, strict=True):
                word = tags._word_of(usage)
                if row is not None:
                    positions[word].append(len(every))
                    precision = np.float16 if abs(row).max() < _LARGEST_HALF else np.float32
                    rows[word].append(row.astype(precision))
                    if place_of(usage) in examples:
                        in_text[place_of(usage)] = row
                every.append(usage)
        tags.tagger, cells = tagger.for_text(in_text), {}
        for word in sorted(positions):
            if tags.tagger.of(tags.entries[word]):
                own = [every[at] for at in positions[word]]
                tagged = tag_word(word, own, np.array(rows.pop(word)), tags.tagger, gaps, tags.doubt, seed)
                tags.words[word], cells[word] = tagged
        tags.table = tags._table(every, positions, cells)
        return tags

    def _word_of(self, usage: Usage) -> str:
        entry = self.tagger.examples.words_for(usage)
        word = entry[0] if len(entry) == 1 else self.tagger.examples.lemma_of(entry[0])
        self.entries[word] = entry
        return word

    def _table(
        self, usages: Sequence[Usage], positions: dict[str, list[int]], by_word: dict[str, dict[str, Array]]
    ) -> pd.DataFrame:
        cells: dict[str, Any] = {
            name: [getattr(u, name) for u in usages] for name in ("id", "text", "start", "end")
        }
        cells |= {"word": list(map(self._word_of, usages)), "source": list(map(source_of, usages))}
        cells |= {name: np.full(len(usages), None) for name in ("sense", "nearest_sense", "gap")}
        cells["confidence"] = np.full(len(usages), np.nan)
        for word, its_cells in by_word.items():
            for name, values in its_cells.items():
                cells[name][positions[word]] = values
        cells["doubtful"] = ~(cells["confidence"] >= self.doubt)
        table = pd.DataFrame({name: list(cells[name]) for name in COLUMNS})
        table = table.astype({"confidence": float, "doubtful": bool, "start": int, "end": int})
        return with_metadata(table, usages, ["corpus", "encoder", "pos"], has_source=True)


def accuracy(tagger: InventoryTagger) -> pd.DataFrame:
    """By ten-fold cross-validation. An example is not tested if nothing else shows its sense."""
    rows = []
    for word in tagger.examples.targets:
        if not (fitted := tagger.of((word,))):
            continue
        row: dict[str, Any] = {"word": word, "senses": len(fitted.names), "examples": len(fitted.usages)}
        classes, held_out = fitted.classifier.examples.classes, fitted.classifier.held_out
        is_defined = np.append(fitted.classifier.senses.is_defined, False)
        is_tested = is_defined[classes] | (np.bincount(classes)[classes] > 1)
        if len(fitted.names) < 2:
            row["reason"] = "there is only one sense"
        elif not is_tested.any():
            row["reason"] = "no sense has two examples" if fitted.usages else "no usage is checked yet"
        else:
            senses = classes[is_tested]
            right = stats.proportion((held_out[is_tested].argmax(axis=1) == senses).sum(), len(senses))
            row |= {"tested": len(senses), "accuracy": right.value, "low": right.low, "high": right.high}
            row["commonest"] = np.bincount(senses).max() / len(senses)
        rows.append(row)
    columns = ["word", "senses", "examples", "tested", "accuracy", "low", "high", "commonest", "reason"]
    return tidy(rows, columns).astype({"tested": "Int64"})
