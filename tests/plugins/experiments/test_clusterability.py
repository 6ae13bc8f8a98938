from itertools import combinations

import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import silhouette_score

import probekit
from probekit import Judgment, Judgments, Undefined
from probekit_plugins.experiments.clusterability import correlate, gold
from support import Given, Oracle, marked, noise, two_sense_word

pytestmark = pytest.mark.usefixtures("undrawn_figures")


@pytest.mark.paper
def test_real_bert_on_usim(shared, downloaded):
    tables = probekit.run("clusterability.toml", corpora="usim", encoders=downloaded("bert")).tables
    rho = tables["correlations"].query(
        "encoder == 'bert' and clusterer == 'agglomerative' and metric == 'silhouette'"
    )
    assert set(rho.gold) == {"umid-of-means"} and set(rho.words) == {26}
    assert list(rho.set_index("layer").rho[[8, 10]]) == pytest.approx([-0.614, -0.491], abs=0.01)
    assert tables["gold"].uiaa.isna().all() and tables["gold"].reason.str.contains("unavailable").all()


def test_words_with_no_score_give_a_reason_and_the_rest_go_on():
    # The oracle reads only where a target starts.
    alike = [probekit.Usage("old", "The same old line.", 9, end) for end in (10, 11, 12)]
    copies, pair = [marked("The same «new» line.")] * 10, two_sense_word("null", 1)
    run = probekit.run(
        "clusterability.toml",
        corpora=Given(alike + copies + pair + two_sense_word()),
        encoders=Oracle(),
        out="out",
    )
    top = run.tables["clusterability"].query("layer == 3 and clusterer == 'kmeans'").set_index("word")
    assert (top.k["bank"], top.ari["bank"]) == (2, 1) and top.silhouette[["old", "null"]].isna().all()
    assert "same vector" in top.reason["old"] and "fewer than three" in top.reason["null"]
    assert top.usages["new"] == 1


def test_the_sample_says_that_it_favours_words_with_several_senses():
    mono = [marked(f"A «m{word}» number {n}.", sense="one") for word in range(20) for n in range(12)]
    corpus = Given(mono + two_sense_word("bank") + two_sense_word("cell"))
    for favoured in (True, False):
        settings = {"experiment.max_words": 2, "experiment.polysemous_first": favoured}
        run = probekit.run("clusterability.toml", corpora=corpus, encoders=Oracle(), set=settings)
        assert (set(run.tables["clusterability"].word) == {"bank", "cell"}) == favoured
        assert ("several tagged senses come first" in run.record["corpora"]["Given"]["notes"][0]) == favoured


class Judged(Given):
    def __init__(self):
        words = {f"w{number}": two_sense_word(f"w{number}", 3) for number in range(12)}
        super().__init__(usage for usages in words.values() for usage in usages)
        self.by_word = {
            word: [
                Judgment(
                    a.id,
                    b.id,
                    int(
                        np.clip(
                            (5 if a.sense == b.sense else 1) + blur * noise((word, a.id, b.id, who), 1)[0],
                            1,
                            5,
                        )
                        + 0.5
                    ),
                    who,
                )
                for a, b in combinations(usages, 2)
                for who in "xyz"
            ]
            for blur, (word, usages) in zip(np.linspace(0.5, 3, 12), words.items(), strict=True)
        }

    def judgments(self):
        return Judgments((1, 5), self.by_word)


def test_single_judgments_give_uiaa_umid_and_gold_agg():
    corpus = Judged()
    tables = probekit.run("clusterability.toml", corpora=corpus, encoders=Oracle(), out="out").tables
    ratings = np.array([judgment.rating for judgment in corpus.by_word["w5"]]).reshape(-1, 3)
    measures = tables["gold"].set_index("word")
    assert measures.uiaa["w5"] == pytest.approx(spearmanr(ratings).statistic[np.triu_indices(3, 1)].mean())
    assert measures.umid["w5"] == pytest.approx(np.isin(ratings, [2, 3, 4]).mean())
    distances = np.zeros((6, 6))
    distances[np.triu_indices(6, 1)] = 5 - ratings.mean(axis=1)
    distances += distances.T
    cuts = [
        AgglomerativeClustering(k, metric="precomputed", linkage="average").fit_predict(distances)
        for k in range(2, 6)
    ]
    scores = tables["clusterability"].query("encoder == 'gold'").set_index("word")
    assert scores.silhouette["w5"] == pytest.approx(
        max(silhouette_score(distances, cut, metric="precomputed") for cut in cuts)
    )
    row = tables["correlations"].query("encoder == 'gold' and gold == 'uiaa'").squeeze()
    assert (row.rho, row.p) == pytest.approx(tuple(spearmanr(scores.silhouette, measures.uiaa[scores.index])))
    assert row.low < row.rho <= row.high and row.rho > 0.5


def test_a_lone_missing_pair_is_filled_and_a_sparse_graph_is_not():
    usages = two_sense_word(each=2)
    judgments = [
        Judgment(a.id, b.id, rating)
        for (a, b), rating in zip(combinations(usages, 2), [5, 1, 2, 3, 4], strict=False)
    ]
    assert gold.distances(usages, judgments, (1, 5))[2, 3] == 5 - 3
    with pytest.raises(Undefined, match="too few"):
        gold.distances(usages, judgments[:4], (1, 5))


def test_the_best_of_many_random_layers_is_seen_through():
    held_out, p_values, raw = [], [], []
    for trial in range(6):
        matrix, truth = noise(trial, 12, 40), noise(f"truth{trial}", 40)
        raw.append(max(spearmanr(layer, truth).statistic for layer in matrix))
        sound = correlate._after_choosing(matrix, truth, 1, {"rho": raw[-1]}, 0)
        held_out.append(sound["rho_held_out"])
        p_values.append(sound["p_corrected"])
    assert np.mean(raw) > 0.2 and abs(np.mean(held_out)) < 0.1 and np.median(p_values) > 0.3
