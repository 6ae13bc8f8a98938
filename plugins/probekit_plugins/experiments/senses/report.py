"""The senses report."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from probekit import NOISE, Result, note
from probekit.analysis import stats
from probekit.analysis.frames import matching
from probekit.meaning import WordSenses
from probekit.meaning.entries import HOW_TO_READ, TERMS, WHY_EMPTY, entry_blocks, export_files
from probekit.meaning.induction import STABLE
from probekit.present import found_section
from probekit.present.plots import panels
from probekit.present.wording import count_of, listed, percent, prefix_for, setting_of
from probekit.readers import as_clustered
from probekit.results import Cluster, Figure, Section, WordEntry, WordList
from probekit_plugins.experiments.senses.tables import Outcome

_WORDS_NAMED = 3
_HOW_TO_EDIT = (
    "Each cluster opens with its most typical sentences. Rename, merge, split or drop senses, and move "
    "usages between them. Then download the inventory, and apply it to any text with "
    "`probekit tag TEXT --senses inventory.csv`."
)
_HOW_TO_READ = (
    "Open a word for its entry, and to edit its senses. A share's interval covers sampling error, but not "
    f"errors in the clusters. For shares to publish, correct the senses and tag with them. {HOW_TO_READ}"
)
_WHY_EMPTY = WHY_EMPTY | {
    "clusters": "No word could be clustered. The findings say why.",
    "trade_off": "No word could be clustered, or the clusterer has no threshold to vary.",
}


def result(
    tables: Mapping[str, pd.DataFrame], outcomes: Sequence[Outcome], split: float | None, seed: int
) -> Result:
    findings = []
    files: dict[str, str] = {}
    for number, outcome in enumerate(outcomes, 1):
        prefix = prefix_for(outcome.keys["corpus"], outcome.keys["encoder"], len(outcomes))
        rows = matching(tables["words"], **outcome.keys)
        findings += [prefix + finding for finding in _findings(outcome.words, rows, prefix, seed)]
        title, suffix = f"Senses induced in {outcome.keys['corpus']}", f"-{number}" if outcomes[1:] else ""
        files |= export_files(outcome.entries, title, suffix)
    caption = (
        f"The result at other values of --split; this run has {split}. A lower value gives one sense more "
        "often, and a higher one draws finer distinctions."
    )
    axis = "Share, or ARI" if tables["words"].ari.notna().any() else "Share"
    plots = panels(tables["trade_off"], "value", axis, "measure", x="threshold")
    word_lists = [_word_list(outcome, number) for number, outcome in enumerate(outcomes, 1)]
    sections = [
        Section("Senses", [_HOW_TO_EDIT, *word_lists]),
        Section("One sense or several", [Figure("trade-off", caption, plots)] if plots else []),
        found_section(tables["found"]),
    ]
    summary = _summary_table(tables["clusters"], len(outcomes) > 1)
    question = "Which senses does each word have?"
    return Result("Word senses", findings, tables, sections, summary, files, _WHY_EMPTY, TERMS, question)


def _findings(words: Mapping[str, WordSenses], rows: pd.DataFrame, prefix: str, seed: int) -> Iterator[str]:
    """`rows` are these words' in the table `words`."""
    clustered = {name: word for name, word in words.items() if word.senses}
    if len(clustered) > 1:
        yield _how_many(list(clustered.values()))
    for name in sorted(clustered, key=lambda name: -len(words[name].assigned))[:_WORDS_NAMED]:
        yield _of_word(name, words[name])
        if split := words[name].next_split:
            note(f"{prefix}Raising --split to {split.threshold} would split {name} into {split.in_brief()}.")
    if len(clustered) > _WORDS_NAMED and (unassigned := sum(map(_unassigned, clustered.values()))):
        share = unassigned / sum(word.encoded for word in clustered.values())
        yield f"{percent(share)} of the usages fit no sense, and are left unassigned."
    senses = [sense for word in words.values() for sense in word.senses]
    measured = [sense.stability for sense in senses if sense.stability is not None]
    if unstable := sum(stability < STABLE for stability in measured):
        yield f"Stability is low, under {STABLE}, for {unstable:,} of {count_of(len(measured), 'sense')}."
    if (ari := stats.mean(rows.ari, seed).within(-1, 1)).n:
        yield f"Against the gold senses of {count_of(ari.n, 'word')}, the mean ARI is {ari}."
    for reason, names in rows.groupby("reason").word:
        yield f"Not clustered, as {reason}: {listed(names)}."


def _how_many(words: Sequence[WordSenses]) -> str:
    one = sum(len(word.assigned) == 1 for word in words)
    doubtful = sum(map(_is_in_doubt, words))
    counts = {"several senses": len(words) - one - doubtful, "one sense": one}
    parts = [f"{count:,} show{'s' if count == 1 else ''} {what}" for what, count in counts.items() if count]
    if doubtful:
        parts.append(f"{doubtful:,} may have one or several")
    return f"Of {len(words):,} words, {listed(parts)}."


def _of_word(name: str, word: WordSenses) -> str:
    shows = "may have" if _is_in_doubt(word) else "shows"
    sizes = listed((sense.in_brief() for sense in word.assigned), 10)
    unassigned = f" Unassigned: {_unassigned(word):,}." if _unassigned(word) else ""
    return f"{name} {shows} {_number_of_senses(word)}. Usages: {sizes}.{unassigned}"


def _unassigned(word: WordSenses) -> int:
    return sum(len(sense.cluster.usages) for sense in word.senses if sense.number == NOISE)


def _is_in_doubt(word: WordSenses) -> bool:
    """Whether it has several senses, but only one in some resamples."""
    return bool(len(word.assigned) > 1 and word.resampled and word.resampled.fewest == 1)


def _number_of_senses(word: WordSenses) -> str:
    number = "one sense" if len(word.assigned) == 1 else f"{len(word.assigned)} senses"
    if (resampled := word.resampled) and resampled.fewest < resampled.most:
        return f"{number} ({resampled.fewest} to {resampled.most} in resamples)"
    return number


def _summary_table(clusters: pd.DataFrame, has_several_settings: bool) -> pd.DataFrame:
    shown = ["corpus", "encoder"] if has_several_settings else []
    shown += ["word", "cluster", "usages", "stability", "name"]
    shown += ["definition", "definition_confidence"]
    summary = clusters[[column for column in shown if column in clusters]]
    return summary.assign(cluster=summary.cluster.astype(object).replace(NOISE, "unassigned"))


def _word_list(outcome: Outcome, number: int) -> WordList:
    remarks = {name: _on_definitions(word) for name, word in outcome.words.items()}
    blocks = entry_blocks(outcome.entries, number, lists_all=False, remarks=remarks)
    entries = [
        WordEntry(name, _summary(word), list(map(_as_rows, word.clusters)), blocks.get(name, ()))
        for name, word in outcome.words.items()
    ]
    caption = f"{setting_of(outcome.keys['corpus'], outcome.keys['encoder'])}. {_HOW_TO_READ}"
    return WordList(caption, entries, outcome.keys, is_inventory=True)


def _as_rows(cluster: Cluster) -> Cluster:
    """The inventory records that its rows are usages of a text, and that nobody checked them."""
    return replace(cluster, usages=list(map(as_clustered, cluster.usages)))


def _on_definitions(word: WordSenses) -> dict[str, str]:
    """The model chose each definition, so an entry gives its confidence, or says why there is none."""
    remarks = {}
    for sense in word.assigned:
        if match := sense.description.match:
            chosen = f"definition chosen with confidence {match.chance:.2f}"
            remarks[sense.name] = chosen if match.is_confident else "no definition fits clearly"
    return remarks


def _summary(word: WordSenses) -> str:
    if word.reason:
        return f"not clustered: {word.reason}"
    doubt = "may have " if _is_in_doubt(word) else ""
    parts = [doubt + _number_of_senses(word), count_of(word.encoded, "usage")]
    names = [f"“{sense.name}”" for sense in word.assigned]
    if len(names) > 1:
        parts.append(", ".join(names))
    return " · ".join(parts)
