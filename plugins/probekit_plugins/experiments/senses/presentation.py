"""The senses report."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from probekit import Result, stats
from probekit.points import NOISE
from probekit.results import Cluster, Figure, Section, Table, WordList, count_of
from probekit_plugins.experiments.common.frames import listed, panels

_WORDS_TOLD = 3


def summary(row: Mapping[str, Any], clusters: Sequence[Cluster]) -> str:
    if "senses" not in row:
        return f"not clustered: {row['reason']}"
    names = [cluster.facts["Context"].split(", ")[0] for cluster in clusters if cluster.facts["Context"]]
    parts = [
        "one sense" if row["senses"] == 1 else count_of(row["senses"], "sense"),
        count_of(row["usages"], "usage"),
    ]
    return " · ".join([*parts, *([" / ".join(names)] if len(names) > 1 else [])])


def result(
    tables: Mapping[str, pd.DataFrame], lists: Sequence[WordList], threshold: float | None, seed: int
) -> Result:
    words, clusters = tables["words"], tables["clusters"]
    findings = []
    groups = words.groupby(["corpus", "encoder"], sort=False)
    for (corpus, encoder), rows in groups:
        prefix = f"{corpus}, {encoder}: " if len(groups) > 1 else ""
        done = rows.dropna(subset="senses").sort_values("senses", ascending=False, kind="stable")
        own = clusters[(clusters.corpus == corpus) & (clusters.encoder == encoder)]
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
            senses = "one sense" if row.senses == 1 else f"{row.senses} senses"
            noise = f" {row.noise:.0%} of its usages are in no cluster." if row.noise else ""
            findings.append(f"{prefix}{row.word} shows {senses}, with {listed(parts, 10)} usages.{noise}")
        if (ari := stats.mean(rows.ari, seed)).n:
            findings.append(
                f"{prefix}Against the gold senses of {count_of(ari.n, 'word')}, the mean ARI is {ari}."
            )
        findings += [
            f"{prefix}Not clustered, as {why}: {listed(names)}." for why, names in rows.groupby("reason").word
        ]
    caption = (
        f"What other values of --split would give; this run has {threshold}. Lower answers 'one sense' more "
        "often, and higher draws finer distinctions. The default was chosen with English BERT, so check it "
        "for another model."
    )
    plots = panels(tables["trade_off"], "value", "Share, or ARI", "measure", x="threshold")
    sections = [
        Section("Senses", ["Each cluster opens with its most typical sentences.", *lists]),
        Section("One sense or several", [Figure("trade-off", caption, plots)] if plots else []),
        Section(
            "What was found",
            [Table("Every word that was looked for.", tables["found"].drop(columns="corpus"))],
        ),
    ]
    shown = [*(["corpus", "encoder"] if len(groups) > 1 else []), "word", "cluster", "usages", "context"]
    return Result("Word senses", findings, tables, sections, clusters[shown])
