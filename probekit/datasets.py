"""How a plugin describes data that `probekit data get` can fetch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from probekit.errors import Unavailable
from probekit.system.folders import data_folder


@dataclass(frozen=True)
class DataFile:
    """A file or folder of a data set. A checksum is "sha256:HEX" or "git:BLOB_ID"."""

    path: str
    url: str | None = None
    checksum: str | None = None
    #: Whether a copy that the user supplies must have it.
    required: bool = True


@dataclass(frozen=True)
class Dataset:
    """With an `archive`, `files` are what it must hold, and everything beside them is kept too."""

    name: str
    summary: str
    licence: str
    #: Where it goes, under `PROBEKIT_DATA`.
    folder: str
    files: Sequence[DataFile]
    archive: DataFile | None = None
    #: Where to look for it by hand.
    page: str = ""
    #: Whether it can be had from somewhere other than its folder.
    found_elsewhere: Callable[[], bool] | None = None
    #: Archives that hold `files` between them, each found by its name at any depth.
    parts: Sequence[DataFile] = ()

    @property
    def root(self) -> Path:
        return data_folder() / self.folder

    def missing(self) -> list[DataFile]:
        return [file for file in self.files if not (self.root / file.path).exists()]

    def require(self, path: str) -> Path:
        """One of its files, or an error that says how to get it."""
        if not (found := self.root / path).exists():
            raise Unavailable(f"{path} is not in {self.root}. Get it with `probekit data get {self.name}`.")
        return found
