"""All of some lemmas' usages in SemCor, so that most have one dominant sense (Mosolova et al., 2025)."""

from dataclasses import dataclass

from probekit import ProbekitError, Usage
from probekit.readers import Row
from probekit.readers.tables import read_table
from probekit_plugins.citations import cited
from probekit_plugins.corpora.stored import StoredCorpus
from probekit_plugins.datasets import DATASETS

_PARTS_OF_SPEECH = {"NN": "n", "VB": "v", "JJ": "a"}
_COLUMNS = ("sentence", "lemma", "lexsn", "pos", "position")


@dataclass
class SemCorWsi(StoredCorpus):
    language = "en"

    credit = "SemCor was tagged at Princeton University (Miller et al., 1993)."
    version = "The development set of Mosolova et al. (2025)"
    citations = cited("mosolova2025", "miller1993")

    def _read_usages(self) -> list[Usage]:
        rows = read_table(
            self._recorded(DATASETS["semcor-wsi"].require(DATASETS["semcor-wsi"].files[0].path)), _COLUMNS
        )
        return [_usage(row, str(number)) for number, row in enumerate(rows, 1)]


def _usage(row: Row, name: str) -> Usage:
    lemma = row.text("lemma")
    try:
        start, end = map(int, row.text("position").strip("()").split(","))
        pos = _PARTS_OF_SPEECH[row.text("pos")]
    except (KeyError, ValueError):
        raise ProbekitError(f"{row.where} is damaged. Get semcor-wsi again.") from None
    return Usage(lemma, row.cells["sentence"], start, end, name, pos, f"{lemma}%{row.text('lexsn')}")
