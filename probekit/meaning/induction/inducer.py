"""Finding each word's senses among its usages, and naming them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from probekit import defaults
from probekit.analysis.agreement import with_gold
from probekit.analysis.sampling import background
from probekit.analysis.senses import by_size, require_usages
from probekit.components import Named, option
from probekit.errors import Undefined
from probekit.meaning.induction.stability import STABLE, stability
from probekit.meaning.naming import Describer, Namer, sense_name
from probekit.meaning.space import Space, SpaceOptions
from probekit.meaning.tags import Tagged, WordTags
from probekit.points import NOISE, Array, Clustering, Points
from probekit.present.clusters import clusters_of
from probekit.present.wording import listed
from probekit.protocols import Clusterer, Corpus, Words
from probekit.results import Cluster
from probekit.study import Vectors, WordVectors
from probekit.usage import Usage

_THRESHOLDS = (0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5)
#: The steps in which a threshold is raised, to find the split that it refused.
_STEP, _STEPS_AT_ONCE = 0.01, 16
#: How sure the sense of a cluster's least typical usage counts as, when examples are chosen.
_LEAST_TYPICAL = 0.6
Row = dict[str, Any]


@dataclass
class Sense:
    #: From 1 for the largest, or `NOISE` for the usages that are in no sense.
    number: int
    #: As the report shows it. Its `sense` is the name, and its most typical usages come first.
    cluster: Cluster
    #: What else is known of it, such as its stability and its definition.
    details: Row = field(default_factory=dict)


@dataclass
class WordSenses:
    #: With those that the encoder gave no vector.
    usages: Sequence[Usage]
    #: How many senses it has and how well they match any gold ones, or else the `reason` that it has none.
    summary: Row
    senses: Sequence[Sense] = ()
    #: The summary at other thresholds.
    trade_off: Sequence[Row] = ()
    #: For a word with one sense, the clusters that it would have at the threshold `summary["splits_at"]`.
    refused: Sequence[Cluster] = ()

    @property
    def clusters(self) -> list[Cluster]:
        return [sense.cluster for sense in self.senses] or [Cluster("Not clustered", self.usages)]

    @property
    def assigned(self) -> list[Sense]:
        """Without the group of usages that are in no sense."""
        return [sense for sense in self.senses if sense.number != NOISE]

    def forget_gold_scores(self) -> None:
        for row in (self.summary, *self.trade_off):
            row.pop("ari", None)
            row.pop("b_cubed", None)

    def labelled(self) -> list[Usage]:
        """The usages that are in a sense, each with its name. They make an inventory."""
        return [
            replace(usage, sense=cluster.sense)
            for cluster in self.clusters
            if cluster.sense
            for usage in cluster.usages
        ]

    def as_tags(self, word: str, count: int) -> WordTags:
        """For an entry. Clusters make the senses, so none is wrong. `count` is how often the word occurs."""
        usages = [usage for sense in self.senses for usage in sense.cluster.usages]
        sizes = [len(sense.cluster.usages) for sense in self.senses]
        # The unassigned come last, where tags have those with no sense.
        labels = np.repeat(np.arange(len(sizes)), sizes)
        tagged = Tagged(labels, np.eye(len(self.assigned) + 1)[labels], labels, np.zeros(len(labels), bool))
        typicality = np.concatenate([np.linspace(1, _LEAST_TYPICAL, size) for size in sizes])
        defined = {sense.cluster.sense: sense.details.get("definition", "") for sense in self.assigned}
        return WordTags(word, usages, list(defined), (), defined, tagged, typicality, count / len(usages))


@dataclass(kw_only=True)
class Inducer(SpaceOptions, Describer):
    """Clusters each word's usages into senses, and names them."""

    clusterer: Named[Clusterer] = option(defaults.CLUSTERER, "Its threshold trades one sense against many.")
    resamples: int = option(30, "How many resamples measure each sense's stability.", ge=0, le=1000)

    def induce(
        self, words: Words, corpus: Named[Corpus], vectors: Vectors, space: Space, seed: int
    ) -> dict[str, WordSenses]:
        language = corpus.traits.language
        found = vectors.map(
            partial(_clustered, self.clusterer, space, self.resamples, seed), words, "Finding senses"
        )
        usages_by_sense = {
            word: [sense.cluster.usages for sense in induced.assigned]
            for word, induced in found.items()
            if induced.senses
        }
        described = self.describe(usages_by_sense, vectors, space, language, seed)
        namer = Namer.of(background(corpus, seed), language)
        for word, induced in found.items():
            induced.usages = words[word]
            for sense, details in zip(induced.assigned, described.get(word, ()), strict=True):
                sense.details = details | sense.details
            _title(induced.senses, namer)
            if induced.refused:
                _show_refused(induced, namer)
        return found


def _clustered(
    clusterer: Named[Clusterer], space: Space, resamples: int, seed: int, word: WordVectors
) -> WordSenses:
    def scores(clustering: Clustering) -> Row:
        return {"senses": clustering.k, "noise": clustering.noise} | with_gold(word.usages, clustering.labels)

    def labels_of(some: Points) -> Array:
        return clusterer.component.cluster(some, seed).labels

    summary: Row = {"usages": len(word.usages)}
    try:
        require_usages(len(word.usages), clusterer)
        points = space.points(word)
        clustering, by_threshold = _clusterings(clusterer, points, seed)
        if not clustering.k:
            raise Undefined("the clusterer calls every usage noise")
    except Undefined as reason:
        return WordSenses(word.usages, summary | {"reason": str(reason)})
    summary |= scores(clustering)
    labels = by_size(clustering.labels)
    clusters = enumerate(clusters_of(word.usages, points, labels, with_trees=True), 1)
    senses = [Sense(number if number <= clustering.k else NOISE, cluster) for number, cluster in clusters]
    if resampled := stability(points, labels, labels_of, clusterer.traits.min_usages, resamples, seed):
        summary |= {"senses_low": resampled.fewest, "senses_high": resampled.most}
        # A lone sense comes back in any resample, which shows nothing.
        for label, overlap in resampled.of_cluster.items() if clustering.k > 1 else ():
            senses[label].details["stability"] = overlap
    trade_off = [{"threshold": threshold} | scores(other) for threshold, other in by_threshold.items()]
    induced = WordSenses(word.usages, summary, senses, trade_off)
    if clustering.k == 1 and by_threshold and (split := _next_split(clusterer, points, seed)):
        summary["splits_at"], finer = split
        induced.refused = clusters_of(word.usages, points, finer.labels)[: finer.k]
    return induced


def _next_split(clusterer: Named[Clusterer], points: Points, seed: int) -> tuple[float, Clustering] | None:
    """The lowest threshold that gives several clusters, and those."""
    if not (at_once := clusterer.traits.at_thresholds):
        return None
    higher = np.arange(clusterer.options["threshold"] + _STEP, 1, _STEP).round(4).tolist()
    # A few at a time, as the answer is mostly among the first.
    for start in range(0, len(higher), _STEPS_AT_ONCE):
        some = higher[start : start + _STEPS_AT_ONCE]
        for threshold, clustering in zip(some, at_once(points, seed, some), strict=True):
            if clustering.k > 1:
                return threshold, clustering
    return None


def _clusterings(
    clusterer: Named[Clusterer], points: Points, seed: int
) -> tuple[Clustering, dict[float, Clustering]]:
    """With the clusterer's own threshold, and with some others."""
    if "threshold" not in clusterer.options or clusterer.options.get("count"):
        return clusterer.component.cluster(points, seed), {}
    chosen = clusterer.options["threshold"]
    thresholds = sorted({*_THRESHOLDS, chosen})
    if at_once := clusterer.traits.at_thresholds:
        clusterings = at_once(points, seed, thresholds)
    else:
        clusterings = [clusterer.but(threshold=value).component.cluster(points, seed) for value in thresholds]
    by_threshold = dict(zip(thresholds, clusterings, strict=True))
    return by_threshold[chosen], by_threshold


def _title(senses: Sequence[Sense], namer: Namer) -> None:
    taken: list[str] = []
    for sense, facts in zip(senses, namer.facts([sense.cluster for sense in senses]), strict=True):
        best_words = sense.details.get("name") or facts["Context"]
        taken.append(name := "" if sense.number == NOISE else sense_name(best_words, sense.number, taken))
        title = f"{sense.cluster.title} · {name}" if name else sense.cluster.title
        sense.cluster = replace(sense.cluster, title=title, facts=_shown(sense.details) | facts, sense=name)


def _show_refused(word: WordSenses, namer: Namer) -> None:
    parts = []
    for cluster, facts in zip(word.refused, namer.facts(word.refused), strict=True):
        context = ", ".join(facts["Context"].split(", ")[:3])
        parts.append(f"{len(cluster.usages)} (near {context})" if context else f"{len(cluster.usages)}")
    word.summary["split_into"] = listed(parts, 10)
    lone = word.senses[0]
    nearest = f"With --split {word.summary['splits_at']}, it parts into {word.summary['split_into']}"
    lone.cluster = replace(lone.cluster, facts={**lone.cluster.facts, "Nearest split": nearest})


def _shown(details: Mapping[str, Any]) -> dict[str, str]:
    facts = {"Name": details.get("name", "")}
    if details.get("definition"):
        about = f"{details['definition_key']}, with confidence {details['definition_confidence']:.2f}"
        facts["Definition"] = f"{details['definition']} ({about})"
    elif "definition_confidence" in details:
        facts["Definition"] = "None of the dictionary's fits clearly enough to be given."
    if "stability" in details:
        doubt = "" if details["stability"] >= STABLE else ", which is low: it may be no sense of its own"
        facts["Stability"] = f"{details['stability']:.2f}{doubt}"
    return facts
