"""What the benchmark opens with: for each set, the encoder and layer to use, and whether the lead is real."""

from collections.abc import Iterator

import pandas as pd

from probekit.analysis.frames import grouped, matching
from probekit.analysis.standings import leader
from probekit.analysis.stats import Estimate
from probekit.present.answers import against_rivals
from probekit.present.wording import count_of, described
from probekit_plugins.experiments.benchmark.tables import NAMES

TITLES = {
    "same-sense": "Same sense or not",
    "similarity": "Graded similarity",
    "induction": "Sense induction",
    "disambiguation": "Disambiguation",
    "change": "Graded change",
}


def answers(board: pd.DataFrame, references: pd.DataFrame, comparisons: pd.DataFrame) -> Iterator[str]:
    """Each table has the rows of a task's first measure."""
    contests = list(grouped(board.dropna(subset="score"), ["corpus", "task"]))
    if contests[1:]:
        yield from _overall(comparisons)
    for keys, rows in contests:
        baselines = matching(references, **keys, kind="baseline")
        yield " ".join(_of_a_set(rows, baselines, matching(comparisons, **keys)))


def _of_a_set(rows: pd.DataFrame, baselines: pd.DataFrame, tests: pd.DataFrame) -> Iterator[str]:
    top = rows[rows.encoder == leader(dict(zip(rows.encoder, rows.score, strict=True)), tests)].iloc[0]
    language = f" ({top.language})" if pd.notna(top.language) else ""
    yield (
        f"{TITLES[top.task]} on {top.corpus}{language}: use {top.encoder} at layer {top.best_layer}, in the "
        f"{top.best_space} space."
    )
    yield f"With that choice left to {top.chosen_on}, its {NAMES[top.measure]} is {described(top, 'score')}."
    scores = {row.encoder: Estimate(row.score, row.low, row.high, row.words) for row in rows.itertuples()}
    yield from against_rivals(top.encoder, scores, tests)
    yield from (f"{baseline.system} gets {baseline.score:z.2f}." for baseline in baselines.itertuples())


def _overall(comparisons: pd.DataFrame) -> Iterator[str]:
    """For the encoder that clearly wins most often, how it fares against each other."""
    real = comparisons[comparisons.real]
    winners = real["first"].where(real.difference > 0, real.second)
    if winners.empty:
        yield from ["No encoder is clearly better than another on any set."] if len(comparisons) else []
        return
    top = winners.value_counts().index[0]
    for (first, second), rows in comparisons.groupby(["first", "second"], sort=False):
        if top in (first, second):
            leads = rows.difference[rows.real] * (1 if top == first else -1)
            yield (
                f"{top} is clearly better than {second if top == first else first} on {(leads > 0).sum()} of "
                f"{count_of(len(rows), 'shared score')}, and worse on {(leads < 0).sum()}."
            )
