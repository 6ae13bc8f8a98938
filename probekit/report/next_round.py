"""The command that a page shows after its inventory is downloaded."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from probekit import defaults

_TAKE_AN_INVENTORY = ("tag", "change")
#: The options of a corpus that have a flag of the same name, and those that only --set reaches.
_WITH_A_FLAG = (
    "language",
    "encoding",
    "analyser",
    "where",
    "metadata",
    "name_pattern",
    "format",
    "text_column",
)
_WITHOUT_A_FLAG = ("word_list", "match", "layout", "columns")
_DEFAULT_READING = ("auto", "utf-8", "lemma", {"name": defaults.ANALYSER})


def next_round(record: Mapping[str, Any]) -> dict[str, Any]:
    """How to use an edited inventory: by a rerun if the run's command takes one, or else by `tag`."""
    corpus: Mapping[str, Any] = next(iter(record["recipe"].get("corpora", ())), {})
    paths = corpus.get("path") or corpus.get("name", "")
    paths = [paths] if isinstance(paths, str) else paths
    is_in_memory = any(path.startswith("<") for path in paths)
    flags = [*_reading_flags(corpus), *_vector_flags(record["recipe"])]
    return {
        "rerun": record["name"] if record["name"] in _TAKE_AN_INVENTORY else None,
        "tag": None if is_in_memory else ["tag", *paths, *flags],
    }


def _reading_flags(corpus: Mapping[str, Any]) -> Iterator[str]:
    """Those with which `tag` reads the text as this run did."""
    for key, value in corpus.items():
        if not value or value in _DEFAULT_READING:
            continue
        if key in _WITHOUT_A_FLAG:
            yield f"--set=corpora.0.{key}={json.dumps(value, ensure_ascii=False)}"
        elif key in _WITH_A_FLAG:
            value = _as_typed(value) if isinstance(value, Mapping) else value
            values = value if isinstance(value, list) else [value]
            yield from (f"--{key.replace('_', '-')}={one}" for one in values)


def _vector_flags(recipe: Mapping[str, Any]) -> Iterator[str]:
    """Those with which `tag` compares usages as this run did."""
    yield from (f"--encoder={_as_typed(encoder)}" for encoder in recipe.get("encoders", ()))
    for key in ("space", "lens"):
        if (value := recipe.get("experiment", {}).get(key, "auto")) != "auto":
            yield f"--{key}={value}"


def _as_typed(component: Mapping[str, Any]) -> str:
    return str(component.get("label", component["name"]))
