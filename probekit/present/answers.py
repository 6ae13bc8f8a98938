"""A report's opening: its question, and which encoder and layer answer it best."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from probekit.analysis import stats
from probekit.analysis.frames import estimated, matching, tidy
from probekit.analysis.standings import (
    COLUMNS,
    FOLDS,
    ITEM_SCORES,
    Setting,
    Standing,
    commonest_first,
    leader,
    paired_tests,
)
from probekit.present.wording import count_of, layers_in_words, listed
from probekit.results import Result, Section, Table
from probekit.study import Study

_ON_ALL_WORDS = ["best", "best_score", "as_good"]
_BEST = (
    "The setting to use. Its score is a little too good, since the same words chose it. In the summary, each "
    f"word is scored at the setting that the other words choose, in {FOLDS} folds."
)
#: For `methods.md`.
HOW_CHOSEN = (
    "Where there was a choice of setting, each word was scored at the one that other words chose, in up to "
    f"{FOLDS} folds of lemmas. Intervals on that score, and paired tests between encoders, are from a "
    "jackknife over lemmas."
)
PAIRED = "First minus second on the same items, with p adjusted by Benjamini-Hochberg over all these rows."


def with_answer(
    result: Result,
    studies: Sequence[Study[Any]],
    question: str,
    standings: Sequence[Standing],
    asks_whether: bool = False,
) -> Result:
    """Opens the result with who is best on each corpus and measure, and adds the tables behind that.

    With `asks_whether`, each answer starts by saying if the best is above chance.
    """
    if not standings:
        return replace(result, question=question)
    samples = {study.corpus.label for study in studies if study.corpus.traits.is_sample}
    standings = sorted(standings, key=lambda standing: standing.corpus in samples)
    items = pd.concat([standing.items for standing in standings], ignore_index=True)
    tests, table = paired_tests(items, studies[0].seed), tidy(map(_row, standings))
    contests: dict[tuple[str, str], list[Standing]] = {}
    for standing in standings:
        contests.setdefault((standing.corpus, standing.measure.name), []).append(standing)
    answers = [
        " ".join(_answer(rivals, matching(tests, corpus=corpus, measure=measure), asks_whether))
        for (corpus, measure), rivals in contests.items()
    ]
    choices = (
        [Table(_BEST, table[["corpus", "measure", "encoder", *_ON_ALL_WORDS]], "best")]
        if "best" in table
        else []
    )
    section = Section(
        "Which is best", [*choices, *([Table(PAIRED, tests, "paired-tests")] if len(tests) else [])]
    )
    return replace(
        result,
        question=question,
        findings=[*answers, *result.findings],
        tables={**result.tables, "standings": table, "paired_tests": tests, ITEM_SCORES: items[COLUMNS]},
        sections=[section, *result.sections],
        summary=table.drop(columns=_ON_ALL_WORDS, errors="ignore"),
        why_empty={**result.why_empty, "paired_tests": "It needs two encoders. Repeat --encoder."},
    )


def with_item_scores(result: Result, standings: Sequence[Standing]) -> Result:
    """For a result that has its own answer, so that it can still have controls, and be compared."""
    if not standings:
        return result
    items = pd.concat([standing.items for standing in standings], ignore_index=True)
    return replace(result, tables={**result.tables, ITEM_SCORES: items})


def _row(standing: Standing) -> dict[str, Any]:
    keys = {"corpus": standing.corpus, "measure": standing.measure.name, "encoder": standing.encoder}
    row = keys | estimated("score", standing.score)
    if not standing.best:
        return row
    return row | {
        "chosen": settings_in_words(standing.chosen or [standing.best]),
        "best": settings_in_words([standing.best]),
        "best_score": standing.best_score,
        "as_good": settings_in_words(standing.as_good),
    }


def _answer(rivals: Sequence[Standing], tests: pd.DataFrame, asks_whether: bool) -> Iterator[str]:
    scores = {rival.encoder: rival.score for rival in rivals}
    label = leader({encoder: score.value for encoder, score in scores.items()}, tests)
    [top] = (rival for rival in rivals if rival.encoder == label)
    short_answer, doubt = _against_chance(top.score, top.measure.chance)
    yield from [short_answer] if asks_whether else []
    measure, over = top.measure.name, f"over {count_of(top.score.n, 'word')}"
    if top.chosen:
        who = f"{label} leads, and does" if rivals[1:] else f"{label} does"
        yield (
            f"On {top.corpus}, {who} best at {settings_in_words([top.best])}, where {measure} is "
            f"{top.best_score:z.2f}."
        )
        yield f"When other words make that choice, it is {top.score} {over}, which is the figure to report."
    else:
        at = f" at {settings_in_words([top.best])}" if top.best else ""
        leads = ", which leads" if rivals[1:] else ""
        yield f"On {top.corpus}, with {label}{at}{leads}, {measure} is {top.score} {over}."
    if doubt:
        yield doubt
    elif top.chosen:
        yield from _as_good(top)
    yield from against_rivals(label, scores, tests)


def _against_chance(score: stats.Estimate, chance: float | None) -> tuple[str, str]:
    """The answer to a question of yes or no, and what a reader must know if that is no clear yes."""
    if chance is None or score.low > chance:
        return "Yes.", ""
    if pd.isna(score.low):
        return "It cannot be tested.", "There is no interval, as the words are too few or all score alike."
    if score.high < chance:
        return "No.", f"That is clearly below chance, which scores {chance:g}, so the reverse holds."
    return "Not clearly.", f"That is not clearly above chance, which scores {chance:g}."


def _as_good(top: Standing) -> Iterator[str]:
    best = top.best.get("layer")
    if layers := _in_order({setting.get("layer") for setting in top.as_good} - {best}):
        others = layers_in_words(layers)
        yield f"{others[0].upper()}{others[1:]} cannot be told from layer {best}."
    elif top.layers > 1:
        yield "Every other layer is clearly worse."
    if at_the_best := [setting for setting in top.as_good if setting.get("layer") == best]:
        methods = settings_in_words([{**setting, "layer": None} for setting in at_the_best])
        yield f"At that layer, {methods} is not clearly worse."


def against_rivals(top: str, scores: Mapping[str, stats.Estimate], tests: pd.DataFrame) -> Iterator[str]:
    """`tests` are the paired ones on this corpus and measure."""
    verdicts: dict[str, list[str]] = {}
    for row in tests[(tests["first"] == top) | (tests.second == top)].to_dict("records"):
        rival, lead = (
            (row["second"], row["difference"]) if row["first"] == top else (row["first"], -row["difference"])
        )
        if rival not in scores:
            continue
        if pd.isna(row["p"]):
            verdict = f"No paired test can set {top} against"
        elif row["real"]:
            verdict = f"In a paired test, {top} is clearly {'ahead of' if lead > 0 else 'behind'}"
        else:
            verdict = f"In a paired test, {top} cannot be told from"
        words = "" if scores[rival].n == scores[top].n else f", over {count_of(scores[rival].n, 'word')}"
        verdicts.setdefault(verdict, []).append(f"{rival} ({scores[rival].value:z.2f}{words})")
    yield from (f"{verdict} {listed(rivals, len(rivals))}." for verdict, rivals in verdicts.items())


def settings_in_words(settings: Sequence[Setting]) -> str:
    """Such as "layers 8 and 9 with kmeans; layer 9 with ward"."""
    rests = [tuple(str(value) for key, value in setting.items() if key != "layer") for setting in settings]
    parts = []
    for rest in commonest_first(rests):
        layers = {setting.get("layer") for setting, own in zip(settings, rests, strict=True) if own == rest}
        words = [layers_in_words(_in_order(layers)) if layers != {None} else "", ", ".join(rest)]
        parts.append(" with ".join(filter(None, words)))
    return "; ".join(parts)


def _in_order(layers: set[Any]) -> list[Any]:
    return sorted(layers - {None}, key=lambda layer: (isinstance(layer, str), layer))
