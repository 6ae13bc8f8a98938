"""Checks for formats of running text."""

import gzip
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from probekit.api import build_all
from probekit.testing.base import Checks, require
from probekit.text import Reading, Start
from probekit.text.formats.choosing import recognised

_OTHER_FILES = {
    "letter.txt": b"Dear Ada,\n\nThe bank is shut. Yours,\nBo\n",
    "posts.csv": b"year,text\n1999,The bank is shut.\n2001,We sat on the bank.\n",
    "book.xml": b"<TEI><text><body><p>The bank is shut.</p></body></text></TEI>",
}


class FormatChecks(Checks):
    kind = "format"
    #: A small file in the format, and the running text that it holds.
    file_name: str
    content: bytes
    expected: str

    def test_its_own_file_is_recognised(self) -> None:
        with _saved(self.file_name, self.content) as path:
            found = recognised(path, self._reading())
        require(found == self.named.name, f"Its own file is taken for '{found or 'no format'}'.")

    def test_the_text_is_read_once_and_whole(self) -> None:
        with _saved(self.file_name, self.content) as path:
            text = self._text_of(path)
        require(text == self.expected, f"It reads {text!r}, and not {self.expected!r}.")

    def test_a_compressed_file_is_read(self) -> None:
        with _saved(f"{self.file_name}.gz", gzip.compress(self.content)) as path:
            require(self._text_of(path) == self.expected, "Open the file with reading.open(path).")

    def test_other_formats_files_are_left_alone(self) -> None:
        for name, content in _OTHER_FILES.items():
            with _saved(name, content) as path:
                require(
                    not self.subject.fits(Start(path, "utf-8")), f"It takes an ordinary {name} for its own."
                )

    def _reading(self) -> Reading:
        formats = {format.name: format for format in build_all("format")}
        formats = formats if self.named.name in formats else {self.named.name: self.named} | formats
        return Reading(formats, "utf-8", None, "auto", ())

    def _text_of(self, path: Path) -> str:
        passages = self.subject.read(path, self._reading())
        return " ".join(text for passage in passages for text in passage.texts)


@contextmanager
def _saved(name: str, content: bytes) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(content)
        yield path
