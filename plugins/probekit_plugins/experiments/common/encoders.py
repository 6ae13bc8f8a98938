"""Comparing encoders on the same words, by relative depth."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from probekit import Study, stats
from probekit.protocols import Layer
from probekit.results import Figure, Section, Table
from probekit.study import Vectors
from probekit_plugins.experiments.common.frames import estimated, listed, panels, tidy

ALPHA = 0.05
_COLUMNS = [
    "corpus",
    "first",
    "second",
    "measure",
    "relative_depth",
    "first_layer",
    "second_layer",
    "difference",
]
#: From two encoders' columns of per-word values to first minus second.
Contrast = Callable[[pd.Series, pd.Series], stats.Estimate]


def depths(vectors: Vectors) -> dict[Layer, float]:
    """0 is the input and 1 the encoder's last layer, whichever layers the run keeps."""
    top = max(vectors.encoder.component.layers())
    return {layer: layer / top if top and not isinstance(layer, str) else 1.0 for layer in vectors.layers}


def paired(
    study: Study[Any], words: pd.DataFrame, value: str, measure: str, contrast: Contrast
) -> Iterator[dict[str, Any]]:
    """`words` has a row for each encoder, layer, group and word. The shallower encoder sets the depths."""
    table = words.pivot(index=["group", "word"], columns=["encoder", "layer"], values=value)
    for first, second in combinations(study.encoders, 2):
        for depth in min(depths(first), depths(second), key=len).values():
            layers = [
                min(depths(v).items(), key=lambda item: abs(item[1] - depth))[0] for v in (first, second)
            ]
            columns = [(first.label, layers[0]), (second.label, layers[1])]
            if not all(column in table for column in columns):
                continue
            both = table[columns].dropna()
            estimate = contrast(both.iloc[:, 0], both.iloc[:, 1])
            keys = (study.corpus.label, first.label, second.label, measure, depth, *layers)
            yield (
                dict(zip(_COLUMNS, keys, strict=False))
                | estimated("difference", estimate)
                | {"p": estimate.p}
            )


def separation(
    studies: Sequence[Study[Any]], words: pd.DataFrame, column: str, higher: str, lower: str
) -> "Comparison":
    """Raw SelfSim follows a model's anisotropy, so what counts is how well it orders two groups."""

    def auc_difference(first: pd.Series, second: pd.Series) -> stats.Estimate:
        sizes = first.index.get_level_values("group").value_counts()
        if min(sizes.get(higher, 0), sizes.get(lower, 0)) < 2:
            return stats.Estimate(np.nan, np.nan, np.nan, len(first))
        a, b = (stats.placements(side[higher].to_numpy(), side[lower].to_numpy()) for side in (first, second))
        return stats.from_placements(a[0] - b[0], a[1] - b[1])

    rows: list[dict[str, Any]] = []
    for study in [study for study in studies if len(study.encoders) > 1]:
        own = words[(words.corpus == study.corpus.label) & words[column].isin([higher, lower])]
        own = own.assign(group=own[column])
        rows += paired(study, own, "selfsim", f"AUC of {higher} against {lower}", auc_difference)
        rows += paired(study, own, "selfsim", "the mean value", mean_difference(study.seed))
    return Comparison.of(rows)


def mean_difference(seed: int) -> Contrast:
    return lambda first, second: stats.paired_difference(first, second, seed)


@dataclass(frozen=True)
class Comparison:
    """All three are empty with a single encoder."""

    tables: dict[str, pd.DataFrame]
    findings: list[str]
    sections: list[Section]

    @staticmethod
    def of(rows: Sequence[dict[str, Any]]) -> "Comparison":
        if not rows:
            return Comparison({}, [], [])
        frame = tidy(rows, _COLUMNS)
        frame["p_adjusted"] = frame.groupby(["corpus", "measure"]).p.transform(stats.adjust_fdr)
        frame["real"] = frame.p_adjusted < ALPHA
        verdicts = pd.DataFrame(_verdicts(frame))
        plotted = frame.assign(pair=frame["first"] + " minus " + frame["second"])
        plots = panels(
            plotted, "difference", "Difference", "pair", x="relative_depth", per=("corpus", "measure")
        )
        caption = (
            "Paired differences over the same words, with 95% intervals. Depth 1 is a model's last layer."
        )
        method = f"Differences that are real: Benjamini-Hochberg at {ALPHA} over each corpus and measure."
        section = Section("Encoders compared", [Figure("encoders", caption, plots), Table(method, verdicts)])
        findings = [
            f"On {row.corpus}, in {row.measure}: {row.verdict}."
            for row in verdicts[verdicts.measure == verdicts.measure[0]].itertuples()
        ]
        return Comparison({"comparison": frame}, findings, [section])


def _verdicts(frame: pd.DataFrame) -> Iterator[dict[str, Any]]:
    for (corpus, measure, first, second), rows in frame.groupby(
        ["corpus", "measure", "first", "second"], sort=False
    ):
        real = rows[rows.real]
        wins = ((first, second, (real.difference > 0).sum()), (second, first, (real.difference < 0).sum()))
        parts = [
            f"{a} is significantly above {b} at {count} of {len(rows)} depths"
            for a, b, count in wins
            if count
        ]
        verdict = listed(parts) or f"no difference between {first} and {second} is beyond chance"
        if rows.p.isna().all():
            verdict = f"there are too few words to compare {first} and {second}"
        yield {"corpus": corpus, "measure": measure, "verdict": verdict}
