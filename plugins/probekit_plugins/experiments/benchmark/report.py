"""The benchmark's findings, tables and figures."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from probekit import Result, Study
from probekit.analysis.frames import matching, tidy
from probekit.present import plots
from probekit.present.wording import count_of, described, listed
from probekit.results import Block, Figure, Section, Table
from probekit.study import Vectors
from probekit_plugins.experiments.benchmark.measure import FOLDS, MEASURES
from probekit_plugins.experiments.benchmark.tasks import QUICK_PAIRS, QUICK_USAGES

_WHY_EMPTY = {
    "comparisons": "It needs two encoders on one set. Repeat --encoder.",
    "errors": "No set of pairs has a pair on which an encoder went wrong.",
    "references": "No baseline or published figure is listed for these sets.",
}
_TITLES = {
    "same-sense": "Same sense or not",
    "similarity": "Graded similarity",
    "induction": "Sense induction",
    "disambiguation": "Disambiguation",
    "change": "Graded change",
}
_MEASURE_NAMES = {"accuracy": "accuracy", "spearman": "rho", "ari": "ARI", "f1": "F1"}
_COLUMN_OF = {"baseline": "baseline", "people": "people"}
_SCORES_IN_FINDINGS = 4


@dataclass
class Remarks:
    """On the spaces: those that always hold, and those for one set."""

    general: list[str] = field(default_factory=list)
    by_set: list[tuple[str, str]] = field(default_factory=list)


def result(tables: Mapping[str, pd.DataFrame], costs: pd.DataFrame, quick: bool, remarks: Remarks) -> Result:
    board, references, comparisons = (
        _main(tables[name]) for name in ("leaderboard", "references", "comparisons")
    )
    paper = _wide(board, references)
    findings = [*_of_each_encoder(board, references), *_of_comparisons(comparisons)]
    if quick:
        findings.append(
            f"This is a quick run, on up to {QUICK_PAIRS:,} pairs or {QUICK_USAGES} usages a word. "
            "Published figures are on whole sets, and so compare only roughly."
        )
    findings += dict.fromkeys(remarks.general)
    if sets := list(dict.fromkeys(name for name, _ in remarks.by_set)):
        findings.append(
            f"A space was fitted on some of the lemmas in {listed(sets, len(sets))}, so its scores there may "
            "be better than on new words."
        )
    how = (
        "Each encoder's layer and space are chosen on the set's development pairs or, where it has none, on "
        f"the other words in {FOLDS} folds. ± is half of a 95% interval over words. The published figure is "
        "the best that probekit lists, and the sections below say whose it is."
    )
    sections = [Section("Leaderboard", [Table(how, _wide(board, references, with_published=True))])]
    sections += [_task_section(task, tables) for task in _TITLES if task in set(board.task)]
    if remarks.by_set:
        sections.append(
            Section("What the spaces have seen", [": ".join(remark) for remark in remarks.by_set])
        )
    if len(comparisons):
        caption = (
            "First minus second on the same items, with p adjusted by Benjamini-Hochberg over all these rows."
        )
        sections.append(
            Section("Which differences are real", [Table(caption, comparisons.drop(columns="p"))])
        )
    caption = "Time is for the usages that this run encoded, with the model's loading. Cached ones took none."
    sections.append(Section("Time and size", [Table(caption, costs)]))
    if len(errors := tables["errors"]):
        caption = (
            "For each set, the pairs that are put too close, and too far apart. similarity_rank is the "
            "share of the set's pairs that the encoder finds less alike."
        )
        blocks = [
            Table(f"{label}: {caption}", rows.drop(columns=["task", "encoder"]))
            for label, rows in errors.groupby("encoder", sort=False)
        ]
        sections.append(Section("The pairs that are most wrong", blocks))
    tables = {**tables, "paper": paper}
    return Result(
        "How well encoders know word senses", findings, tables, sections, paper, why_empty=_WHY_EMPTY
    )


def costs(studies: Sequence[Study[Any]]) -> pd.DataFrame:
    views: dict[str, list[tuple[Study[Any], Vectors]]] = {}
    for study in studies:
        for vectors in study.encoders:
            views.setdefault(vectors.label, []).append((study, vectors))
    rows = []
    for label, view in views.items():
        (study, first), seconds = view[0], sum(vectors.seconds for _, vectors in view)
        encoded, parameters = (
            sum(vectors.encoded for _, vectors in view),
            first.encoder.traits.parameter_count(),
        )
        rows.append(
            {
                "encoder": label,
                "million parameters": parameters and round(parameters / 1e6, 1),
                "layers": len(first.all_layers),
                "dimensions": first.read(study.details[0].usages[:20]).vectors.shape[2],
                "usages encoded": encoded,
                "seconds": round(seconds, 1) if encoded else None,
                "usages a second": round(encoded / seconds, 1) if encoded else None,
            }
        )
    return tidy(rows)


def _main(frame: pd.DataFrame) -> pd.DataFrame:
    """The rows of each task's first measure."""
    return frame[frame.measure == frame.task.map(lambda task: next(iter(MEASURES[task])))]


def _wide(board: pd.DataFrame, references: pd.DataFrame, with_published: bool = False) -> pd.DataFrame:
    rows = []
    for task in _TITLES:
        for corpus, corpus_rows in matching(board, task=task).groupby("corpus", sort=False):
            row = {"set": corpus, "task": f"{task} ({_MEASURE_NAMES[corpus_rows.measure.iloc[0]]})"}
            for _, found in corpus_rows.dropna(subset="score").iterrows():
                margin = (found.high - found.low) / 2
                row[found.encoder] = f"{found.score:z.2f}" + ("" if pd.isna(margin) else f" ±{margin:.2f}")
            others = matching(references, corpus=corpus, task=task).query("kind != 'another method'")
            best = others.groupby(others.kind.map(lambda kind: _COLUMN_OF.get(kind, "published"))).score.max()
            rows.append(row | {column: f"{score:z.2f}" for column, score in best.items()})
    beside = ["baseline", "published", "people"] if with_published else ["baseline"]
    columns = ["set", "task", *board.encoder.unique(), *beside]
    return tidy(rows, columns)[columns].dropna(axis=1, how="all")


def _task_section(task: str, tables: Mapping[str, pd.DataFrame]) -> Section:
    ours, others = (matching(tables[name], task=task) for name in ("leaderboard", "references"))
    ours = ours.rename(columns={"encoder": "system"}).assign(kind="this run")
    sources = others.dropna(subset="source").drop_duplicates("system")
    credit = "; ".join(f"{listed(rows.system)} from {source}" for source, rows in sources.groupby("source"))
    columns = ["corpus", "measure", "system", "kind", "score", "low", "high", "layer", "space"]
    rows = [*ours.to_dict("records"), *others.to_dict("records")]
    order = {corpus: at for at, corpus in enumerate(ours.corpus.unique())}
    rows.sort(key=lambda row: (order[row["corpus"]], row["measure"], -row["score"]))
    curves = _main(matching(tables["benchmark"], task=task))
    label = _MEASURE_NAMES[next(iter(MEASURES[task]))]
    if curves.encoder.nunique() == 1:
        panels = plots.panels(curves, "score", label, ["encoder", "space"], per=["corpus"])
    else:
        # The bands of several encoders would hide each other.
        lines = curves.drop(columns=["low", "high"])
        panels = plots.panels(lines, "score", label, "encoder", per=["corpus", "space"])
    caption = "Every layer on the test items. A layer picked from these curves would flatter its encoder."
    blocks: list[Block] = [
        Table(f"With 95% intervals.{f' Published: {credit}.' * bool(credit)}", tidy(rows)[columns]),
        Figure(task, caption, panels),
    ]
    return Section(_TITLES[task], blocks)


def _of_each_encoder(board: pd.DataFrame, references: pd.DataFrame) -> Iterator[str]:
    for label, rows in board.dropna(subset="score").groupby("encoder", sort=False):
        if len(board) <= _SCORES_IN_FINDINGS:
            for _, row in rows.iterrows():
                others = matching(references, corpus=row.corpus, task=row.task, kind="baseline")
                beside = "".join(f" {other.system} gets {other.score:z.2f}." for other in others.itertuples())
                yield (
                    f"{_TITLES[row.task]} on {row.corpus}: {label} has {_MEASURE_NAMES[row.measure]} "
                    f"{described(row, 'score')}, at layer {row.layer} in the {row.space} space.{beside}"
                )
            continue
        layer, wins = next(iter(rows.layer.value_counts().items()))
        means = rows.groupby("task", sort=False).score.agg(["mean", "size"])
        averages = (
            f"{_MEASURE_NAMES[next(iter(MEASURES[task]))]} {mean:z.2f} in {task} ({count_of(size, 'set')})"
            for task, mean, size in means.itertuples()
        )
        yield (
            f"{label} averages {listed(averages)}. Layer {layer} is best for {wins} of its {len(rows)} "
            f"scores, and the {rows.space.mode()[0]} space is best most often."
        )


def _of_comparisons(comparisons: pd.DataFrame) -> Iterator[str]:
    for (first, second), rows in comparisons.groupby(["first", "second"], sort=False):
        wins, losses = (int((rows.real & (sign * rows.difference > 0)).sum()) for sign in (1, -1))
        if losses > wins:
            first, second, wins, losses = second, first, losses, wins
        shared = count_of(len(rows), "shared score")
        yield (
            f"{first} is clearly better than {second} on {wins} of {shared}, and worse on {losses}."
            if wins
            else f"{first} and {second} do not clearly differ on their {shared}."
        )
