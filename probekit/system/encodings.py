"""Which encoding a file is read in. Nothing is guessed: the file shows it, or the user names it."""

import codecs
from typing import IO

from probekit.errors import ProbekitError

_BLOCK_BYTES = 1 << 16


def encoding_of(stream: IO[bytes], named: str) -> str:
    """The first that applies of: the byte order mark, valid UTF-8, a declared encoding, and `named`."""
    from bs4.dammit import EncodingDetector

    start = stream.read(_BLOCK_BYTES)
    stream.seek(0)
    other = _codec(named)
    if marked := EncodingDetector.strip_byte_order_mark(start)[1]:
        return marked.removesuffix("le").removesuffix("be")
    if start.lstrip().startswith(b"<"):
        declared = _codec(EncodingDetector.find_declared_encoding(start, is_html=True) or "utf-8")
        # Browsers too read Latin-1 as cp1252, since such files often have Windows' quotation marks.
        other = {"utf-8": other, "ascii": other, "iso8859-1": "cp1252"}.get(declared, declared)
    return "utf-8" if other == "utf-8" or _is_utf8(stream) else other


def _codec(name: str) -> str:
    try:
        "".encode(name)
        return codecs.lookup(name).name.removesuffix("-sig")
    except LookupError:
        raise ProbekitError(f"'{name}' is not a known encoding. Try cp1252, latin-1 or utf-16.") from None


def _is_utf8(stream: IO[bytes]) -> bool:
    """Judged by the first bytes outside ASCII, which in another encoding are hardly ever valid UTF-8."""
    try:
        while block := stream.read(_BLOCK_BYTES):
            # UTF-16 and ISO-2022 can do without such bytes.
            if b"\0" in block or b"\x1b$" in block:
                return False
            if not block.isascii():
                following = stream.read(_BLOCK_BYTES)
                codecs.getincrementaldecoder("utf-8")().decode(block + following, final=not following)
                break
        return True
    except UnicodeError:
        return False
    finally:
        stream.seek(0)


def first_bad_byte(stream: IO[bytes], encoding: str) -> str | None:
    """Where decoding fails in the file. A text stream's own error gives only an offset in its buffer."""
    decoder, read, line = codecs.getincrementaldecoder(encoding)(), 0, 1
    try:
        while block := stream.read(_BLOCK_BYTES):
            read += len(block)
            line += decoder.decode(block).count("\n")
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        line += error.object[: error.start].count(b"\n")
        offset = read - len(error.object) + error.start
        return f"line {line} has the byte 0x{error.object[error.start]:02X}, at offset {offset}"
    except UnicodeError:
        pass
    return None
