"""The report on change."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from probekit import Named, Result
from probekit.analysis.frames import stacked, tidy, usage_table
from probekit.meaning import change
from probekit.meaning.groups import Settled
from probekit.meaning.samples import Documents
from probekit.present.plots import shares_panel
from probekit.present.wording import count_of, listed
from probekit.protocols import Metric
from probekit.results import Figure, Panel, Section, Sentences, Series, Table, Term, WordEntry, WordList
from probekit_plugins.experiments.change import account

_ALPHA = 0.05
_WORDS_NAMED, _WORDS_DRAWN = 5, 25
_SHOWN = [
    "word",
    "change",
    "low",
    "high",
    "p",
    "q",
    "beyond_shift",
    "turn",
    "second",
    "gained",
    "lost",
    "usages",
]
_CANNOT_TELL = (
    "A high score shows that a word is used differently. A new topic, a proper name or a change of spelling "
    "can cause that as well as a new meaning, so read the sentences."
)
_TERMS = (
    Term("Corpus-wide shift", "How far the median word's score lies above chance. Groups differ in style and "
         "topic for every word.", "corpus-wide shift"),
    Term("Beyond shift", "The score, less chance and the corpus-wide shift.", columns=("beyond_shift",)),
    Term("Turn", "The first group after the cut at which the word differs most.", columns=("turn",)),
    Term("Gained, lost", "A sense whose share clearly goes from 5% or less to 10% or more, or the reverse.",
         "gained|lost", ("gained", "lost")),
    Term("Polysemy", "Here, the mean cosine distance between a word's usages inside a group.", "polysemy"),
)  # fmt: skip
_WHY_EMPTY = {"confounds": "It needs ten words that differ in frequency or polysemy."} | dict.fromkeys(
    ("shares", "fates", "sentences"), "No word could be scored. The findings say why."
)


@dataclass(frozen=True)
class Outcome:
    keys: Mapping[str, str]
    groups: Settled
    documents: Documents
    words: Mapping[str, change.Scored]
    controls: Sequence[change.Scored]
    warnings: Sequence[str]


def result(outcomes: Sequence[Outcome], sizes: pd.DataFrame, metric: Named[Metric], seed: int) -> Result:
    findings, sections, parts = [], [], []
    for number, outcome in enumerate(outcomes, 1):
        prefix = "{corpus}, {encoder}: ".format(**outcome.keys) if outcomes[1:] else ""
        tables = _tables(outcome, seed)
        parts.append({name: frame.assign(**outcome.keys) for name, frame in tables.items()})
        findings += [prefix + finding for finding in (*outcome.warnings, *_findings(outcome, tables))]
        sections += _sections(outcome, tables, metric, prefix, f"-{number}" if outcomes[1:] else "")
    tables = {name: stacked(part[name] for part in parts) for name in parts[0]}
    sections.append(account.section(sizes))
    summary = tables["change"][
        [*(["encoder"] if outcomes[1:] else []), "word", "change", "low", "high", "p", "q"]
    ]
    return Result(
        "Change of meaning",
        [*findings, _CANNOT_TELL],
        tables | {"found": sizes},
        sections,
        summary,
        {},
        _WHY_EMPTY,
        _TERMS,
    )


def _tables(outcome: Outcome, seed: int) -> dict[str, pd.DataFrame]:
    ranking = change.ranking(outcome.words, outcome.controls)
    stories = {word: outcome.words[word].story for word in ranking.word}
    shares = ({"word": word} | row for word, story in stories.items() for row in story.shares)
    fates = ({"word": word} | row for word, story in stories.items() for row in story.fates)
    return {
        "change": ranking,
        "shares": tidy(shares, ["word", "sense", "group", "share", "low", "high", "usages"]),
        "fates": tidy(fates, ["word", "sense", "first_share", "second_share", "fate"]),
        "sentences": _usages(
            [placed for story in stories.values() for side in story.sentences for placed in side]
        ),
        "senses": _usages([placed for story in stories.values() for placed in story.usages]),
        "confounds": change.confounds(ranking, seed),
    }


def _usages(rows: Sequence[tuple[Any, ...]]) -> pd.DataFrame:
    usages, groups, senses = ([row[at] for row in rows] for at in range(3))
    return usage_table(usages, ["corpus", "encoder"], sense=senses, group=groups)


def _findings(outcome: Outcome, tables: Mapping[str, pd.DataFrame]) -> Iterator[str]:
    ranking, names = tables["change"], outcome.groups.in_order
    scored = ranking.dropna(subset="change")
    clear, series = scored[scored.q < _ALPHA], outcome.groups.are_ordered and len(names) > 2
    compared = (
        f"There are {len(names)} groups in order, '{names[0]}' to '{names[-1]}'"
        if series
        else f"The groups are {listed(map(repr, names))}"
    )
    yield (
        f"{compared}. Of {count_of(len(scored), 'word')}, {len(clear):,} "
        f"{'differs' if len(clear) == 1 else 'differ'} beyond chance (q < {_ALPHA})."
    )
    if len(scored) > 1:
        yield f"The highest scores are those of {listed(scored.word[: min(_WORDS_NAMED, len(scored) // 2)])}."
    for row in clear.head(3).to_dict("records"):
        if story := _in_short(row, outcome):
            yield f"{row['word']} {story}."
    if len(scored) and pd.notna(shift := scored["shift"].iloc[0]):
        beyond = int((clear.low - clear.by_chance > shift).sum())
        added = (
            f" It is taken from these and {count_of(len(outcome.controls), 'other frequent word')}."
            * bool(outcome.controls)
        )
        yield (
            f"The corpus-wide shift is {shift:z.3f}.{added} The whole interval lies beyond it for "
            f"{count_of(beyond, 'word')}."
        )
    else:
        yield (
            f"The corpus-wide shift is not known, as it needs {change.LEAST_FOR_SHIFT} words that the "
            "groups share."
        )
    if explained := [f"{row.by} ({row.explained:.0%})" for row in tables["confounds"].itertuples()]:
        yield f"These explain part of the ranking, as a share of its variance: {listed(explained)}."
    if not outcome.documents.are_enough:
        yield (
            "There are too few documents to permute, so sentences are permuted. Those of one document are "
            "not independent, so p is too small and the intervals too narrow."
        )
    for reason, words in ranking.groupby("reason").word:
        yield f"There is no score for {listed(words)}, as {reason}."


def _in_short(row: Mapping[Any, Any], outcome: Outcome) -> str:
    groups, story = outcome.groups, outcome.words[row["word"]].story
    parts = [f"{fate} “{row[fate]}”" for fate in ("gained", "lost") if pd.notna(row[fate])]
    parts = parts or [f"has more of “{sense}”" for sense in story.senses_that("grew")[:1]]
    if len(groups.in_order) > 2:
        parts.insert(
            0, f"turns at {row['turn']}" if groups.are_ordered else f"stands apart in {row['second']}"
        )
    return listed(parts)


def _sections(
    outcome: Outcome, tables: Mapping[str, pd.DataFrame], metric: Named[Metric], prefix: str, suffix: str
) -> list[Section]:
    ranking, is_many = tables["change"], len(outcome.groups.in_order) > 2
    hidden = {
        "turn": not (is_many and outcome.groups.are_ordered),
        "second": not is_many or outcome.groups.are_ordered,
    }
    shown = ranking[[c for c in _SHOWN if not hidden.get(c) and ranking[c].notna().any()]].rename(
        columns={"second": "group apart"}
    )
    unit = "documents" if outcome.documents.are_enough else "sentences"
    split = " at its best cut" if outcome.groups.are_ordered else " of the group that stands furthest apart"
    method = (
        f"Change is the metric {metric.label}{split * is_many}. Higher is more. p comes from permuting "
        f"{unit}."
    )
    explained = Table("The share of the variance in the ranks that each explains.", tables["confounds"])
    return [
        Section(f"{prefix}Ranking", [_ranking_figure(ranking, suffix), Table(method, shown)]),
        Section(f"{prefix}What changed", [_word_list(outcome, tables, suffix)]),
        Section(f"{prefix}What else the score follows", [explained] if len(explained.frame) else []),
    ]


def _ranking_figure(ranking: pd.DataFrame, suffix: str) -> Figure:
    top = ranking.dropna(subset="change").head(_WORDS_DRAWN)
    series = [Series("Change", top.word, top.change, top.low, top.high, "points")]
    if top["shift"].notna().any():
        series.append(
            Series("Chance and the corpus-wide shift", top.word, top.by_chance + top["shift"], style="dashed")
        )
    panels = [Panel("", "", "Change", series, is_sideways=True)] if len(top) else []
    return Figure(f"ranking{suffix}", "The highest scores, with 95% intervals.", panels)


def _word_list(outcome: Outcome, tables: Mapping[str, pd.DataFrame], suffix: str) -> WordList:
    shares, entries = dict(list(tables["shares"].groupby("word"))), []
    is_a_series = outcome.groups.are_ordered and len(outcome.groups.in_order) > 2
    for rank, row in enumerate(tables["change"].to_dict("records"), 1):
        word, scored = row["word"], outcome.words[row["word"]]
        if word not in shares:
            entries.append(WordEntry(word, f"no score: {row['reason']}", scored.clusters))
            continue
        name = f"word{suffix}-{rank}-{re.sub(r'[^0-9A-Za-z]+', '_', word)[:40]}".rstrip("-_")
        panel = shares_panel(word, "", shares[word], "group", is_a_series)
        blocks: list[Any] = [Figure(name, "Each sense's share, with 95% intervals.", [panel], is_small=True)]
        for side, sentences in zip(("first", "second"), scored.story.sentences, strict=True):
            usages = [replace(usage, sense=sense or None) for usage, _, sense in sentences]
            blocks.append(Sentences(f"Most telling: {row[side]}", usages))
        summary = [f"change {row['change']:z.3f}", "q < 0.001" if row["q"] < 0.001 else f"q = {row['q']:.3f}"]
        summary += filter(None, [row["q"] < _ALPHA and _in_short(row, outcome)])
        entries.append(WordEntry(word, " · ".join(summary), scored.clusters, blocks))
    caption = (
        "Open a word for its senses by group. To correct them, edit and download the inventory, and run "
        "again with --senses inventory.csv."
    )
    return WordList(caption, entries, outcome.keys, is_inventory=True)
