"""The options, the plan and the run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd

from probekit import Named, Plan, Result, Study, option
from probekit.analysis.frames import metadata_columns
from probekit.analysis.sampling import usages_in
from probekit.analysis.spaces import SenseSpace, top_third
from probekit.present import caveats
from probekit.present.found import account
from probekit.present.wording import count_of
from probekit.protocols import Clusterer, Corpus, Searchable, Words
from probekit.readers.search import find_words
from probekit.study import MAX_USAGES_PER_WORD
from probekit_plugins.experiments.senses import measure, report
from probekit_plugins.experiments.senses.naming import Namer

_USAGES_FROM_TEXT = 100


@dataclass(frozen=True)
class _Details:
    words: Words
    found: pd.DataFrame


@dataclass
class Senses:
    words: Sequence[str] = option((), "Only these words. By default, the corpus's own.")
    usages: int | None = option(
        None, "The most of a word. Default: 100 from running text, or else all.", ge=1, le=MAX_USAGES_PER_WORD
    )
    clusterer: Named[Clusterer] = option("merging", "Its threshold, if any, trades one sense against many.")

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[_Details]:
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
        return replace(plan, background=True, allows_word_transforms=False)

    def run(self, studies: Sequence[Study[_Details]]) -> Result:
        results: list[tuple[dict[str, Any], measure.Grouped]] = []
        lists, warnings, seed = [], [], studies[0].seed
        for study in studies:
            for vectors in study.encoders:
                background, words = vectors.background(), study.details.words
                namer = Namer.of(background.usages, study.corpus.traits.language)
                group = partial(measure.group, self.clusterer, SenseSpace.of(background), seed)
                grouped = vectors.map(group, words, "Finding senses")
                named = {word: own.named(namer, words[word]) for word, own in grouped.items()}
                results += [(study.keys(vectors) | {"word": word}, own) for word, own in named.items()]
                lists.append(report.word_list(f"{study.corpus.label}, with {vectors.label}", named))
                warnings += caveats.of_layers(
                    vectors, lambda own: {"a usage's vector": own[top_third(len(own))]}
                )
        tables = measure.tables(results, seed)
        tables["found"] = pd.concat([study.details.found for study in studies], ignore_index=True)
        return report.result(tables, lists, warnings, self.clusterer.options.get("threshold"), seed)
