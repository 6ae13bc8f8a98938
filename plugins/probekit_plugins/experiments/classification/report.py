"""The classification report."""

import pandas as pd

from probekit import Result
from probekit.present.plots import panels
from probekit.present.wording import described, listed
from probekit.results import Figure, Section, Table

_TASKS = {"mono-poly": "monosemous from polysemous words", "bands": "the four levels of polysemy apart"}


def result(table: pd.DataFrame, curves: pd.DataFrame) -> Result:
    crossed, paper = table[table.protocol == "cross-validated"], table[table.protocol == "paper"]
    findings = []
    for (corpus, encoder, task), rows in crossed.groupby(["corpus", "encoder", "task"], sort=False):
        first, baselines = rows.iloc[0], rows[rows.layer.isna()]
        against = listed(f"{b.accuracy:.2f} for the {b.feature} baseline" for b in baselines.itertuples())
        findings.append(
            f"On {corpus}, {encoder}'s {first.feature} tells {_TASKS[task]} with a cross-validated "
            f"accuracy of {described(first, 'accuracy')}. That compares with {against}."
        )
    sound = "Repeated cross-validation, with no lemma on both sides, and scaling and layer set in the folds."
    single = (
        "The paper's single split, beside its Table 3 for the language and model. The published values are "
        "for the authors' own pools and frequencies. A test set this small gives a wide interval."
    )
    plots = panels(curves, "accuracy", "Accuracy", ["encoder", "feature"], per=("corpus", "task"))
    figure = Figure("accuracy", "The cross-validated accuracy of each layer, with 95% intervals.", plots)
    shown = crossed.drop(columns=["protocol", "published", "published_layer"])
    sections = [
        Section("Cross-validated", [Table(sound, shown), figure]),
        Section("The paper's split", [Table(single, paper.drop(columns="protocol"))]),
    ]
    tables = {"classification": table, "by_layer": curves}
    summary = table.loc[table.feature != "majority", :"accuracy"]
    return Result("Classifying words by polysemy", findings, tables, sections, summary)
