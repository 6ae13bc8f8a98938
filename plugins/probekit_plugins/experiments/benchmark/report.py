"""The benchmark's findings, tables and figures."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from probekit import Result, Study, note
from probekit.analysis.frames import matching, tidy
from probekit.analysis.standings import FOLDS
from probekit.present import plots
from probekit.present.answers import PAIRED
from probekit.present.wording import listed, with_bounds
from probekit.results import Block, Figure, Section, Table
from probekit_plugins.experiments.benchmark.findings import TITLES, answers
from probekit_plugins.experiments.benchmark.measure import MAIN_MEASURE, MEASURES
from probekit_plugins.experiments.benchmark.tasks import QUICK_PAIRS, QUICK_USAGES

_WHY_EMPTY = {
    "comparisons": "It needs two encoders on one set. Repeat --encoder.",
    "errors": "No encoder got a pair wrong, or no set has pairs.",
}
HOW_CHOSEN = (
    "Each encoder's layer and space were chosen on the set's development pairs or, where it has none, by "
    f"cross-validation over lemmas, in up to {FOLDS} folds."
)
QUICK = f"This is a quick run, on up to {QUICK_PAIRS:,} pairs or {QUICK_USAGES} usages a word."
_TO_USE = (
    "The best setting, its score, and the settings that are not significantly worse. Where a set has no "
    "development pairs, that score is optimistic, as the same items chose the setting."
)


def result(tables: Mapping[str, pd.DataFrame], costs: pd.DataFrame, quick: bool, seed: int) -> Result:
    board, references, comparisons = (
        _main(tables[name]) for name in ("leaderboard", "references", "comparisons")
    )
    wide = _wide(board, references)
    paper = wide.drop(columns=["published", "people"], errors="ignore")
    findings = list(answers(board, comparisons, tables, seed))
    if quick:
        note(f"{QUICK} Published figures are on whole sets, and so compare only roughly.")
    how = (
        f"{HOW_CHOSEN} In brackets is a 95% interval over words. The published figure is the best that "
        "probekit lists, and the sections below say whose it is."
    )
    to_use = board[["corpus", "task", "encoder", "best_layer", "best_space", "best_score", "as_good"]]
    sections = [
        Section("Leaderboard", [Table(how, wide)]),
        Section("Each encoder's best layer", [Table(_TO_USE, to_use)]),
    ]
    sections += [_task_section(task, tables) for task in TITLES if task in set(board.task)]
    if len(comparisons):
        sections.append(Section("Paired tests", [Table(PAIRED, comparisons.drop(columns="p"))]))
    caption = "Times include loading the model, and cover only the usages that were not in the cache."
    sections.append(Section("Time and size", [Table(caption, costs)]))
    if len(errors := tables["errors"]):
        caption = (
            "For each set, the pairs whose similarity is most over- or underestimated. similarity_rank is "
            "the share of the set's pairs that have a lower cosine."
        )
        blocks = [
            Table(f"{label}: {caption}", rows.drop(columns=["task", "encoder"]))
            for label, rows in errors.groupby("encoder", sort=False)
        ]
        sections.append(Section("The largest errors", blocks))
    title, question = "How well encoders know word senses", "Which encoder and layer know word senses best?"
    tables = {**tables, "paper": paper}
    return Result(title, findings, tables, sections, paper, why_empty=_WHY_EMPTY, question=question)


def costs(studies: Sequence[Study[Any]]) -> pd.DataFrame:
    every = [vectors for study in studies for vectors in study.encoders]
    rows: dict[str, dict[str, Any]] = {}
    for study in studies:
        for first in study.encoders:
            if first.label in rows:
                continue
            seconds = sum(vectors.seconds for vectors in every if vectors.label == first.label)
            encoded = sum(vectors.encoded for vectors in every if vectors.label == first.label)
            parameters = first.encoder.traits.parameter_count()
            rows[first.label] = {
                "encoder": first.label,
                "million parameters": parameters and round(parameters / 1e6, 1),
                "layers": len(first.all_layers),
                "dimensions": first.read(study.details[0].usages[:20]).vectors.shape[2],
                "usages encoded": encoded,
                "seconds": round(seconds, 1) if encoded else None,
                "usages a second": round(encoded / seconds, 1) if encoded else None,
            }
    return tidy(rows.values())


def _main(frame: pd.DataFrame) -> pd.DataFrame:
    """The rows of each task's main measure."""
    return frame[frame.measure == frame.task.map(MAIN_MEASURE)]


def _wide(board: pd.DataFrame, references: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for task in TITLES:
        for corpus, corpus_rows in matching(board, task=task).groupby("corpus", sort=False):
            row = {
                "set": corpus,
                "language": corpus_rows.language.iloc[0],
                "task": f"{task} ({MEASURES[task][MAIN_MEASURE[task]].name})",
            }
            for _, found in corpus_rows.dropna(subset="score").iterrows():
                row[found.encoder] = with_bounds(found.score, found.low, found.high)
            others = matching(references, corpus=corpus, task=task).query("kind != 'another method'")
            kinds = others.kind.where(others.kind.isin(["baseline", "people"]), "published")
            best = others.groupby(kinds).score.max()
            rows.append(row | {column: f"{score:z.2f}" for column, score in best.items()})
    columns = ["set", "language", "task", *board.encoder.unique(), "baseline", "published", "people"]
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
    label = MEASURES[task][MAIN_MEASURE[task]].name
    if curves.encoder.nunique() == 1:
        panels = plots.panels(curves, "score", label, ["encoder", "space"], per=["corpus"])
    else:
        # The bands of several encoders would hide each other.
        lines = curves.drop(columns=["low", "high"])
        panels = plots.panels(lines, "score", label, "encoder", per=["corpus", "space"])
    caption = "Every layer on the test items. The score of a layer picked from these curves is optimistic."
    scores = "With 95% intervals. Where folds chose differently, all their layers and spaces are listed."
    blocks: list[Block] = [
        Table(f"{scores} Published: {credit}." if credit else scores, tidy(rows)[columns]),
        Figure(task, caption, panels),
    ]
    return Section(TITLES[task], blocks)
