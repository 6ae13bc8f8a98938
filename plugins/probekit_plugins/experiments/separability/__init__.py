"""Whether senses form regions: Table 1 of Yenicelik, Schmidt and Kilcher (2020)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

import pandas as pd
from pydantic import PositiveInt

from probekit import Named, Plan, Result, Study, Unavailable, Usage, option
from probekit.protocols import Corpus, Words
from probekit.results import Figure, Section, Table
from probekit.sampling import by_word, choose
from probekit.study import MAX_USAGES_PER_WORD
from probekit_plugins.experiments.common.frames import listed, panels, tidy
from probekit_plugins.experiments.common.pools import usages_in
from probekit_plugins.experiments.common.words import by_form, only, sense_sizes
from probekit_plugins.experiments.separability.folds import FOLDS, score_word

# The paper's Table 1, for was, one and is: explained variance, accuracy and its deviation.
_PUBLISHED = {
    10: (0.30, 0.74, 0.05),
    20: (0.44, 0.80, 0.04),
    30: (0.54, 0.82, 0.03),
    50: (0.70, 0.87, 0.04),
    75: (0.79, 0.83, 0.04),
    100: (0.85, 0.89, 0.03),
}
_LEAKING = "authors' order"
_KEYS = ["corpus", "encoder", "layer"]
_MEASURES = ["explained_variance", "accuracy", "std", "balanced_accuracy", "majority"]


@dataclass
class LinearSeparability:
    words: Sequence[str] = option(("was", "is", "one"), "With none, every lemma that has enough usages.")
    match: Literal["form", "lemma"] = option("form", "Whether the words are surface forms or lemmas.")
    senses: int = option(2, "How many of a word's commonest senses to tell apart, at most.", ge=2)
    min_per_sense: int = option(20, "Rarer senses are left out.", ge=FOLDS)
    max_usages: int = option(500, "The most usages of one word.", ge=2 * FOLDS, le=MAX_USAGES_PER_WORD)
    components: Sequence[PositiveInt] = option(tuple(_PUBLISHED), "The numbers of components.", min_length=1)

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[Words]:
        tagged = (usage for usage in corpus.component.usages() if usage.sense)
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
        return Plan(
            usages_in(words),
            words,
            layers=[-1],
            allows_word_transforms=False,
            notes=[f"Left out {listed(rest)}, for lack of {need}."] * bool(rest),
        )

    def _sample(self, usages: list[Usage], seed: int) -> list[Usage]:
        commonest = dict(sense_sizes(usages).most_common(self.senses))
        rows = [index for index, usage in enumerate(usages) if usage.sense in commonest]
        sample = [usages[index] for index in choose(rows, self.max_usages, seed)]
        large = {sense for sense, size in sense_sizes(sample).items() if size >= self.min_per_sense}
        return [usage for usage in sample if usage.sense in large] if len(large) > 1 else []

    def run(self, studies: Sequence[Study[Words]]) -> Result:
        rows = [
            study.keys(vectors) | {"word": word} | row
            for study in studies
            for vectors in study.encoders
            for word, scored in vectors.map(
                partial(score_word, self.components, study.seed), study.details, "Classifying senses"
            ).items()
            for row in scored or [{"reason": "too few of its usages have vectors"}]
        ]
        words = tidy(rows, [*_KEYS, "word", "protocol", "components", *_MEASURES, "low", "high", "reason"])
        scored = words.dropna(subset="accuracy")
        # The protocols are compared on the same words.
        scored = scored[scored.groupby([*_KEYS, "word", "components"]).protocol.transform("size") == 3]
        if scored.empty:
            raise Unavailable(
                f"No word could be scored, as {words.reason.dropna().iloc[0]}. Lower experiment.components."
            )
        groups = scored.groupby([*_KEYS, "protocol", "components"], sort=False)
        means = groups[_MEASURES].mean().assign(words=groups.size()).reset_index()
        table = _table_1(means)
        findings = []
        for (corpus, encoder, layer), own in table.dropna(subset="inside the folds").groupby(
            _KEYS, sort=False
        ):
            row = own.loc[(own.components - 20).abs().idxmin()]
            findings.append(
                f"On {corpus}, with {encoder} at layer {layer} and {row.components} components, a linear "
                f"classifier picks the right sense {row['inside the folds']:.0%} of the time. Always "
                f"guessing the commonest gives {row.majority:.0%}. Weighting senses equally, it scores "
                f"{row.balanced:.0%}, against {row.shuffled:.0%} on shuffled labels; the paper's order of "
                f"steps gives {row[_LEAKING]:.0%}."
            )
        caption = (
            "Mean five-fold accuracy over words, beside the paper's Table 1 (was, is and one, with BERT's "
            "last layer). The authors oversample, scale and project before splitting, which leaks; inside "
            "the folds, all three see training usages only. Their test folds are balanced, so 'balanced' "
            "is the sound figure to set beside theirs. 'shuffled' is the balanced accuracy with the labels "
            "shuffled."
        )
        plots = panels(means, "balanced_accuracy", "Balanced accuracy", "protocol", x="components", per=_KEYS)
        by_word_table = scored[scored.protocol == "inside-folds"].drop(columns=["protocol", "reason", "std"])
        sections = [
            Section(
                "Accuracy by components",
                [Table(caption, table), Figure("separability", "The same, as a plot.", plots)],
            ),
            Section(
                "By word", [Table("Inside the folds, with 95% intervals on the accuracy.", by_word_table)]
            ),
        ]
        summary = table[
            [
                "corpus",
                "encoder",
                "components",
                "published",
                _LEAKING,
                "inside the folds",
                "balanced",
                "majority",
            ]
        ]
        return Result(
            "Linear separability of senses",
            findings,
            {"separability": means, "words": words},
            sections,
            summary,
        )


def _table_1(means: pd.DataFrame) -> pd.DataFrame:
    wide = means.pivot(index=[*_KEYS, "components"], columns="protocol", values=[*_MEASURES, "words"])
    columns = {
        "variance": ("explained_variance", "paper"),
        _LEAKING: ("accuracy", "paper"),
        "inside the folds": ("accuracy", "inside-folds"),
        "balanced": ("balanced_accuracy", "inside-folds"),
        "majority": ("majority", "paper"),
        "shuffled": ("balanced_accuracy", "shuffled"),
        "words": ("words", "paper"),
    }
    table = wide.reindex(columns=list(columns.values())).set_axis(list(columns), axis=1).reset_index()
    for position, (name, part) in enumerate((("published variance", 0), ("published", 1))):
        table.insert(
            5 + position, name, table.components.map({k: row[part] for k, row in _PUBLISHED.items()})
        )
    return table.astype({"words": int})
