"""Progress that any code can report, and that only the command line shows."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Advance = Callable[[float], None]
Display = Callable[[str, float | None], AbstractContextManager[Advance]]

_display: ContextVar[Display | None] = ContextVar("display", default=None)


def task(description: str, total: float | None) -> AbstractContextManager[Advance]:
    """A block of work. It yields a function to call with each amount done."""
    display = _display.get()
    return display(description, total) if display else nullcontext(lambda amount: None)


def track(items: Iterable[T], description: str, total: int) -> Iterator[T]:
    with task(description, total) as advance:
        for item in items:
            yield item
            advance(1)


@contextmanager
def shown_by(display: Display) -> Iterator[None]:
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)


@contextmanager
def download(name: str) -> Iterator[None]:
    """One task for a download from Hugging Face, in place of the hub's bar for each file and its advice."""
    from huggingface_hub import utils as hub

    had_bars, verbosity = not hub.are_progress_bars_disabled(), hub.logging.get_verbosity()
    hub.disable_progress_bars()
    hub.logging.set_verbosity_error()
    try:
        with task(f"Downloading {name}", None):
            yield
    finally:
        hub.logging.set_verbosity(verbosity)
        if had_bars:
            hub.enable_progress_bars()
