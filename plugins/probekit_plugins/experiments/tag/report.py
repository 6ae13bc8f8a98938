"""The tagging report."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from probekit import Result
from probekit.analysis import stats
from probekit.analysis.frames import stacked
from probekit.analysis.senses import leaves
from probekit.meaning.tags import Answer, Tags
from probekit.present.plots import shares_panel
from probekit.present.wording import count_of, listed, percent
from probekit.readers.usages import NO_SENSE
from probekit.results import Block, Cluster, Figure, Proposal, Section, Table, Term, WordEntry, WordList
from probekit.study import MAX_USAGES_PER_WORD

_WORDS_NAMED, _WORDS_DRAWN, _LEAST_TO_CHECK = 3, 6, 5
_HOW_TO_CORRECT = (
    "The most doubtful come first. Accept or move the usages that you are sure of, download the larger "
    "inventory, and tag again with it. Usages that you leave alone do not join it."
)
_ACCURACY = (
    "Each example is tagged from the others. Commonest is what always giving the commonest sense would "
    "score. The estimate is too high if the examples are uncorrected clusters, or all clear cases. It is too "
    "low if many were chosen for being doubtful."
)
_SHARES = "Shares with 95% intervals, which allow for the number of usages and not for wrong tags."
_TERMS = (
    Term("Inventory", "Example usages, each with its sense.", "inventory"),
    Term("Confidence", "The estimated chance that a tag is right.", "confidence"),
    Term(
        "None of these",
        "A usage too far from every sense's examples. It may be a new sense.",
        "none of these",
    ),
)
_NO_METADATA = "The input has no column of metadata with a few values. Name one with --by."


@dataclass(frozen=True)
class Outcome:
    keys: Mapping[str, str]
    tags: Tags
    accuracy: pd.DataFrame
    shares: pd.DataFrame
    shares_by: pd.DataFrame
    warnings: Sequence[str]


def result(outcomes: Sequence[Outcome]) -> Result:
    findings, sections = [], []
    for number, outcome in enumerate(outcomes, 1):
        prefix = "{corpus}, {encoder}: ".format(**outcome.keys) if outcomes[1:] else ""
        findings += [prefix + finding for finding in (*outcome.warnings, *_findings(outcome))]
        sections += [
            Section(f"{prefix}Check the doubtful", [_to_check(outcome)]),
            Section(
                f"{prefix}Shares of the senses",
                [Table(_SHARES, outcome.shares), *_by_metadata(outcome, number)],
            ),
            Section(f"{prefix}How accurate it is likely to be", [Table(_ACCURACY, outcome.accuracy)]),
        ]
    frames = {"tags": [outcome.tags.table for outcome in outcomes]}
    frames |= {
        name: [getattr(outcome, name) for outcome in outcomes] for name in ("shares", "shares_by", "accuracy")
    }
    tables = {
        name: stacked(frame.assign(**outcome.keys) for frame, outcome in zip(each, outcomes, strict=True))
        for name, each in frames.items()
    }
    summary = tables["shares"][[*(["encoder"] if outcomes[1:] else []), "word", "sense", "usages", "share"]]
    return Result(
        "Tagged senses", findings, tables, sections, summary, {}, {"shares_by": _NO_METADATA}, _TERMS
    )


def _findings(outcome: Outcome) -> Iterator[str]:
    table = outcome.tags.table
    none = int(outcome.shares.usages[outcome.shares.sense == NO_SENSE].sum())
    yield (
        f"Tagged {count_of(len(table), 'usage')} of {count_of(len(outcome.tags.entries), 'word')}. "
        f"In doubt, with a confidence under {outcome.tags.doubt:g} or no sense: {table.doubtful.sum():,} "
        f"({percent(table.doubtful.mean())}). Tagged as none of these senses: {none:,}."
    )
    tested = outcome.accuracy.dropna(subset="accuracy")
    if count := int(tested.tested.sum()):
        right = stats.proportion((tested.accuracy * tested.tested).sum(), count)
        yield (
            f"In cross-validation on {count_of(count, 'example')}, {percent(right.value)} get their own "
            f"sense (95% interval {percent(right.low)} to {percent(right.high)}). The commonest sense would "
            f"be right for {percent((tested.commonest * tested.tested).sum() / count)}. Examples that are "
            "uncorrected clusters flatter this."
        )
    for reason, words in outcome.accuracy.groupby("reason").word:
        yield f"Accuracy cannot be estimated for {listed(words)}, as {reason}."
    for word in outcome.shares.groupby("word").usages.sum().nlargest(_WORDS_NAMED).index:
        rows = outcome.shares[(outcome.shares.word == word) & (outcome.shares.usages > 0)].sort_values(
            "usages", ascending=False
        )
        yield f"{word}: {listed((f'{row.sense} {percent(row.share)}' for row in rows.itertuples()), 4)}."
    if outcome.tags.given:
        yield (f"{outcome.tags.given:,} of the usages are in the inventory, and keep their sense from it.")


def _to_check(outcome: Outcome) -> WordList:
    tags, entries = outcome.tags, []
    doubtful = tags.table.groupby("word").doubtful.agg(["sum", "size"])
    for word in tags.tagger.examples.words:
        # Usages that may be of several parts of speech stand under the one whose sense is nearest.
        rows = doubtful.reindex([name for name, entry in tags.entries.items() if word in entry]).sum()
        summary = f"{rows['sum']:,.0f} of {count_of(int(rows['size']), 'usage')} in doubt"
        entry = WordEntry(word, summary, [*_proposed(tags, word), *_examples(tags, word)])
        entries.append((-rows["sum"] / max(rows["size"], 1), entry))
    ordered = [entry for _, entry in sorted(entries, key=lambda pair: pair[0])]
    return WordList(_HOW_TO_CORRECT, ordered, outcome.keys, is_inventory=True)


def _proposed(tags: Tags, word: str) -> list[Cluster]:
    """The least sure tags come first, unless none of them is in doubt."""
    in_doubt: list[Cluster] = []
    sure: list[Cluster] = []
    for has_sense, title in ((True, "Least sure"), (False, "None of these senses")):
        answers: list[Answer] = []
        for name in (name for name, entry in tags.entries.items() if word in entry):
            prefix = f"{word}: " if tags.entries[name][1:] else ""
            answers += [
                answer._replace(nearest=str(answer.nearest).removeprefix(prefix))
                for answer in tags.to_check[name, has_sense].shuffled()
                if str(answer.nearest).startswith(prefix)
            ]
        answers = [
            answer
            for at, answer in enumerate(answers)
            if at < _LEAST_TO_CHECK or not has_sense or answer.confidence < tags.doubt
        ]
        template = "{nearest}, with confidence {confidence:.2f}" if has_sense else "nearest to {nearest}"
        proposals = [Proposal(str(answer.nearest), template.format(**answer._asdict())) for answer in answers]
        # The download must file them under this word.
        lemma = tags.tagger.examples.words[word][0]
        usages = [replace(answer.usage, word=lemma.word, pos=lemma.pos) for answer in answers]
        if answers:
            is_sure = has_sense and all(answer.confidence >= tags.doubt for answer in answers)
            (sure if is_sure else in_doubt).append(
                Cluster(f"{title}: {count_of(len(answers), 'usage')} to check", usages, proposals=proposals)
            )
    return [*in_doubt, *sure]


def _examples(tags: Tags, word: str) -> Iterator[Cluster]:
    usages = tags.tagger.examples.words[word]
    fitted = tags.tagger.of((word,))
    vectors = dict(zip(fitted.usages, fitted.vectors, strict=True)) if fitted else {}
    for sense in sorted({usage.sense or "" for usage in usages}, key=lambda name: (not name, name)):
        examples = [usage for usage in usages if (usage.sense or "") == sense]
        rows = [vectors[usage] for usage in examples if usage in vectors][:MAX_USAGES_PER_WORD]
        tree = leaves(np.array(rows))
        # Copies, and usages with no vector, have no leaf of their own.
        examples.sort(key=lambda usage: usage not in vectors)
        tree += [(at, 0.0) for at in range(len(tree), len(examples))]
        yield Cluster(
            f"{sense or 'No sense'}: {count_of(len(examples), 'example')}", examples, sense=sense, tree=tree
        )


def _by_metadata(outcome: Outcome, number: int) -> Iterator[Block]:
    commonest = outcome.shares.groupby("word").usages.sum().sort_values(ascending=False, kind="stable").index
    for at, (column, rows) in enumerate(outcome.shares_by.groupby("column", sort=False), 1):
        words = dict(list(rows.groupby("word")))
        panels = [shares_panel(word, str(column), words[word], "value") for word in commonest[:_WORDS_DRAWN]]
        for place, panel in enumerate(panels if at == 1 or len(commonest) <= _WORDS_NAMED else (), 1):
            yield Figure(f"shares-{number}-{at}-{place}", f"{panel.title} by {column}.", [panel])
    entries = []
    for word, rows in outcome.shares_by.groupby("word"):
        tables = [Table(f"By {column}.", _wide(part)) for column, part in rows.groupby("column", sort=False)]
        entries.append(WordEntry(str(word), f"by {listed(rows.column.unique())}", [], tables))
    yield WordList("Open a word for its shares by the input's metadata.", entries)


def _wide(rows: pd.DataFrame) -> pd.DataFrame:
    senses = list(dict.fromkeys(rows.sense))
    cells = [
        f"{percent(row.share)} ({percent(row.low)} to {percent(row.high)})" if pd.notna(row.share) else ""
        for row in rows.itertuples()
    ]
    wide = pd.DataFrame(np.reshape(cells, (-1, len(senses))), columns=[f"“{sense}”" for sense in senses])
    wide.insert(0, "usages", rows.usages.to_numpy().reshape(-1, len(senses)).sum(axis=1))
    wide.insert(0, "value", list(rows.value[:: len(senses)]))
    return wide
