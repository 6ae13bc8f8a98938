"""What the corpora that are read from a data set's files share."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from probekit import Usage


class StoredCorpus:
    """Reads its usages once, and records the files read and the usages left out."""

    def __post_init__(self) -> None:
        self._files: list[Path] = []
        self._dropped: Counter[str] = Counter()

    def usages(self) -> list[Usage]:
        return self._usages

    def _read_usages(self) -> Iterable[Usage]:
        raise NotImplementedError

    @cached_property
    def _usages(self) -> list[Usage]:
        return list(self._read_usages())
