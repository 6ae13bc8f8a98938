"""The options, the plan and the run."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from probekit import Named, Plan, Provenance, Result, Study, Unavailable, method, note, option
from probekit.meaning import Entries, Examples, GapFinder, InventoryTagger, SpaceOptions, Tags
from probekit.meaning.entries import articles, shares
from probekit.meaning.space import changed_layers
from probekit.meaning.tags import accuracy, usages_to_tag
from probekit.notes import Notes
from probekit.present.citing import code
from probekit.present.wording import listed
from probekit.protocols import Corpus, Encoder
from probekit.results import Table
from probekit.study import Vectors
from probekit_plugins.citations import cited
from probekit_plugins.experiments.inventory_options import InventoryOptions
from probekit_plugins.experiments.tag import checking, report


@dataclass
class TagUsages:
    spaces: SpaceOptions = method(SpaceOptions)
    gap_finder: GapFinder = method(GapFinder)
    inventory: InventoryOptions = method(InventoryOptions)
    senses: Path = option(
        doc="A table of senses with definitions or examples, a dictionary file, or wordnet."
    )
    words: Sequence[str] = option((), "Only these words. By default, all of the inventory's.")
    by: Sequence[str] = option((), "A column to give the shares by. By default, those with a few values.")
    doubt: float | None = option(
        None, "A tag with less confidence is doubtful. Default: 0.55 to 0.8, by the inventory.", ge=0, le=1
    )
    check: int = option(
        30, "How many random usages of each word the report offers for checking.", ge=0, le=1000
    )

    may_cite = cited("rychly2008", "kilgarriff2008")

    uses_lenses = True

    def check_encoder(self, encoder: Named[Encoder]) -> None:
        self.spaces.check_encoder(encoder)

    def provenance(self) -> Provenance:
        return self.inventory.provenance()

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[Examples]:
        self.spaces.check_lens()
        examples = self.inventory.examples_in(self.senses, corpus, self.words)
        with Notes().collecting() as notes:
            first = list(
                islice(usages_to_tag(corpus, examples, self.words), shares.LOOK_AHEAD if self.by else 1)
            )
        if not first:
            nothing = f"{corpus.label} has no usage of {listed(examples.targets, 10)}, or of those asked for."
            cure = "Check the spelling and --language."
            raise Unavailable(" ".join([nothing, cure, *notes, *corpus.traits.provenance().notes]))
        shares.check_columns(self.by, first)
        rows = [
            (
                word,
                len({row.sense for row in examples.words[word]} - {None}),
                len(examples.glosses([word])),
                len(examples.labelled(word)),
            )
            for word in examples.targets
        ]
        caption = f"The inventory, with which every usage in {corpus.label} is then encoded and tagged"
        return Plan(
            examples.usages(),
            examples,
            compares_words=True,
            previews=[
                Table(caption, pd.DataFrame(rows, columns=["word", "senses", "definitions", "examples"]))
            ],
            subject=examples.name,
            later=self.spaces.later(_background(corpus, examples), seed),
        )

    def methods_paragraph(self, studies: Sequence[Study[Any]]) -> str:
        return (
            f"{self.spaces.space_in_words(studies)} Every usage was given the sense of "
            f"{code(studies[0].details.name)} whose examples and definition lay nearest, or none if it was "
            "far from all. A share's interval allows for wrong tags and for the number of usages. Where a "
            f"random sample had been checked, it corrected the shares. {articles.METHOD}"
        )

    def run(self, studies: Sequence[Study[Examples]]) -> Result:
        return report.result(
            [self._outcome(study, vectors) for study in studies for vectors in study.encoders]
        )

    def _outcome(self, study: Study[Examples], vectors: Vectors) -> report.Outcome:
        examples, corpus = study.details, study.corpus
        tagger = InventoryTagger(
            examples, vectors, self.spaces.space_of(_background(corpus, examples), vectors, study.seed)
        )
        census = corpus.traits.take_census()
        usages = usages_to_tag(corpus, examples, self.words)
        tags = Tags.of(
            usages, tagger, self.doubt, corpus.label, may_resume=True, gaps=self.gap_finder, seed=study.seed
        )
        entries = Entries.of(list(tags.words.values()), corpus, census, self.by, study.seed)
        clusters = checking.clusters_by_word(tags, self.check, study.seed)
        note(*changed_layers(vectors))
        return report.Outcome(study.keys(vectors), tags, entries, clusters, accuracy(tagger))


def _background(corpus: Named[Corpus], examples: Examples) -> Named[Corpus]:
    """The inventory, so that a tag does not depend on the rest of the input. Definitions will not do."""
    return corpus if examples.glosses() else examples.as_corpus
