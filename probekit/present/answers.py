"""A report's opening: its question, and which encoder and layer answer it best."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from probekit.analysis import stats
from probekit.analysis.frames import estimated, matching, tidy
from probekit.analysis.standings import (
    ALPHA,
    FOLDS,
    ITEM_SCORES,
    Setting,
    Standing,
    commonest_first,
    is_above,
    is_clearly_ahead,
    leader,
    over_baseline,
    paired_tests,
)
from probekit.present.wording import count_of, layers_in_words, listed
from probekit.results import Result, Section, Table
from probekit.study import Study

_ON_ALL_WORDS = ["best", "best_score", "as_good"]
_BEST = (
    "The best setting. Its score is a little too good, since the same words chose it. In the summary, each "
    f"word is scored at the setting that the other words choose, in {FOLDS} folds."
)
#: For `methods.md`.
CORRECTIONS = (
    "Where folds chose, the variance has Nadeau and Bengio's correction. Tests against a baseline have "
    "Bonferroni's, for the number of encoders."
)
HOW_CHOSEN = (
    "Where there was a choice of setting, each word was scored at the one that other words chose, in up to "
    f"{FOLDS} folds of lemmas. Intervals on that score, and paired tests between encoders, are from a "
    f"jackknife over lemmas. {CORRECTIONS}"
)
NO_LEADER = "No encoder is clearly the best."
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
    seed = studies[0].seed
    tests, table = paired_tests(items, seed), tidy(map(_row, standings))
    contests: dict[tuple[str, str], list[Standing]] = {}
    for standing in standings:
        contests.setdefault((standing.corpus, standing.measure.name), []).append(standing)
    answers = [
        " ".join(_answer(rivals, matching(tests, corpus=corpus, measure=measure), asks_whether, seed))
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
        tables={**result.tables, "standings": table, "paired_tests": tests, ITEM_SCORES: items},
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


def _answer(rivals: Sequence[Standing], tests: pd.DataFrame, asks_whether: bool, seed: int) -> Iterator[str]:
    scores = {rival.encoder: rival.score for rival in rivals}
    label = leader({encoder: score.value for encoder, score in scores.items()}, tests)
    [top] = (rival for rival in rivals if rival.encoder == label)
    margin = over_baseline(top.items, seed, len(rivals))
    short_answer, doubt = against_baseline(top.score.value, margin, "chance")
    peaks = {rival.encoder: rival.best_score for rival in rivals}
    leads = len(rivals) > 1 and not doubt and is_clearly_ahead(label, peaks, tests)
    yield from [short_answer] if asks_whether else []
    measure, over = top.measure.name, f"over {count_of(top.score.n, 'word')}"
    if top.chosen and not doubt:
        who = f"{label} leads, and does" if leads else f"{label} does"
        yield (
            f"On {top.corpus}, {who} best at {settings_in_words([top.best])}, where {measure} is "
            f"{top.best_score:z.2f}."
        )
        yield f"When other words make that choice, it is {top.score} {over}, which is the figure to report."
        yield from _as_good(top)
    else:
        at = f" at {settings_in_words([top.best])}" if top.best and not top.chosen else ""
        yield f"On {top.corpus}, with {label}{at}{', which leads' * leads}, {measure} is {top.score} {over}."
        yield from [doubt] if doubt else []
    yield from [NO_LEADER] if rivals[1:] and not leads else []
    yield from against_rivals(label, scores, tests)


def against_baseline(score: float, margin: stats.Estimate | None, baseline: str) -> tuple[str, str]:
    """The answer to a question of yes or no, and what a reader must know if that is no clear yes."""
    if margin is None:
        return "It cannot be tested.", ""
    if is_above(margin):
        return "Yes.", ""
    if pd.isna(margin.p):
        return "It cannot be tested.", f"There is no interval or test against {baseline} with so few words."
    is_below = margin.p < ALPHA
    verdict = "clearly below" if is_below else "not clearly above"
    doubt = f"That is {verdict} {baseline}, which scores {score - margin.value:z.2f}."
    return "No." if is_below else "Not clearly.", doubt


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
        figures = f"score {scores[rival].value:z.2f}"
        # Where an encoder declined some items, the two scores are not those that were tested.
        if abs(scores[top].value - scores[rival].value - lead) > 0.005:
            figures += f" on its own items, and a lead of {-lead:z.2f} on those that both have"
        verdicts.setdefault(verdict, []).append(f"{rival} ({figures})")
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
