"""Keeping one model in memory between calls."""

from collections.abc import Callable
from typing import Any

from probekit import Runtime


class Loaded:
    def __init__(self) -> None:
        self.model: Any = None
        self._placed: tuple[str, str, str] | None = None
        self._fingerprint = ""

    def get(self, runtime: Runtime, load: Callable[[], Any], kind: str = "") -> Any:
        if self._placed != (wanted := (runtime.device, runtime.precision, kind)):
            self.model, self._placed = None, None
            self.model, self._placed = load(), wanted
        return self.model

    def under(self, fingerprint: str) -> str:
        """A model whose files have changed is reloaded, so that stale vectors are never cached."""
        if fingerprint != self._fingerprint:
            self.model, self._placed, self._fingerprint = None, None, fingerprint
        return fingerprint
