"""The sense induction report."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd
import tomlkit

from probekit import Named, Result, note
from probekit.analysis.frames import grouped
from probekit.present.wording import count_of, described, listed, setting_of, with_bounds
from probekit.protocols import Clusterer
from probekit.results import Block, Code, Section, Table
from probekit.study import Vectors
from probekit_plugins.experiments.induction.measure import CONTEST, ENTRY
from probekit_plugins.experiments.induction.word_sets import LEAST_LABELLED, WordSet
from probekit_plugins.experiments.published import PUBLISHED

_TABLE_2 = PUBLISHED["yenicelik2020"]["table_2"]
_SETS_IN_WORDS = {"paper": "the words of Yenicelik et al.", "hashed": "the hashed split"}
_NO_TRIALS = "Nothing was tuned, as trials is 0 or no clusterer has a range to search."


def left_out(name: str, whole: WordSet, kept: WordSet) -> Iterator[str]:
    if not (kept.dev and kept.test):
        yield f"The word set '{name}' is left out, as it has no dev word or no test word to score."
        return
    if whole.spare:
        spare = f"{count_of(len(whole.spare), 'more eligible word')}: {listed(whole.spare)}"
        yield f"The hashed split has {count_of(len(whole.dev), 'word')} on each side, and leaves out {spare}."
    if rest := [word for word in whole.words if word not in kept.words]:
        yield f"Not scored (two senses and {LEAST_LABELLED} labelled usages are needed): {listed(rest, 20)}."


def result(
    tables: Mapping[str, pd.DataFrame], files: Mapping[str, str], examples: list[Block], lost: list[str]
) -> Result:
    scores, winners, trials = tables["induction"], tables["best"], tables["trials"]
    findings = []
    for row in winners.to_dict("records"):
        sentence = (
            f"On {setting_of(row['corpus'], row['encoder'])} ({_SETS_IN_WORDS[row['word_set']]}), the best "
            f"clusterer on the development words is {row['clusterer']} ({row['settings']} settings, pipeline "
            f"{row['pipeline']}), with an ARI of {row['dev_ari']:z.2f}. On the held-out test words it scores "
            f"{row['test_ari']:z.2f}"
        )
        if pd.notna(row["difference"]):
            sentence += _against_reference(row)
        if row["failed"]:
            sentence += f". It failed on {count_of(row['failed'], 'test word')}, scored as 0"
        findings.append(f"{sentence}.")
    if winners.empty:
        findings.append(f"Every clusterer failed on every development word: {tables['words'].reason[0]}.")
    if lost:
        note(f"Not scored, as the encoder declined too many of their usages: {listed(lost)}.")
    for clusterer, rows in trials.groupby("clusterer", sort=False):
        if failed := int(rows.failure.notna().sum()):
            note(f"{failed} of {clusterer}'s {len(rows)} trials failed or did not converge.")
    blocks: list[Block] = [
        "ARI is 0 for chance and 1 for a perfect match with the gold senses. It is the mean over words, on "
        "labelled usages. A usage that is called noise counts as a cluster of its own, and a word on which "
        "a clusterer fails counts as 0. Settings are tuned on the development words, so only the test "
        "column is a fair estimate. The search keeps to the clusterer's own ranges, which may leave out its "
        "defaults or not suit a pipeline's scale, so a tuned row can score below its default."
    ]
    for (corpus, encoder, word_set), rows in scores.groupby(CONTEST, sort=False):
        sizes = rows.groupby("split").words.max()
        caption = (
            f"{setting_of(corpus, encoder)}, on {_SETS_IN_WORDS[word_set]}: {sizes['dev']} dev and "
            f"{sizes['test']} test words. The last column counts the words on which a clusterer failed."
        )
        if word_set == "paper":
            caption += (
                " The published values (Yenicelik et al., 2020, Table 2) are not comparable: each is the "
                "best trial on the tuning words, two of which had so few labels that they scored 1."
            )
        blocks.append(Table(caption, _table_2(rows, word_set == "paper")))
    pasted = [b for name, text in files.items() for b in (f"{name}, to paste into a recipe:", Code(text))]
    summary = winners[[*CONTEST, "pipeline", "clusterer", "dev_ari", "test_ari", "reference_ari"]]
    sections = [Section("Clusterers compared", blocks), Section("The best settings", pasted)]
    sections.append(Section("Clusters", examples))
    question = "Do a word's senses form clusters, and which clusterer finds them?"
    why_empty = {"trials": _NO_TRIALS}
    return Result("Sense induction", findings, tables, sections, summary, files, why_empty, question=question)


def _against_reference(row: Any) -> str:
    reference = f"the untuned reference's {row['reference_ari']:z.2f}"
    if row["words"] < 2:
        return f", beside {reference}. One test word is too few to compare them"
    significant = row["p"] < 0.05
    p = "p < 0.001" if row["p"] < 0.001 else f"p = {row['p']:.3f}"
    direction = "better than" if row["difference"] > 0 else "worse than"
    words = (
        f", which is {direction if significant else 'not significantly different from'} {reference}. Over "
        f"{count_of(row['words'], 'word')}, the paired difference is {described(row, 'difference')}, with "
        f"{p} in a permutation test"
    )
    contradicted = not significant and (row["low"] > 0 or row["high"] < 0)
    if contradicted:
        words += ". Trust the test, which makes fewer assumptions than the confidence interval"
    return words


def _table_2(scores: pd.DataFrame, with_published: bool) -> pd.DataFrame:
    """One contest's scores, with development and test side by side."""
    rows = []
    for entry, entry_rows in grouped(scores, ENTRY):
        dev, test = (entry_rows[entry_rows.split == split].iloc[0] for split in ("dev", "test"))
        row: dict[str, Any] = dict(entry)
        if with_published:
            is_the_paper_s = entry["pipeline"] == "paper" and entry["settings"] == "tuned"
            row["published"] = _TABLE_2.get(entry["clusterer"]) if is_the_paper_s else None
        row["dev ARI"], row["test ARI"] = (with_bounds(s.ari, s.low, s.high) for s in (dev, test))
        row["test B-cubed"] = with_bounds(test.b_cubed, test.b_cubed_low, test.b_cubed_high)
        row["clusters"] = f"{test.clusters:.1f}" if pd.notna(test.clusters) else ""
        rows.append(row | {"failed": entry_rows.failed.sum()})
    return pd.DataFrame(rows)


def fragment(winner: Mapping[str, Any], vectors: Vectors, clusterer: Named[Clusterer]) -> str:
    def inline(components: Sequence[Named[Any]]) -> Any:
        array = tomlkit.array()
        for named in components:
            table = tomlkit.inline_table()
            table.update({key: value for key, value in named.spec().items() if key != "label"})
            array.append(table)
        return array.multiline(True)

    about = " ".join(f"{winner['corpus']} with {winner['encoder']} ({winner['word_set']} words)".split())
    kept = list(vectors.source_layers)
    layers = {} if kept == vectors.all_layers else {"layers": kept}
    steps = {"transforms": inline(vectors.transforms), "experiment": {"clusterers": inline([clusterer])}}
    body = tomlkit.dumps(layers | steps)
    return f"# The best on the development words of {about}.\n{body}"
