"""The options, the plan and the run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from probekit import Named, Plan, Result, Study, option
from probekit.analysis.frames import metadata_columns
from probekit.analysis.sampling import usages_in
from probekit.analysis.spaces import LensSpace, top_third
from probekit.present import caveats
from probekit.present.found import account
from probekit.present.wording import count_of
from probekit.protocols import Corpus, Searchable, Words
from probekit.readers.search import find_words
from probekit.study import MAX_USAGES_PER_WORD, Vectors
from probekit_plugins.experiments.senses import measure, report
from probekit_plugins.experiments.senses.inducing import Inducing

_USAGES_FROM_TEXT = 100


@dataclass(frozen=True)
class _Details:
    words: Words
    found: pd.DataFrame


@dataclass
class Senses(Inducing):
    words: Sequence[str] = option((), "Only these words. By default, the corpus's own.")
    usages: int | None = option(
        None, "The most of a word. Default: 100 from running text, or else all.", ge=1, le=MAX_USAGES_PER_WORD
    )

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[_Details]:
        self.check_lens()
        searched = isinstance(corpus.component, Searchable)
        limit = self.usages or (_USAGES_FROM_TEXT if searched else MAX_USAGES_PER_WORD)
        notes: list[str] = []
        found = find_words(corpus.component, self.words, limit, seed)
        words = {word: hits.usages for word, hits in found.items() if hits.usages}
        told, usages = account(corpus, found, words, 1), usages_in(words)
        notes += told.notes
        if cut := sum(len(hits.usages) == limit < sum(hits.forms.values()) for hits in found.values()):
            notes.append(
                f"For {count_of(cut, 'word')}, a seeded sample of {limit} usages is used (--usages)."
            )
        for key, column in metadata_columns(usages, measure.USAGE_COLUMNS).items():
            if key not in (column, "source"):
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
                lists.append(report.word_list(study.keys(vectors), named))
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
        space = self.space_of(study.corpus, vectors, study.seed, told)
        if isinstance(space, LensSpace):
            told += caveats.of_fitted_lemmas(space.lens, (u for u in usages_in(words) if u.sense), language)
        return self.induced(study, vectors, space, words, told)
