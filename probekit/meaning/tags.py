"""Every usage of a corpus with its sense, the usages worth checking, and the accuracy to expect."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from probekit.analysis import stats
from probekit.analysis.frames import by_row, metadata_columns, source_of, stacked, tidy
from probekit.analysis.sampling import Reservoir, lot
from probekit.analysis.tagging import NONE
from probekit.components import Named
from probekit.meaning.tagging import Entry, InventoryTagger
from probekit.notes import note
from probekit.present.wording import count_of, listed
from probekit.protocols import Array, Corpus, Scannable
from probekit.readers.inventory import Examples
from probekit.readers.search import every_usage, names_its_words
from probekit.usage import Usage

COLUMNS = ["id", "word", "sense", "confidence", "doubtful", "text", "start", "end", "source", "nearest_sense"]
_TYPES = {"confidence": float, "doubtful": bool, "start": int, "end": int}
_TO_CHECK = 50
_DIGITS = 4


class Answer(NamedTuple):
    usage: Usage
    sense: str | None
    #: That the sense is right, or with none that no sense fits.
    confidence: float
    nearest: str | None


def usages_to_tag(corpus: Named[Corpus], examples: Examples, words: Sequence[str] = ()) -> Iterator[Usage]:
    """Those of the inventory's words, or of some of them."""
    if not words and isinstance(corpus.component, Scannable) and not names_its_words(corpus):
        words = [target.name for target in examples.targets.values()]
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
    table: pd.DataFrame = field(default_factory=pd.DataFrame)
    #: By metadata key, its column in the table.
    metadata: dict[str, str] = field(default_factory=dict)
    #: The input's own column `source`. The table's has a place wherever that is empty.
    sources: "pd.Series[Any] | None" = None
    #: By the table's word, the inventory's words that it stands for.
    entries: dict[str, Entry] = field(default_factory=dict)
    #: By word and whether they have a sense: the least sure that do, and the surest that do not.
    to_check: dict[tuple[str, bool], Reservoir[Answer]] = field(
        default_factory=lambda: defaultdict(lambda: Reservoir(_TO_CHECK))
    )
    #: How many usages are themselves examples.
    given: int = 0

    @staticmethod
    def of(
        usages: Iterable[Usage],
        tagger: InventoryTagger,
        doubt: float | None = None,
        subject: str = "the usages",
        may_resume: bool = False,
    ) -> "Tags":
        """Any number of usages are encoded and tagged a part at a time, and their vectors are not kept."""
        tags = Tags(tagger, tagger.doubt if doubt is None else doubt)
        frames, usage_with_key = [], dict[str, Usage]()
        for part in tagger.vectors.stream(usages, tagger, subject, tagger.key() if may_resume else None):
            frames.append(by_row(pd.DataFrame(map(tags._row, part.usages, part.rows)), part.usages))
            usage_with_key |= {key: usage for usage in part.usages for key in usage.meta if key != "source"}
        columns = metadata_columns(usage_with_key.values(), [*COLUMNS, "corpus", "encoder", "pos"])
        tags.metadata = {key: columns[key] for key in usage_with_key}
        table = stacked(frames) if frames else pd.DataFrame(columns=COLUMNS)
        # Metadata has a dot in front until all its keys are known, since one may be named like our columns.
        tags.sources = table.pop(".source") if ".source" in table else None
        tags.table = table.rename(columns={f".{key}": name for key, name in tags.metadata.items()}).astype(
            _TYPES
        )
        return tags

    def names(self, word: str) -> Sequence[str]:
        fitted = self.tagger.of(self.entries[word])
        return fitted.names if fitted else ()

    def _row(self, usage: Usage, numbers: Array | None) -> dict[str, Any]:
        entry = self.tagger.examples.words_for(usage)
        word = entry[0] if len(entry) == 1 else self.tagger.examples.lemma_of(entry[0])
        self.entries[word] = entry
        answer = self._answer(word, usage, numbers)
        row = {
            "id": usage.id,
            "word": word,
            "sense": answer.sense,
            "confidence": answer.confidence if answer.sense else np.nan,
            "doubtful": not answer.sense or answer.confidence < self.doubt,
            "text": usage.text,
            "start": usage.start,
            "end": usage.end,
            "source": source_of(usage),
            "nearest_sense": answer.nearest,
        }
        if usage.rest:
            row["rest"] = str(list(map(list, usage.rest)))
        return row | {f".{key}": cell for key, cell in usage.meta.items()}

    def _answer(self, word: str, usage: Usage, numbers: Array | None) -> Answer:
        if numbers is None or not (names := self.names(word)):
            return Answer(usage, None, np.nan, None)
        sense, confidence, nearest, is_given = numbers.tolist()
        name = None if sense == NONE else names[int(sense)]
        answer = Answer(usage, name, round(confidence, _DIGITS), names[int(nearest)])
        self.given += int(is_given)
        if not is_given:
            # The ticket orders them by how much a check is worth, and then by lot.
            worth = round((1 - confidence if name else confidence) * 10**_DIGITS)
            self.to_check[word, bool(name)].offer_once(worth << 64 | lot(usage.text, usage.start), answer)
        return answer


def accuracy(tagger: InventoryTagger) -> pd.DataFrame:
    """Each example is tagged by the others, unless it is its sense's only one."""
    rows = []
    for word in tagger.examples.targets:
        if not (fitted := tagger.of((word,))):
            continue
        row: dict[str, Any] = {"word": word, "senses": len(fitted.names), "examples": len(fitted.usages)}
        answers = fitted.tagger.held_out[:, 0]
        is_tested = ~np.isnan(answers)
        if len(fitted.names) < 2:
            row["reason"] = "there is only one sense"
        elif not is_tested.any():
            row["reason"] = "no sense has two examples"
        else:
            senses = fitted.senses[is_tested]
            right = stats.proportion((answers[is_tested] == senses).sum(), len(senses))
            row |= {"tested": len(senses), "accuracy": right.value, "low": right.low, "high": right.high}
            row["commonest"] = np.bincount(senses).max() / len(senses)
        rows.append(row)
    columns = ["word", "senses", "examples", "tested", "accuracy", "low", "high", "commonest", "reason"]
    return tidy(rows, columns).astype({"tested": "Int64"})
