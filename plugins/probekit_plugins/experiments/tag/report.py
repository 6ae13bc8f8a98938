"""The tagging report."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from probekit import Result, note
from probekit.analysis import stats
from probekit.analysis.frames import stacked
from probekit.meaning import Entries, Tags
from probekit.meaning.entries import HOW_TO_READ, TERMS, WHY_EMPTY, entry_blocks, export_files
from probekit.meaning.tags import UNCHECKED
from probekit.present.wording import count_of, listed, percent, prefix_for
from probekit.results import Cluster, Section, Table, Term, WordEntry, WordList
from probekit_plugins.experiments.tag.checking import shown_under

_WORDS_NAMED, _GAPS_NAMED = 3, 5
#: With a smaller random sample, a word's shares are still a draft.
_ENOUGH_CHECKED = 20
_HOW_TO_CORRECT = (
    "Check the usages below, download the inventory, and tag again with it. The random sample corrects the "
    "shares, and the doubtful usages improve the tags. Usages that you leave alone do not join the "
    f"inventory. The entries follow. {HOW_TO_READ}"
)
_ACCURACY = (
    "Leave-one-out cross-validation on the examples. Commonest is the most-frequent-sense baseline. The "
    "estimate is too high if the examples are uncorrected clusters or all clear cases, and too low if many "
    "were chosen for being doubtful."
)
_SHARES = (
    "Shares with 95% intervals, which cover both tagging errors and sampling error. A share that a checked "
    "random sample has corrected may differ from the count of tags."
)
_TERMS = (
    Term("Inventory", "A word's senses, each with a definition, examples or both.", "inventory"),
    Term("Confidence", "The estimated probability that a tag is right.", "confidence"),
    Term("Gap", "A cluster of usages that no sense fits. It may be a missing sense.", "gaps?"),
    Term("None of these", "Usages in gaps, and single ones that are far from every sense.", "none of these"),
    *TERMS,
)
_WHY_EMPTY = WHY_EMPTY | {"gaps": "Every cluster of usages that was found fits a sense."}


@dataclass(frozen=True)
class Outcome:
    keys: Mapping[str, str]
    tags: Tags
    entries: Entries
    #: By word, what the reader can check and edit.
    clusters: Mapping[str, Sequence[Cluster]]
    accuracy: pd.DataFrame

    @property
    def drafts(self) -> list[str]:
        """The words with too small a random sample."""
        return [
            word
            for word, tags in self.tags.words.items()
            if tags.tagged.is_random.sum() < min(_ENOUGH_CHECKED, len({usage.text for usage in tags.usages}))
        ]


def result(outcomes: Sequence[Outcome]) -> Result:
    findings, sections, parts = [], [], []
    files: dict[str, str] = {}
    for number, outcome in enumerate(outcomes, 1):
        prefix = prefix_for(outcome.keys["corpus"], outcome.keys["encoder"], len(outcomes))
        findings += [prefix + finding for finding in _findings(outcome)]
        shares = Table(_SHARES, outcome.entries.shares.dropna(axis=1, how="all"))
        accuracy = Table(_ACCURACY, outcome.accuracy.dropna(axis=1, how="all"))
        sections += [
            Section(f"{prefix}Checks and entries", [_word_list(outcome, number)]),
            Section(f"{prefix}Shares of the senses", [shares]),
            Section(
                f"{prefix}How accurate the tags are", [accuracy] if outcome.accuracy.tested.any() else []
            ),
        ]
        frames = {"tags": outcome.tags.table, **outcome.entries.tables()}
        frames |= {"gaps": outcome.entries.gaps(), "accuracy": outcome.accuracy}
        parts.append({name: frame.assign(**outcome.keys) for name, frame in frames.items()})
        title, suffix = f"Senses in {outcome.keys['corpus']}", f"-{number}" if outcomes[1:] else ""
        files |= export_files(outcome.entries, title, bool(outcome.drafts), suffix)
    tables = {name: stacked(part[name] for part in parts) for name in parts[0]}
    shown = [*(["encoder"] if outcomes[1:] else []), "word", "sense", "usages", "share", "low", "high"]
    summary = tables["shares"].query("usages > 0")[shown]
    question = "How often is each sense used?"
    return Result("Tagged senses", findings, tables, sections, summary, files, _WHY_EMPTY, _TERMS, question)


def _findings(outcome: Outcome) -> Iterator[str]:
    table, entries = outcome.tags.table, outcome.entries
    for word in entries.shares.groupby("word").usages.sum().nlargest(_WORDS_NAMED).index:
        yield f"{word}: {listed(entries.in_brief(word), 4) or 'no usage has a sense'}."
    yield _how_final(outcome)
    yield from _of_gaps(entries)
    unattested = [
        f"{sense.label} of {word}"
        for word, senses in entries.words.items()
        for sense in senses
        if not sense.usages and not sense.is_a_gap
    ]
    if unattested:
        yield f"Never attested: {listed(unattested)}."
    yield (
        f"Tagged {count_of(len(table), 'usage')} of {count_of(len(outcome.tags.entries), 'word')}. "
        f"Doubtful, with a confidence under {outcome.tags.doubt:g} or no sense: {table.doubtful.sum():,} "
        f"({percent(table.doubtful.mean())})."
    )
    yield from _of_accuracy(outcome)
    if given := sum((tags.tagged.labels != UNCHECKED).sum() for tags in outcome.tags.words.values()):
        note(f"{given:,} of the usages are in the inventory. They keep their sense, and count as correct.")


def _how_final(outcome: Outcome) -> str:
    drafts, words = outcome.drafts, outcome.tags.words
    checked = sum(tags.tagged.is_random.sum() for tags in words.values())
    corrected = f"The shares are corrected by a random sample of {count_of(checked, 'checked usage')}."
    if not drafts:
        return corrected
    draft = f"The shares{f' of {listed(drafts)}' if len(drafts) < len(words) else ''} are a draft"
    cure = "Check the report's random sample, and tag again with the inventory that you download."
    return f"{corrected if checked else ''} {draft}, as many tags may be wrong. {cure}".strip()


def _of_gaps(entries: Entries) -> Iterator[str]:
    gaps = [(word, sense) for word, senses in entries.words.items() for sense in senses if sense.is_a_gap]
    gaps = sorted((pair for pair in gaps if pair[1].usages), key=lambda pair: -len(pair[1].usages))
    if gaps:
        named = (f"“{gap.name}” of {word} ({count_of(len(gap.usages), 'usage')})" for word, gap in gaps)
        yield f"No sense fits {count_of(len(gaps), 'group')} of usages: {listed(named, _GAPS_NAMED)}."


def _of_accuracy(outcome: Outcome) -> Iterator[str]:
    samples = [tags.tagged.up_to(len(tags.names)) for tags in outcome.tags.words.values()]
    if count := sum(tagged.is_random.sum() for tagged in samples):
        right = stats.proportion(sum((t.tags == t.labels)[t.is_random].sum() for t in samples), count)
        yield f"In the random sample, {_share(right)} would have been tagged correctly."
        return
    tested = outcome.accuracy.dropna(subset="accuracy")
    if count := int(tested.tested.sum()):
        right = stats.proportion((tested.accuracy * tested.tested).sum(), count)
        yield (
            f"In cross-validation on {count_of(count, 'example')}, {_share(right)} are tagged correctly. "
            "This overstates accuracy if the examples are clear cases or uncorrected clusters."
        )
    for reason, words in outcome.accuracy.groupby("reason").word:
        note(f"Accuracy cannot be estimated for {listed(words)}, as {reason}.")


def _share(estimate: stats.Estimate) -> str:
    return f"{percent(estimate.value)} (95% interval {percent(estimate.low)} to {percent(estimate.high)})"


def _word_list(outcome: Outcome, number: int) -> WordList:
    tags = outcome.tags
    blocks: dict[str, list[Any]] = defaultdict(list)
    summaries: dict[str, list[str]] = defaultdict(list)
    for name, its_blocks in entry_blocks(outcome.entries, number).items():
        word = shown_under(tags, tags.entries[name][0])
        blocks[word] += its_blocks
        summaries[word] += outcome.entries.in_brief(name)
    entries = [
        WordEntry(word, listed(summaries[word], 4) or "no usage with a sense", clusters, blocks[word])
        for word, clusters in sorted(outcome.clusters.items(), key=lambda item: not blocks[item[0]])
    ]
    return WordList(_HOW_TO_CORRECT, entries, outcome.keys, is_inventory=True)
