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
    f"Each word was scored at the setting that the other words chose, in {FOLDS} folds of lemmas. Intervals "
    "on that score, and paired tests between encoders, are from a jackknife over lemmas."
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
    top = max(rivals, key=lambda standing: standing.score.value)
    score, chance = top.score, top.measure.chance
    is_above_chance = chance is not None and score.low > chance
    if asks_whether:
        yield (
            "Yes."
            if is_above_chance
            else "No."
            if chance is not None and score.high < chance
            else "Not clearly."
        )
    measured = f"{top.measure.name} is"
    over = f"over {count_of(score.n, 'word')}"
    who = f"{top.encoder} scores highest, and does" if rivals[1:] else f"{top.encoder} does"
    if top.chosen:
        yield (
            f"On {top.corpus}, {who} best at {settings_in_words([top.best])}, where {measured} "
            f"{top.best_score:z.2f}."
        )
        yield f"When other words make that choice, it is {score} {over}, which is the figure to report."
    else:
        at = f" at {settings_in_words([top.best])}" if top.best else ""
        best = ", which scores highest" if rivals[1:] else ""
        yield f"On {top.corpus}, with {top.encoder}{at}{best}, {measured} {score} {over}."
    if chance is not None and not is_above_chance:
        yield f"That is not clearly above chance, which scores {chance:g}."
    elif top.chosen:
        yield layers_as_good(top.best, top.as_good)
    yield from against_rivals(top.encoder, {rival.encoder: rival.score for rival in rivals}, tests)


def layers_as_good(best: Setting, as_good: Sequence[Setting]) -> str:
    layers = _in_order({setting.get("layer") for setting in as_good} - {best.get("layer")})
    if not layers:
        return "Every other layer is clearly worse."
    others = layers_in_words(layers)
    return f"{others[0].upper()}{others[1:]} cannot be told from layer {best['layer']}."


def against_rivals(top: str, scores: Mapping[str, stats.Estimate], tests: pd.DataFrame) -> Iterator[str]:
    """`tests` are the paired ones on this corpus and measure."""
    real = tests[tests.real]
    behind = {*real.second[(real["first"] == top) & (real.difference > 0)]}
    behind |= {*real["first"][(real.second == top) & (real.difference < 0)]}
    ranked = sorted(scores.keys() - {top}, key=lambda label: (-scores[label].value, label))
    for is_behind, verdict in ((True, "is clearly ahead of"), (False, "cannot be told from")):
        if names := [
            f"{name} ({scores[name].value:z.2f})" for name in ranked if (name in behind) == is_behind
        ]:
            yield f"In a paired test, {top} {verdict} {listed(names, len(names))}."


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
