"""Choosing documents or usages by their metadata."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from probekit.errors import ProbekitError, suggest
from probekit.notes import note
from probekit.tokens import fold
from probekit.usage import Usage

_VALUES_KEPT = 200


class Where:
    """Conditions such as `party=LAB`. Those on one column are alternatives, and every column must pass."""

    def __init__(self, conditions: Iterable[str]) -> None:
        self._wanted: dict[str, dict[str, str]] = defaultdict(dict)
        for condition in conditions:
            column, equals, value = (part.strip() for part in condition.partition("="))
            if not column or not equals or column[-1] in "<>!" or value.startswith("="):
                raise ProbekitError(f"--where {condition}: write COLUMN=VALUE, as in party=LAB.")
            self._wanted[column.lower()][compared(value)] = value
        self._columns: set[str] = set()
        self._values: dict[str, dict[str, str]] = defaultdict(dict)
        self._passed = self._failed = 0

    def __bool__(self) -> bool:
        return bool(self._wanted)

    def passes(self, meta: Mapping[str, str]) -> bool:
        self._columns.update(meta)
        passed = True
        for column, wanted in self._wanted.items():
            # A table's column `id` is written out as `meta_id`, and may be asked for so.
            value = meta.get(column, meta.get(column.removeprefix("meta_"), ""))
            if (folded := compared(value)) in wanted or len(self._values[column]) < _VALUES_KEPT:
                self._values[column][folded] = value
            passed &= folded in wanted
        self._passed += passed
        self._failed += not passed
        return passed

    def keeps(self, usage: Usage) -> bool:
        """Its `pos` and `sense` count as columns."""
        return not self or self.passes({"pos": usage.pos or "", "sense": usage.sense or "", **usage.meta})

    def among(self, usages: list[Usage]) -> list[Usage]:
        kept = list(filter(self.keeps, usages))
        self.conclude()
        return kept

    def conclude(self) -> None:
        """Once everything has been offered. A condition that nothing could meet is an error."""
        unmet = []
        for column, wanted in self._wanted.items():
            if not {column, column.removeprefix("meta_")} & self._columns:
                raise no_such_column("--where", column, self._columns)
            for folded in sorted(wanted.keys() - self._values[column].keys()):
                hint = suggest(wanted[folded], sorted(filter(None, self._values[column].values()))[:30])
                unmet.append(f"--where: nothing has {column}={wanted[folded]}. {hint}")
        if self._wanted and not self._passed:
            raise ProbekitError(" ".join(unmet) or "--where: nothing meets all of the conditions at once.")
        kept = (f"{column} is {' or '.join(wanted.values())}" for column, wanted in self._wanted.items())
        if self._wanted:
            note(f"Only the part where {' and '.join(kept)} is used.", *unmet)


def no_such_column(flag: str, column: str, columns: Iterable[str]) -> ProbekitError:
    present = set(columns)
    known = suggest(column, present) if present else "It has no metadata: see --metadata and --name-pattern."
    return ProbekitError(f"{flag}: the input has no column '{column}'. {known}")


def compared(value: str) -> str:
    """pandas writes the year 1999 as 1999.0 if its column has an empty cell."""
    return re.sub(r"^(\d+)\.0$", r"\1", fold(" ".join(value.split())))
