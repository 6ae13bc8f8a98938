"""The rows of the benchmark's tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from probekit import Named, Usage
from probekit.analysis import standings
from probekit.analysis.frames import tidy
from probekit.present.answers import settings_in_words
from probekit.present.wording import language_name
from probekit.protocols import Array, Corpus, Layer
from probekit_plugins.experiments.benchmark import measure
from probekit_plugins.experiments.benchmark.contests import Contest
from probekit_plugins.experiments.benchmark.measure import MEASURES, Items, Outcome
from probekit_plugins.experiments.benchmark.predict import Predicted

_SCORE = ["measure", "score", "low", "high", "items", "words"]
_TO_USE = ["best_space", "best_layer", "best_score", "as_good"]
#: Where a threshold or a sense's examples come from labels.
FITTED = {("same-sense", "accuracy"), ("disambiguation", "f1")}
NAMES = {
    "accuracy": "accuracy",
    "auc": "AUC",
    "spearman": "rho",
    "ari": "ARI",
    "b_cubed": "B-cubed",
    "f1": "F1",
}
COLUMNS = {
    "benchmark": ["corpus", "task", "encoder", "space", "layer", *_SCORE],
    "leaderboard": [
        "corpus",
        "task",
        "encoder",
        "space",
        "layer",
        *_SCORE,
        "chosen_on",
        *_TO_USE,
        "language",
    ],
    "references": ["corpus", "task", "system", "kind", *_SCORE, "source"],
    "comparisons": ["corpus", "task", *standings.PAIRED_COLUMNS],
    "errors": ["corpus", "task", "encoder", "word", "gold", "similarity_rank", "text1", "text2"],
}
_ERRORS_OF_A_KIND = 3
_CONTEXT_CHARACTERS = 120
Row = dict[str, Any]


def measure_name(task: str, measure: str) -> str:
    """As `item_scores` has it."""
    return f"{task} {NAMES[measure]}"


@dataclass
class Tables:
    rows: dict[str, list[Row]] = field(default_factory=lambda: {name: [] for name in COLUMNS})
    item_scores: list[pd.DataFrame] = field(default_factory=list)

    def add(self, corpus: Named[Corpus], contest: Contest, predicted: Mapping[str, Predicted]) -> None:
        items, headlines = contest.items, []
        keys = {"corpus": contest.name, "task": items.problem.task}
        main = next(iter(MEASURES[items.problem.task]))
        system, values = measure.baseline(items)
        about = keys | {"system": system, "kind": "baseline"}
        baselines = [about | _scored(items, *measured) for measured in values.items()]
        self.rows["references"] += baselines or [about | {"measure": main, "score": 0.0}]
        for label, kept in contest.settings.items():
            outcome = measure.outcome(items, [array[kept] for array in predicted[label].arrays])
            settings = [predicted[label].settings[at] for at in kept]
            self._add_encoder(keys | {"encoder": label}, corpus.traits.language, items, settings, outcome)
            item_scores = _item_scores(keys | {"encoder": label}, items, outcome, values)
            self.item_scores += item_scores.values()
            headlines.append(item_scores[main])
            for method, arrays in predicted[label].by_other_methods.items():
                other = measure.outcome(items, [array[kept] for array in arrays])
                about = keys | {"system": f"{label}, {method}", "kind": "another method"}
                self.rows["references"] += [
                    about | _scored(items, *own, other.folds) for own in other.headline.items()
                ]
        tests = standings.paired_tests(pd.concat(headlines), items.seed).assign(**keys, measure=main)
        self.rows["comparisons"] += tests[COLUMNS["comparisons"]].to_dict("records")
        self.rows["references"] += [keys | vars(reference) for reference in contest.published]

    def _add_encoder(
        self,
        keys: Row,
        language: str | None,
        items: Items,
        settings: Sequence[tuple[str, Layer]],
        outcome: Outcome,
    ) -> None:
        for name, array in outcome.by_setting.items():
            by_setting = [
                keys | {"space": space, "layer": layer} | _scored(items, name, values)
                for (space, layer), values in zip(settings, array, strict=True)
            ]
            self.rows["benchmark"] += by_setting
            headline = (
                keys
                | _scored(items, name, outcome.headline[name], outcome.folds)
                | {"language": language and language_name(language)}
            )
            self.rows["leaderboard"].append(headline | _choices(items, by_setting, outcome))
        self.rows["errors"] += [keys | row for row in _errors(items, outcome)]

    def frames(self) -> dict[str, pd.DataFrame]:
        frames = {name: tidy(rows, COLUMNS[name]) for name, rows in self.rows.items()}
        frames["comparisons"] = standings.with_verdicts(frames["comparisons"])
        frames[standings.ITEM_SCORES] = pd.concat(self.item_scores, ignore_index=True)
        frames["references"]["items"] = frames["references"]["items"].astype("Int64")
        return frames


def _item_scores(
    keys: Row, items: Items, outcome: Outcome, baseline: Mapping[str, Array]
) -> dict[str, pd.DataFrame]:
    task, scored, tables = items.problem.task, items.scored, {}
    for name, values in outcome.headline.items():
        statistic: Any = MEASURES[task][name].__name__
        chance, is_fitted = baseline[name][scored] if name in baseline else None, (task, name) in FITTED
        kind = standings.Measure(measure_name(task, name), statistic, chance, is_fitted, outcome.folds)
        columns = (items.names, items.lemmas, items.gold, values)
        tables[name] = standings.item_scores(keys, kind, *(cells[scored] for cells in columns))
    return tables


def _choices(items: Items, by_setting: Sequence[Row], outcome: Outcome) -> Row:
    """Every setting that had a part in the score, and the one to use."""

    def cell(column: str) -> Any:
        chosen = standings.commonest_first([by_setting[at][column] for at in outcome.choices])
        return ", ".join(map(str, chosen)) if chosen[1:] else chosen[0]

    best = by_setting[outcome.best]
    as_good = [{"layer": by_setting[at]["layer"], "space": by_setting[at]["space"]} for at in outcome.as_good]
    return {
        "space": cell("space"),
        "layer": cell("layer"),
        "chosen_on": "development pairs" if items.for_development.any() else "other words",
        **{f"best_{column}": best[column] for column in ("space", "layer", "score")},
        "as_good": settings_in_words(as_good).replace(" with ", " in "),
    }


def _scored(items: Items, name: str, values: Array, folds: int = 0) -> Row:
    found, count = items.estimate(name, values, folds), int(np.isfinite(values[items.scored]).sum())
    return dict(zip(_SCORE, (name, found.value, found.low, found.high, count, found.n), strict=True))


def _errors(items: Items, outcome: Outcome) -> Iterator[Row]:
    """The pairs that the headline puts furthest above and below where the gold puts them."""
    if not items.problem.pairs:
        return
    ranks = outcome.headline["auc" if items.problem.task == "same-sense" else "spearman"]
    gaps = ranks - (items.gold if items.problem.task == "same-sense" else standings.shares_below(items.gold))
    is_wrong = outcome.headline["accuracy"] == 0 if items.problem.task == "same-sense" else np.isfinite(gaps)
    for sign in (1, -1):
        wrong = np.flatnonzero(is_wrong & (sign * gaps > 0))
        for at in wrong[np.argsort(-sign * gaps[wrong], kind="stable")[:_ERRORS_OF_A_KIND]]:
            pair = items.problem.pairs[at]
            texts = {"text1": _marked(pair.first), "text2": _marked(pair.second)}
            yield {"word": pair.first.key, "gold": pair.gold, "similarity_rank": ranks[at], **texts}


def _marked(usage: Usage) -> str:
    before, after = usage.text[: usage.start], usage.text[usage.end :]
    before = f"…{before[-_CONTEXT_CHARACTERS:]}" if len(before) > _CONTEXT_CHARACTERS else before
    return f"{before}[{usage.form}]{after[:_CONTEXT_CHARACTERS]}{'…' * (len(after) > _CONTEXT_CHARACTERS)}"
