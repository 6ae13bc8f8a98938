"""The recipes behind `probekit benchmark` and `probekit train lens`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from probekit.engine.builder import as_list
from probekit.engine.inputs import Request, filled_in, listed_words
from probekit.engine.recipe import Draft, read_draft
from probekit.engine.registry import Registry
from probekit.errors import ProbekitError


def benchmark_draft(encoders: Any, corpora: Any, quick: bool, seed: int, registry: Registry) -> Draft:
    """A set that is named keeps what the shipped recipe says of it, such as its language."""
    draft = read_draft(registry.find("recipe", "benchmark.toml").item, registry)
    draft.origin.is_command = True
    if corpora is not None:
        known = {
            own["name"]: own | {"optional": False}
            for own in draft.document["corpora"]
            if isinstance(own, dict)
        }
        draft.set(
            "corpora",
            [known.get(own, own) if isinstance(own, str) else own for own in as_list(corpora)],
            "--corpus",
        )
    if encoders is not None:
        draft.set("encoders", as_list(encoders), "--encoder")
    draft.set("experiment.quick", quick, "--quick")
    draft.set("seed", seed, "--seed")
    return draft


def lens_draft(request: Request, options: Mapping[str, Any], layers: Any, registry: Registry) -> Draft:
    """The input is read as `senses` would read it. The request's words are the lemmas to leave out."""
    if len(as_list(request.encoders)) != 1:
        raise ProbekitError("A lens is fitted on one encoder at a time.")
    draft = filled_in("senses", replace(request, words=None), registry)
    draft.document["experiment"] = {"name": "train-lens"}
    without = listed_words(request.words, request.encoding, draft.notes)
    for key, value in {**options, "without": without}.items():
        if value is not None:
            draft.set(f"experiment.{key}", value, "--out" if key == "file" else f"--{key}")
    if layers:
        draft.set("layers", list(layers), "--layer")
    return draft
