"""The rows of the benchmark's tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from probekit import Named, Usage
from probekit.analysis import stats
from probekit.analysis.comparisons import ALPHA
from probekit.analysis.frames import tidy
from probekit.gold import HasPublished
from probekit.protocols import Array, Corpus, Layer
from probekit_plugins.experiments.benchmark import measure
from probekit_plugins.experiments.benchmark.measure import MEASURES, Items, Outcome

_SCORE = ["measure", "score", "low", "high", "items", "words"]
COLUMNS = {
    "benchmark": ["corpus", "task", "encoder", "space", "layer", *_SCORE],
    "leaderboard": ["corpus", "task", "encoder", "space", "layer", *_SCORE, "chosen_on"],
    "references": ["corpus", "task", "system", "kind", *_SCORE, "source"],
    "comparisons": [
        "corpus",
        "task",
        "measure",
        "first",
        "second",
        "difference",
        "low",
        "high",
        "words",
        "p",
    ],
    "errors": ["corpus", "task", "encoder", "word", "gold", "similarity_rank", "text1", "text2"],
}
_ERRORS_OF_A_KIND = 3
_CONTEXT_CHARACTERS = 120
Row = dict[str, Any]


@dataclass
class Tables:
    rows: dict[str, list[Row]] = field(default_factory=lambda: {name: [] for name in COLUMNS})

    def add(
        self,
        corpus: Named[Corpus],
        items: Items,
        outcomes: Mapping[str, tuple[Sequence[tuple[str, Layer]], Outcome]],
        baselines: Mapping[str, Outcome],
    ) -> None:
        """One problem, with each encoder's settings and outcome, and by name those of plainer methods."""
        keys = {"corpus": corpus.label, "task": items.problem.task}
        for label, (settings, encoder_outcomes) in outcomes.items():
            named = [keys | {"encoder": label, "space": space, "layer": layer} for space, layer in settings]
            chosen_on = "development pairs" if items.for_development.any() else "other words"
            chosen_on += (
                ""
                if items.for_development.any()
                else f" ({encoder_outcomes.votes} of {len(items.splits)} folds)"
            )
            for name, array in encoder_outcomes.by_setting.items():
                self.rows["benchmark"] += [
                    a | _scored(items, name, b) for a, b in zip(named, array, strict=True)
                ]
                row = named[encoder_outcomes.choice] | _scored(items, name, encoder_outcomes.headline[name])
                self.rows["leaderboard"].append(row | {"chosen_on": chosen_on})
            self.rows["errors"] += [
                keys | {"encoder": label} | row for row in _errors(items, encoder_outcomes)
            ]
        main = next(iter(MEASURES[items.problem.task]))
        for first, second in combinations(outcomes, 2):
            found = items.difference(main, *(outcomes[label][1].headline[main] for label in (first, second)))
            cells = (main, first, second, *found)
            self.rows["comparisons"].append(keys | dict(zip(COLUMNS["comparisons"][2:], cells, strict=True)))
        for system, name, values in measure.baselines(items):
            self.rows["references"].append(
                keys | {"system": system, "kind": "baseline"} | _scored(items, name, values)
            )
        for system, outcome in baselines.items():
            about = keys | {"system": system, "kind": "another method"}
            self.rows["references"] += [
                about | _scored(items, *measured) for measured in outcome.headline.items()
            ]
        published = corpus.component.published() if isinstance(corpus.component, HasPublished) else ()
        self.rows["references"] += [
            keys | vars(reference) for reference in published if reference.task == items.problem.task
        ]

    def frames(self) -> dict[str, pd.DataFrame]:
        frames = {name: tidy(rows, COLUMNS[name]) for name, rows in self.rows.items()}
        adjusted = stats.adjust_fdr(frames["comparisons"].p)
        frames["comparisons"] = frames["comparisons"].assign(p_adjusted=adjusted, real=adjusted < ALPHA)
        frames["references"]["items"] = frames["references"]["items"].astype("Int64")
        return frames


def _scored(items: Items, name: str, values: Array) -> Row:
    found, count = items.estimate(name, values), int(np.isfinite(values[items.scored]).sum())
    return dict(zip(_SCORE, (name, found.value, found.low, found.high, count, found.n), strict=True))


def _errors(items: Items, outcome: Outcome) -> Iterator[Row]:
    """The pairs that the headline puts furthest above and below where the gold puts them."""
    if not items.problem.pairs:
        return
    ranks = outcome.headline["auc" if items.problem.task == "same-sense" else "spearman"]
    gaps = ranks - (items.gold if items.problem.task == "same-sense" else measure.shares_below(items.gold))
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
