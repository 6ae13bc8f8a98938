"""Opening, replacing and hashing files, with errors that a user can act on."""

import codecs
import gzip
import hashlib
import json
import os
import time
import uuid
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from probekit.errors import ProbekitError, Unavailable
from probekit.system.folders import digests_folder

#: Lies in a run's folder while its files are being replaced.
UNFINISHED_SAVE = ".unfinished-save.json"
_REMEMBER_DIGESTS_FROM_BYTES = 16 << 20


@contextmanager
def open_text(path: Path, encoding: str = "utf-8", newline: str | None = None) -> Iterator[TextIO]:
    """Open a user's text file, gzipped or not."""
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        "".encode(codec)
    except LookupError:
        raise ProbekitError(f"'{encoding}' is no known encoding. Try cp1252, latin-1 or utf-16.") from None
    try:
        with opener(path, "rt", encoding=codec, newline=newline) as stream:
            yield stream
    except FileNotFoundError:
        raise Unavailable(f"{path} does not exist. Check the path.") from None
    except UnicodeError as error:
        with opener(path, "rb") as raw:
            place = _first_bad_byte(raw, encoding) or error
        raise ProbekitError(
            f"{path} is not {encoding} text: {place}. Save it as UTF-8, or name its encoding with --encoding "
            "(Excel on Windows writes cp1252, and utf-16 for 'Unicode text')."
        ) from None
    except (OSError, EOFError, zlib.error) as error:
        raise ProbekitError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}.") from None


def read_bytes(path: Path) -> bytes:
    """A whole file, gzipped or not."""
    try:
        return gzip.decompress(path.read_bytes()) if path.suffix.lower() == ".gz" else path.read_bytes()
    except (OSError, EOFError, zlib.error) as error:
        raise ProbekitError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}.") from None


def _first_bad_byte(raw: BinaryIO, encoding: str) -> str | None:
    """A stream's own error counts from the start of its buffer, and not of the file."""
    decoder, read, line = codecs.getincrementaldecoder(encoding)(), 0, 1
    try:
        while block := raw.read(1 << 16):
            read += len(block)
            line += decoder.decode(block).count("\n")
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        line += error.object[: error.start].decode(error.encoding, "replace").count("\n")
        offset = read - len(error.object) + error.start
        return f"line {line} has the byte 0x{error.object[error.start]:02X}, at offset {offset}"
    except UnicodeError:
        pass
    return None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes `path`'s place only if the block finishes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex}.part")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def user_path(path: str | os.PathLike[str]) -> Path:
    """A path as a user typed it. Unlike pathlib's, this leaves an unknown `~name` as it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def digest(*parts: object) -> str:
    """The SHA-256 of values that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


def file_digest(path: Path) -> str:
    """A file's SHA-256. That of a large file is remembered until the file is written again."""
    status = path.stat()
    # A file written just now could be written again within the same clock tick.
    if status.st_size < _REMEMBER_DIGESTS_FROM_BYTES or time.time() - status.st_ctime < 2:
        return _sha256(path)
    identity = digest(path.resolve(), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return remembered(identity, lambda: _sha256(path))


def remembered(identity: str, compute: Callable[[], str]) -> str:
    """A digest that is slow to compute, kept in the cache under that of everything that decides it."""
    memo = digests_folder() / identity
    with suppress(OSError, ValueError):
        value, check = memo.read_text().split()
        if check == digest(value):
            return value
    value = compute()
    with suppress(OSError), replacing(memo) as scratch:
        scratch.write_text(f"{value} {digest(value)}")
    return value


def _sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
