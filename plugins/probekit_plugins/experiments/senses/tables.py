"""The tables of all words' senses."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from probekit.analysis import stats
from probekit.analysis.frames import estimated, grouped, source_of, tidy, with_metadata
from probekit.meaning import WordSenses

USAGE_COLUMNS = ["id", "word", "cluster", "text", "start", "end", "corpus", "encoder", "sense", "source"]
_KEYS = ["corpus", "encoder", "word"]
#: Each word's senses, with the cells that open its rows.
Results = Sequence[tuple[dict[str, Any], WordSenses]]


def tables(results: Results, seed: int) -> dict[str, pd.DataFrame]:
    words = (keys | word.summary for keys, word in results)
    tried = (keys | row for keys, word in results for row in word.trade_off)
    return {
        "senses": _usages(results),
        "clusters": _clusters(results),
        "words": tidy(words, [*_KEYS, "usages", "senses", "ari", "reason"]),
        "trade_off": _trade_off(tidy(tried, [*_KEYS, "threshold", "senses", "ari"]), seed),
    }


def _usages(results: Results) -> pd.DataFrame:
    rows = []
    for keys, word in results:
        sense_of = {usage: sense for sense in word.senses for usage in sense.cluster.usages}
        for usage in word.usages:
            row = {"id": usage.id, "text": usage.text, "start": usage.start, "end": usage.end}
            if sense := sense_of.get(usage):
                row |= {"cluster": sense.number, "sense": sense.cluster.sense or None}
            rows.append(keys | row | {"source": source_of(usage)})
    table = tidy(rows, USAGE_COLUMNS).astype({"cluster": "Int64"})
    return with_metadata(table, [usage for _, word in results for usage in word.usages], has_source=True)


def _clusters(results: Results) -> pd.DataFrame:
    rows = []
    for keys, word in results:
        for sense in word.senses:
            cluster = sense.cluster
            row = {
                "cluster": sense.number,
                "usages": len(cluster.usages),
                "context": cluster.facts["Context"],
            }
            row |= {"forms": cluster.facts["Forms"], "typical": cluster.usages[0].text}
            rows.append(keys | row | {"sense": cluster.sense or None} | sense.details)
    return tidy(rows, [*_KEYS, "cluster", "usages", "context"])


def _trade_off(words: pd.DataFrame, seed: int) -> pd.DataFrame:
    keys, rows = ["corpus", "encoder", "threshold"], []
    for key, group in grouped(words, keys):
        estimates = {
            "share of words with one sense": stats.share(group.senses == 1, seed),
            "ARI with gold senses": stats.mean(group.ari, seed).within(-1, 1),
        }
        rows += [
            key | {"measure": name} | estimated("value", value)
            for name, value in estimates.items()
            if value.n
        ]
    return tidy(rows, [*keys, "measure", "value", "low", "high", "words"])
