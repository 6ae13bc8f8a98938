"""Notes on what was done to the input. Any code can give one, and a run collects them for its report."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from probekit.errors import ProbekitWarning

T = TypeVar("T")
_collector: ContextVar["Notes | None"] = ContextVar("collector", default=None)


class Notes(list[str]):
    """Each note once, in the order in which they were given."""

    @contextmanager
    def collecting(self) -> Iterator["Notes"]:
        """Takes the notes that are given inside the block."""
        token = _collector.set(self)
        try:
            yield self
        finally:
            _collector.reset(token)

    def during(self, items: Iterable[T]) -> Iterator[T]:
        """Takes the notes that a generator gives, and not those that its caller gives between its items."""
        remaining = iter(items)
        while True:
            with self.collecting():
                try:
                    item = next(remaining)
                except StopIteration:
                    return
            yield item


def note(*texts: str) -> None:
    """Tell the user something. Outside a run, it is a warning."""
    notes = _collector.get()
    for text in texts:
        if notes is None:
            warnings.warn(text, ProbekitWarning, stacklevel=3)
        elif text not in notes:
            notes.append(text)


def with_notes(message: str, *more: str) -> str:
    """An error's message, followed by the notes so far, which often explain it."""
    return " ".join(dict.fromkeys([message, *(_collector.get() or ()), *more]))
