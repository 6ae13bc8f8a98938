"""Table 4 of Garí Soler and Apidianaki (2021), set beside ours."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from probekit_plugins.experiments.clusterability import gold

#: The paper's columns, by the registered names of the encoder and the clusterer.
COLUMNS = {
    ("bert", "kmeans"): "BERT-REP",
    ("context2vec", "kmeans"): "c2v-REP",
    ("elmo", "kmeans"): "ELMo-REP",
    ("bert-substitutes", "kmeans"): "BERT-SUB",
    ("gold-substitutes", "kmeans"): "Gold-SUB",
    ("bert", "agglomerative"): "BERT-AGG",
    (gold.ENCODER, "agglomerative"): "Gold-AGG",
}
# Spearman's rho on 56 Usim lemmas, in the order of COLUMNS. ELMo's layers are renumbered from 0.
_PUBLISHED = {
    ("uiaa", "separability"): ("-.48* @10", "-.12", "-.24 @1", "-.03", "-.20", "-.48* @11", ""),
    ("uiaa", "variance-ratio"): (".17 @12", ".14", ".19 @1", ".09", ".34*", ".33* @12", ""),
    ("uiaa", "silhouette"): (".61* @11", ".06", ".21 @1", ".10", ".32*", ".69* @10", ".80*"),
    ("umid", "separability"): (".43* @9", "-.01", ".08 @2", ".05", ".16", ".43* @9", ""),
    ("umid", "variance-ratio"): ("-.24 @9", "-.08", "-.15 @2", "-.15", "-.24", "-.32* @5", ""),
    ("umid", "silhouette"): ("-.46* @10", ".05", "-.06 @1", "-.11", "-.38*", "-.44* @8", "-.48*"),
}
_SHORT = {"separability": "SEP", "variance-ratio": "VR", "silhouette": "SIL"}


def beside_published(
    best: pd.DataFrame, columns: Mapping[tuple[str, str], str], layered: set[str]
) -> pd.DataFrame:
    """`best` holds one corpus's best layers. `columns` names the pairs of labels that the paper has."""
    ours: dict[tuple[str, str], dict[str, str]] = {}
    for row in best.to_dict("records"):
        name = columns.get((row["encoder"], row["clusterer"]), f"{row['encoder']}, {row['clusterer']}")
        ours.setdefault((row["gold"], row["metric"]), {})[name] = _cell(row, row["encoder"] in layered)
    rows = []
    for measure in ("uiaa", "umid"):
        for metric in dict.fromkeys([*_SHORT, *best.metric]):
            start = {"Metric": _SHORT.get(metric, metric)}
            if published := _PUBLISHED.get((measure, metric)):
                cells = dict(zip(COLUMNS.values(), published, strict=True))
                rows.append({"Gold": measure.capitalize(), **start, "From": "paper", **cells})
            for name in (measure, f"{measure}-of-means"):
                if (name, metric) in ours:
                    rows.append(
                        {"Gold": name.capitalize(), **start, "From": "this run", **ours[name, metric]}
                    )
    return pd.DataFrame(rows).fillna("")


def _cell(row: Mapping[Any, Any], layered: bool) -> str:
    rho = f"{row['rho']:.2f}".replace("0.", ".", 1)
    return rho + ("*" if row["p"] < 0.05 else "") + (f" @{row['layer']}" if layered else "")
