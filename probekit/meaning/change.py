"""How much each word differs between groups of its usages, and the ranking of all the words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from probekit.analysis import stats
from probekit.analysis.calibration import mean_cosine
from probekit.analysis.change import change, distance_of
from probekit.analysis.correlations import spearman
from probekit.analysis.frames import estimated, tidy
from probekit.analysis.sampling import generator
from probekit.components import Named
from probekit.errors import Undefined
from probekit.meaning import stories
from probekit.meaning.groups import Settled
from probekit.meaning.samples import LEAST_USAGES, Documents, Sample
from probekit.meaning.space import Space, without_forms
from probekit.points import Points
from probekit.present.wording import listed
from probekit.protocols import Array, Metric
from probekit.results import Cluster
from probekit.study import Vectors, WordVectors, Workers
from probekit.system import progress
from probekit.usage import Usage

LEAST_FOR_SHIFT = 5
_LEAST_TO_EXPLAIN = 10
_COLUMNS = [
    "word", "change", "low", "high", "p", "q", "usages", "beyond_shift", "by_chance", "shift", "turn",
    "first", "second", "gained", "lost", "documents", "frequency", "polysemy", "reason",
]  # fmt: skip


@dataclass(frozen=True)
class Scored:
    row: dict[str, Any]
    clusters: Sequence[Cluster]
    story: stories.Story = field(default_factory=stories.Story)


@dataclass(frozen=True)
class Comparer:
    """Scores one word, given its name, its sample, its senses and its vectors."""

    metric: Named[Metric]
    space: Space
    groups: Settled
    documents: Documents
    permutations: int
    seed: int

    def __call__(self, item: tuple[str, Sample, Sequence[Cluster], WordVectors]) -> Scored:
        word, sample, clusters, read = item
        row: dict[str, Any] = {
            "word": word,
            "usages": len(read.usages),
            "frequency": sum(sample.found.values()),
        }
        try:
            return self._scored(row, sample, clusters, read)
        except Undefined as reason:
            return Scored(row | {"reason": str(reason)}, clusters)

    def _scored(
        self, row: dict[str, Any], sample: Sample, clusters: Sequence[Cluster], read: WordVectors
    ) -> Scored:
        position = {usage: at for at, usage in enumerate(read.usages)}
        kept = {
            name: [usage for usage in members if usage in position] for name, members in sample.usages.items()
        }
        kept = {name: members for name, members in kept.items() if len(members) >= LEAST_USAGES}
        if len(kept) < 2:
            raise Undefined(f"fewer than two groups have {LEAST_USAGES} usages with vectors")
        names, usages = list(kept), [usage for members in kept.values() for usage in members]
        groups = np.repeat(np.arange(len(kept)), [len(members) for members in kept.values()])
        units = pd.Series(list(map(self.documents.of, usages)), dtype=object).factorize()[0]
        points = change_points(usages, self.space.vectors(read)[[position[usage] for usage in usages]])
        sense_names, labels = stories.labels(clusters, usages)
        measured = Points(np.eye(len(sense_names))[labels]) if self.metric.traits.reads_senses else points
        random = generator(self.seed, "change", row["word"])
        found = change(
            distance_of(self.metric, measured),
            groups,
            units,
            self.groups.are_ordered,
            self.permutations,
            random,
        )
        earlier, later = (
            [name for name, its_side in zip(names, found.later, strict=True) if its_side == side]
            for side in (0, 1)
        )
        word = stories.Word(
            usages, points.unit_vectors, names, groups, units, found.later[groups], sense_names, labels
        )
        row |= {
            "change": found.value,
            "low": found.low,
            "high": found.high,
            "p": found.p,
            "by_chance": found.by_chance,
        }
        row |= {"first": self._side(earlier), "second": self._side(later), "usages": len(usages)}
        row |= {"turn": later[0] if self.groups.are_ordered else None, "documents": int(units.max()) + 1}
        row["polysemy"] = 1 - np.mean([mean_cosine(points.vectors[groups == at]) for at in range(len(names))])
        story = word.story()
        row |= {fate: listed(story.senses_that(fate), 10) or None for fate in ("gained", "lost")}
        return Scored(row, clusters, story)

    def _side(self, names: Sequence[str]) -> str:
        if len(names) == 1:
            return names[0]
        return f"{names[0]} … {names[-1]}" if self.groups.are_ordered else "the other groups"


def change_points(usages: Sequence[Usage], vectors: Array) -> Points:
    """One word's vectors, as its groups are compared."""
    return Points(without_forms(usages, vectors))


def score_all(
    scorer: Comparer,
    vectors: Vectors,
    workers: Workers,
    samples: Mapping[str, Sample],
    clusters: Mapping[str, Sequence[Cluster]],
) -> dict[str, Scored]:
    items = (
        (word, sample, clusters.get(word, ()), vectors.read(sample.all)) for word, sample in samples.items()
    )
    scored = progress.track(
        workers.map(scorer, items, len(samples)), f"Comparing groups ({vectors.label})", len(samples)
    )
    return dict(zip(samples, scored, strict=True))


def ranking(words: Mapping[str, Scored], controls: Sequence[Scored]) -> pd.DataFrame:
    """The shift is how far the median word's score lies above chance."""
    table = tidy((scored.row for scored in words.values()), _COLUMNS).astype({"documents": "Int64"})
    every = tidy((scored.row for scored in (*words.values(), *controls)), _COLUMNS)
    above_chance = (every.change - every.by_chance).dropna()
    table["q"] = stats.adjust_fdr(table.p)
    table["shift"] = above_chance.median() if len(above_chance) >= LEAST_FOR_SHIFT else np.nan
    table["beyond_shift"] = table.change - table.by_chance - table["shift"]
    return table.sort_values(["change", "word"], ascending=[False, True], ignore_index=True)


def confounds(table: pd.DataFrame, seed: int) -> pd.DataFrame:
    """`explained` is the share of the variance in the ranks. That of both is adjusted, as R² is."""
    ranks, rows = table[["change", "frequency", "polysemy"]].dropna().rank(), []
    if len(ranks) >= _LEAST_TO_EXPLAIN and ranks.change.nunique() > 1:
        varying = [name for name in ("frequency", "polysemy") if ranks[name].nunique() > 1]
        for name in varying:
            rho = spearman(ranks.change, ranks[name], seed)
            rows.append({"by": name, "explained": rho.value**2} | estimated("rho", rho))
        if len(varying) == 2:
            centred = (ranks - ranks.mean()).to_numpy()
            residuals = centred[:, 0] - centred[:, 1:] @ np.linalg.lstsq(centred[:, 1:], centred[:, 0])[0]
            left = residuals.var(ddof=3) / centred[:, 0].var(ddof=1)
            rows.append({"by": "both", "explained": max(1 - left, 0), "words": len(ranks)})
    return tidy(rows, ["by", "explained", "rho", "low", "high", "words"])
