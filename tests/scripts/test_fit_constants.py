from dataclasses import replace
from pathlib import Path

import numpy as np

from probekit import Usage
from probekit.analysis import stats
from probekit.analysis.agreement import adjusted_rand
from probekit.meaning.space import INDUCER, sense_points
from probekit_plugins.clusterers.merging import Merging
from support import noise


def test_the_search_recovers_a_planted_form_effect(monkeypatch):
    """A word's form moves its vectors more than its sense does, so the whole offset should be removed."""
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts")
    from constants.search import Grid, search

    senses, forms = np.repeat([0, 1], 20), np.tile([0, 1], 20)
    usages = [Usage("bank", ("bank", "banks")[form], 0, 4 + form) for form in forms.tolist()]
    words = []
    for word in range(5):
        of_forms = 8 * noise((word, "form"), 1, 50) * (forms[:, None] - 0.5)
        words.append(noise((word, "sense"), 2, 50)[senses] + of_forms + 0.5 * noise(word, 40, 50))

    def ari(constants):
        clusterings = [
            Merging(count=2).cluster(sense_points(usages, word, 1, constants), 0) for word in words
        ]
        return stats.mean([adjusted_rand(senses, clustering.labels) for clustering in clusterings], 0)

    grids = {"form_share_removed": Grid([0.25, 0.5, 1.0, 2.0], neutral=0.0)}
    [row] = search(replace(INDUCER, form_share_removed=0.25), grids, "ARI", ari)
    assert (row["shipped"], row["derived"]) == (0.25, 1.0)
    assert row["score_derived"] > 0.9 > 0.1 > max(row["score"], row["score_without"])
