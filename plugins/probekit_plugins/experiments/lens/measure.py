"""Fitting on four fifths of the lemmas, scoring on the rest, and then fitting on all."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from probekit.analysis import stats
from probekit.analysis.sampling import choose, generator
from probekit.analysis.spaces import Scale
from probekit.meaning.space import calibration, lens
from probekit.points import unit
from probekit.protocols import Array, Words
from probekit.study import Vectors
from probekit.system import progress
from probekit_plugins.experiments.lens.choosing import lemma_of

SPACES = ("standardised", "lens", "control")
_LEFT_OUT_SHARE = 0.2
_USAGES_SCORED = 200


@dataclass(frozen=True)
class Fitted:
    centre: Array
    projection: Array
    core_scale: float
    #: For each word that was left out, its AUC in each of `SPACES`.
    scores: pd.DataFrame
    left_out: Collection[str]


def fitted(vectors: Vectors, words: Words, dimensions: int, seed: int) -> Fitted:
    lemmas = sorted({lemma_of(usages[0]) for usages in words.values()})
    unseen = set(choose(lemmas, round(_LEFT_OUT_SHARE * len(lemmas)), seed, "left out"))
    left_out = {word: usages for word, usages in words.items() if lemma_of(usages[0]) in unseen}
    most, rest, shuffled = lens.Scatter(), lens.Scatter(), lens.Scatter()
    for word, means, senses in each_word(vectors, words, "Fitting"):
        (rest if word in left_out else most).add(means, senses)
        if word not in left_out:
            shuffled.add(means, generator(seed, word).permutation(senses))
    (centre, trial), (_, control) = (lens.fit([choice], dimensions) for choice in (most, shuffled))
    variance = most.sums[1] / most.count - centre**2
    standardise = Scale(centre, np.sqrt(np.where(variance > 1e-12, variance, np.inf)))
    rows: list[dict[str, Any]] = []
    cosines = []
    for word, means, senses in each_word(vectors, left_out, "Scoring lemmas that were left out"):
        views = standardise(means), (means - centre) @ trial, (means - centre) @ control
        some = generator(seed, word).permutation(len(senses))[:_USAGES_SCORED]
        scores = {name: _auc(view[some], senses[some]) for name, view in zip(SPACES, views, strict=True)}
        rows.append({"word": word, "usages": len(some)} | scores)
        alike = (views[1][senses == sense] for sense in np.unique(senses))
        cosines += [calibration.mean_cosine(flags) for flags in alike if len(flags) > 1]
    scale = calibration.core_scale(cosines, calibration.OF_A_SENSE) if cosines else 1.0
    table = pd.DataFrame(rows, columns=["word", "usages", *SPACES]).dropna()
    return Fitted(*lens.fit([most, rest], dimensions), scale, table, left_out.keys())


def each_word(vectors: Vectors, words: Words, description: str) -> Iterator[tuple[str, Array, Array]]:
    """One word at a time, so that memory does not follow the corpus."""
    for word, usages in progress.track(words.items(), description, len(words)):
        if (read := vectors.read(usages)).usages:
            yield (
                word,
                read.vectors.mean(axis=1, dtype=float),
                np.array([usage.sense for usage in read.usages]),
            )


def _auc(vectors: Array, senses: Array) -> float:
    """The chance that two usages of one sense have a higher cosine than two of different senses."""
    pairs = np.triu_indices(len(senses), 1)
    cosines, same = (unit(vectors) @ unit(vectors).T)[pairs], (senses[:, None] == senses)[pairs]
    if same.all() or not same.any():
        return np.nan
    return float(stats.placements(cosines[same], cosines[~same])[0].mean())
