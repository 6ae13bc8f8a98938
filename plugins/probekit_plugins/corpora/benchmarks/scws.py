"""Stanford Contextual Word Similarities (Huang, Socher, Manning and Ng, 2012)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from probekit import ProbekitError, Usage, note, option
from probekit.gold import Pair
from probekit_plugins.citations import cited
from probekit_plugins.corpora.benchmarks.paired import PairedCorpus
from probekit_plugins.datasets import DATASETS


@dataclass
class Scws(PairedCorpus):
    same_word: bool = option(False, "Keep only the pairs that have one word twice.")

    language = "en"
    graded = True
    version = "SCWS (Huang, Socher, Manning and Ng, 2012)"

    citations = cited("huang2012")

    def read(self) -> Iterator[Pair]:
        if not self.same_word:
            note(
                "Most of its pairs are of two different words, so it measures more than senses. "
                "The option same_word keeps the others."
            )
        for where, cells in self._lines(DATASETS["scws"].require("ratings.txt"), 18):
            name, word, pos, other, other_pos, text, other_text, mean = cells[:8]
            if self.same_word and word.lower() != other.lower():
                self._dropped["pairs of two different words"] += 1
                continue
            first = _usage(word, pos, text, f"{name}.1", where)
            yield Pair(first, _usage(other, other_pos, other_text, f"{name}.2", where), float(mean))


def _usage(word: str, pos: str, marked: str, name: str, where: str) -> Usage:
    if not (found := re.fullmatch(r"(.*?)<b> (.+?) </b>(.*)", marked)):
        raise ProbekitError(f"{where}: no word is marked with <b> and </b>.")
    start = len(found[1])
    return Usage(word, "".join(found.groups()), start, start + len(found[2]), name, pos, source=where)
