"""Chinese Whispers (Biemann, 2006), with the pruning, hubs and minimum size of Yenicelik et al. (2020)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from probekit import Clustering, Points, Range, SearchSpace, Undefined, option
from probekit.protocols import Array
from probekit_plugins.citations import cited

_MAX_HUB_SHARE = 0.6


@dataclass
class ChineseWhispers:
    cutoff: float = option(0.0, "Drop edges below the mean cosine plus this many standard deviations.")
    hubs: int = option(0, "The best connected usages to set aside, up to 60% of them.", ge=0)
    min_size: int = option(1, "Smaller clusters join their nearest larger one.", ge=1)
    passes: int = option(20, "The most passes over the graph.", ge=1)

    citations = cited("biemann2006")

    def search_space(self) -> SearchSpace:
        return {"cutoff": Range(-3.0, 3.0), "hubs": Range(0, 200), "min_size": Range(1, 50)}

    def cluster(self, points: Points, seed: int) -> Clustering:
        import networkx

        count, cosines = len(points), points.cosines
        if count < 2:
            raise Undefined("there are fewer than two usages")
        pairs = cosines[np.triu_indices(count, 1)]
        edges = (cosines >= pairs.mean() + self.cutoff * pairs.std() - 1e-12) & ~np.eye(count, dtype=bool)
        by_strength = np.argsort(-(cosines * edges).sum(axis=1), kind="stable")
        nodes = np.sort(by_strength[min(self.hubs, int(_MAX_HUB_SHARE * count)) :])
        first, second = (nodes[side] for side in np.nonzero(np.triu(edges[np.ix_(nodes, nodes)])))
        graph = networkx.empty_graph(nodes.tolist())
        graph.add_weighted_edges_from(
            zip(first.tolist(), second.tolist(), cosines[first, second].tolist(), strict=True)
        )
        labels = np.zeros(count, np.int64)
        labels[nodes] = whisper(graph, self.passes, seed)
        sizes = np.bincount(labels[nodes])
        # If no cluster is large enough, the largest takes everything.
        large = sizes >= self.min_size
        large[sizes.argmax()] = True
        kept = nodes[large[labels[nodes]]]
        # First the usages of small clusters, and then the hubs, which may follow those.
        for joining, hosts in ((np.setdiff1d(nodes, kept), kept), (np.setdiff1d(range(count), nodes), nodes)):
            labels[joining] = labels[hosts[cosines[np.ix_(joining, hosts)].argmax(axis=1)]]
        return Clustering(np.unique(labels, return_inverse=True)[1], "cosine")


def whisper(graph: Any, passes: int, seed: int) -> Array:
    """Plain Chinese Whispers on a weighted NetworkX graph: a label for each node, in the graph's order."""
    position = {node: index for index, node in enumerate(graph)}
    neighbourhoods = [
        (
            np.array([position[other] for other in edges], int),
            np.array([edge["weight"] for edge in edges.values()]),
        )
        for _, edges in graph.adjacency()
    ]
    labels, random = np.arange(len(graph)), np.random.default_rng(seed)
    for _ in range(passes):
        before = labels.copy()
        for node in random.permutation(len(graph)).tolist():
            neighbours, weights = neighbourhoods[node]
            if len(neighbours):
                heard = labels[neighbours]
                labels[node] = heard[np.bincount(heard, weights)[heard].argmax()]
        if (labels == before).all():
            break
    return labels
