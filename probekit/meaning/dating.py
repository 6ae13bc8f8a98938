"""Usages by their dates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from probekit.readers.dates import Order, Period, is_unknown, readings
from probekit.usage import Usage


@dataclass(frozen=True)
class Dating:
    language: str | None
    #: The first of these metadata keys that holds a date gives a usage's.
    keys: Sequence[str] = ("date", "year")
    #: For a date that can be read with its day first, or its month.
    order: Order = "dmy"

    def of(self, usage: Usage) -> tuple[Period, str] | None:
        """Its date, and that as the corpus spells it."""
        for cell in (usage.meta.get(key, "") for key in self.keys):
            if cell and not is_unknown(cell) and (found := readings(cell, self.language)):
                return found.get(self.order) or min(found.values()), cell
        return None

    def span(self, usages: Iterable[Usage]) -> tuple[str | None, str | None]:
        """The first date and the last."""
        dates = set(filter(None, map(self.of, usages)))
        return (min(dates)[1], max(dates)[1]) if dates else (None, None)

    def in_order(self, usages: Iterable[Usage]) -> list[Usage]:
        """Those with no date come last."""
        return sorted(usages, key=lambda usage: (not (date := self.of(usage)), date or ()))
