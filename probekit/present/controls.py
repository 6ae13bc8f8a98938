"""Each result's margin over its controls."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from probekit.analysis import standings
from probekit.analysis.frames import estimated, grouped, matching, tidy
from probekit.analysis.standings import ITEM_SCORES
from probekit.present.wording import count_of, listed
from probekit.results import Block, Result, Section, Table

SHUFFLED = "shuffled labels"
_KEYS = ["corpus", "measure", "encoder"]
_RESULTS_TOLD = 4
_METHOD = (
    "Each control goes through the whole experiment, and gets its own best layer. Random weights are the "
    "same architecture, untrained. With no context, the encoder reads the word alone. Labels are shuffled "
    "wherever something is fitted to them. A margin is the score minus the control's on the same items, with "
    "p adjusted by Benjamini-Hochberg over all these rows."
)
_NO_SCORE = "it gives no score, as when every item gets the same value"
#: By the kind of control, and then by the label of the encoder that it stands in for.
Controls = Mapping[str, Mapping[str, Result]]


def with_controls(result: Result, controls: Controls, seed: int) -> Result:
    if not controls:
        return result
    if ITEM_SCORES not in result.tables:
        return _side_by_side(result, controls)
    columns = [*_KEYS, "control", "score", "control_score", "margin", "low", "high", "words", "p", "reason"]
    table = standings.with_verdicts(tidy(_margins(result.tables[ITEM_SCORES], controls, seed), columns))
    shown = table.drop(columns="p").dropna(axis=1, how="all")
    sections = [Section("Controls", [Table(_METHOD, shown, "controls")]), *result.sections]
    findings = [*result.findings, *_findings(table)]
    return replace(result, findings=findings, tables={**result.tables, "controls": table}, sections=sections)


def _margins(items: pd.DataFrame, controls: Controls, seed: int) -> Iterator[dict[str, Any]]:
    for keys, ours in grouped(items, _KEYS):
        score = standings.score_of(ours, seed).value
        for kind, by_encoder in controls.items():
            if keys["encoder"] not in by_encoder or (kind == SHUFFLED and not ours.fitted.any()):
                continue
            theirs = by_encoder[keys["encoder"]].tables.get(ITEM_SCORES, items[:0])
            theirs = matching(theirs, corpus=keys["corpus"], measure=keys["measure"])
            row = keys | {"control": kind, "score": score}
            if theirs.empty or np.isnan(control := standings.score_of(theirs, seed).value):
                yield row | {"reason": _NO_SCORE}
                continue
            margin = standings.difference(ours, theirs, seed)
            yield row | {"control_score": control} | estimated("margin", margin) | {"p": margin.p}


def _findings(table: pd.DataFrame) -> Iterator[str]:
    scored = table.dropna(subset="margin")
    results = list(grouped(scored, _KEYS))
    if len(results) > _RESULTS_TOLD:
        for keys, rows in grouped(scored.dropna(subset="p"), ["encoder"]):
            parts = (
                f"{kind} in {(own.real & (own.margin > 0)).sum()} of {count_of(len(own), 'result')}"
                for kind, own in rows.groupby("control", sort=False)
            )
            yield f"{keys['encoder']} is clearly above the control with {listed(parts)}."
        return
    for keys, rows in results:
        parts = (
            f"{row.control_score:z.2f} with {row.control} (margin {row.margin:z.2f}{_doubt(row)})"
            for row in rows.itertuples()
        )
        yield (
            f"Controls on {keys['corpus']}: {keys['measure']} is {rows.score.iloc[0]:z.2f} with "
            f"{keys['encoder']}, against {listed(parts)}."
        )


def _doubt(row: Any) -> str:
    return "" if row.real else ", which cannot be tested" if pd.isna(row.p) else ", which could be chance"


def _side_by_side(result: Result, controls: Controls) -> Result:
    """With no score against gold there is no margin, and the reader gets each control's own summary."""
    blocks: list[Block] = []
    for kind, by_encoder in controls.items():
        for label, control in by_encoder.items():
            blocks += [f"{label} with {kind}: {finding}" for finding in control.findings[:1]]
            if control.summary is not None:
                blocks.append(Table(f"The summary for {label} with {kind}.", control.summary, "control"))
    finding = "Nothing here is scored against gold, so the controls have no margin. Their results are below."
    sections = [*result.sections, Section("Controls", blocks)]
    return replace(result, findings=[*result.findings, finding], sections=sections)
