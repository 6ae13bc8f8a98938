"""Single-word paraphrases, from PPDB's official format or from plain pairs."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from probekit import ProbekitError, Provenance, Unavailable, option
from probekit.system.files import open_text
from probekit.tokens import fold
from probekit_plugins.citations import cited
from probekit_plugins.datasets import DATASETS


@dataclass
class Ppdb:
    """Paraphrase is treated as symmetric."""

    path: Path | None = option(None, "PPDB's file, or two words on each line. Default: in the data folder.")
    encoding: str = option("utf-8", "The encoding of the file at path.")

    citations = cited("ganitkevitch2013")

    def prepare(self, download: bool) -> None:
        self._file()

    def source(self, language: str | None) -> str:
        return self._file().name

    def paraphrases(self, word: str) -> frozenset[str]:
        return frozenset(self._pairs.get(fold(word), ()))

    def provenance(self) -> Provenance:
        try:
            return Provenance(files=[self._file()])
        except Unavailable:
            return Provenance()

    def _file(self) -> Path:
        known = [data.root / data.files[0].path for data in (DATASETS["ppdb"], DATASETS["ppdb-pairs"])]
        for path in [self.path] if self.path else known:
            if path.is_file():
                return path
        raise Unavailable(
            f"There is no PPDB at {self.path or known[0].parent}. Get the paper's with `probekit data "
            "get ppdb`, or a smaller one with `probekit data get ppdb-pairs`."
        )

    @cached_property
    def _pairs(self) -> dict[str, set[str]]:
        pairs: dict[str, set[str]] = defaultdict(set)
        with open_text(self._file(), self.encoding if self.path else "utf-8") as stream:
            for line in stream:
                if " ||| " in line:
                    cells = line.split(" ||| ")[1:3]
                else:
                    cells = line.split("\t") if "\t" in line else re.split(r"\s*[;,|]\s*|\s+", line.strip())
                words = [fold(cell.strip().strip('"')) for cell in cells if cell.strip()]
                if len(set(words)) == len(words) == 2 and " " not in "".join(words):
                    pairs[words[0]].add(words[1])
                    pairs[words[1]].add(words[0])
        if not pairs:
            raise ProbekitError(f"{self._file()} has no pairs of words, in PPDB's format or two to a line.")
        return pairs
