"""Scores on a development set, through a lens and a map to definitions that are fitted afresh."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import roc_auc_score

from adapter.frozen import FrozenSet
from adapter.heads import Heads, rows_by_word
from probekit.analysis.agreement import adjusted_rand
from probekit.meaning.space.lens import centred
from probekit.meaning.space.space import without_forms
from probekit.points import unit

_CUTS = np.arange(0.1, 0.95, 0.025)


def scores(data: FrozenSet, vectors: np.ndarray, heads: Heads) -> dict[str, float]:
    """Means over words.

    `auc` is for telling pairs in one sense from the rest, `ari` is by average linkage at the set's best cut,
    and `definitions` is the share of usages whose nearest definition is the right one.
    `words` counts those with several senses, which `auc` and `ari` rest on.
    """
    aucs, aris, accuracies = [], [], []
    for word, rows in rows_by_word(data).items():
        usages, own = [data.usages[row] for row in rows], vectors[rows] - heads.centre
        senses = np.array([usage.sense for usage in usages])
        if 1 < len(set(senses)) < len(senses):
            points, pairs = unit(without_forms(usages, own @ heads.lens)), np.triu_indices(len(rows), 1)
            aucs.append(roc_auc_score((senses[:, None] == senses)[pairs], (points @ points.T)[pairs]))
            tree = linkage(points, "average", "cosine")
            aris.append([adjusted_rand(senses, fcluster(tree, cut, "distance")) for cut in _CUTS])
        if word in data.definitions:
            keys, definitions = data.definitions[word]
            mapped = unit(centred(definitions, heads.mean_definition) @ heads.of_definitions)
            accuracies.append(np.mean(np.array(keys)[(own @ heads.of_usages @ mapped.T).argmax(1)] == senses))
    found = {"words": len(aucs), "auc": float(np.mean(aucs)), "ari": float(np.mean(aris, axis=0).max())}
    return found | ({"definitions": float(np.mean(accuracies))} if accuracies else {})
