"""Multilingual and cross-lingual Word-in-Context, from SemEval-2021 (Martelli et al., 2021)."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from probekit import ProbekitError, Usage, option
from probekit.gold import Pair, Published
from probekit.language import word_class
from probekit.system.files import open_text
from probekit_plugins.citations import cited
from probekit_plugins.corpora.benchmarks.paired import PairedCorpus
from probekit_plugins.datasets import DATASETS

Languages = Literal["ar", "en", "fr", "ru", "zh", "en-ar", "en-fr", "en-ru", "en-zh"]


@dataclass
class MclWic(PairedCorpus):
    lang: Languages = option(doc="One language, or English and another, as in en-fr.")

    version = "MCL-WiC (Martelli, Kalach, Tola and Navigli, 2021), CC BY-NC 4.0"

    citations = cited("martelli2021")

    @property
    def language(self) -> str:
        """ISO 639's code for several languages keeps a monolingual encoder off the cross-lingual sets."""
        return "mul" if "-" in self.lang else self.lang

    def read(self) -> Iterator[Pair]:
        DATASETS["mcl-wic"].require(DATASETS["mcl-wic"].files[0].path)
        stems = [f"{split}/multilingual/{split}.{self.lang}-{self.lang}" for split in ("dev", "test")]
        for stem in [f"test/crosslingual/test.{self.lang}"] if "-" in self.lang else stems:
            try:
                tags = {answer["id"]: answer["tag"] for answer in self._json(f"{stem}.gold")}
                for item in self._json(f"{stem}.data"):
                    yield Pair(
                        _usage(item, 1), _usage(item, 2), float(tags[item["id"]] == "T"), stem[0] == "d"
                    )
            except (KeyError, TypeError, ValueError) as error:
                raise ProbekitError(f"MCL-WiC's {stem} is damaged ({error!r}). Get it again.") from None

    def published(self) -> list[Published]:
        best = Published(
            "same-sense", "accuracy", "The task's best", 0.933, "trained on the task", "Martelli et al., 2021"
        )
        return [best] if self.lang == "en" else []

    def _json(self, name: str) -> Any:
        with open_text(self._recorded(DATASETS["mcl-wic"].require(name))) as stream:
            return json.load(stream)


def _usage(item: Any, side: int) -> Usage:
    ranges = item.get(f"ranges{side}") or f"{item[f'start{side}']}-{item[f'end{side}']}"
    (start, end), *rest = sorted((int(a), int(b)) for a, b in (span.split("-") for span in ranges.split(",")))
    text, name = item[f"sentence{side}"], f"{item['id']}.{side}"
    return Usage(item["lemma"], text, start, end, name, word_class(item["pos"]), rest=tuple(rest))
