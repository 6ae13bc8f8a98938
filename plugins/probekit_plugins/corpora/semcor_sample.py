"""The extract of SemCor that ships with probekit. `scripts/make_semcor_sample.py` makes it."""

import json
import lzma
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from probekit import Provenance, Usage, option
from probekit.analysis.agreement import sense_sizes
from probekit.analysis.sampling import by_word, choose
from probekit_plugins.citations import cited
from probekit_plugins.corpora.semcor import document_of

PATH = Path(__file__).with_name("semcor_sample.json.xz")
_FEW = 24


@dataclass(eq=False)
class SemCorSample:
    few: bool = option(
        False, f"Only {_FEW} usages each of {_FEW} words with several senses, for a quick look."
    )
    among: Sequence[str] = option((), "The words that `few` chooses from, such as run.v. By default, all.")

    language = "en"

    citations = cited("miller1993", "fellbaum1998")
    is_sample = True
    keeps_copies = True
    document_of = staticmethod(document_of)

    def usages(self) -> Iterator[Usage]:
        if not self.few:
            return self._all()
        words = by_word(
            (usage for usage in self._all() if not self.among or usage.key in self.among), _FEW, 0
        )
        several = [
            word for word, usages in words.items() if len(usages) == _FEW and len(sense_sizes(usages)) > 1
        ]
        return (usage for word in choose(several, _FEW) for usage in words[word])

    def _all(self) -> Iterator[Usage]:
        for name, text, targets in self._content["sentences"]:
            for position, start, end, index in targets:
                word, pos, sense, _ = self._content["senses"][index]
                yield Usage(word, text, start, end, f"{name}.{position}", pos, sense)

    def sense_counts(self) -> Mapping[str, int]:
        return dict(self._content["sense_counts"])

    def sense_numbers(self) -> Mapping[str, int]:
        return {sense: number for _, _, sense, number in self._content["senses"]}

    def provenance(self) -> Provenance:
        note = (
            "This is a small sample of SemCor (Miller et al., 1993), there to show the method: do not "
            "publish its numbers. `probekit data get semcor` fetches the whole corpus."
        )
        return Provenance([note], [PATH], version="SemCor 3.0 and WordNet 3.0")

    @cached_property
    def _content(self) -> Any:
        return json.loads(lzma.decompress(PATH.read_bytes()))
