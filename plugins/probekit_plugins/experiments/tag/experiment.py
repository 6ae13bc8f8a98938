"""The options, the plan and the run."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pandas as pd

from probekit import Named, Plan, Result, Study, Unavailable, option
from probekit.meaning import Examples, InventoryTagger, SpaceOptions, Tags
from probekit.meaning.space import changed_layers
from probekit.meaning.tags import accuracy, usages_to_tag
from probekit.notes import Notes
from probekit.present.wording import listed
from probekit.protocols import Corpus
from probekit.results import Table
from probekit.study import Vectors
from probekit_plugins.experiments.inventory_options import InventoryOptions
from probekit_plugins.experiments.tag import report, shares


@dataclass
class Tag(SpaceOptions, InventoryOptions):
    senses: Path = option(doc="The inventory: a usages file with a column 'sense'.")
    words: Sequence[str] = option((), "Only these words. By default, all of the inventory's.")
    by: Sequence[str] = option((), "A column to give the shares by. By default, those with a few values.")
    doubt: float | None = option(
        None, "A tag with less confidence is doubtful. Default: 0.55 to 0.8, by the inventory.", ge=0, le=1
    )

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[Examples]:
        self.check_lens()
        examples = self.examples_in(self.senses, corpus.traits.language)
        with Notes().collecting() as notes:
            first = list(
                islice(usages_to_tag(corpus, examples, self.words), shares.LOOK_AHEAD if self.by else 1)
            )
        if not first:
            nothing = f"{corpus.label} has no usage of {listed(examples.targets, 10)}, or of those asked for."
            cure = "Check the spelling and --language."
            raise Unavailable(" ".join([nothing, cure, *notes, *corpus.traits.provenance().notes]))
        shares.check_columns(self.by, first)
        labelled = {word: examples.labelled(word) for word in examples.targets}
        rows = [
            (word, len({usage.sense for usage in usages}), len(usages)) for word, usages in labelled.items()
        ]
        caption = f"The inventory, with which every usage in {corpus.label} is then encoded and tagged"
        return Plan(
            examples.usages(),
            examples,
            compares_words=True,
            previews=[Table(caption, pd.DataFrame(rows, columns=["word", "senses", "examples"]))],
            subject=examples.name,
            later=self.later(examples.as_corpus, seed),
        )

    def run(self, studies: Sequence[Study[Examples]]) -> Result:
        return report.result(
            [self._outcome(study, vectors) for study in studies for vectors in study.encoders]
        )

    def _outcome(self, study: Study[Examples], vectors: Vectors) -> report.Outcome:
        examples, corpus = study.details, study.corpus
        # Any background is the inventory's, so that a usage's tag does not depend on the rest of the input.
        tagger = InventoryTagger(examples, vectors, self.space_of(examples.as_corpus, vectors, study.seed))
        tags = Tags.of(
            usages_to_tag(corpus, examples, self.words), tagger, self.doubt, corpus.label, may_resume=True
        )
        by_metadata = shares.by_metadata(tags, self.by, corpus.traits.provenance().values)
        counted = shares.overall(tags), by_metadata
        return report.Outcome(study.keys(vectors), tags, accuracy(tagger), *counted, changed_layers(vectors))
