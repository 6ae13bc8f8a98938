"""The sense induction report."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from probekit import Result
from probekit.results import Block, Code, Section, Table, count_of
from probekit_plugins.experiments.common.frames import described, listed, p_in_words
from probekit_plugins.experiments.induction.tables import CONTEST, table_2

_SETS_IN_WORDS = {"paper": "the paper's words", "hashed": "the hashed split"}


def result(
    tables: Mapping[str, pd.DataFrame],
    fragments: Mapping[str, str],
    examples: Sequence[Block],
    lost: Sequence[str],
) -> Result:
    scores, winners, trials = tables["induction"], tables["best"], tables["trials"]
    findings = []
    for row in winners.to_dict("records"):
        sentence = (
            f"On {row['corpus']} with {row['encoder']} and {_SETS_IN_WORDS[row['word_set']]}, the best on "
            f"the development words is {row['clusterer']} ({row['settings']} settings, pipeline "
            f"{row['pipeline']}), with an ARI of {row['dev_ari']:z.2f}. On the test words it scores "
            f"{row['test_ari']:z.2f}"
        )
        if pd.notna(row["difference"]):
            sentence += f", which is {_against_reference(row)}"
        failures = (
            f" It failed on {count_of(row['failed'], 'test word')}, scored as 0." if row["failed"] else ""
        )
        findings.append(f"{sentence}.{failures}")
    if winners.empty:
        findings.append(
            f"Every clusterer failed on every development word: {tables['words'].reason.iloc[0]}."
        )
    if lost:
        findings.append(f"Not scored, as the encoder declined too many of their usages: {listed(lost)}.")
    for clusterer, own in trials.groupby("clusterer", sort=False):
        if failed := int(own.failure.notna().sum()):
            findings.append(
                f"{failed} of {clusterer}'s {len(own)} trials failed or did not converge, and have no score."
            )
    blocks: list[Block] = [
        "ARI is 0 for chance and 1 for a perfect match with the gold senses. It is the mean over words, on "
        "labelled usages. A usage that is called noise counts as a cluster of its own, and a word on which "
        "a clusterer fails counts as 0. Settings are tuned on the development words, so only the test "
        "column is a fair estimate. The search keeps to the clusterer's own ranges, which may leave out its "
        "defaults or not suit a pipeline's scale, so a tuned row can score below its default."
    ]
    for (corpus, encoder, word_set), own in scores.groupby(CONTEST, sort=False):
        sizes = own.groupby("split").words.max()
        caption = (
            f"{corpus} with {encoder}, on {_SETS_IN_WORDS[word_set]}: {sizes['dev']} dev and "
            f"{sizes['test']} test words. The last column counts the words on which a clusterer failed."
        )
        if word_set == "paper":
            caption += (
                " The published values (the paper's Table 2) are no target: each is the best trial on the "
                "tuning words, two of which had so few labels that they scored 1."
            )
        blocks.append(Table(caption, table_2(own, word_set == "paper")))
    pasted = [
        block
        for name, text in fragments.items()
        for block in (f"{name}, to paste into a recipe:", Code(text))
    ]
    sections = [
        Section("Clusterers compared", blocks),
        Section("The best settings", pasted),
        Section("Clusters", examples),
    ]
    summary = winners[["corpus", "word_set", "pipeline", "clusterer", "dev_ari", "test_ari", "reference_ari"]]
    return Result("Sense induction", findings, tables, sections, summary, fragments)


def _against_reference(row: Any) -> str:
    significant = row["p"] < 0.05
    direction = "better than" if row["difference"] > 0 else "worse than"
    words = (
        f"{direction if significant else 'not clearly different from'} the untuned reference's "
        f"{row['reference_ari']:z.2f}: over {count_of(row['words'], 'word')}, the paired difference is "
        f"{described(row, 'difference')}"
    )
    if pd.isna(row["p"]):
        return words
    words += f", with {p_in_words(row['p'])} in a sign-flip test"
    if significant or row["low"] <= 0 <= row["high"]:
        return words
    return f"{words}. Trust the test: a bootstrap interval can be too narrow"
