"""The options, the plan and the run."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import pandas as pd
from pydantic import PositiveInt

from probekit import Named, Plan, Result, Study, Unavailable, Usage, note, option
from probekit.analysis.agreement import sense_sizes
from probekit.analysis.frames import KEYS, tidy
from probekit.analysis.sampling import by_form, by_word, choose, distinct_usages, usages_in
from probekit.analysis.standings import Measure, Standing, standings
from probekit.present.answers import with_item_scores
from probekit.present.wording import listed
from probekit.protocols import Corpus, Words
from probekit.readers.search import only
from probekit.study import MAX_USAGES_PER_WORD
from probekit_plugins.citations import cited
from probekit_plugins.experiments.separability import report
from probekit_plugins.experiments.separability.measure import (
    BY_DOCUMENT,
    FOLDS,
    MEASURES,
    TOO_FEW_DOCUMENTS,
    score_word,
)


@dataclass
class LinearSeparability:
    words: Sequence[str] = option(("was", "is", "one"), "With none, every lemma that has enough usages.")
    match: Literal["form", "lemma"] = option("form", "Whether the words are surface forms or lemmas.")
    senses: int = option(2, "How many of a word's commonest senses to tell apart, at most.", ge=2)
    min_per_sense: int = option(20, "Rarer senses are left out.", ge=FOLDS)
    max_usages: int = option(500, "The most usages of one word.", ge=2 * FOLDS, le=MAX_USAGES_PER_WORD)
    components: Sequence[PositiveInt] = option((10, 20, 30, 50, 75, 100), "PCA sizes.", min_length=1)

    #: Each word is shuffled on its own, so the words already average out.
    control_shuffles = 1
    citations = cited("yenicelik2020")
    may_cite = cited("pedregosa2011")

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[Words]:
        tagged = (usage for usage in distinct_usages(corpus.component) if usage.sense)
        candidates: Words
        if self.words and self.match == "form":
            candidates = by_form(tagged, self.words, None, seed)
        else:
            candidates = by_word(tagged, None, seed)
            candidates = only(candidates, self.words, corpus.label) if self.words else candidates
        words = {
            word: sample for word, usages in candidates.items() if (sample := self._sample(usages, seed))
        }
        need = f"two senses with {self.min_per_sense} usages each"
        if not words:
            raise Unavailable(
                f"No chosen word has {need}. Set experiment.words, or experiment.min_per_sense."
            )
        rest = [word for word in candidates if word not in words]
        notes = [f"These words are left out, for lack of {need}: {listed(rest)}."] if rest else []
        return Plan(usages_in(words), words, layers=[-1], allows_word_transforms=False, notes=notes)

    def _sample(self, usages: Sequence[Usage], seed: int) -> list[Usage]:
        commonest = dict(sense_sizes(usages).most_common(self.senses))
        rows = [index for index, usage in enumerate(usages) if usage.sense in commonest]
        sample = [usages[index] for index in choose(rows, self.max_usages, seed)]
        large = {sense for sense, size in sense_sizes(sample).items() if size >= self.min_per_sense}
        return [usage for usage in sample if usage.sense in large] if len(large) > 1 else []

    def methods_paragraph(self, studies: Sequence[Study[Any]]) -> str:
        return (
            f"For each word we took its {self.senses} commonest senses with at least {self.min_per_sense} "
            f"usages, and at most {self.max_usages} usages. A logistic regression [@pedregosa2011] "
            f"classified them from {listed(self.components, 100)} principal components, in stratified "
            f"{FOLDS}-fold cross-validation. Oversampling, scaling and PCA used only the training folds. "
            "Where documents are known, we repeated this with whole documents held out. For comparison we "
            "also followed @yenicelik2020, who take those steps before splitting the data."
        )

    def run(self, studies: Sequence[Study[Words]]) -> Result:
        rows = []
        for study in studies:
            documents = {usage: study.corpus.traits.document_of(usage) for usage in usages_in(study.details)}
            scorer = partial(score_word, self.components, documents, study.seed, bool(study.shuffle))
            for vectors in study.encoders:
                for word, scores in vectors.map(scorer, study.details, "Classifying senses").items():
                    rows += [study.keys(vectors) | {"word": word} | row for row in scores]
        words = tidy(rows, [*KEYS, "word", "protocol", "components", *MEASURES, "low", "high", "reason"])
        scored = words.dropna(subset="accuracy")
        # The protocols are compared on the same words. Not every word has enough documents.
        by_usage = (scored.protocol != BY_DOCUMENT).groupby(
            [scored[key] for key in (*KEYS, "word", "components")]
        )
        scored = scored[by_usage.transform("sum") == 3]
        never_split = (words.protocol == BY_DOCUMENT) & words.components.isna()
        if len(lacking := words.word[never_split].unique()):
            note(f"Documents are not held out for {listed(lacking)}, as {TOO_FEW_DOCUMENTS}.")
        if scored.empty:
            raise Unavailable(
                f"No word could be scored, as {words.reason.dropna().iloc[0]}. Lower experiment.components."
            )
        groups = scored.groupby([*KEYS, "protocol", "components"], sort=False)
        means = groups[MEASURES].mean().assign(words=groups.size()).reset_index()
        return with_item_scores(report.result(means, words, scored), _standings(scored, studies[0].seed))


def _standings(scored: pd.DataFrame, seed: int) -> list[Standing]:
    usual = scored[scored.components == report.usual_components(scored)]
    protocols = {"balanced accuracy": "inside-folds", "balanced accuracy on new documents": BY_DOCUMENT}
    found = []
    for name, protocol in protocols.items():
        rows = usual[usual.protocol == protocol]
        measure = Measure(name, chance=1 / rows.senses.min(), is_fitted=True)
        found += standings(rows.assign(value=rows.balanced_accuracy), measure, ["layer"], seed)
    return found
