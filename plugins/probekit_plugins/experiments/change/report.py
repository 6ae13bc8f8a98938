"""The report on change."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from probekit import Named, Result, note
from probekit.analysis.frames import stacked
from probekit.meaning.change import rating_sheet
from probekit.meaning.entries import HOW_TO_READ, TERMS, collocate_lists
from probekit.present.plots import shares_panel
from probekit.present.wording import count_of, prefix_for
from probekit.protocols import Metric
from probekit.results import (
    Cluster,
    Figure,
    Folded,
    Meaning,
    Panel,
    Section,
    Series,
    Table,
    Term,
    WordEntry,
    WordList,
)
from probekit_plugins.experiments.change import account
from probekit_plugins.experiments.change.findings import findings, in_short
from probekit_plugins.experiments.change.outcome import Outcome

_WORDS_DRAWN, _WORDS_TO_RATE, _SENTENCES_OF_A_COLLOCATE = 30, 20, 10
_VERDICTS = ("changed", "unclear", "stable", "too few")
_SHOWN = [
    "word",
    "verdict",
    "change",
    "low",
    "high",
    "excess",
    "drift",
    "q",
    "span",
    "turn",
    "second",
    "usages",
]
_CANNOT_TELL = (
    "A word that changed is used differently. A new topic or spelling can cause that as well as a new "
    "meaning, so read the sentences."
)
_HOW_TO_RATE = (
    f"{rating_sheet.SHEET} has pairs of usages of the words that changed or are unclear, with no sign of "
    "their groups. Have people rate each from 1 (unrelated) to 4 (identical), in a copy whose name starts "
    "with durel-judgments. Then `probekit benchmark --corpus wug:FOLDER` sets them against the encoder."
)
_TERMS = (
    Term("Excess", "How much more a word's usages differ between the groups than within them. It is about 0 "
         "for a random split, however many senses the word has.", "excess"),
    Term("Drift", "The excess that words of like frequency reach merely because the groups differ in style "
         "and topic.", "drift"),
    Term("Span", "The groups in which the word has enough usages to be compared.", columns=("span",)),
    Term("Turn", "The first group after the cut at which the word differs most.", columns=("turn",)),
    Term("Gained, lost", "A sense whose share clearly goes from 5% or less to 10% or more, or the reverse.",
         "gained|lost", ("gained", "lost")),
    Term("Polysemy", "Here, the mean cosine distance between a word's usages inside a group.", "polysemy"),
    *TERMS,
)  # fmt: skip
_WHY_EMPTY = {
    "confounds": "It needs ten words that differ in frequency or polysemy.",
    "trends": "No word's rate differs clearly, or the input is no running text with documents on two sides.",
    "screened": "Words are screened only in a large text with no word list.",
} | dict.fromkeys(("shares", "fates", "sentences", "collocations"), "No word could be scored.")


def result(outcomes: Sequence[Outcome], sizes: pd.DataFrame, metric: Named[Metric], seed: int) -> Result:
    found, sections, parts = [], [], []
    for number, outcome in enumerate(outcomes, 1):
        prefix = prefix_for(outcome.keys["corpus"], outcome.keys["encoder"], len(outcomes))
        tables = outcome.tables(seed)
        parts.append({name: frame.assign(**outcome.keys) for name, frame in tables.items()})
        found += [prefix + finding for finding in findings(outcome)]
        sections += _sections(outcome, tables, metric, prefix, f"-{number}" if outcomes[1:] else "")
    tables = {name: stacked(part[name] for part in parts) for name in parts[0]} | {"found": sizes}
    files = _rating_sheet(outcomes[0], seed)
    sections += [Section("Ask people", [_HOW_TO_RATE] if files else []), account.section(sizes)]
    shown = [*(["encoder"] if outcomes[1:] else []), "word", "verdict", "change", "excess", "drift", "q"]
    shown += ["span"] if any(len(outcome.groups.in_order) > 2 for outcome in outcomes) else []
    summary = _by_verdict(tables["change"])[shown].dropna(axis=1, how="all")
    note(_CANNOT_TELL)
    question = "Which words changed their meaning?"
    return Result("Change of meaning", found, tables, sections, summary, files, _WHY_EMPTY, _TERMS, question)


def _by_verdict(ranking: pd.DataFrame) -> pd.DataFrame:
    return ranking.sort_values("verdict", key=lambda verdicts: verdicts.map(_VERDICTS.index), kind="stable")


def _rating_sheet(outcome: Outcome, seed: int) -> dict[str, str]:
    words = _by_verdict(outcome.ranking).query("verdict in ('changed', 'unclear')").word[:_WORDS_TO_RATE]
    return rating_sheet.files({word: outcome.words[word].story.sides for word in sorted(words)}, seed)


def _sections(
    outcome: Outcome, tables: Mapping[str, pd.DataFrame], metric: Named[Metric], prefix: str, suffix: str
) -> list[Section]:
    ranking, groups = _by_verdict(outcome.ranking), outcome.groups
    is_many = len(groups.in_order) > 2
    hidden = {"turn": not (is_many and groups.are_ordered), "second": not is_many or groups.are_ordered}
    hidden["span"] = not is_many
    shown = ranking[[column for column in _SHOWN if not hidden.get(column) and ranking[column].notna().any()]]
    split = " at its best cut" if groups.are_ordered else " of the group that stands furthest apart"
    method = f"Change is the metric {metric.label}{split if is_many else ''}, and higher is more."
    verdicts = Table(
        f"{method} A word opens to the reason for its verdict.",
        shown.rename(columns={"second": "group apart"}),
    )
    explained = Table(
        "The share of the variance in the scores' ranks that each explains.", tables["confounds"]
    )
    return [
        Section(f"{prefix}Verdicts", [_excess_figure(ranking, suffix), verdicts]),
        Section(f"{prefix}What happened", [_word_list(outcome, ranking, tables["shares"], suffix)]),
        Section(f"{prefix}New, rising and vanished words", _trends(outcome.trends)),
        Section(f"{prefix}What else the score follows", [explained] if len(explained.frame) else []),
    ]


def _trends(trends: pd.DataFrame) -> list[Table]:
    if trends.empty:
        return []
    rates = {f"{side}_per_million": str(trends[side][0]) for side in ("first", "second")}
    shown = trends[["word", "trend", *rates, "first_date", "last_date", "earliest"]].dropna(axis=1, how="all")
    shown = shown.round(0).astype(dict.fromkeys(rates, int)).rename(columns=rates)
    return [
        Table(
            "Rates per million words, with each word's first and last dates and its earliest sentence.", shown
        )
    ]


def _excess_figure(ranking: pd.DataFrame, suffix: str) -> Figure:
    top = (
        ranking.dropna(subset="excess").nlargest(_WORDS_DRAWN, "excess")
        if ranking.excess.notna().any()
        else ranking[:0]
    )
    # The drift comes first, as it has every word and so sets their order.
    series = [Series("Ordinary drift", top.word, top.drift, style="dashed")]
    for verdict, rows in _by_verdict(top).groupby("verdict", sort=False):
        low, high = (rows.excess + sign * 1.96 * rows.error for sign in (-1, 1))
        series.append(Series(str(verdict).capitalize(), rows.word, rows.excess, low, high, "points"))
    panels = [Panel("", "", "Excess", series, is_sideways=True)] if len(top) else []
    return Figure(f"ranking{suffix}", "The words with the highest excess, with 95% intervals.", panels)


def _word_list(outcome: Outcome, ranking: pd.DataFrame, shares: pd.DataFrame, suffix: str) -> WordList:
    by_word, entries = dict(list(shares.groupby("word"))), []
    is_a_series = outcome.groups.are_ordered and len(outcome.groups.in_order) > 2
    for rank, row in enumerate(ranking.to_dict("records"), 1):
        word = row["word"]
        if word not in by_word:
            clusters = outcome.words[word].clusters if word in outcome.words else ()
            entries.append(WordEntry(word, row["verdict"], clusters, [row["reason"]]))
            continue
        name = f"word{suffix}-{rank}-{re.sub(r'[^0-9A-Za-z]+', '_', word)[:40]}".rstrip("-_")
        panel = shares_panel(word, "", by_word[word], "group", is_a_series)
        figure = Figure(name, "Each sense's share, with 95% intervals.", [panel], is_small=True)
        story = "" if row["verdict"] == "stable" else in_short(row, outcome)
        blocks = [row["reason"], figure, *_sides(outcome, row)]
        entries.append(
            WordEntry(word, " · ".join(filter(None, [row["verdict"], story])), _dated(outcome, row), blocks)
        )
    caption = (
        f"Open a word for its senses and sentences. {HOW_TO_READ} To correct the senses, edit and "
        "download the inventory, and run again with --senses inventory.csv."
    )
    return WordList(caption, entries, outcome.keys, is_inventory=True)


def _sides(outcome: Outcome, row: Mapping[Any, Any]) -> Iterator[Meaning]:
    """Each with its most telling sentences, its collocates, and all its sentences by date."""
    story = outcome.words[row["word"]].story
    parts = zip(
        ("first", "second"), story.sentences, story.sides, outcome.collocations[row["word"]], strict=True
    )
    for side, telling, usages, collocations in parts:
        lists = collocate_lists(collocations, _SENTENCES_OF_A_COLLOCATE)
        lists["By date"] = [
            Folded(count_of(len(usages), "usage"), outcome.dating.in_order(usages), len(usages))
        ]
        yield Meaning(row[side], "", "Its most telling sentences", [usage for usage, *_ in telling], lists)


def _dated(outcome: Outcome, row: Mapping[Any, Any]) -> list[Cluster]:
    """The word's clusters, whose plot then shows each usage's side."""
    scored = outcome.words[row["word"]]
    earlier = set(scored.story.sides[0])
    return [
        replace(
            cluster,
            hollow=[usage in earlier for usage in cluster.usages],
            sides=(row["first"], row["second"]),
        )
        for cluster in scored.clusters
    ]
