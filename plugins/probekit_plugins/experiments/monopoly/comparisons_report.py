"""The part of a report that compares encoders."""

from dataclasses import replace

import pandas as pd

from probekit.present.plots import panels
from probekit.present.wording import listed
from probekit.results import Figure, Result, Section, Table
from probekit_plugins.experiments.monopoly.comparisons import ALPHA


def with_comparison(result: Result, comparison: pd.DataFrame, has_findings: bool = True) -> Result:
    """Adds findings, a section and the table `comparison`, unless there is only one encoder."""
    if comparison.empty:
        return result
    pairs = comparison.groupby(["corpus", "measure", "first", "second"], sort=False)
    judged = [(*key[:2], _verdict(rows, *key[2:])) for key, rows in pairs]
    verdicts = pd.DataFrame(judged, columns=["corpus", "measure", "verdict"])
    plotted = comparison.assign(pair=comparison["first"] + " minus " + comparison["second"])
    plots = panels(plotted, "difference", "Difference", "pair", x="relative_depth", per=("corpus", "measure"))
    caption = "Paired differences over the same words, with 95% intervals. Depth 1 is a model's last layer."
    method = f"Differences that are real: Benjamini-Hochberg at {ALPHA} over each corpus and measure."
    section = Section(
        "Encoders compared, depth by depth", [Figure("encoders", caption, plots), Table(method, verdicts)]
    )
    first_verdicts = verdicts[(verdicts.measure == verdicts.measure[0]) & has_findings].itertuples()
    findings = [
        *result.findings,
        *(f"On {row.corpus}, in {row.measure}: {row.verdict}." for row in first_verdicts),
    ]
    tables = {**result.tables, "comparison": comparison}
    return replace(result, findings=findings, tables=tables, sections=[*result.sections, section])


def _verdict(rows: pd.DataFrame, first: str, second: str) -> str:
    if rows.p.isna().all():
        return f"there are too few words to compare {first} and {second}"
    real = rows.difference[rows.real]
    wins = ((first, second, (real > 0).sum()), (second, first, (real < 0).sum()))
    parts = [f"{a} is significantly above {b} at {n} of {len(rows)} depths" for a, b, n in wins if n]
    return listed(parts) or f"no difference between {first} and {second} is beyond chance"
