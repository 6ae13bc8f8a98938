"""Every usage of a corpus with its sense, and the accuracy to expect."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from probekit.analysis import stats
from probekit.analysis.frames import source_of, tidy, with_metadata
from probekit.components import Named
from probekit.meaning.gaps import USAGES_TO_NAME, GapFinder
from probekit.meaning.tagging import InventoryTagger, Place, answers, place_of
from probekit.meaning.tags import word_tags
from probekit.meaning.tags.word_tags import UNCHECKED, WordTags
from probekit.notes import note
from probekit.present.wording import count_of, listed
from probekit.protocols import Array, Corpus, Scannable
from probekit.readers.examples import Examples, Headwords, drawn_from
from probekit.readers.search import every_usage, names_its_words
from probekit.usage import Usage

COLUMNS = [
    "id", "word", "sense", "confidence", "doubtful", "text", "start", "end", "source", "nearest_sense", "gap",
]  # fmt: skip
_DIGITS = 4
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
        tags = Tags(tagger, tagger.doubt if doubt is None else doubt)
        every: list[Usage] = []
        positions: dict[str, list[int]] = defaultdict(list)
        rows: dict[str, list[Array]] = defaultdict(list)
        key = tagger.key() if may_resume else None
        for part in tagger.vectors.stream(usages, tagger.reduce, subject, key):
            for usage, row in zip(part.usages, part.rows, strict=True):
                word = tags._word_of(usage)
                if row is not None and tagger.of(tags.entries[word]):
                    positions[word].append(len(every))
                    precision = np.float16 if abs(row).max() < _LARGEST_HALF else np.float32
                    rows[word].append(row.astype(precision))
                every.append(usage)
        for word in sorted(positions):
            tags._tag(word, [every[at] for at in positions[word]], np.array(rows.pop(word)), gaps, seed)
        if gaps:
            tags._name_gaps(gaps, seed)
        tags.table = tags._table(every, positions)
        return tags

    def _word_of(self, usage: Usage) -> str:
        entry = self.tagger.examples.words_for(usage)
        word = entry[0] if len(entry) == 1 else self.tagger.examples.lemma_of(entry[0])
        self.entries[word] = entry
        return word

    def _tag(
        self, word: str, usages: Sequence[Usage], rows: Array, finder: GapFinder | None, seed: int
    ) -> None:
        fitted = self.tagger.of(self.entries[word])
        assert fitted, "a word with tags has senses"
        vectors, meanings = self.tagger.split(rows)
        gaps = finder.gaps_in(usages, rows, fitted, self.tagger, seed) if finder else []
        chances = fitted.tagger.chances(vectors, meanings)
        tagged = word_tags.tagged(usages, chances, gaps, fitted, self._random_sample(word, len(usages)))
        sureness = word_tags.sureness(tagged, vectors)
        unnamed = [""] * len(gaps)
        self.words[word] = WordTags(word, usages, fitted.names, unnamed, fitted.definitions, tagged, sureness)

    def _random_sample(self, word: str, count: int) -> dict[Place, bool]:
        """Leaves out a sample that was drawn from fewer usages than there are now, as it would be biased."""
        rows = (row for name in self.entries[word] for row in self.tagger.examples.words[name])
        drawn = {row: size for row in rows if (size := drawn_from(row)) is not None}
        if outgrown := [size for size in drawn.values() if 0 < size < count]:
            note(
                f"The random sample of {word} was drawn from {count_of(max(outgrown), 'usage')}, and this "
                f"text has {count:,}. The sample is therefore used only as examples. Check a new one."
            )
        return {place_of(row): bool(row.sense) for row, size in drawn.items() if not 0 < size < count}

    def _name_gaps(self, finder: GapFinder, seed: int) -> None:
        """The word's senses are passed along, so that a gap's name is distinct from them too."""
        groups: dict[str, list[list[Usage]]] = {}
        for word, tags in self.words.items():
            if not tags.gaps:
                continue
            gaps = range(len(tags.names), len(tags.names) + len(tags.gaps))
            members = [np.flatnonzero(tags.tagged.tags == gap) for gap in gaps]
            typical = [tags.members(gap) or list(inside) for gap, inside in zip(gaps, members, strict=True)]
            others = filter(None, map(tags.members, range(len(tags.names))))
            groups[word] = [
                [tags.usages[at] for at in group[:USAGES_TO_NAME]] for group in (*typical, *others)
            ]
        if not groups:
            return
        senses = {word: self.words[word].names for word in groups}
        for word, named in finder.gap_names(groups, senses, self.tagger, seed).items():
            tags = self.words[word]
            gaps_named = dict(named[: len(tags.gaps)])
            self.words[word] = replace(
                tags, gaps=list(gaps_named), definitions={**tags.definitions, **gaps_named}
            )

    def _table(self, usages: Sequence[Usage], positions: dict[str, list[int]]) -> pd.DataFrame:
        cells: dict[str, Any] = {
            name: [getattr(u, name) for u in usages] for name in ("id", "text", "start", "end")
        }
        cells |= {"word": list(map(self._word_of, usages)), "source": list(map(source_of, usages))}
        cells |= {name: np.full(len(usages), None) for name in ("sense", "nearest_sense", "gap")}
        cells["confidence"] = np.full(len(usages), np.nan)
        for word, tags in self.words.items():
            for name, values in _cells(tags).items():
                cells[name][positions[word]] = values
        cells["doubtful"] = ~(cells["confidence"] >= self.doubt)
        table = pd.DataFrame({name: list(cells[name]) for name in COLUMNS})
        table = table.astype({"confidence": float, "doubtful": bool, "start": int, "end": int})
        return with_metadata(table, usages, ["corpus", "encoder", "pos"], has_source=True)


def _cells(tags: WordTags) -> dict[str, Array]:
    tagged, count = tags.tagged, len(tags.names)
    senses, has_sense = tagged.senses, tagged.senses < count
    names = np.array([*tags.names, *tags.gaps, None], object)
    confidence = np.where(tagged.labels == UNCHECKED, tagged.chances[np.arange(len(senses)), senses], 1)
    nearest = np.where(has_sense, senses, answers(tagged.up_to(count).chances)[2])
    return {
        "sense": np.where(has_sense, names[senses], None),  # type: ignore[call-overload]
        "confidence": np.where(has_sense, confidence.round(_DIGITS), np.nan),
        "nearest_sense": names[nearest],
        "gap": np.where(has_sense, None, names[senses]),  # type: ignore[call-overload]
    }


def accuracy(tagger: InventoryTagger) -> pd.DataFrame:
    """By leave-one-out cross-validation. An example is not tested if nothing else shows its sense."""
    rows = []
    for word in tagger.examples.targets:
        if not (fitted := tagger.of((word,))):
            continue
        row: dict[str, Any] = {"word": word, "senses": len(fitted.names), "examples": len(fitted.usages)}
        is_tested = ~np.isnan(fitted.held_out[:, 0])
        if len(fitted.names) < 2:
            row["reason"] = "there is only one sense"
        elif not is_tested.any():
            row["reason"] = "no sense has two examples" if fitted.usages else "no usage is checked yet"
        else:
            senses = fitted.senses[is_tested]
            right = stats.proportion((answers(fitted.held_out[is_tested])[0] == senses).sum(), len(senses))
            row |= {"tested": len(senses), "accuracy": right.value, "low": right.low, "high": right.high}
            row["commonest"] = np.bincount(senses).max() / len(senses)
        rows.append(row)
    columns = ["word", "senses", "examples", "tested", "accuracy", "low", "high", "commonest", "reason"]
    return tidy(rows, columns).astype({"tested": "Int64"})
