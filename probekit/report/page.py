"""The report: one HTML file that needs no network."""

import json
import re
from collections.abc import Mapping
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from probekit.report import caveats
from probekit.report.cells import numeric_columns, shown_rows
from probekit.report.figures import COLOURS
from probekit.report.text import printable
from probekit.results import Result
from probekit.usage import Usage

_CONTEXT_CHARACTERS = 300
_COMMAND = re.compile("`(probekit [^`]+)`")


def render(result: Result, record: Mapping[str, Any], drawings: Mapping[str, bytes]) -> str:
    environment = Environment(
        loader=PackageLoader("probekit.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    return environment.get_template("page.html.jinja").render(
        result=result,
        record=record,
        skipped=caveats.skipped(record),
        caveats=caveats.caveats(record),
        recipe=json.dumps(record["recipe"], indent=2, ensure_ascii=False, default=repr),
        # matplotlib has escaped the text inside.
        drawings={name: Markup(svg[svg.index(b"<svg") :].decode()) for name, svg in drawings.items()},
        colours=COLOURS,
        kind_of=lambda block: type(block).__name__,
        shown_rows=shown_rows,
        numeric_columns=numeric_columns,
        in_context=_in_context,
        split_at_commands=_COMMAND.split,
    )


def _in_context(usage: Usage) -> tuple[str, str, str]:
    before, after = usage.text[: usage.start], usage.text[usage.end :]
    if len(before) > _CONTEXT_CHARACTERS:
        before = "…" + before[-_CONTEXT_CHARACTERS:]
    if len(after) > _CONTEXT_CHARACTERS:
        after = after[:_CONTEXT_CHARACTERS] + "…"
    return before, usage.form, after
