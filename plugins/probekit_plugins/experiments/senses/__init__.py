"""Each word's usages, grouped into senses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import pandas as pd

from probekit import Clustering, Named, Plan, Result, Study, Unavailable, Undefined, option, stats
from probekit.points import NOISE
from probekit.protocols import Clusterer, Corpus, Searchable
from probekit.results import Cluster, WordEntry, WordList, count_of
from probekit.study import MAX_USAGES_PER_WORD, WordVectors
from probekit_plugins.experiments.common.frames import estimated, listed, tidy
from probekit_plugins.experiments.common.gathering import Gathered, describe_shortage, gather
from probekit_plugins.experiments.common.pools import usages_in
from probekit_plugins.experiments.common.sense_space import Scale, sense_points, top_third
from probekit_plugins.experiments.common.words import agreement, by_size, clusters_of
from probekit_plugins.experiments.senses import presentation
from probekit_plugins.experiments.senses.naming import Namer

_USAGES_FROM_TEXT = 100
_THRESHOLDS = (0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5)


@dataclass(frozen=True)
class _Grouped:
    row: dict[str, Any]
    clusters: Sequence[Cluster]
    #: Each usage's cluster, from 1.
    numbers: dict[Any, int] = field(default_factory=dict)
    trade_off: Sequence[dict[str, Any]] = ()


@dataclass
class Senses:
    words: Sequence[str] = option((), "Only these words. By default, the corpus's own.")
    usages: int | None = option(
        None,
        f"The most usages of a word. Default: {_USAGES_FROM_TEXT} from running text, or else all.",
        ge=3,
        le=MAX_USAGES_PER_WORD,
    )
    clusterer: Named[Clusterer] = option(
        "merging", "Its threshold, if it has one, trades one sense against many."
    )

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[Gathered]:
        searched = isinstance(corpus.component, Searchable)
        limit = self.usages or (_USAGES_FROM_TEXT if searched else MAX_USAGES_PER_WORD)
        found = gather(corpus, self.words, limit, seed)
        words = {word: hits.usages for word, hits in found.items() if hits.usages}
        if not words:
            raise Unavailable(describe_shortage(found, 1))
        gathered = Gathered.of(corpus, found, words, 1)
        cut = sum(len(hits.usages) == limit < sum(hits.forms.values()) for hits in found.values())
        notes = [
            *gathered.notes,
            *[f"For {count_of(cut, 'word')}, a seeded sample of {limit} usages is used (--usages)."]
            * bool(cut),
        ]
        return Plan(
            usages_in(words),
            gathered,
            background=True,
            allows_word_transforms=False,
            notes=notes,
            previews=gathered.previews,
        )

    def run(self, studies: Sequence[Study[Gathered]]) -> Result:
        rows: dict[str, list[dict[str, Any]]] = {"senses": [], "clusters": [], "words": [], "trade_off": []}
        lists = []
        for study in studies:
            for vectors in study.encoders:
                background = vectors.background()
                namer = Namer.of(background.usages, getattr(study.corpus.component, "language", None))
                group = partial(_group, self.clusterer, Scale.of(top_third(background.vectors)), study.seed)
                entries = []
                for word, grouped in vectors.map(group, study.details.words, "Finding senses").items():
                    keys = study.keys(vectors) | {"word": word}
                    clusters = list(_named(grouped.clusters, namer))
                    rows["words"].append(keys | grouped.row)
                    rows["trade_off"] += [keys | row for row in grouped.trade_off]
                    rows["senses"] += [
                        keys
                        | {
                            "id": u.id,
                            "cluster": grouped.numbers.get(u),
                            "text": u.text,
                            "start": u.start,
                            "end": u.end,
                        }
                        for u in study.details.words[word]
                    ]
                    rows["clusters"] += [
                        keys | _cluster_row(grouped.numbers[c.usages[0]], c)
                        for c in clusters
                        if grouped.numbers
                    ]
                    entries.append(WordEntry(word, presentation.summary(grouped.row, clusters), clusters))
                lists.append(
                    WordList(
                        f"{study.corpus.label}, with {vectors.label}. Open a word to read its senses.",
                        entries,
                    )
                )
        tables = {
            "senses": tidy(rows["senses"], ["id", "word", "cluster", "text", "start", "end"]).astype(
                {"cluster": "Int64"}
            ),
            "clusters": tidy(rows["clusters"], ["corpus", "encoder", "word", "cluster", "usages", "context"]),
            "words": tidy(rows["words"], ["corpus", "encoder", "word", "usages", "senses", "ari", "reason"]),
            "trade_off": _trade_off(
                tidy(rows["trade_off"], ["corpus", "encoder", "threshold", "senses", "ari"]), studies[0].seed
            ),
            "found": pd.concat([study.details.table for study in studies], ignore_index=True),
        }
        return presentation.result(tables, lists, self.clusterer.options.get("threshold"), studies[0].seed)


def _group(clusterer: Named[Clusterer], scale: Scale, seed: int, word: WordVectors) -> _Grouped:
    def scores(clustering: Clustering) -> dict[str, Any]:
        return {"senses": clustering.k, "noise": clustering.noise} | agreement(word.usages, clustering.labels)

    row = {"usages": len(word.usages)}
    try:
        if len(word.usages) < 3:
            raise Undefined("there are fewer than three usages")
        points = sense_points(word, scale)
        clustering = clusterer.component.cluster(points, seed)
        if not clustering.k:
            raise Undefined("the clusterer calls every usage noise")
    except Undefined as reason:
        return _Grouped(row | {"reason": str(reason)}, [Cluster("Not clustered", word.usages)])
    numbers = [NOISE if label == NOISE else int(label) + 1 for label in by_size(clustering.labels)]
    thresholds = (
        sorted({*_THRESHOLDS, clusterer.options["threshold"]}) if "threshold" in clusterer.options else []
    )
    trade_off = [
        {"threshold": t} | scores(clusterer.but(threshold=t).component.cluster(points, seed))
        for t in thresholds
    ]
    clusters = clusters_of(word.usages, points, clustering.labels)
    return _Grouped(
        row | scores(clustering), clusters, dict(zip(word.usages, numbers, strict=True)), trade_off
    )


def _named(clusters: Sequence[Cluster], namer: Namer) -> Iterator[Cluster]:
    for cluster in clusters:
        others = [usage for other in clusters if other is not cluster for usage in other.usages]
        forms = Counter(usage.form for usage in cluster.usages).most_common()
        facts = {
            "Context": ", ".join(namer.names(cluster.usages, others)),
            "Forms": listed(f"{form} ({count})" for form, count in forms),
        }
        yield replace(cluster, facts=facts)


def _cluster_row(number: int, cluster: Cluster) -> dict[str, Any]:
    facts = {name.lower(): value for name, value in cluster.facts.items()}
    return {"cluster": number, "usages": len(cluster.usages), **facts, "typical": cluster.usages[0].text}


def _trade_off(words: pd.DataFrame, seed: int) -> pd.DataFrame:
    keys = ["corpus", "encoder", "threshold"]
    rows = [
        dict(zip(keys, group, strict=True))
        | {"measure": measure}
        | estimated("value", stats.mean(values, seed))
        for group, own in words.groupby(keys, sort=False)
        for measure, values in (
            ("share of words with one sense", own.senses == 1),
            ("ARI with gold senses", own.ari),
        )
        if values.notna().any()
    ]
    return tidy(rows, [*keys, "measure", "value", "low", "high", "words"])
