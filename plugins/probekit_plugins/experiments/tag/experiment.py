"""The options, the plan and the run."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pandas as pd

from probekit import Named, Plan, Result, Study, Unavailable, Usage, option
from probekit.analysis.sampling import usages_in
from probekit.analysis.spaces import top_third
from probekit.present import caveats
from probekit.present.wording import count_of, listed
from probekit.protocols import Corpus, Scannable
from probekit.readers.inventory import Examples
from probekit.readers.search import is_among, names_its_words
from probekit.results import Table
from probekit.study import Vectors
from probekit_plugins.experiments.inventory import InventoryOptions, Taggers
from probekit_plugins.experiments.sense_space import SpaceOptions
from probekit_plugins.experiments.tag import report, shares
from probekit_plugins.experiments.tag.measure import Tagged, accuracy


@dataclass
class Tag(SpaceOptions, InventoryOptions):
    senses: Path = option(doc="The inventory: a usages file with a column 'sense'.")
    words: Sequence[str] = option((), "Only these words. By default, all of the inventory's.")
    by: Sequence[str] = option((), "Columns to give shares by. By default, those that have a few values.")
    doubt: float | None = option(
        None, "Doubt less confidence than this. By default, it fits the inventory.", ge=0, le=1
    )

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[Examples]:
        self.check_lens()
        examples = self.examples_in(self.senses, corpus.traits.language)
        labelled = {word: examples.labelled(word) for word in examples.targets}
        unknown: Counter[str] = Counter()
        first = list(islice(self._usages(corpus, examples, unknown), shares.LOOK_AHEAD if self.by else 1))
        if unknown and not first:
            raise Unavailable(
                f"The inventory lacks {listed(unknown, 10)}. It has {listed(examples.targets, 10)}."
            )
        shares.check_columns(self.by, first)
        rows = [(word, len({usage.sense for usage in own}), len(own)) for word, own in labelled.items()]
        caption = f"The inventory, with which every usage in {corpus.label} is then encoded and tagged"
        preview = Table(caption, pd.DataFrame(rows, columns=["word", "senses", "examples"]))
        return Plan(
            usages_in(labelled), examples, compares_words=True, previews=[preview], subject=self.senses.name
        )

    def run(self, studies: Sequence[Study[Examples]]) -> Result:
        outcomes = []
        for study in studies:
            for vectors in study.encoders:
                told = caveats.of_layers(vectors, lambda own: {"a usage's vector": own[top_third(len(own))]})
                taggers = self._taggers(study, vectors, told)
                tagged = self._tagged(study.corpus, vectors, taggers, taggers.key(), told)
                if tagged.table.empty:
                    is_asked = self.words or names_its_words(study.corpus)
                    words = "the words asked for" if is_asked else listed(study.details.targets)
                    nothing = f"{study.corpus.label} has no usage of {words}."
                    notes = study.corpus.traits.provenance().notes
                    raise Unavailable(" ".join([nothing, "Check the spelling and --language.", *notes]))
                values = study.corpus.traits.provenance().values
                counted = shares.overall(tagged), shares.by_metadata(tagged, self.by, values, told)
                outcomes.append(
                    report.Outcome(study.keys(vectors), tagged, accuracy(taggers), *counted, told)
                )
        return report.result(outcomes)

    def serve(self, study: Study[Examples]) -> Callable[[Named[Corpus], list[str]], pd.DataFrame]:
        (vectors,) = study.encoders
        faults: list[str] = []
        taggers = self._taggers(study, vectors, faults)

        def tags(corpus: Named[Corpus], notes: list[str]) -> pd.DataFrame:
            table = self._tagged(corpus, vectors, taggers, None, notes).table
            told = corpus.traits.provenance()
            notes += [*faults, *told.notes]
            notes += [f"Left out {count:,} {what}." for what, count in told.dropped.items()]
            notes += ["There is no usage of the inventory's words in these sentences."] * table.empty
            return table

        return tags

    def _taggers(self, study: Study[Examples], vectors: Vectors, told: list[str]) -> Taggers:
        # Any background is the inventory's, so that a usage's tag does not depend on the rest of the input.
        inventory = Named(self.senses.name, self.senses.name, study.details)
        space = self.space_of(inventory, vectors, study.seed, told, is_planned=False)
        taggers = Taggers(study.details, vectors, space)
        told += taggers.faults()
        return taggers

    def _tagged(
        self, corpus: Named[Corpus], vectors: Vectors, taggers: Taggers, key: str | None, told: list[str]
    ) -> Tagged:
        unknown: Counter[str] = Counter()
        parts = vectors.stream(self._usages(corpus, taggers.examples, unknown), taggers, corpus.label, key)
        tagged = Tagged.of(parts, taggers, taggers.doubt if self.doubt is None else self.doubt)
        if unknown:
            words = listed((word for word, _ in unknown.most_common()), 10)
            told.append(
                f"Left out {count_of(unknown.total(), 'usage')} of words that the inventory lacks: {words}."
            )
        return tagged

    def _usages(self, corpus: Named[Corpus], examples: Examples, unknown: Counter[str]) -> Iterator[Usage]:
        if isinstance(corpus.component, Scannable):
            names = [target.name for target in examples.targets.values()]
            usages = corpus.component.every_usage(self.words or (None if names_its_words(corpus) else names))
        else:
            usages = (corpus.traits.streamed or corpus.component.usages)()
            usages = filter(is_among(self.words), usages) if self.words else usages
        for usage in usages:
            if examples.words_for(usage):
                yield usage
            else:
                unknown[usage.key] += 1
