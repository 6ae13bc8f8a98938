"""The report on change."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from probekit import Result, note
from probekit.analysis.frames import stacked
from probekit.meaning.change import (
    RATING_SHEET,
    VERDICTS,
    Changes,
    Selection,
    WordChange,
    change_tables,
    rating_files,
    reason_in_words,
)
from probekit.meaning.entries import HOW_TO_READ, TERMS, collocate_lists
from probekit.present import COLOURS, GREY
from probekit.present.plots import shares_panel
from probekit.present.wording import count_of, prefix_for
from probekit.readers import as_clustered
from probekit.results import Figure, Folded, Meaning, Panel, Section, Series, Table, Term, WordEntry, WordList
from probekit_plugins.experiments.change import found
from probekit_plugins.experiments.change.findings import findings, story_of

_WORDS_DRAWN, _WORDS_TO_RATE, _SENTENCES_OF_A_COLLOCATE = 30, 20, 10
#: Senses take their colours from the start of the list.
_COLOURS = dict(zip(VERDICTS, reversed(COLOURS), strict=False))
_CANNOT_TELL = (
    "A word that changed is used differently. A new topic or spelling can cause that as well as a new "
    "meaning, so read the sentences. Only the verdict is a test, and not the counts."
)
_HOW_TO_RATE = (
    f"{RATING_SHEET} has pairs of usages of the words that changed or are unclear, with no sign of their "
    "groups. Have people rate each from 1 (unrelated) to 4 (identical), in a copy whose name starts with "
    "durel-judgments. Then `probekit benchmark --corpus wug:FOLDER` compares the encoder with their ratings."
)
_TERMS = (
    Term("Excess", "How much more a word's usages differ between the groups than within them. It is about 0 "
         "for a random split, however many senses the word has.", "excess"),
    Term("Span", "The groups or dates that the word's compared usages cover.", columns=("span",)),
    Term("Turn", "The first period after a step, if no other cut fits as well.", columns=("turn",)),
    Term("Gained, lost", "A sense whose share clearly goes from 5% or less to 10% or more, or the reverse.",
         "gained|lost", ("gained", "lost")),
    Term("Polysemy", "Here, the mean cosine distance between a word's usages inside a group.", "polysemy"),
    *TERMS,
    Term("Stability", "Here, that a word's excess is small, with 95% confidence.", "stability"),
)  # fmt: skip
_WHY_EMPTY = {
    "confounds": "It needs ten words that differ in frequency or polysemy.",
    "trends": "No word's rate differs clearly, or the input is not running text with documents on two sides.",
    "screened": "Words are screened only in a large text with no word list.",
} | dict.fromkeys(("shares", "fates", "sentences", "collocations"), "No word could be scored.")


def result(results: Sequence[Changes], selections: Sequence[Selection]) -> Result:
    sentences, sections, parts = [], [], []
    are_several = len(results) > 1
    for number, changes in enumerate(results, 1):
        prefix = prefix_for(changes.keys["corpus"], changes.keys["encoder"], len(results))
        tables = change_tables(changes)
        parts.append({name: frame.assign(**changes.keys) for name, frame in tables.items()})
        sentences += [prefix + finding for finding in findings(changes)]
        sections += _sections(changes, tables, prefix, f"-{number}" if are_several else "")
    tables = {name: stacked(part[name] for part in parts) for name in parts[0]}
    tables["found"] = stacked(map(found.table, selections))
    files = _rating_sheet(results[0])
    sections += [Section("Human ratings", [_HOW_TO_RATE] if files else []), found.section(tables["found"])]
    shown = [*(["encoder"] if are_several else []), "word", "verdict", "change", "excess", "drift", "q"]
    if tables["change"].span.nunique() > 1 or any(len(each.groups.in_order) > 2 for each in selections):
        shown.append("span")
    if "draft" in tables["change"]:
        shown.append("draft")
    summary = _by_verdict(tables["change"])[shown].dropna(axis=1, how="all")
    note(_CANNOT_TELL)
    title, question = "Change of meaning", "Which words changed their meaning?"
    return Result(title, sentences, tables, sections, summary, files, _WHY_EMPTY, _TERMS, question)


def _by_verdict(ranking: pd.DataFrame) -> pd.DataFrame:
    return ranking.sort_values("verdict", key=lambda verdicts: verdicts.map(VERDICTS.index), kind="stable")


def _words_by_verdict(changes: Changes) -> list[WordChange]:
    return sorted(changes.words, key=lambda word: VERDICTS.index(word.verdict))


def _rating_sheet(changes: Changes) -> dict[str, str]:
    words = [word.word for word in _words_by_verdict(changes) if word.verdict in ("changed", "unclear")]
    sides = {word: changes.stories[word].sides for word in sorted(words[:_WORDS_TO_RATE])}
    return rating_files(sides, changes.selection.seed)


def _sections(
    changes: Changes, tables: Mapping[str, pd.DataFrame], prefix: str, suffix: str
) -> list[Section]:
    ranking, groups = _by_verdict(tables["change"]), changes.selection.groups
    columns, split = ["word", "verdict", "change", "low", "high", "excess", "drift", "q"], ""
    if len(groups.in_order) > 2:
        columns += ["first", "second", "turn"]
        split = " at its best cut" if groups.are_ordered else " between one group and the rest"
    verdicts = Table(
        f"Change is the metric {changes.candidates.comparer.metric.label}{split}: higher means more change. "
        "Open a word for the reason for its verdict.",
        ranking[[*columns, "usages"]].dropna(axis=1, how="all"),
    )
    explained = Table(
        "The share of the variance in the scores' ranks that each explains.", tables["confounds"]
    )
    return [
        Section(f"{prefix}Verdicts", [_excess_figure(ranking, suffix), verdicts]),
        Section(f"{prefix}What happened", [_word_list(changes, tables["shares"], suffix)]),
        Section(f"{prefix}Changes in frequency", _trends(tables["trends"])),
        Section(f"{prefix}Confounds", [explained] if len(explained.frame) else []),
    ]


def _trends(trends: pd.DataFrame) -> list[Table]:
    if trends.empty:
        return []
    rates = {f"{side}_per_million": str(trends[side][0]) for side in ("first", "second")}
    shown = trends[["word", "trend", *rates, "first_date", "last_date", "earliest"]].dropna(axis=1, how="all")
    caption = (
        "Changes in frequency, which need not be changes in meaning: rates per million words, with each "
        "word's first and last dates and its earliest sentence in all the text of these groups."
    )
    return [Table(caption, shown.round(1).rename(columns=rates))]


def _excess_figure(ranking: pd.DataFrame, suffix: str) -> Figure:
    top = ranking.dropna(subset="excess").nlargest(_WORDS_DRAWN, "excess")
    # The drift comes first, as it has every word and so sets their order.
    series = [Series("Ordinary drift", top.word, top.drift, style="dashed", colour=GREY)]
    for verdict, rows in _by_verdict(top).groupby("verdict", sort=False):
        low, high = rows.excess - 1.96 * rows.error, rows.excess + 1.96 * rows.error
        label, colour = str(verdict).capitalize(), _COLOURS[str(verdict)]
        series.append(Series(label, rows.word, rows.excess, low, high, "points", colour=colour))
    panels = [Panel("", "", "Excess", series, is_sideways=True)] if len(top) else []
    return Figure(f"ranking{suffix}", "The words with the highest excess, with 95% intervals.", panels)


def _word_list(changes: Changes, shares: pd.DataFrame, suffix: str) -> WordList:
    groups, entries = changes.selection.groups, []
    is_a_series = groups.are_ordered and len(groups.in_order) > 2
    for rank, change in enumerate(_words_by_verdict(changes), 1):
        word, clusters = change.word, changes.clusters.get(change.word, ())
        clusters = [replace(each, usages=list(map(as_clustered, each.usages))) for each in clusters]
        reason = reason_in_words(change, changes.selection.documents.give_p)
        if word not in changes.stories:
            entries.append(WordEntry(word, change.verdict, clusters, [reason]))
            continue
        # The rank keeps apart two words that differ only in case or punctuation.
        name = re.sub(r"\W+", "-", f"shares{suffix} {word[:40]} {rank}")
        panel = shares_panel(word, "", shares[shares.word == word], "group", is_a_series)
        draft = " A draft, as nobody checked the tags." if word in changes.tagged else ""
        figure = Figure(name, f"Each sense's share, with 95% intervals.{draft}", [panel], is_small=True)
        # A cluster's plot draws the usages of the first side as hollow points.
        earlier = set(changes.stories[word].sides[0])
        clusters = [
            replace(cluster, hollow=[usage in earlier for usage in cluster.usages], sides=change.sides)
            for cluster in clusters
        ]
        texts = filter(None, [reason, story_of(change, changes), *_dates(change, changes)])
        entries.append(WordEntry(word, change.verdict, clusters, [*texts, figure, *_sides(change, changes)]))
    caption = (
        f"Open a word for its senses and sentences. {HOW_TO_READ} To correct the senses, edit and "
        "download the inventory."
    )
    return WordList(caption, entries, changes.keys, is_inventory=True)


def _dates(word: WordChange, changes: Changes) -> Iterator[str]:
    """Of the senses that came, grew or went, if the word is not stable."""
    for sense in changes.fates_of(word) if word.verdict != "stable" else ():
        found = changes.attested(word, sense.sense, last=sense.fate == "lost")
        if found and sense.fate in ("gained", "grew", "lost"):
            kind = "sense" if word.word in changes.tagged else "cluster"
            yield f"The {kind} “{sense.sense}”, {found.in_words()}"


def _sides(word: WordChange, changes: Changes) -> Iterator[Meaning]:
    """Each with its most distinctive sentences, its collocates, and all its sentences by date."""
    story = changes.stories[word.word]
    for side, name in enumerate(word.sides):
        usages = changes.dating.in_order(story.sides[side])
        lists = collocate_lists(changes.collocations[word.word][side], _SENTENCES_OF_A_COLLOCATE)
        lists["By date"] = [Folded(count_of(len(usages), "usage"), usages, len(usages))]
        examples = [example.usage for example in story.examples[side]]
        yield Meaning(name, "", "Its most distinctive sentences", examples, lists)
