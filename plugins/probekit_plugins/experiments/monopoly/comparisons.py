"""Comparing encoders on the same words, at the same relative depth."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from probekit.analysis import stats
from probekit.analysis.frames import estimated, tidy
from probekit.analysis.layers import depths
from probekit.study import Study

ALPHA = 0.05
_KEYS = ["corpus", "first", "second", "measure", "relative_depth", "first_layer", "second_layer"]
#: From two encoders' values, indexed by group and word, to first minus second.
Contrast = Callable[[pd.Series, pd.Series], stats.Estimate]


def by_depth(
    study: Study[Any],
    words: pd.DataFrame,
    value: str,
    by: str,
    measure: str,
    contrast: Contrast | None = None,
) -> Iterator[dict[str, Any]]:
    """Rows for each pair of encoders, at the shallower's depths. The default is the mean difference."""
    corpus_rows = words[words.corpus == study.corpus.label]
    for pair in combinations(study.encoders, 2):
        table = corpus_rows.pivot(index=[by, "word"], columns=["encoder", "layer"], values=value)
        scales = [depths(vectors.layers, vectors.all_layers[-1]) for vectors in pair]
        for depth in min(scales, key=len):
            layers = [v.layers[np.abs(scale - depth).argmin()] for v, scale in zip(pair, scales, strict=True)]
            columns = [(vectors.label, layer) for vectors, layer in zip(pair, layers, strict=True)]
            if all(column in table for column in columns):
                first, second = (side for _, side in table[columns].dropna().items())
                found = (contrast or partial(stats.paired_difference, seed=study.seed))(first, second)
                keys = (study.corpus.label, pair[0].label, pair[1].label, measure, depth, *layers)
                yield dict(zip(_KEYS, keys, strict=True)) | estimated("difference", found) | {"p": found.p}


def separation(
    studies: Sequence[Study[Any]], words: pd.DataFrame, value: str, by: str, higher: str, lower: str
) -> pd.DataFrame:
    """How well each encoder orders two groups. Its raw values mostly follow its anisotropy."""

    def auc_difference(first: pd.Series, second: pd.Series) -> stats.Estimate:
        sizes = first.index.get_level_values(by).value_counts()
        if min(sizes.get(higher, 0), sizes.get(lower, 0)) < 2:
            return stats.Estimate(np.nan, np.nan, np.nan, len(first))
        a, b = (stats.placements(side[higher].to_numpy(), side[lower].to_numpy()) for side in (first, second))
        return stats.from_placements(a[0] - b[0], a[1] - b[1])

    rows: list[dict[str, Any]] = []
    both = words[words[by].isin([higher, lower])]
    for study in studies:
        rows += by_depth(study, both, value, by, f"AUC of {higher} against {lower}", auc_difference)
        rows += by_depth(study, both, value, by, "the mean value")
    return corrected(rows)


def corrected(rows: Iterable[dict[str, Any]]) -> pd.DataFrame:
    """Benjamini-Hochberg, over each corpus and measure."""
    frame = tidy(rows, [*_KEYS, "difference", "low", "high", "words", "p"])
    adjusted = frame.groupby(["corpus", "measure"]).p.transform(stats.adjust_fdr)
    return frame.assign(p_adjusted=adjusted, real=adjusted < ALPHA)
