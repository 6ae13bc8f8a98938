"""Words ranked by polysemy, from usages alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import probekit
from probekit import Named, Plan, Points, ProbekitError, Result, Study, Unavailable, Undefined, option
from probekit.protocols import (
    Array,
    Clusterer,
    Corpus,
    CountsSenses,
    Found,
    HasPools,
    KnowsFrequency,
    Metric,
    Searchable,
)
from probekit.results import Cluster, WordEntry, WordList, count_of
from probekit.sampling import choose_usages
from probekit.study import MAX_USAGES_PER_WORD, Vectors, WordVectors
from probekit_plugins.experiments.common import encoders
from probekit_plugins.experiments.common.frames import tidy
from probekit_plugins.experiments.common.gathering import Gathered, describe_shortage, gather
from probekit_plugins.experiments.common.layers import typical_layer
from probekit_plugins.experiments.common.measuring import one_number
from probekit_plugins.experiments.common.pools import sense_counts, usages_in
from probekit_plugins.experiments.common.sense_space import Scale, sense_points, top_third
from probekit_plugins.experiments.common.words import clusters_of
from probekit_plugins.experiments.rank import agreement, predictor, presentation, score

_USUAL_USAGES, _LEAST_USAGES = 20, 5
_COLUMNS = [
    "corpus",
    "encoder",
    "word",
    "usages",
    "polysemy",
    "low",
    "high",
    "clusterability",
    "senses",
    "frequency",
]


@dataclass(frozen=True)
class _Details:
    gathered: Gathered
    frequencies: Mapping[str, float | None]
    counts: Mapping[str, int] | None


@dataclass(frozen=True)
class _Measured:
    row: dict[str, Any]
    clusters: Sequence[Cluster]
    features: predictor.Features | None


@dataclass
class Rank:
    words: Sequence[str] = option((), "Only these words. By default, the corpus's own.")
    usages: int | None = option(
        None,
        f"Usages of every word. Default: {_USUAL_USAGES}, or fewer if many words lack them.",
        ge=3,
        le=MAX_USAGES_PER_WORD,
    )
    reference: Named[CountsSenses] | None = option(None, "Sense counts to measure agreement with.")
    fit: bool = option(False, "Also fit a predictor on the reference counts.")
    frequencies: Named[KnowsFrequency] | None = option(
        None, "Default: counts in running text, or else wordfreq."
    )
    senses: Named[Clusterer] = option("merging", "Estimates the number of senses.")
    clusterer: Named[Clusterer] = option("agglomerative", "Makes the split whose clusterability is measured.")
    metric: Named[Metric] = option("silhouette", "Measures clusterability.")

    def __post_init__(self) -> None:
        if self.fit and not self.reference:
            raise ProbekitError(
                "A predictor needs counts to fit on. Add --reference wordnet, or --reference FILE."
            )

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[_Details]:
        searched = isinstance(corpus.component, Searchable)
        most = self.usages or _USUAL_USAGES
        found = gather(corpus, self.words, most if searched else MAX_USAGES_PER_WORD, seed)
        # Ready-made pools keep their duplicates.
        if not isinstance(corpus.component, HasPools):
            found = {word: _without_copies(hits) for word, hits in found.items()}
        size = self.usages or _common_size([len(hits.usages) for hits in found.values()])
        words = {
            word: choose_usages(hits.usages, size, seed)
            for word, hits in found.items()
            if len(hits.usages) >= size
        }
        if not words:
            raise Unavailable(describe_shortage(found, size))
        gathered = Gathered.of(corpus, found, words, size)
        notes = list(gathered.notes)
        if size < most:
            notes.append(
                f"Many words have fewer than {most} usages, so each gets {size}. --usages sets the number."
            )
        frequencies, source = self._frequencies(corpus, {word: found[word] for word in words})
        notes.append(source)
        counts = None
        if self.reference:
            counts, source = sense_counts(
                corpus, {word: usages[0] for word, usages in words.items()}, self.reference
            )
            notes.append(
                f"Reference counts are from {source}, which has {len(counts):,} of the {len(words):,} words."
            )
            if self.fit and not (len(counts) >= predictor.LEAST_WORDS and len(words) <= predictor.MOST_WORDS):
                raise ProbekitError(
                    f"A predictor needs reference counts for at least {predictor.LEAST_WORDS} words, and "
                    f"takes at most {predictor.MOST_WORDS:,} words. There are counts for {len(counts):,} of "
                    f"{len(words):,}."
                )
        details = _Details(gathered, frequencies, counts)
        return Plan(
            usages_in(words),
            details,
            compares_words=True,
            background=True,
            notes=notes,
            previews=gathered.previews,
        )

    def _frequencies(
        self, corpus: Named[Corpus], found: Mapping[str, Found]
    ) -> tuple[dict[str, float | None], str]:
        if not self.frequencies and isinstance(corpus.component, Searchable):
            return {
                word: sum(hits.forms.values()) for word, hits in found.items()
            }, "Frequency is the count in the text."
        lexicon = (self.frequencies or probekit.build("lexicon", "wordfreq")).component
        language = getattr(corpus.component, "language", None)
        try:
            source = lexicon.source(language)
        except Unavailable as error:
            if self.frequencies:
                raise
            return {}, str(error)
        frequencies = {word: lexicon.frequency(hits.usages[0].word, language) for word, hits in found.items()}
        return frequencies, f"Frequencies are from {source}."

    def run(self, studies: Sequence[Study[_Details]]) -> Result:
        rankings, measures, lists = [], [], []
        for study in studies:
            for vectors in study.encoders:
                ranking, entries = self._rank(study, vectors)
                rankings.append(ranking)
                measures += [study.keys(vectors) | row for row in agreement.measures(ranking, study.seed)]
                lists.append(
                    WordList(
                        f"{study.corpus.label}, with {vectors.label}. Open a word to read its sample.",
                        entries,
                    )
                )
        tables = {
            "ranking": pd.concat(rankings, ignore_index=True),
            "agreement": tidy(
                measures, ["corpus", "encoder", "measure", "value", "low", "high", "words", "p"]
            ),
            "words": pd.concat([study.details.gathered.table for study in studies], ignore_index=True),
        }
        return presentation.result(tables, lists)

    def _rank(self, study: Study[_Details], vectors: Vectors) -> tuple[pd.DataFrame, list[WordEntry]]:
        details, background = study.details, vectors.background().vectors
        scales = Scale.of(background), Scale.of(top_third(background))
        depths = np.array(list(encoders.depths(vectors).values()))
        # Without the lexicons, which a worker has no use for.
        light = replace(self, reference=None, frequencies=None, fit=False, words=())
        measured = vectors.map(
            partial(light._measure, scales, depths, study.seed), details.gathered.words, "Scoring"
        )
        rows = {
            word: study.keys(vectors) | {"word": word, "frequency": details.frequencies.get(word)} | own.row
            for word, own in measured.items()
        }
        if details.counts is not None:
            for word, row in rows.items():
                row["reference"] = details.counts.get(word, np.nan)
        features = {word: own.features for word, own in measured.items() if own.features}
        if self.fit:
            if sum(word in (details.counts or ()) for word in features) < predictor.LEAST_WORDS:
                raise ProbekitError(f"{vectors.label} scores too few words with reference counts to fit on.")
            frequencies, counts = (
                np.array([rows[word][key] for word in features], float) for key in ("frequency", "reference")
            )
            lemmas = [details.gathered.words[word][0].word for word in features]
            predicted = predictor.predict(list(features.values()), frequencies, lemmas, counts, study.seed)
            for word, senses, several in zip(features, *predicted, strict=True):
                rows[word] |= {"predicted_senses": senses, "predicted_polysemous": bool(several)}
        ranking = tidy(rows.values(), [*_COLUMNS, "reason"]).sort_values(
            "polysemy", ascending=False, kind="stable"
        )
        entries = [WordEntry(word, _summary(rows[word]), measured[word].clusters) for word in ranking.word]
        return ranking, entries

    def _measure(self, scales: tuple[Scale, Scale], depths: Array, seed: int, word: WordVectors) -> _Measured:
        row: dict[str, Any] = {"usages": len(word.usages)}
        clusters, features = [Cluster("Usages", word.usages)], None
        try:
            standardised = scales[0](word.vectors) if word.usages else word.vectors
            row |= dict(zip(("polysemy", "low", "high"), score.polysemy(standardised, depths), strict=True))
            features = predictor.Features.of(word.usages[0].word, word.vectors, standardised)
            raw = Points(word.vectors[:, list(word.layers).index(typical_layer(word.layers))])
            split = self.clusterer.component.cluster(raw, seed)
            row["clusterability"] = one_number(self.metric, self.metric.component.measure(raw, split))
            points = sense_points(word, scales[1])
            clustering = self.senses.component.cluster(points, seed)
            row["senses"], clusters = clustering.k, clusters_of(word.usages, points, clustering.labels)
        except Undefined as reason:
            row["reason"] = str(reason)
        return _Measured(row, clusters, features)


def _without_copies(hits: Found) -> Found:
    return Found(list({(usage.text, usage.start): usage for usage in hits.usages}.values()), hits.forms)


def _common_size(sizes: Sequence[int]) -> int:
    """The usual size, or else one that keeps two thirds of the workable words, and any that are close."""
    workable = sorted(size for size in sizes if size >= _LEAST_USAGES) or [_LEAST_USAGES]
    common = workable[len(workable) // 3]
    return (
        _USUAL_USAGES if common >= _USUAL_USAGES else min(size for size in workable if size >= 0.75 * common)
    )


def _summary(row: Mapping[str, Any]) -> str:
    if "polysemy" not in row:
        return f"no score: {row['reason']}"
    return f"polysemy {row['polysemy']:z.2f}" + (
        f" · {count_of(row['senses'], 'sense')}" if "senses" in row else ""
    )
