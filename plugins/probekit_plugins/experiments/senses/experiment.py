"""The options, the plan and the run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd

from probekit import Named, Plan, Result, Study, Usage, option
from probekit.analysis.frames import metadata_columns
from probekit.analysis.sampling import background, usages_in
from probekit.analysis.spaces import LensSpace, top_third
from probekit.present import caveats
from probekit.present.found import account
from probekit.present.wording import count_of
from probekit.protocols import Clusterer, Corpus, Defines, Searchable, Words
from probekit.readers.search import find_words
from probekit.study import MAX_USAGES_PER_WORD, Vectors
from probekit_plugins.experiments.sense_space import SpaceOptions
from probekit_plugins.experiments.senses import definitions, measure, report, substitutes
from probekit_plugins.experiments.senses.naming import Namer

_USAGES_FROM_TEXT = 100


@dataclass(frozen=True)
class _Details:
    words: Words
    found: pd.DataFrame


@dataclass
class Senses(SpaceOptions):
    words: Sequence[str] = option((), "Only these words. By default, the corpus's own.")
    usages: int | None = option(
        None, "The most of a word. Default: 100 from running text, or else all.", ge=1, le=MAX_USAGES_PER_WORD
    )
    clusterer: Named[Clusterer] = option("merging", "Its threshold, if any, trades one sense against many.")
    resamples: int = option(0, "How many resamples measure each sense's stability.", ge=0, le=1000)
    substitutes: bool = option(False, "Name senses by the encoder's substitutes, if it gives any.")
    dictionary: Named[Defines] | None = option(None, "With a lens, a sense gets the definition that fits.")

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[_Details]:
        self.check_lens()
        searched = isinstance(corpus.component, Searchable)
        limit = self.usages or (_USAGES_FROM_TEXT if searched else MAX_USAGES_PER_WORD)
        notes: list[str] = []
        found = find_words(corpus.component, self.words, limit, seed, notes)
        words = {word: hits.usages for word, hits in found.items() if hits.usages}
        told, usages = account(corpus, found, words, 1), usages_in(words)
        notes += told.notes
        if cut := sum(len(hits.usages) == limit < sum(hits.forms.values()) for hits in found.values()):
            notes.append(
                f"For {count_of(cut, 'word')}, a seeded sample of {limit} usages is used (--usages)."
            )
        for key, column in metadata_columns(usages, measure.USAGE_COLUMNS).items():
            if key != column:
                notes.append(f"Its column '{key}' is '{column}' in the table senses, which needs that name.")
        plan = Plan(usages, _Details(words, told.table), notes=notes, previews=told.previews)
        # A lens needs no background, and without one a calibrated space chooses its own.
        return replace(plan, background=not self.calibrate, compares_words=True)

    def run(self, studies: Sequence[Study[_Details]]) -> Result:
        results: list[tuple[dict[str, Any], measure.Grouped]] = []
        lists, seed = [], studies[0].seed
        warnings: list[str] = []
        remarks: list[str] = []
        for study in studies:
            for vectors in study.encoders:
                named = self._senses(study, vectors, remarks)
                results += [(study.keys(vectors) | {"word": word}, own) for word, own in named.items()]
                lists.append(report.word_list(f"{study.corpus.label}, with {vectors.label}", named))
                warnings += caveats.of_layers(
                    vectors, lambda own: {"a usage's vector": own[top_third(len(own))]}
                )
        tables = measure.tables(results, seed)
        tables["found"] = pd.concat([study.details.found for study in studies], ignore_index=True)
        split = self.clusterer.options.get("threshold")
        return report.result(tables, lists, report.Told(warnings, remarks, split, self.calibrate), seed)

    def _senses(
        self, study: Study[_Details], vectors: Vectors, told: list[str]
    ) -> dict[str, measure.Grouped]:
        words, language = study.details.words, study.corpus.traits.language
        space = self.space(study.corpus, vectors, study.seed, told)
        group = partial(measure.group, self.clusterer, space, self.resamples, study.seed)
        grouped = vectors.map(group, words, "Finding senses")
        senses = {word: own.senses for word, own in grouped.items() if own.senses}
        facts: list[Mapping[Usage, Mapping[str, Any]]] = []
        if self.substitutes:
            facts.append(substitutes.names(vectors, senses, language, study.seed, told))
        if isinstance(space, LensSpace):
            labelled = (usage for usage in usages_in(words) if usage.sense)
            told += caveats.of_fitted_lemmas(space.lens, labelled, language)
            if self.dictionary:
                facts.append(definitions.best(vectors, space, senses, self.dictionary, language, told))
        namer = Namer.of(background(study.corpus.component, study.seed), language)
        return {word: own.named(namer, words[word], facts) for word, own in grouped.items()}
