"""A package's public names, each imported on first use, since one module's libraries can take seconds."""

import ast
import sys
from collections.abc import Callable
from importlib import import_module
from inspect import getsource
from typing import Any


def public_names(package: str) -> tuple[Callable[[str], Any], list[str]]:
    """`__getattr__` and `__all__`, for the names that the package imports under `if TYPE_CHECKING`."""
    homes = {
        imported.name: statement.module
        for block in ast.parse(getsource(sys.modules[package])).body
        if isinstance(block, ast.If)
        for statement in block.body
        if isinstance(statement, ast.ImportFrom) and statement.module
        for imported in statement.names
        if imported.name != "*"
    }

    def __getattr__(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(homes[name]), name)

    return __getattr__, sorted(homes)
