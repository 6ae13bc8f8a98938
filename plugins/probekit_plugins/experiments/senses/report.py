"""The senses report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from probekit import Result, note
from probekit.analysis import stats
from probekit.analysis.frames import matching, stacked
from probekit.meaning import Entries, WordSenses
from probekit.meaning.entries import articles, exports
from probekit.meaning.induction import STABLE
from probekit.points import NOISE
from probekit.present import found
from probekit.present.plots import panels
from probekit.present.wording import count_of, listed, percent, prefix_for
from probekit.results import Figure, Meaning, Section, WordEntry, WordList

Tables = Mapping[str, pd.DataFrame]
_WORDS_NAMED = 3
_HOW_TO_EDIT = (
    "Each cluster opens with its most typical sentences. Rename, merge, split or drop senses, and move "
    "usages between them. Then download the inventory, and apply it to any text with "
    "`probekit tag TEXT --senses inventory.csv`."
)
_HOW_TO_READ = (
    "A share's interval allows for the number of usages, and takes the clusters as they are. For shares to "
    f"publish, correct the senses and tag with them. {articles.HOW_TO_READ}"
)
_WHY_EMPTY = articles.WHY_EMPTY | {
    "clusters": "No word could be clustered. The findings say why.",
    "trade_off": "No word could be clustered, or the clusterer has no threshold to vary.",
}


@dataclass(frozen=True)
class Outcome:
    keys: Mapping[str, str]
    words: Mapping[str, WordSenses]
    entries: Entries


def _word_list(outcome: Outcome, number: int) -> WordList:
    blocks = articles.blocks(outcome.entries, number, lists_all=False)
    entries = [
        WordEntry(word, _summary(induced), induced.clusters, _with_confidence(blocks.get(word, ()), induced))
        for word, induced in outcome.words.items()
    ]
    caption = "{corpus}, with {encoder}. Open a word for its entry, and to edit its senses.".format(
        **outcome.keys
    )
    return WordList(f"{caption} {_HOW_TO_READ}", entries, outcome.keys, is_inventory=True)


def _with_confidence(blocks: Sequence[Any], word: WordSenses) -> list[Any]:
    """A definition was chosen by the model, so an entry says how surely, or why it has none."""
    remarks = {}
    for sense in word.assigned:
        if sense.details.get("definition"):
            remarks[sense.cluster.sense] = (
                f"definition chosen with confidence {sense.details['definition_confidence']:.2f}"
            )
        elif "definition_confidence" in sense.details:
            remarks[sense.cluster.sense] = "no definition fits clearly"
    return [
        replace(block, figures=f"{block.figures} · {remarks[block.name]}")
        if isinstance(block, Meaning) and block.name in remarks
        else block
        for block in blocks
    ]


def _summary(word: WordSenses) -> str:
    if "senses" not in word.summary:
        return f"not clustered: {word.summary['reason']}"
    names = [name.split(", ")[0] for c in word.clusters if (name := c.facts["Name"] or c.facts["Context"])]
    parts = [_senses(word.summary), count_of(word.summary["usages"], "usage")]
    return " · ".join([*parts, ", ".join(f"“{name}”" for name in names)] if len(names) > 1 else parts)


def _senses(row: Mapping[str, Any]) -> str:
    count, low, high = (row.get(key, 0) for key in ("senses", "senses_low", "senses_high"))
    spread = f" ({low:.0f} to {high:.0f} in resamples)" if low < high else ""
    return ("one sense" if count == 1 else f"{count} senses") + spread


def _cluster(row: Mapping[str, Any]) -> str:
    name, context = (", ".join(str(row.get(key, "")).split(", ")[:3]) for key in ("name", "context"))
    return f"{row['usages']}" + (f" ({name})" if name else f" (near {context})" if context else "")


def _is_in_doubt(row: Mapping[str, Any]) -> bool:
    """Whether it has several senses, and yet only one in some resamples."""
    return bool(row["senses"] > 1 and row.get("senses_low") == 1)


def _how_many(rows: Sequence[Mapping[str, Any]]) -> str:
    one, doubtful = sum(row["senses"] == 1 for row in rows), sum(map(_is_in_doubt, rows))
    counts = {"several senses": len(rows) - one - doubtful, "one sense": one}
    parts = [f"{count:,} show{'s' if count == 1 else ''} {what}" for what, count in counts.items() if count]
    parts += [f"{doubtful:,} may have one or several"] if doubtful else []
    return f"Of {len(rows):,} words, {listed(parts)}."


def result(tables: Tables, outcomes: Sequence[Outcome], split: float | None, seed: int) -> Result:
    words, clusters = tables["words"], tables["clusters"]
    findings = []
    groups = words.groupby(["corpus", "encoder"], sort=False)
    for (corpus, encoder), rows in groups:
        prefix = prefix_for(corpus, encoder, len(groups))
        done = rows.dropna(subset="senses").sort_values("senses", ascending=False, kind="stable")
        senses = matching(clusters, corpus=corpus, encoder=encoder)
        if len(done) > 1:
            findings.append(prefix + _how_many(_records(done)))
        for row in _records(done.head(_WORDS_NAMED)):
            parts = map(_cluster, _records(senses[(senses.word == row["word"]) & (senses.cluster != NOISE)]))
            shows = "may have" if _is_in_doubt(row) else "shows"
            sentences = [f"{prefix}{row['word']} {shows} {_senses(row)}. Usages: {listed(parts, 10)}."]
            if row["noise"]:
                sentences.append(f"Unassigned: {round(row['noise'] * row['usages']):,}.")
            if "splits_at" in row:
                note(
                    f"{prefix}Raising --split to {row['splits_at']} would part {row['word']} into "
                    f"{row['split_into']}."
                )
            findings.append(" ".join(sentences))
        if len(done) > _WORDS_NAMED and done.noise.any():
            share = (done.noise * done.usages).sum() / done.usages.sum()
            findings.append(f"{prefix}{percent(share)} of the usages fit no sense, and are left unassigned.")
        if "stability" in senses and (unstable := int((senses.stability < STABLE).sum())):
            findings.append(
                f"{prefix}{unstable:,} of {count_of(int(senses.stability.count()), 'sense')} did not come "
                f"back well in resamples of the usages, with a stability under {STABLE}."
            )
        if (ari := stats.mean(rows.ari, seed).within(-1, 1)).n:
            findings.append(
                f"{prefix}Against the input's own senses of {count_of(ari.n, 'word')}, the mean ARI is {ari}."
            )
        findings += [
            f"{prefix}Not clustered, as {why}: {listed(names)}." for why, names in rows.groupby("reason").word
        ]
    caption = (
        f"What other values of --split would give; this run has {split}. Lower answers 'one sense' more "
        "often, and higher draws finer distinctions."
    )
    axis = "Share, or ARI" if any("ARI" in measure for measure in tables["trade_off"].measure) else "Share"
    plots = panels(tables["trade_off"], "value", axis, "measure", x="threshold")
    sections = [
        Section(
            "Senses", [_HOW_TO_EDIT, *(_word_list(outcome, at) for at, outcome in enumerate(outcomes, 1))]
        ),
        Section("One sense or several", [Figure("trade-off", caption, plots)] if plots else []),
        found.section(tables["found"]),
    ]
    shown = [*(["corpus", "encoder"] if len(groups) > 1 else []), "word", "cluster", "usages"]
    optional = (
        "stability",
        "name" if "name" in clusters else "context",
        "definition",
        "definition_confidence",
    )
    summary = clusters[[*shown, *(column for column in optional if column in clusters)]]
    summary = summary.assign(cluster=summary.cluster.astype(object).replace(NOISE, "unassigned"))
    tables = {**tables, **_entry_tables(outcomes)}
    files: dict[str, str] = {}
    for number, outcome in enumerate(outcomes, 1):
        title, suffix = f"Senses induced in {outcome.keys['corpus']}", f"-{number}" if outcomes[1:] else ""
        files |= exports.files(outcome.entries, title, True, suffix)
    return Result(
        "Word senses",
        findings,
        tables,
        sections,
        summary,
        files,
        _WHY_EMPTY,
        articles.TERMS,
        "Which senses does each word have?",
    )


def _entry_tables(outcomes: Sequence[Outcome]) -> Tables:
    parts = [(outcome.keys, outcome.entries.tables()) for outcome in outcomes]
    return {name: stacked(tables[name].assign(**keys) for keys, tables in parts) for name in parts[0][1]}


def _records(frame: pd.DataFrame) -> list[dict[Any, Any]]:
    """Rows without their empty cells."""
    return [{key: cell for key, cell in row.items() if pd.notna(cell)} for row in frame.to_dict("records")]
