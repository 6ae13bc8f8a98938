"""A historical dictionary's examples from an old period and a new one (Fedorova et al., 2024)."""

import re
from dataclasses import dataclass
from typing import Literal

from probekit import ProbekitError, Usage, option
from probekit.readers import Row, first_place
from probekit.readers.tables import read_table
from probekit.tokens import word_spans
from probekit_plugins.citations import cited
from probekit_plugins.corpora.stored import StoredCorpus
from probekit_plugins.datasets import DATASETS

#: By language: its folder, and what its files call it.
_NAMES = {"fi": ("finnish", "fi"), "ru": ("russian", "ru"), "de": ("german", "surprise")}
_COLUMNS = ("usage_id", "word", "sense_id", "gloss", "example", "period")


@dataclass
class Axolotl(StoredCorpus):
    """The task is to give each new usage an old sense, or to find that it has a new one."""

    lang: Literal["fi", "ru", "de"] = option(doc="Finnish, or a language whose files you have put beside it.")
    part: Literal["test", "dev"] = option("test", "Which set.")
    period: Literal["both", "old", "new"] = option("both", "Which usages.")

    version = "AXOLOTL-24"
    citations = cited("fedorova2024")

    @property
    def language(self) -> str:
        return self.lang

    def _read_usages(self) -> list[Usage]:
        folder, code = _NAMES[self.lang]
        name = f"axolotl.test.{code}.gold.tsv" if self.part == "test" else f"axolotl.dev.{code}.tsv"
        rows = read_table(self._recorded(DATASETS["axolotl"].require(f"{folder}/{name}")), _COLUMNS)
        usages = [self._usage(row) for row in rows if self.period in ("both", row.text("period"))]
        return [usage for usage in usages if usage]

    def _usage(self, row: Row) -> Usage | None:
        word, text = row.text("word"), row.raw("example")
        if not (span := self._span(row)):
            self._dropped["rows with no example, or with one in which the word is not found"] += 1
            return None
        meta = {"date": row.text("date"), "period": row.text("period"), "gloss": row.text("gloss")}
        sense = row.text("sense_id") or None
        return Usage(word, text, *span, row.text("usage_id"), None, sense, source=row.where, meta=meta)

    def _span(self, row: Row) -> tuple[int, int] | None:
        """The first that is given. The Russian files give few, so there the word is searched for."""
        text, cell = row.raw("example"), row.text("indices_target_token")
        if not cell or row.is_missing("indices_target_token"):
            found = (first_place(row.text(name) or "?", text, self.lang) for name in ("orth", "word"))
            return next((spans[0] for spans in found if spans), None)
        if not (span := re.match(r"(\d+):(\d+)", cell)):
            raise ProbekitError(f"{row.where}: indices_target_token should be start:end.")
        start, end = int(span[1]), int(span[2])
        # Some offsets are out by a character or two, so the word that they cover most of is meant.
        overlaps = {(first, last): min(last, end) - max(first, start) for first, last in word_spans(text)}
        return max(
            (place for place in overlaps if overlaps[place] > 0), key=overlaps.__getitem__, default=None
        )
