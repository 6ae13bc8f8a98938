"""Sense induction's scores over words, and the winner's recipe fragment."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import tomlkit

from probekit import Named, stats
from probekit.protocols import Clusterer
from probekit.study import Vectors
from probekit_plugins.experiments.common.frames import estimated, tidy

CONTEST = ["corpus", "encoder", "word_set"]
ENTRY = ["pipeline", "clusterer", "settings"]
# The paper's Table 2, which is the best trial on its development words.
_PUBLISHED = {
    "affinity-propagation": 0.316,
    "chinese-whispers": 0.457,
    "dbscan": 0.170,
    "hdbscan": 0.298,
    "mean-shift": 0.251,
}


def over_words(words: pd.DataFrame, seed: int) -> pd.DataFrame:
    """A word on which the clusterer failed counts as 0, and never as a success."""
    rows, keys = [], [*CONTEST, *ENTRY, "split"]
    for group, own in words.groupby(keys, sort=False):
        b_cubed = stats.mean(own.b_cubed.fillna(0), seed)
        rows.append(
            dict(zip(keys, group, strict=True))
            | estimated("ari", stats.mean(own.ari.fillna(0), seed))
            | {"b_cubed": b_cubed.value, "b_cubed_low": b_cubed.low, "b_cubed_high": b_cubed.high}
            | {
                "clusters": own.k.astype(float).mean(),
                "noise": own.noise.mean(),
                "failed": int(own.ari.isna().sum()),
            }
        )
    return tidy(rows, ["corpus", "encoder", "clusterer", "split", "ari", "low", "high", "words"])


def winners(scores: pd.DataFrame, words: pd.DataFrame, reference: Sequence[str], seed: int) -> pd.DataFrame:
    """Each contest's best entry on the dev words, against the reference on the test words."""
    rows = []
    for contest, dev in scores[(scores.split == "dev") & (scores.failed < scores.words)].groupby(
        CONTEST, sort=False
    ):
        entry = tuple(dev.loc[dev.ari.idxmax(), ENTRY])
        test = words[(words[CONTEST] == list(contest)).all(axis=1) & (words.split == "test")]
        by_entry = {name: own.ari.fillna(0).to_numpy() for name, own in test.groupby(ENTRY)}
        row = dict(zip([*CONTEST, *ENTRY], (*contest, *entry), strict=True))
        row |= {"dev_ari": dev.ari.max(), "test_ari": by_entry[entry].mean()}
        row["failed"] = int(test[(test[ENTRY] == list(entry)).all(axis=1)].ari.isna().sum())
        if (baseline := by_entry.get((*reference, "default"))) is not None:
            gain = stats.paired_difference(by_entry[entry], baseline, seed)
            row |= {"reference_ari": baseline.mean()} | estimated("difference", gain) | {"p": gain.p}
        rows.append(row)
    return tidy(rows, [*CONTEST, *ENTRY, "dev_ari", "test_ari", "reference_ari", "difference", "low", "high"])


def table_2(scores: pd.DataFrame, with_published: bool) -> pd.DataFrame:
    """One contest's scores, with development and test side by side."""
    rows = []
    for entry, own in scores.groupby(ENTRY, sort=False):
        dev, test = (own[own.split == split].iloc[0] for split in ("dev", "test"))
        row: dict[str, Any] = dict(zip(ENTRY, entry, strict=True))
        if with_published:
            row["published"] = (
                _PUBLISHED.get(entry[1]) if (entry[0], entry[2]) == ("paper", "tuned") else None
            )
        row |= {
            f"{name} ARI": _with_interval(part.ari, part.low, part.high)
            for name, part in (("dev", dev), ("test", test))
        }
        row["test B-cubed"] = _with_interval(test.b_cubed, test.b_cubed_low, test.b_cubed_high)
        rows.append(row | {"clusters": f"{test.clusters:.1f}".replace("nan", ""), "failed": own.failed.sum()})
    return pd.DataFrame(rows)


def _with_interval(value: float, low: float, high: float) -> str:
    return f"{value:z.2f}" + (f" ({low:z.2f} to {high:z.2f})" if pd.notna(low) else "")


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
    layers = {} if kept == list(vectors.encoder.component.layers()) else {"layers": kept}
    steps = {"transforms": inline(vectors.transforms), "experiment": {"clusterers": inline([clusterer])}}
    body = tomlkit.dumps(layers | steps)
    return f"# The best on the development words of {about}.\n{body}"
