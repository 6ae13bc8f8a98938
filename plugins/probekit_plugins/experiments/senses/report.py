"""The senses report."""

from collections.abc import Mapping, Sequence

import pandas as pd

from probekit import Result
from probekit.analysis import stats
from probekit.analysis.frames import matching
from probekit.points import NOISE
from probekit.present import found
from probekit.present.plots import panels
from probekit.present.wording import count_of, listed
from probekit.results import Figure, Section, WordEntry, WordList
from probekit_plugins.experiments.senses.measure import Grouped

Tables = Mapping[str, pd.DataFrame]
_WORDS_TOLD = 3


def word_list(about: str, words: Mapping[str, Grouped]) -> WordList:
    entries = [WordEntry(word, _summary(own), own.clusters) for word, own in words.items()]
    return WordList(f"{about}. Open a word to read its senses.", entries)


def _summary(word: Grouped) -> str:
    if "senses" not in word.row:
        return f"not clustered: {word.row['reason']}"
    names = [c.facts["Context"].split(", ")[0] for c in word.clusters if c.facts["Context"]]
    parts = [_senses(word.row["senses"]), count_of(word.row["usages"], "usage")]
    return " · ".join([*parts, " / ".join(names)] if len(names) > 1 else parts)


def _senses(count: int) -> str:
    return "one sense" if count == 1 else f"{count} senses"


def result(
    tables: Tables, lists: Sequence[WordList], warnings: Sequence[str], split: float | None, seed: int
) -> Result:
    words, clusters = tables["words"], tables["clusters"]
    findings = list(dict.fromkeys(warnings))
    groups = words.groupby(["corpus", "encoder"], sort=False)
    for (corpus, encoder), rows in groups:
        prefix = f"{corpus}, {encoder}: " if len(groups) > 1 else ""
        done = rows.dropna(subset="senses").sort_values("senses", ascending=False, kind="stable")
        own = matching(clusters, corpus=corpus, encoder=encoder)
        if len(done) > 1:
            one = int((done.senses == 1).sum())
            findings.append(
                f"{prefix}Of {len(done):,} words, {one:,} show one sense, and {len(done) - one:,} several."
            )
        for row in done.head(_WORDS_TOLD).itertuples():
            parts = [
                f"{c.usages}" + (f" (near {', '.join(c.context.split(', ')[:3])})" if c.context else "")
                for c in own[(own.word == row.word) & (own.cluster != NOISE)].itertuples()
            ]
            senses = _senses(row.senses)
            noise = f" {row.noise:.0%} of its usages are in no cluster." if row.noise else ""
            findings.append(f"{prefix}{row.word} shows {senses}, with {listed(parts, 10)} usages.{noise}")
        if (ari := stats.mean(rows.ari, seed).within(-1, 1)).n:
            findings.append(
                f"{prefix}Against the gold senses of {count_of(ari.n, 'word')}, the mean ARI is {ari}."
            )
        findings += [
            f"{prefix}Not clustered, as {why}: {listed(names)}." for why, names in rows.groupby("reason").word
        ]
    caption = (
        f"What other values of --split would give; this run has {split}. Lower answers 'one sense' more "
        "often, and higher draws finer distinctions. The default was chosen with English BERT, so check it "
        "for another model."
    )
    plots = panels(tables["trade_off"], "value", "Share, or ARI", "measure", x="threshold")
    sections = [
        Section("Senses", ["Each cluster opens with its most typical sentences.", *lists]),
        Section("One sense or several", [Figure("trade-off", caption, plots)] if plots else []),
        found.section(tables["found"]),
    ]
    shown = [*(["corpus", "encoder"] if len(groups) > 1 else []), "word", "cluster", "usages", "context"]
    return Result("Word senses", findings, tables, sections, clusters[shown])
