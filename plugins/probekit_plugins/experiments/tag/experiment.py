"""The options, the plan and the run."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar

import pandas as pd

from probekit import (
    Named,
    Notes,
    Plan,
    ProbekitError,
    Provenance,
    Result,
    Study,
    TextOrigin,
    Unavailable,
    method,
    note,
    option,
)
from probekit.meaning import Entries, Examples, Tagger
from probekit.meaning.change import Grouping
from probekit.meaning.entries import HOW_ENTRIES_WERE_MADE, LOOK_AHEAD, check_by_columns
from probekit.meaning.space import changed_layers
from probekit.meaning.tags import LEAST_DOCUMENTS, LEAST_SAMPLE, accuracy, usages_to_tag
from probekit.present.citing import code
from probekit.present.wording import listed
from probekit.protocols import Corpus, Encoder
from probekit.readers import Order
from probekit.results import Table
from probekit.study import Vectors
from probekit_plugins.citations import cited
from probekit_plugins.experiments.inventory_options import InventoryOptions
from probekit_plugins.experiments.tag import checking, report


@dataclass
class TagUsages:
    tagger: Tagger = method(Tagger)
    inventory: InventoryOptions = method(InventoryOptions)
    senses: Path = option(
        doc="A table of senses with definitions or examples, a dictionary file, or wordnet."
    )
    words: Sequence[str] = option((), "Only these words. By default, all of the inventory's.")
    by: Sequence[str] = option((), "A column to give the shares by. By default, those with a few values.")
    cut: Sequence[str | int | float] = option(
        (), "A year or date at which a period starts, or a unit such as decade."
    )
    dates: Order | None = option(None, "Whether 01/02/1999 has the day first, or the month.")
    check: int = option(
        30, "How many random usages of each word the report offers for checking.", ge=0, le=1000
    )

    may_cite = cited("rychly2008", "kilgarriff2008")

    uses_lenses = allows_bfloat16 = True
    retired: ClassVar = {"substitutes": "Gaps are named by their phrases."}
    #: What the last run found, for `methods.md`.
    _how_final = ""

    def check_encoder(self, encoder: Named[Encoder]) -> None:
        self.tagger.spaces.check_encoder(encoder)

    def provenance(self) -> Provenance:
        return self.inventory.provenance()

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[Examples]:
        self.tagger.spaces.check_lens()
        if self.cut and len(self.by) != 1:
            raise ProbekitError("--cut needs one column of dates. Name it with --by, as in --by year.")
        examples = self.inventory.examples_in(self.senses, corpus, self.words)
        with Notes().collecting() as notes:
            usages = usages_to_tag(corpus, examples, self.words)
            first = list(islice(usages, LOOK_AHEAD if self.by else 1))
        if not first:
            nothing = f"{corpus.label} has no usage of {listed(examples.targets, 10)}, or of those asked for."
            cure = "Check the spelling and --language."
            raise Unavailable(" ".join([nothing, cure, *notes, *corpus.traits.provenance().notes]))
        check_by_columns(self.by, first)
        if self.cut:
            self._periods(corpus, {usage.meta.get(self.by[0].strip().lower(), "") for usage in first})
        # The examples are streamed like the corpus, so that only their short vectors are cached.
        return Plan(
            (),
            examples,
            compares_words=True,
            previews=[_preview(examples, corpus)],
            subject=examples.name,
            later=self.tagger.spaces.later(_background(corpus, examples), seed),
        )

    def methods_paragraph(self, studies: Sequence[Study[Any]]) -> str:
        return (
            f"{self.tagger.spaces.space_in_words(studies)} Every usage was given a sense of "
            f"{code(studies[0].details.name)} by kernel logistic regression on its examples, with the "
            f"definitions as an offset. Where a random sample of at least {LEAST_SAMPLE} usages had been "
            "checked, shares were corrected by a cross-fitted difference estimator (prediction-powered "
            "inference). Their 95% intervals allow for that sample, for the number of usages and, given at "
            f"least {LEAST_DOCUMENTS} documents, for variation between documents. {self._how_final} "
            f"{HOW_ENTRIES_WERE_MADE}"
        )

    def run(self, studies: Sequence[Study[Examples]]) -> Result:
        outcomes = [self._outcome(study, vectors) for study in studies for vectors in study.encoders]
        self._how_final = " ".join(
            dict.fromkeys(line for each in outcomes for line in report.how_final(each))
        )
        return report.result(outcomes)

    def _outcome(self, study: Study[Examples], vectors: Vectors) -> report.Outcome:
        examples, corpus, seed = study.details, study.corpus, study.seed
        fitted = self.tagger.fit(examples, vectors, _background(corpus, examples), seed, streams=True)
        census = corpus.traits.take_census()
        usages = usages_to_tag(corpus, examples, self.words)
        tags = self.tagger.tag(fitted, usages, corpus.label, seed)
        cut = partial(self._periods, corpus) if self.cut else None
        entries = Entries.of(list(tags.words.values()), corpus, census, self.by, seed, examples, cut)
        clusters = checking.clusters_by_word(tags, self.check, entries if self.by else None)
        learners = checking.learners(tags, clusters, self.check)
        note(*changed_layers(vectors))
        return report.Outcome(
            study.keys(vectors), tags, entries, clusters, learners, accuracy(tags.tagger), bool(self.by)
        )

    def _periods(self, corpus: Named[Corpus], dates: Collection[str]) -> dict[str, str]:
        """By date, the name of its period."""
        column, origin = self.by[0].strip().lower(), TextOrigin("", corpus.label, "", "")
        grouping = Grouping(column, list(map(str, self.cut)), self.dates, (), corpus.traits.language)
        keys = {date: grouping.key({column: date}, origin) for date in sorted(dates)}
        names = grouping.settle().names
        if any(dates) and not names:
            raise ProbekitError(f"--cut needs dates, and the column '{column}' has no date.")
        return {date: names[key] for date, key in keys.items() if key in names}


def _background(corpus: Named[Corpus], examples: Examples) -> Named[Corpus]:
    """The inventory, so that a tag does not depend on the rest of the input, unless it has definitions."""
    return corpus if examples.glosses() else examples.as_corpus


def _preview(examples: Examples, corpus: Named[Corpus]) -> Table:
    rows = []
    for word in examples.targets:
        senses = {row.sense for row in examples.words[word] if row.sense}
        rows.append((word, len(senses), len(examples.glosses([word])), len(examples.labelled(word))))
    caption = f"The inventory. Every usage of its words in {corpus.label} is then encoded and tagged"
    return Table(caption, pd.DataFrame(rows, columns=["word", "senses", "definitions", "examples"]))
