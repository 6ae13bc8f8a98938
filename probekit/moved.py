"""Where released modules and names live now. Their released paths keep importing."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

#: A released module, or one name of a module that is still there, with the modules that now hold it.
MOVED = {
    "devices": ["system.devices"],
    "files": ["system.files"],
    "folders": ["system.folders"],
    "nltk_data": ["readers.nltk_data"],
    "progress": ["system.progress"],
    "protocols.Experiment": ["study"],
    "protocols.PROTOCOLS": ["study"],
    "results.count_of": ["present.wording"],
    "sampling": ["analysis.sampling"],
    "sentences": ["readers.sentences"],
    "stats": ["analysis.stats", "analysis.correlations", "analysis.agreement"],
    "tabular": ["readers.tables"],
    "usage_table": ["readers.usages"],
    "word_list": ["readers.word_lists"],
}


def _homes(path: str) -> list[ModuleType]:
    return [import_module(f"probekit.{home}") for home in MOVED.get(path.removeprefix("probekit."), ())]


def find(module: str, name: str) -> Any:
    """A module's `__getattr__`, for the names that have left it."""
    for home in _homes(f"{module}.{name}"):
        return import_module(f"{module}.{name}") if module == "probekit" else getattr(home, name)
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


class _Importer:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        loader: Any = self
        return ModuleSpec(name, loader) if name.startswith("probekit.") and _homes(name) else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        for home in _homes(module.__name__):
            vars(module).update({name: it for name, it in vars(home).items() if not name.startswith("_")})


# First, so that a file left over from an older install is not taken instead.
sys.meta_path.insert(0, _Importer())
