"""Components as a methods paragraph names them, with citations as Pandoc reads them."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from probekit.components import Named
from probekit.present.wording import listed

_KEY = re.compile(r"\s*@\w+\s*\{\s*([\w:./-]+)\s*,")


def key_of(entry: str) -> str:
    match = _KEY.match(entry)
    return match[1] if match else ""


def entries_of(named: Named[Any]) -> list[str]:
    given = named.traits.citations
    entries = given if isinstance(given, list | tuple) else [given]
    return [entry.strip() for entry in entries if isinstance(entry, str) and key_of(entry)]


def cite(entries: Iterable[str]) -> str:
    """Such as " [@one; @two]", or nothing."""
    keys = "; ".join(dict.fromkeys(f"@{key_of(entry)}" for entry in entries))
    return f" [{keys}]" if keys else ""


def code(text: object) -> str:
    """A name or value that Markdown leaves as it is."""
    line = " ".join(str(text).splitlines())
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{fence} {line} {fence}" if "`" in line else f"`{line}`"


def mention(named: Named[Any], details: Iterable[str] = ()) -> str:
    """Such as "`kmeans` (`max_k = 10`) [@arthur2007]"."""
    return with_options(named, details) + cite(entries_of(named))


def with_options(named: Named[Any], details: Iterable[str] = ()) -> str:
    """The component's label and options. Its registered name is among them, unless the label shows it."""
    options = {key: value for key, value in named.spec().items() if key != "label"}
    if named.label.partition(":")[0] == named.name:
        del options["name"]
    text = "; ".join(filter(None, [*details, settings(options)]))
    return code(named.label) + (f" ({text})" if text else "")


def mentions(components: Iterable[Named[Any]]) -> str:
    return listed(map(mention, components), 1000)


def settings(options: Mapping[str, Any]) -> str:
    given = {key: value for key, value in options.items() if value not in (None, [], {})}
    return ", ".join(
        code(f"{key} = {json.dumps(value, ensure_ascii=False, default=str)}") for key, value in given.items()
    )
