"""How much each word differs between groups of its usages, and the ranking of all the words."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from probekit.analysis import stats
from probekit.analysis.correlations import spearman
from probekit.analysis.frames import estimated, tidy
from probekit.analysis.sampling import generator
from probekit.components import Named
from probekit.errors import Undefined
from probekit.meaning.change import stories
from probekit.meaning.change.documents import Documents
from probekit.meaning.change.effects import Effect, effect_of
from probekit.meaning.change.groups import Settled, span_name
from probekit.meaning.change.permutation import (
    Change,
    Distance,
    change,
    distance_of,
    excess_of,
    share_distance,
)
from probekit.meaning.change.samples import LEAST_USAGES, Sample
from probekit.meaning.change.verdicts import ALPHA, STRICT_ALPHA, Drift, differs, verdict
from probekit.meaning.space import Space, mean_cosine, without_forms
from probekit.points import Points
from probekit.present.wording import listed
from probekit.protocols import Array, Metric
from probekit.results import Cluster
from probekit.study import Vectors, WordVectors, Workers
from probekit.system import progress
from probekit.usage import Usage

_LEAST_TO_EXPLAIN = 10
#: Each half of the documents must have so many usages in every group, for a word to be confirmed on one.
_USAGES_OF_A_HALF = 15
#: A p is poorly known if fewer permutations than this reached the score.
_FEW_PERMUTATIONS = 10
COLUMNS = [
    "word", "change", "low", "high", "p", "q", "usages", "verdict", "reason", "excess", "drift", "least",
    "carrier", "confirmed", "error", "beyond_shift", "by_chance", "shift", "turn", "first", "second",
    "gained", "lost", "documents", "frequency", "polysemy", "p_senses", "q_senses", "differs", "span",
]  # fmt: skip
Row = dict[str, Any]


@dataclass(frozen=True)
class Scored:
    row: Row
    clusters: Sequence[Cluster] = ()
    story: stories.Story = field(default_factory=stories.Story)
    #: The input's groups that it was compared in.
    groups: Sequence[str] = ()


@dataclass(frozen=True)
class _Sides:
    """One word's usages that have vectors. The arrays have a row for each."""

    names: Sequence[str]
    usages: Sequence[Usage]
    groups: Array
    documents: Array
    points: Points


@dataclass(frozen=True)
class Comparer:
    """Scores one word, given its name, its sample, its senses and its vectors."""

    metric: Named[Metric]
    space: Space
    groups: Settled
    documents: Documents
    permutations: int
    seed: int
    language: str | None = None
    #: The words that were picked on the documents that are not held out, and so are confirmed on the others.
    to_confirm: Collection[str] = ()

    def __call__(self, item: tuple[str, Sample, Sequence[Cluster], WordVectors]) -> Scored:
        word, sample, clusters, read = item
        row: Row = {"word": word, "usages": len(read.usages), "frequency": sample.frequency}
        try:
            return self._scored(row, sample, clusters, read)
        except Undefined as reason:
            return Scored(row | {"reason": f"There is no score, as {reason}."}, clusters)

    def screen(self, item: tuple[str, Sample, WordVectors]) -> Row:
        """Only the word's excess and p."""
        word, sample, read = item
        row: Row = {"word": word, "usages": len(read.usages), "frequency": sample.frequency}
        with suppress(Undefined):
            sides = self._sides(sample, read)
            found = self._tested(word, sides, excess_of(sides.points))
            row |= {"p": found.p, **vars(self._effect(sides, found))}
        return row

    def can_confirm(self, sample: Sample) -> bool:
        """Whether each half of the documents has enough of the word."""
        halves = (self.half(sample, is_held_out) for is_held_out in (False, True))
        sizes = (len(usages) for half in halves for usages in half.usages.values())
        return self.documents.are_enough and min(sizes) >= _USAGES_OF_A_HALF

    def half(self, sample: Sample, is_held_out: bool) -> Sample:
        return sample.only(lambda usage: self.documents.is_held_out(usage, self.seed) == is_held_out)

    def _scored(self, row: Row, sample: Sample, clusters: Sequence[Cluster], read: WordVectors) -> Scored:
        sides, word = self._sides(sample, read), row["word"]
        sense_names, labels = stories.labels(clusters, sides.usages)
        memberships = np.eye(len(sense_names))[labels]
        measured = Points(memberships) if self.metric.traits.reads_senses else sides.points
        found = self._tested(word, sides, distance_of(self.metric, measured))
        earlier, later = (list(compress(sides.names, found.later == side)) for side in (False, True))
        groups = sample.groups_in(sides.names)
        inside = [mean_cosine(sides.points.vectors[sides.groups == at]) for at in range(len(sides.names))]
        row |= {
            "change": found.value,
            "low": found.low,
            "high": found.high,
            "p": found.p,
            "by_chance": found.by_chance,
            **vars(self._effect(sides, found)),
            "first": self._side(sample, earlier),
            "second": self._side(sample, later),
            "span": span_name(groups) if self.groups.are_ordered else listed(groups, len(groups)),
            "turn": later[0] if self.groups.are_ordered else None,
            "usages": len(sides.usages),
            "documents": len(set(map(self.documents.of, sides.usages))),
            "polysemy": 1 - np.mean(inside),
        }
        if word in self.to_confirm:
            others = self._sides(self.half(sample, is_held_out=True), read)
            is_later = found.later[others.groups][None]
            row["confirmed"] = float(excess_of(others.points)(~is_later, is_later)[0])
        story = stories.Word(
            sides.usages,
            sides.points.unit_vectors,
            sides.names,
            sides.groups,
            sides.documents,
            found.later[sides.groups],
            sense_names,
            labels,
        ).story()
        row |= {fate: listed(story.senses_that(fate), 10) or None for fate in ("gained", "lost")}
        row["p_senses"] = self._tested(word, sides, share_distance(memberships)).p
        return Scored(row, clusters, story, groups)

    def _sides(self, sample: Sample, read: WordVectors) -> _Sides:
        position = {usage: at for at, usage in enumerate(read.usages)}
        kept = sample.only(position.__contains__).usages
        kept = {name: members for name, members in kept.items() if len(members) >= LEAST_USAGES}
        if len(kept) < 2:
            raise Undefined(f"fewer than two groups have {LEAST_USAGES} usages with vectors")
        usages = [usage for members in kept.values() for usage in members]
        groups = np.repeat(np.arange(len(kept)), [len(members) for members in kept.values()])
        documents = pd.Series(list(map(self.documents.permuted, usages)), dtype=object).factorize()[0]
        points = change_points(usages, self.space.vectors(read)[[position[usage] for usage in usages]])
        return _Sides(list(kept), usages, groups, documents, points)

    def _tested(self, word: str, sides: _Sides, distance: Distance) -> Change:
        random = generator(self.seed, "change", word)
        return change(
            distance, sides.groups, sides.documents, self.groups.are_ordered, self.permutations, random
        )

    def _effect(self, sides: _Sides, found: Change) -> Effect:
        is_later = found.later[sides.groups]
        return effect_of(sides.usages, is_later, excess_of(sides.points), self.documents, self.language)

    def _side(self, sample: Sample, names: Sequence[str]) -> str:
        if len(names) == 1 or self.groups.are_ordered:
            return span_name(sample.groups_in(names))
        return "the other groups"


def change_points(usages: Sequence[Usage], vectors: Array) -> Points:
    """One word's vectors, as its groups are compared."""
    return Points(without_forms(usages, vectors))


def score_all(
    scorer: Comparer,
    vectors: Vectors,
    workers: Workers,
    samples: Mapping[str, Sample],
    clusters: Mapping[str, Sequence[Cluster]],
    other_p: Sequence[float] = (),
) -> dict[str, Scored]:
    """A word is permuted further if the number of permutations is all that keeps it from passing."""
    scored = _score_each(scorer, vectors, workers, samples, clusters)
    table = _tested_together([word.row for word in scored.values()], other_p)
    is_poorly_known = table[["p", "p_senses"]].min(axis=1) < _FEW_PERMUTATIONS / scorer.permutations
    again = {word: samples[word] for word in table.word[is_poorly_known & ~table.differs]}
    needed = round(_FEW_PERMUTATIONS / min(STRICT_ALPHA, ALPHA / (len(table) + len(other_p))))
    if again and needed > scorer.permutations:
        scored |= _score_each(replace(scorer, permutations=needed), vectors, workers, again, clusters)
    return scored


def _score_each(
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


def screen_all(
    scorer: Comparer, vectors: Vectors, workers: Workers, samples: Mapping[str, Sample]
) -> pd.DataFrame:
    items = ((word, sample, vectors.read(sample.all)) for word, sample in samples.items())
    rows = progress.track(workers.map(scorer.screen, items, len(samples)), "Measuring drift", len(samples))
    return tidy(rows, ["word", "usages", "frequency", "excess", "error", "least", "carrier", "p"])


def drift_of(words: pd.DataFrame, is_of_a_text: bool, neighbours: int) -> Drift:
    known = words.dropna(subset="excess")
    return Drift(list(known.frequency), list(known.excess), is_of_a_text, neighbours)


def _tested_together(rows: Iterable[Row], other_p: Sequence[float]) -> pd.DataFrame:
    """`other_p` are those of the words that these were picked from, which q must allow for."""
    table = tidy(rows, COLUMNS).astype({"documents": "Int64"})
    table["q"] = stats.adjust_fdr([*table.p, *other_p])[: len(table)]
    # The other words have no senses, and count as tests that failed.
    table["q_senses"] = stats.adjust_fdr([*table.p_senses, *[1.0] * len(other_p)])[: len(table)]
    table["differs"] = list(map(differs, table.to_dict("records")))
    return table


def ranking(rows: Iterable[Row], drift: Drift, other_p: Sequence[float], p_is_valid: bool) -> pd.DataFrame:
    """`p_is_valid` says that documents were permuted, and not sentences."""
    table = _tested_together(rows, other_p)
    frequencies = table.frequency.where(table.excess.notna())
    table["drift"] = frequencies.map(drift.level, na_action="ignore")
    table["shift"] = frequencies.map(drift.median, na_action="ignore")
    table["beyond_shift"] = table.excess - table["shift"]
    verdicts = (verdict(row, p_is_valid) for row in table.to_dict("records"))
    table["verdict"], table["reason"] = zip(*verdicts, strict=True)
    # Among many words and senses, some share moves by chance.
    table[["gained", "lost"]] = table[["gained", "lost"]].where(table.differs, axis=0)
    if not p_is_valid:
        # Shuffling sentences overstates significance. The verdict uses this p, but the table omits it.
        table[["p", "q", "p_senses", "q_senses"]] = np.nan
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
