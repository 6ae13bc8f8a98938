"""One word's score, and the ranking of all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from probekit import Named, Points, Undefined
from probekit.analysis import stats
from probekit.analysis.calibration import mean_cosine
from probekit.analysis.change import change, distance_of
from probekit.analysis.correlations import spearman
from probekit.analysis.frames import estimated, tidy
from probekit.analysis.sampling import generator
from probekit.analysis.spaces import Space, without_forms
from probekit.present.wording import listed
from probekit.protocols import Metric
from probekit.results import Cluster
from probekit.study import Vectors, WordVectors, Workers
from probekit.system import progress
from probekit_plugins.experiments.change import senses
from probekit_plugins.experiments.change.groups import Settled
from probekit_plugins.experiments.change.samples import LEAST_USAGES, Documents, Sample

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
    story: senses.Story = field(default_factory=senses.Story)


@dataclass(frozen=True)
class Scorer:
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
        kept = {name: [usage for usage in own if usage in position] for name, own in sample.usages.items()}
        kept = {name: own for name, own in kept.items() if len(own) >= LEAST_USAGES}
        if len(kept) < 2:
            raise Undefined(f"fewer than two groups have {LEAST_USAGES} usages with vectors")
        names, usages = list(kept), [usage for own in kept.values() for usage in own]
        groups = np.repeat(np.arange(len(kept)), [len(own) for own in kept.values()])
        units = pd.Series(list(map(self.documents.of, usages)), dtype=object).factorize()[0]
        points = Points(
            without_forms(usages, self.space.vectors(read)[[position[usage] for usage in usages]])
        )
        sense_names, labels = senses.labels(clusters, usages)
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
            [name for name, own in zip(names, found.later, strict=True) if own == side] for side in (0, 1)
        )
        word = senses.Word(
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


def score_all(
    scorer: Scorer,
    vectors: Vectors,
    workers: Workers,
    samples: Mapping[str, Sample],
    clusters: Mapping[str, Sequence[Cluster]],
) -> dict[str, Scored]:
    items = ((word, own, clusters.get(word, ()), vectors.read(own.all)) for word, own in samples.items())
    scored = progress.track(
        workers.map(scorer, items, len(samples)), f"Comparing groups ({vectors.label})", len(samples)
    )
    return dict(zip(samples, scored, strict=True))


def ranking(words: Mapping[str, Scored], controls: Sequence[Scored]) -> pd.DataFrame:
    """The shift is how far the median word's score lies above chance."""
    table = tidy((own.row for own in words.values()), _COLUMNS).astype({"documents": "Int64"})
    every = tidy((own.row for own in (*words.values(), *controls)), _COLUMNS)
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
