"""A usage as the page lists it. A page may have tens of thousands, which a template would take long over."""

import re
from collections.abc import Iterator, Sequence
from html import escape

from markupsafe import Markup

from probekit.analysis.frames import source_of
from probekit.report.figures import COLOURS
from probekit.report.text import printable
from probekit.results import Cluster
from probekit.usage import Usage

_CONTEXT_CHARACTERS = 300
_FOLDERS = re.compile(r"^(/|[A-Za-z]:\\).*[/\\]")


def list_item(cluster: Cluster, at: int) -> Markup:
    usage, attributes, remarks = cluster.usages[at], {}, []
    if cluster.places:
        attributes["place"] = "{:.3f} {:.3f}".format(*cluster.places[at])
    if cluster.tree:
        attributes["leaf"] = "{} {:.6g}".format(*cluster.tree[at])
    if cluster.proposals:
        attributes["proposal"] = cluster.proposals[at].sense
        remarks.append(cluster.proposals[at].remark)
    if usage.sense and usage.sense != cluster.sense:
        remarks.append(f"sense: {usage.sense}")
    remarks.append(_FOLDERS.sub("", source_of(usage)))
    remarks += [f"{key}: {value}" for key, value in usage.meta.items() if value and key != "source"]
    data = "".join(f' data-{name}="{_text(value)}"' for name, value in attributes.items())
    about = _text(" · ".join(filter(None, remarks)))
    return Markup(f'<li{data}><span dir="auto">{_marked(usage)}</span> <small>{about}</small></li>')


def coloured(clusters: Sequence[Cluster]) -> Iterator[tuple[Cluster, str]]:
    """Proposals are grey, so that a sense has the same colour as in its word's plot."""
    number = 0
    for cluster in clusters:
        yield cluster, COLOURS[-1 if cluster.proposals else number % len(COLOURS)]
        number += not cluster.proposals


def _marked(usage: Usage) -> str:
    reached = max(usage.start - _CONTEXT_CHARACTERS, 0)
    parts = ["…" if reached else ""]
    for start, end in usage.spans:
        parts += [_text(usage.text[reached:start]), f"<mark>{_text(usage.text[start:end])}</mark>"]
        reached = end
    after = usage.text[reached:]
    ellipsis = "…" if len(after) > _CONTEXT_CHARACTERS else ""
    return "".join([*parts, _text(after[:_CONTEXT_CHARACTERS]), ellipsis])


def _text(text: str) -> str:
    return escape(printable(text))
