"""Probe contextual encoders for word meaning.

Names load on first use, so that importing probekit to register a plugin costs next to nothing. Each command
is a function here too, as are the functions that plugins add.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from probekit.lazy import public_names

if TYPE_CHECKING:
    from probekit.api import *  # noqa: F403
    from probekit.components import Component, Kind, Named, method, option
    from probekit.errors import NotDownloaded, ProbekitError, Unavailable, Undefined
    from probekit.hooks import hookimpl
    from probekit.notes import Notes, note, with_notes
    from probekit.points import NOISE, Array, Clustering, Points, unit
    from probekit.protocols import Encoded, Runtime
    from probekit.results import Result
    from probekit.study import Losses, Patch, Plan, Study
    from probekit.tokens import Token
    from probekit.traits import Footprint, Range, SearchSpace
    from probekit.usage import Gloss, Judgment, Judgments, Provenance, TextOrigin, Usage

_listed, _NAMES = public_names(__name__)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("probekit-core")
    if name == "__all__":
        return __dir__()
    if name in _NAMES:
        return _listed(name)
    # Python asks here first for a submodule that has not been imported yet.
    if name.isidentifier() and not name.startswith("_") and not find_spec(f"probekit.{name}"):
        api = import_module("probekit.api")
        if name in api.__all__:
            return getattr(api, name)
        if function := import_module("probekit.api.commands").function_named(name):
            return function
    raise AttributeError(f"module 'probekit' has no attribute {name!r}")


def __dir__() -> list[str]:
    api, commands = import_module("probekit.api"), import_module("probekit.api.commands")
    return sorted({*_NAMES, *api.__all__, *commands.function_names()})
