"""Probe contextual encoders for word meaning.

Names load on first use, so that importing probekit to register a plugin costs next to nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from probekit import moved
from probekit.components import Component, Named, option
from probekit.errors import NotDownloaded, ProbekitError, Unavailable, Undefined
from probekit.hooks import hookimpl
from probekit.tokens import Token
from probekit.usage import Judgment, Judgments, Provenance, Usage

if TYPE_CHECKING:
    from probekit.api import (
        Embedding,
        Inventory,
        Run,
        benchmark,
        build,
        change,
        command,
        embed,
        find,
        rank,
        run,
        senses,
        tag,
        train_lens,
    )
    from probekit.points import Clustering, Points
    from probekit.protocols import Encoded, Runtime
    from probekit.results import Result
    from probekit.study import Plan, Study

_LAZY = {
    "api": (
        "Embedding", "Inventory", "Run", "benchmark", "build", "change", "command", "embed", "find", "rank",
        "run", "senses", "tag", "train_lens",
    ),
    "points": ("Clustering", "Points"),
    "protocols": ("Encoded", "Runtime"),
    "results": ("Result",),
    "study": ("Plan", "Study"),
}  # fmt: skip

__all__ = [
    "Clustering", "Component", "Embedding", "Encoded", "Inventory", "Judgment", "Judgments", "Named",
    "NotDownloaded", "Plan", "Points", "ProbekitError", "Provenance", "Result", "Run", "Runtime", "Study",
    "Token", "Unavailable", "Undefined", "Usage", "benchmark", "build", "change", "command", "embed", "find",
    "hookimpl", "option", "rank", "run", "senses", "tag", "train_lens",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("probekit-core")
    for module, names in _LAZY.items():
        if name in names:
            return getattr(import_module(f"probekit.{module}"), name)
    return moved.find(__name__, name)


def __dir__() -> list[str]:
    return __all__
