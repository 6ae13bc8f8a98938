"""Numbers, lists and quotations, worded for a sentence."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from probekit.analysis.stats import Estimate
from probekit.usage import Usage

#: In characters, on each side of a quoted word.
_REACH = 50


def count_of(number: int, noun: str) -> str:
    """For example "1 word" or "1,200 words"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def language_name(code: str) -> str:
    """In English. A code that is none of ISO's stays as it is."""
    import langcodes

    return langcodes.get(code).display_name() if langcodes.tag_is_valid(code) else code


def with_language(name: str, code: str | None) -> str:
    return f"{name} (language {code})" if code else name


def percent(share: float) -> str:
    """In whole numbers, but "0%" means none and "100%" all."""
    rounded = f"{share:.0%}"
    return {"0%": "<1%", "100%": ">99%"}.get(rounded, rounded) if 0 < share < 1 else rounded


def described(row: Any, value: str) -> str:
    """A row's value and interval."""
    return str(Estimate(row[value], row["low"], row["high"], 0))


def with_bounds(value: float, low: float, high: float) -> str:
    """For a table's cell. An interval need not be symmetric, so half its width would mislead."""
    return f"{value:z.2f}" + (f" ({low:z.2f} to {high:z.2f})" if low <= high else "")


def listed(items: Iterable[object], most: int = 5) -> str:
    """Such as "a, b and c", or "a, b and 7 more"."""
    names = [str(item) for item in items]
    if len(names) > most + 1:
        names = [*names[:most], f"{len(names) - most} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def usages_of(count: int, forms: Sequence[str]) -> str:
    """Such as "3 usages ('rosé' and 'résumé')"."""
    return count_of(count, "usage") + (
        f" ({listed((f'{form!r:.40}' for form in forms), 8)})" if forms else ""
    )


def quoted(usage: Usage) -> str:
    """The word with a few others on each side, in quotation marks."""
    before, target = usage.text[: usage.start], usage.text[usage.start : usage.spans[-1][1]]
    after = usage.text[usage.spans[-1][1] :]
    if len(before) > _REACH:
        before = re.sub(r"^(\S{,20}\s)?", "… ", before[-_REACH:])
    if len(after) > _REACH:
        after = re.sub(r"(\s\S{,20})?\Z", " …", after[:_REACH], count=1)
    # A finding marks commands with backticks.
    return f"“{' '.join((before + target + after).split())}”".replace("`", "'")


def layers_in_words(layers: Sequence[Any]) -> str:
    """Such as "layers 0 to 3 and 7"."""
    runs: list[list[Any]] = []
    for layer in layers:
        if runs and str not in (type(layer), type(runs[-1][-1])) and layer == runs[-1][-1] + 1:
            runs[-1].append(layer)
        else:
            runs.append([layer])
    parts = [part for run in runs for part in ([f"{run[0]} to {run[-1]}"] if run[2:] else map(str, run))]
    several = len(layers) > 1 or " " in "".join(parts)
    return f"layer{'s' * several} {listed(parts, 20)}" if layers else "no layer"


def setting_of(corpus: object, encoder: object) -> str:
    """What a finding or a caption is about."""
    return f"{corpus}, with {encoder}"


def prefix_for(corpus: object, encoder: object, settings: int) -> str:
    """The start of a finding, which names its corpus and encoder only if the report has several."""
    return f"{setting_of(corpus, encoder)}: " if settings > 1 else ""


def not_found(words: Sequence[str]) -> list[str]:
    return [f"Not found: {listed(words, 30)}."] if words else []
