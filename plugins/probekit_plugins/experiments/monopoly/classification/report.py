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
        tells = "tells" if first.above_chance else "does not clearly tell"
        findings.append(
            f"On {corpus}, {encoder}'s {first.feature} {tells} {_TASKS[task]}. Its cross-validated "
            f"accuracy is {described(first, 'accuracy')}, which compares with {against}."
        )
    sound = "Repeated cross-validation, with no lemma on both sides, and scaling and layer set in the folds."
    single = (
        "The single split of Garí Soler and Apidianaki (2021), beside their Table 3 for the language and "
        "model. The published values are for their own pools and frequencies. A test set this small gives "
        "a wide interval."
    )
    plots = panels(curves, "accuracy", "Accuracy", ["encoder", "feature"], per=("corpus", "task"))
    figure = Figure("accuracy", "The cross-validated accuracy of each layer, with 95% intervals.", plots)
    shown = crossed.drop(columns=["protocol", "layer", "published", "published_layer"])
    sections = [
        Section("Cross-validated", [Table(sound, shown), figure]),
        Section(
            "The paper's split",
            [Table(single, paper.drop(columns=["protocol", "layers_chosen", "above_chance"]))],
        ),
    ]
    tables = {"classification": table, "by_layer": curves}
    summary = crossed[["corpus", "encoder", "task", "feature", "accuracy", "low", "high", "layers_chosen"]]
    question = "Can a classifier tell from a word's vectors how many senses it has?"
    return Result("Classifying words by polysemy", findings, tables, sections, summary, question=question)
