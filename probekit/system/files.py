"""Opening, replacing and hashing files, with errors that a user can act on."""

import hashlib
import io
import json
import os
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from probekit.errors import ProbekitError
from probekit.system.encodings import encoding_of, first_bad_byte
from probekit.system.folders import DATA_VARIABLE, data_folder, digests_folder
from probekit.system.packed import open_bytes

#: Exists in a run's folder while its files are being replaced.
UNFINISHED_SAVE = ".unfinished-save.json"
_REMEMBER_DIGESTS_FROM_BYTES = 16 << 20


@contextmanager
def open_text(path: Path, encoding: str = "utf-8", newline: str | None = None) -> Iterator[TextIO]:
    """Open a user's text file, packed or not. `encoding` is used if the file does not show its own."""
    with open_bytes(path) as stream:
        encoding = encoding_of(stream, encoding)
        text = io.TextIOWrapper(stream, "utf-8-sig" if encoding == "utf-8" else encoding, newline=newline)
        try:
            yield text
        except UnicodeError as error:
            stream.seek(0)
            raise ProbekitError(
                f"{path} is not {encoding} text: {first_bad_byte(stream, encoding) or error}. Save it as "
                "UTF-8, or name its encoding with --encoding (Excel on Windows writes cp1252)."
            ) from None


def read_bytes(path: Path) -> bytes:
    """A whole file, packed or not."""
    with open_bytes(path) as stream:
        return stream.read()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes `path`'s place only if the block finishes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex}.part")
    try:
        yield scratch
        scratch.replace(path)
    except OSError as error:
        # An error in writing, such as a full disk, names no file.
        if error.errno and error.filename in (None, str(scratch)):
            error.filename = str(path)
        raise
    finally:
        scratch.unlink(missing_ok=True)


def user_path(path: str | os.PathLike[str]) -> Path:
    """A path as a user typed it. Unlike pathlib's, this leaves an unknown `~name` as it is."""
    typed = Path(os.path.expanduser(path))  # noqa: PTH111
    # run.json writes the data folder as this variable.
    return data_folder().joinpath(*typed.parts[1:]) if typed.parts[:1] == (f"${DATA_VARIABLE}",) else typed


def size_in_words(count: float) -> str:
    return f"{count / 1e9:.2f} GB" if count >= 1e9 else f"{count / 1e6:.1f} MB"


def digest(*parts: object) -> str:
    """The SHA-256 of values that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


def file_digest(path: Path) -> str:
    """A file's SHA-256. A large file's is cached until the file is written again."""
    status = path.stat()
    # A file written just now could be written again within the same clock tick.
    if status.st_size < _REMEMBER_DIGESTS_FROM_BYTES or time.time() - status.st_ctime < 2:
        return _sha256(path)
    identity = digest(path.resolve(), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return remembered(identity, lambda: _sha256(path))


def remembered(identity: str, compute: Callable[[], str]) -> str:
    """A string that is slow to compute, cached under `identity`, a digest of all that it depends on."""
    memo = digests_folder() / identity
    with suppress(OSError, ValueError):
        value, check = memo.read_text().rsplit(" ", 1)
        if check == digest(value):
            return value
    value = compute()
    with suppress(OSError), replacing(memo) as scratch:
        scratch.write_text(f"{value} {digest(value)}")
    return value


def remembered_answer(identity: str, ask: Callable[[], bool]) -> bool:
    return remembered(identity, lambda: str(ask())) == "True"


def _sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
