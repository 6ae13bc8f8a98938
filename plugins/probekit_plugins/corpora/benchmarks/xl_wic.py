"""XL-WiC (Raganato, Pasini, Camacho-Collados and Pilehvar, 2020)."""

from collections.abc import Iterator
from dataclasses import dataclass

from probekit import ProbekitError, Unavailable, Usage, option
from probekit.gold import Pair
from probekit.tokens import language_code
from probekit_plugins.citations import cited
from probekit_plugins.corpora.benchmarks.paired import PairedCorpus
from probekit_plugins.datasets import DATASETS

_DATA = DATASETS["xl-wic"]


@dataclass
class XlWic(PairedCorpus):
    """Only `valid.txt` has labels, so that is what is scored."""

    lang: str = option(doc="zh, ja or ko, or any other language whose folder you have added.")

    version = "XL-WiC's validation set (Raganato et al., 2020), CC BY-NC 4.0"

    citations = cited("raganato2020")

    @property
    def language(self) -> str:
        return language_code(self.lang)

    def read(self) -> Iterator[Pair]:
        if self.language == "fa":
            raise Unavailable(
                "In XL-WiC's Farsi files about six spans in ten miss their word, so it is not scored."
            )
        _DATA.require(_DATA.files[0].path)
        if not (path := next(iter(sorted(_DATA.root.rglob(f"*_{self.language}/*valid.txt"))), None)):
            raise Unavailable(
                f"{_DATA.root} has no valid.txt for '{self.lang}'. It comes with zh, ja and ko."
            )
        for number, (where, (lemma, pos, *places, one, two, label)) in enumerate(self._lines(path, 9)):
            if not all(map(str.isdigit, places)) or label not in ("0", "1"):
                raise ProbekitError(f"{where}: four offsets and a label of 0 or 1 are needed.")
            a, b, c, d = map(int, places)
            first = Usage(lemma, one, a, b, f"{number}.1", pos.lower(), source=where)
            yield Pair(first, Usage(lemma, two, c, d, f"{number}.2", pos.lower(), source=where), float(label))
