"""Compressed files and archives, read as streams. A file in an archive has a path such as `a.zip/b.txt`."""

import io
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import IO, Any, cast

from probekit.errors import ProbekitError, Unavailable

COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
_ARCHIVES = (".zip", ".tar", ".tgz", ".tbz2", ".txz")
#: Text compresses to about a fifth. A file is refused if its unpacked size exceeds both limits.
MAX_RATIO, ANY_RATIO_UP_TO_BYTES = 200, 100 << 20
_BLOCK_BYTES = 1 << 20
#: Seeking back in a compressed archive unpacks it from the start, so small members are kept in memory.
_HELD_WHOLE_BYTES = 32 << 20


def unpacked_name(name: str) -> str:
    stem, suffix = os.path.splitext(name)  # noqa: PTH122
    return stem if suffix.lower() in COMPRESSIONS else name


def is_compressed(path: Path) -> bool:
    return path.suffix.lower() in COMPRESSIONS


def is_archive(path: Path) -> bool:
    return unpacked_name(path.name).lower().endswith(_ARCHIVES) and path.is_file()


def archive_of(path: Path) -> Path | None:
    """The archive that the file is in, if it is in one."""
    return next(filter(is_archive, path.parents), None)


def members(archive: Path) -> list[Path]:
    """The archive's files, in the order that is quickest to read."""
    with _explaining(archive):
        return [archive / name for name in _archive(archive).entries]


def size_of(path: Path) -> int:
    if archive := archive_of(path):
        return _archive(archive).sizes[path.relative_to(archive)]
    return path.stat().st_size


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedReader]:
    """A user's file, unpacked as it is read."""
    with _explaining(path):
        archive = archive_of(path)
        with _archive(archive).open(path.relative_to(archive)) if archive else path.open("rb") as stored:
            yield _unpacking(stored, path) if is_compressed(path) else stored


def position_in(stream: Any) -> int:
    """How much of the file, as it is stored, has been read."""
    return int(stream.raw.packed.tell() if isinstance(stream.raw, _Unpacked) else stream.tell())


def check_size(path: Path, unpacked: int, packed: int) -> None:
    if unpacked > max(ANY_RATIO_UP_TO_BYTES, MAX_RATIO * packed):
        raise ProbekitError(
            f"{path} unpacks to over the limit of {MAX_RATIO} times its size, which no ordinary text does. "
            "If you trust it, unpack it first."
        )


def check_zip(path: Path, content: IO[bytes]) -> int:
    """For a Word or Excel file, which is a zip. Returns its size once unpacked."""
    entries = zipfile.ZipFile(content).infolist()
    unpacked = sum(entry.file_size for entry in entries)
    check_size(path, unpacked, size_of(path))
    content.seek(0)
    return unpacked


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise Unavailable(f"{path} does not exist. Check the path.") from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError) as error:
        raise ProbekitError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}.") from None


def _unpacking(stored: io.BufferedReader, path: Path) -> io.BufferedReader:
    stream: Any = io.BufferedReader(_Unpacked(stored, path), _BLOCK_BYTES)
    # Reading ahead finds a decompression bomb early, before any slow work is done on its content.
    while stored.tell() * MAX_RATIO <= ANY_RATIO_UP_TO_BYTES and stream.read(_BLOCK_BYTES):
        pass
    stream.seek(0)
    return cast(io.BufferedReader, stream)


class _Unpacked(io.RawIOBase):
    """A decompressor that stops at the limit."""

    def __init__(self, packed: io.BufferedReader, path: Path) -> None:
        from xopen import xopen

        self.packed, self._path = packed, path
        self._stream: Any = xopen(packed, "rb", threads=0)
        # Python takes a damaged later stream of a .bz2 or .xz for trailing garbage, and stops silently.
        if hasattr(reader := getattr(getattr(self._stream, "_buffer", None), "raw", None), "_trailing_error"):
            reader._trailing_error = ()  # type: ignore[union-attr]

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._stream.readinto(buffer)
        except Exception as error:
            # Each decompressor that xopen may choose has an error of its own.
            raise OSError(str(error)) from None
        check_size(self._path, self._stream.tell(), self.packed.tell())
        return int(count)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return int(self._stream.seek(offset, whence))


class _Archive:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.entries: dict[Path, Any] = {}
        self.sizes: dict[Path, int] = {}
        self._held: tuple[Path, bytes] | None = None
        self._file: zipfile.ZipFile | tarfile.TarFile
        unpacked = 0
        for name, size, entry in self._open_zip() if path.suffix.lower() == ".zip" else self._open_tar():
            unpacked += size
            check_size(path, unpacked, path.stat().st_size)
            inside = Path(*(part for part in name.replace("\\", "/").split("/") if part != ".."))
            self.entries[inside], self.sizes[inside] = entry, size

    def _open_zip(self) -> Iterator[tuple[str, int, Any]]:
        self._file = zipfile.ZipFile(self._path)
        for entry in sorted(self._file.infolist(), key=lambda member: member.filename):
            if not entry.is_dir():
                yield entry.filename, entry.file_size, entry

    def _open_tar(self) -> Iterator[tuple[str, int, Any]]:
        stream = _unpacking(self._path.open("rb"), self._path)
        self._file = tarfile.TarFile(fileobj=stream)
        for entry in self._file:
            # A hard link is how tar stores a file's second copy.
            if entry.isfile() or entry.islnk():
                yield entry.name, entry.size, entry
        # tarfile stops silently at a header that is damaged or missing. A whole archive ends in nulls.
        stream.seek(self._file.offset)
        end = stream.read(_HELD_WHOLE_BYTES)
        if len(end) < tarfile.BLOCKSIZE or end.strip(b"\0"):
            raise tarfile.ReadError("it is cut short or damaged. Fetch or pack it again")

    def open(self, name: Path) -> io.BufferedReader:
        if name not in self.entries:
            raise FileNotFoundError
        if self.sizes[name] > _HELD_WHOLE_BYTES:
            return io.BufferedReader(self._member(name))
        if not self._held or self._held[0] != name:
            self._held = name, self._member(name).read()
        return io.BufferedReader(io.BytesIO(self._held[1]))

    def _member(self, name: Path) -> Any:
        try:
            if isinstance(self._file, zipfile.ZipFile):
                return self._file.open(self.entries[name])
            return self._file.extractfile(self.entries[name])
        except (RuntimeError, KeyError) as error:
            reason = "it has a password" if "password" in str(error) else str(error)
            raise ProbekitError(f"{self._path / name} cannot be read: {reason}. Unpack it first.") from None


def _archive(path: Path) -> _Archive:
    status = path.stat()
    return _kept_open(path, (os.getpid(), status.st_ino, status.st_size, status.st_mtime_ns))


@lru_cache(4)
def _kept_open(path: Path, version: object) -> _Archive:
    """Listing a compressed archive means reading all of it, so that is done once for each version."""
    return _Archive(path)
