"""Word-in-Context (Pilehvar and Camacho-Collados, 2019)."""

from collections.abc import Iterator
from dataclasses import dataclass

from probekit import ProbekitError, Usage
from probekit.gold import Pair, Published
from probekit.tokens import token_span
from probekit_plugins.citations import cited
from probekit_plugins.corpora.benchmarks.paired import PairedCorpus
from probekit_plugins.datasets import DATASETS

_PAPER = "Pilehvar and Camacho-Collados, 2019"


@dataclass
class WordInContext(PairedCorpus):
    language = "en"
    version = f"WiC 1.0 ({_PAPER}), CC BY-NC 4.0"

    citations = cited("pilehvar2019")

    def read(self) -> Iterator[Pair]:
        for split in ("dev", "test"):
            rows = list(self._lines(DATASETS["wic"].require(f"{split}/{split}.data.txt"), 5))
            labels = list(self._lines(DATASETS["wic"].require(f"{split}/{split}.gold.txt"), 1))
            if len(rows) != len(labels):
                raise ProbekitError(f"WiC's {split} set has {len(rows)} pairs and {len(labels)} labels.")
            for number, ((where, cells), (_, label)) in enumerate(zip(rows, labels, strict=True)):
                lemma, pos, places, *texts = cells
                sides = []
                for side, (text, at) in enumerate(zip(texts, places.split("-"), strict=True), 1):
                    name = f"{split}.{number}.{side}"
                    sides.append(Usage(lemma, text, *_span(text, at, where), name, pos.lower(), source=where))
                yield Pair(sides[0], sides[1], float(label == ["T"]), split == "dev")

    def published(self) -> list[Published]:
        return [
            Published("same-sense", "accuracy", "BERT large", 0.655, "not trained on the task", _PAPER),
            Published(
                "same-sense", "accuracy", "SenseBERT", 0.721, "trained for senses", "Levine et al., 2020"
            ),
            Published("same-sense", "accuracy", "People", 0.80, "people", _PAPER),
        ]


def _span(text: str, position: str, where: str) -> tuple[int, int]:
    if not position.isdigit() or not (span := token_span(text, int(position))):
        raise ProbekitError(f"{where}: the sentence has no token {position}.")
    return span
