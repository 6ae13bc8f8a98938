"""Reading pickles of plain data, without letting them run code."""

import collections
import pickle
from pathlib import Path
from typing import Any

from probekit import ProbekitError

_ALLOWED = {("collections", "defaultdict"): collections.defaultdict, ("builtins", "int"): int}


class _PlainUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in _ALLOWED:
            raise pickle.UnpicklingError(f"it asks for {module}.{name}, and only plain data is allowed")
        return _ALLOWED[module, name]


def load_plain(path: Path) -> Any:
    with path.open("rb") as stream:
        try:
            return _PlainUnpickler(stream).load()
        except Exception as error:  # Damaged pickles raise nearly anything.
            raise ProbekitError(f"{path} cannot be read: {error}. Get it again.") from None
