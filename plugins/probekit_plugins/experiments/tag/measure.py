"""The table of tags, the usages worth checking, and the accuracy to expect."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from probekit import Usage
from probekit.analysis import stats
from probekit.analysis.frames import metadata_columns, source_of, tidy
from probekit.analysis.sampling import Reservoir, lot
from probekit.analysis.tagging import NONE
from probekit.protocols import Array
from probekit.study import Part
from probekit_plugins.experiments.inventory import Entry, Taggers

COLUMNS = ["id", "word", "sense", "confidence", "doubtful", "text", "start", "end", "source", "nearest_sense"]
_TYPES = {"confidence": float, "doubtful": bool, "start": int, "end": int}
_TO_CHECK = 50
_DIGITS = 4


class Answer(NamedTuple):
    usage: Usage
    sense: str | None
    confidence: float
    nearest: str | None


@dataclass
class Tagged:
    taggers: Taggers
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
    def of(parts: Iterable[Part], taggers: Taggers, doubt: float) -> "Tagged":
        tagged, frames, with_each_key = Tagged(taggers, doubt), [], dict[str, Usage]()
        for part in parts:
            frames.append(pd.DataFrame(map(tagged._row, part.usages, part.rows)))
            with_each_key |= {key: usage for usage in part.usages for key in usage.meta if key != "source"}
        columns = metadata_columns(with_each_key.values(), [*COLUMNS, "corpus", "encoder", "pos"])
        tagged.metadata = {key: columns[key] for key in with_each_key}
        table = pd.concat(frames, ignore_index=True) if frames else pd.DataFrame(columns=COLUMNS)
        tagged.sources = table.pop(".source") if ".source" in table else None
        table = table.rename(columns={f".{key}": column for key, column in tagged.metadata.items()})
        tagged.table = table.astype(_TYPES)
        return tagged

    def _row(self, usage: Usage, numbers: Array | None) -> dict[str, Any]:
        entry = self.taggers.examples.words_for(usage)
        word = entry[0] if len(entry) == 1 else self.taggers.examples.lemma_of(entry[0])
        self.entries[word], answer = entry, Answer(usage, None, np.nan, None)
        if numbers is not None and (fitted := self.taggers.of(entry)):
            sense, confidence, nearest, is_given = numbers.tolist()
            name = None if sense == NONE else fitted.names[int(sense)]
            answer = Answer(usage, name, round(confidence, _DIGITS), fitted.names[int(nearest)])
            self.given += int(is_given)
            if not is_given:
                worth = round((1 - confidence if name else confidence) * 10**_DIGITS)
                self.to_check[word, bool(name)].offer_once(worth << 64 | lot(usage.text, usage.start), answer)
        is_doubtful = not answer.sense or answer.confidence < self.doubt
        cells = (
            usage.id,
            word,
            answer.sense,
            answer.confidence if answer.sense else np.nan,
            is_doubtful,
            usage.text,
            usage.start,
            usage.end,
        )
        row = dict(zip(COLUMNS, (*cells, source_of(usage), answer.nearest), strict=True))
        row |= {"rest": json.dumps(usage.rest)} if usage.rest else {}
        return row | {f".{key}": cell for key, cell in usage.meta.items()}

    def names(self, word: str) -> Sequence[str]:
        fitted = self.taggers.of(self.entries[word])
        return fitted.names if fitted else ()


def accuracy(taggers: Taggers) -> pd.DataFrame:
    """Each example is tagged by the others, unless it is its sense's only one."""
    rows = []
    for word in taggers.examples.targets:
        if not (fitted := taggers.of((word,))):
            continue
        row: dict[str, Any] = {"word": word, "senses": len(fitted.names), "examples": len(fitted.usages)}
        is_tested = ~np.isnan(fitted.tagger.held_out[:, 0])
        if len(fitted.names) < 2 or not is_tested.any():
            row["reason"] = (
                "there is only one sense" if len(fitted.names) < 2 else "no sense has two examples"
            )
        else:
            senses = fitted.senses[is_tested]
            right = stats.proportion((fitted.tagger.held_out[is_tested, 0] == senses).sum(), len(senses))
            row |= {"tested": len(senses), "accuracy": right.value, "low": right.low, "high": right.high}
            row["commonest"] = np.bincount(senses).max() / len(senses)
        rows.append(row)
    columns = ["word", "senses", "examples", "tested", "accuracy", "low", "high", "commonest", "reason"]
    return tidy(rows, columns).astype({"tested": "Int64"})
