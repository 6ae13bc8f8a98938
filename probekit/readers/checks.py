"""The columns in which an inventory records a person's checks: `checked`, `none_of` and `in_entry`."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Literal, NamedTuple

from probekit.readers.guards import unguarded
from probekit.tokens import fold
from probekit.usage import Usage

#: `none_of` has the senses that an answer "none of these" was given against, as a JSON list.
CHECKED, NONE_OF = "checked", "none_of"
#: Under `checked`: a clusterer chose the row's sense.
CLUSTER = "cluster"
#: Whether the row is approved as an example of its entry, or refused.
IN_ENTRY = "in_entry"
OUR_COLUMNS = (CHECKED, NONE_OF, IN_ENTRY)
_ANSWERS = dict.fromkeys(("yes", "y", "true", "1", "x"), True) | dict.fromkeys(
    ("no", "n", "false", "0"), False
)
#: A usage's text, and the target's offset in it.
Place = tuple[str, int]


class Check(NamedTuple):
    """How a usage came to be checked. Pages of version 0.2 drew their sample by id."""

    kind: Literal["chosen", "sample", "sample by id", "own sample"]
    seed: int | None = None
    #: For a sample by id, how many usages it was drawn from.
    population: int = 0


def mark_of(row: Usage) -> str:
    return row.meta.get(CHECKED, "").strip().lower()


def random_mark(seed: int) -> str:
    return f"random with seed {seed}"


def check_of(row: Usage) -> Check | None:
    """None unless the row says that a person read this usage of a text, and gave it its sense or none."""
    mark = mark_of(row)
    if seeded := re.fullmatch(r"random with seed (-?\d{1,40})", mark):
        return Check("sample", int(seeded[1]))
    if drawn := re.fullmatch(r"random of (\d{1,40})", mark):
        return Check("sample by id", population=int(drawn[1]))
    if _ANSWERS.get(mark):
        return Check("chosen")
    return Check("own sample") if mark == "random" else None


def is_checked(row: Usage) -> bool:
    """Whether a person gave it its sense. A row with no mark is the user's own example."""
    return not mark_of(row) or bool(check_of(row))


def in_entry(row: Usage) -> bool | None:
    """True for an approved example, and False for a usage that no entry is to quote."""
    return _ANSWERS.get(row.meta.get(IN_ENTRY, "").strip().lower())


def is_marked(row: Usage) -> bool:
    """Whether it is known to be a usage of a text, as opposed to a dictionary's example."""
    return bool(check_of(row)) or mark_of(row) == CLUSTER


def as_clustered(usage: Usage) -> Usage:
    return replace(usage, meta={**with_our_columns_free(usage).meta, CHECKED: CLUSTER})


def with_our_columns_free(usage: Usage) -> Usage:
    """A corpus's own columns of these names must not count as checks."""
    meta = {f"meta_{key}" if key in OUR_COLUMNS else key: cell for key, cell in usage.meta.items()}
    return replace(usage, meta=meta)


def as_row_of(usage: Usage, model: Usage) -> Usage:
    """Under the inventory's spelling of the word. The corpus's labels must not show, or count as checks."""
    return replace(with_our_columns_free(usage), word=model.word, pos=model.pos, sense=None)


def place_of(usage: Usage) -> Place:
    """What a usage in the corpus shares with its row in an inventory."""
    text = unguarded(usage.text)
    return text, usage.start - len(usage.text) + len(text)


def rejected_senses(row: Usage) -> list[str] | None:
    """None if the row does not say. A cell that cannot be read names no sense."""
    if not row.meta.get(NONE_OF):
        return None
    with suppress(ValueError, TypeError):
        return [fold(" ".join(str(name).split())) for name in json.loads(row.meta[NONE_OF])]
    return []


def rejecting(row: Usage, senses: Iterable[str]) -> Usage:
    return replace(row, meta={**row.meta, NONE_OF: json.dumps(sorted(senses), ensure_ascii=False)})
