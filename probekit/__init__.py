"""Probe contextual encoders for word meaning.

Names load on first use, so that importing probekit to register a plugin costs next to nothing. Each command
is a function here too, as are the functions that plugins add.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from probekit.components import Component as Component
from probekit.components import Named as Named
from probekit.components import method as method
from probekit.components import option as option
from probekit.errors import NotDownloaded as NotDownloaded
from probekit.errors import ProbekitError as ProbekitError
from probekit.errors import Unavailable as Unavailable
from probekit.errors import Undefined as Undefined
from probekit.hooks import hookimpl as hookimpl
from probekit.notes import note as note
from probekit.tokens import Token as Token
from probekit.usage import Judgment as Judgment
from probekit.usage import Judgments as Judgments
from probekit.usage import Provenance as Provenance
from probekit.usage import Usage as Usage

if TYPE_CHECKING:
    from probekit.api import *  # noqa: F403
    from probekit.points import Clustering as Clustering
    from probekit.points import Points as Points
    from probekit.protocols import Encoded as Encoded
    from probekit.protocols import Runtime as Runtime
    from probekit.results import Result as Result
    from probekit.study import Plan as Plan
    from probekit.study import Study as Study

_HOMES = {
    "Clustering": "points",
    "Points": "points",
    "Encoded": "protocols",
    "Runtime": "protocols",
    "Result": "results",
    "Plan": "study",
    "Study": "study",
}
_LOADED = (
    "Component", "Judgment", "Judgments", "Named", "NotDownloaded", "ProbekitError", "Provenance", "Token",
    "Unavailable", "Undefined", "Usage", "hookimpl", "method", "note", "option",
)  # fmt: skip


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("probekit-core")
    if name == "__all__":
        return __dir__()
    if name in _HOMES:
        return getattr(import_module(f"probekit.{_HOMES[name]}"), name)
    # Python asks here first for a submodule that has not been imported yet.
    if name.isidentifier() and not name.startswith("_") and not find_spec(f"probekit.{name}"):
        api = import_module("probekit.api")
        if name in api.__all__:
            return getattr(api, name)
        if function := api.commands.function_named(name):
            return function
    raise AttributeError(f"module 'probekit' has no attribute {name!r}")


def __dir__() -> list[str]:
    api = import_module("probekit.api")
    return sorted({*_LOADED, *_HOMES, *api.__all__, *api.commands.function_names()})
