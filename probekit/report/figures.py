"""A result's figures, drawn on every core."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from contextvars import ContextVar
from dataclasses import replace
from typing import Any

from probekit.report import colours
from probekit.report.sharing import rewritten
from probekit.report.summary import short_labels
from probekit.results import Figure, Panel, Result, Series, WordList
from probekit.system.helpers import Helpers

#: Fewer would be drawn before a helper had started.
_FIGURES_FOR_A_HELPER = 10
#: Drawing it loads matplotlib's fonts and both its writers.
_WARM_UP = Figure("warm-up", "", [Panel("", "x", "y", [Series("", [0, 1], [0, 1])])], is_small=True)
_waiting: ContextVar[Helpers[Figure, dict[str, bytes]] | None] = ContextVar("waiting", default=None)


def figures_of(result: Result, record: Mapping[str, Any]) -> list[Figure]:
    """With short labels for the encoders. A label has one colour throughout, and a sense within its word."""
    figures, of_labels = [], dict[str, str]()
    for block in (block for section in result.sections for block in section.blocks):
        if isinstance(block, Figure):
            figures.append(colours.painted(block, of_labels))
        elif isinstance(block, WordList):
            for entry in block.entries:
                senses = colours.of_senses(entry.clusters)
                figures += [colours.painted(own, senses) for own in entry.blocks if isinstance(own, Figure)]
    short = short_labels(record["encoders"])
    label = re.compile("|".join(map(re.escape, sorted(record["encoders"], key=len, reverse=True))))

    def shorten(text: str) -> str:
        return label.sub(lambda found: short.get(found[0], found[0]), text)

    return [replace(figure, panels=rewritten(figure.panels, shorten)) for figure in figures if figure.panels]


@contextmanager
def helper_waiting() -> Iterator[None]:
    """Another process gets ready to draw while the block encodes."""
    with closing(Helpers(draw, 1, [_WARM_UP])) as helper:
        token = _waiting.set(helper)
        try:
            yield
        finally:
            _waiting.reset(token)


def draw_all(figures: Sequence[Figure]) -> Iterator[dict[str, bytes]]:
    wanted, waiting = len(figures) // _FIGURES_FOR_A_HELPER, _waiting.get()
    with closing(waiting or Helpers(draw, 0, [_WARM_UP])) as helpers:
        helpers.grow_to(wanted)
        yield from helpers.map(figures)


def draw(figure: Figure) -> dict[str, bytes]:
    """Only a process that draws imports matplotlib."""
    from probekit.report import drawing

    return drawing.draw(figure)
