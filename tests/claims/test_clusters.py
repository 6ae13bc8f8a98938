"""Claims about senses as clusters and regions: they agree with people, are separable, or beat a reference."""

import numpy as np
import pandas as pd
import pytest

import probekit
from probekit import Judgment, Judgments
from simulated import Noisy, rates, said, tagged
from support import Given


def run(name, usages, encoder, **options):
    corpus = usages if isinstance(usages, Given) else Given(usages)
    return probekit.run({"corpora": corpus, "encoders": encoder, "experiment": {"name": name, **options}})


def words(count, usages):
    return [usage for number in range(count) for usage in tagged(f"w{number}", 2, usages)]


def rated():
    """Half the words have two senses, which people tell apart. The rest get middling ratings."""
    by_word = {f"w{number}": tagged(f"w{number}", 1 + number % 2, 6) for number in range(20)}
    corpus = Given(usage for own in by_word.values() for usage in own)
    judgments = {
        word: [
            Judgment(a.id, b.id, 3 if number % 2 == 0 else 5 if a.sense == b.sense else 1)
            for at, a in enumerate(own)
            for b in own[:at]
        ]
        for number, (word, own) in enumerate(by_word.items())
    }
    corpus.judgments = lambda: Judgments((1, 5), judgments)
    return corpus


def clusterability(encoder):
    found = run("clusterability", rated(), encoder, clusterers=["kmeans"], metrics=["silhouette"])
    [table] = (
        block.frame
        for part in found.result.sections
        for block in part.blocks
        if vars(block).get("name") == "table-4"
    )
    return {
        "follows ratings": "does best" in found.findings[0],
        "follows senses": "does best" in found.findings[1],
        "starred": "*" in "".join(table.query("From == 'this run'").to_numpy().ravel()),
    }


def test_clusters_follow_people_only_where_they_do():
    assert rates(lambda seed: clusterability(Noisy(seed, [0] * 7)), 2).are_chance()
    assert all(clusterability(Noisy(0, [0, 0, 3])).values())


@pytest.mark.parametrize(("strength", "accuracy"), [(0, 0.5), (2, 1)])
def test_senses_are_separable_only_where_they_are(strength, accuracy):
    table = run("linear-separability", words(3, 80), Noisy(0, [strength]), words=[], components=[10]).tables
    by_word = table["words"].query("protocol == 'inside-folds'")
    assert by_word.balanced_accuracy.mean() == pytest.approx(accuracy, abs=0.08)
    assert ((by_word.low > by_word.majority) == bool(strength)).all()


def induced(encoder, reference):
    options = {"trials": 0, "umap": False, "word_sets": ["hashed"], "min_usages": 20, "colours": []}
    options |= {"clusterers": ["one-cluster", "ward", "agglomerative"], "pipelines": {"plain": []}}
    return run("sense-induction", words(16, 20), encoder, reference=["plain", reference], **options).findings


def test_a_clusterer_beats_the_reference_only_where_it_does():
    assert rates(lambda seed: said(induced(Noisy(seed, [0]), "one-cluster"), "better than"), 2).are_chance()
    assert "better than" in induced(Noisy(0, [2]), "one-cluster")[0]


@pytest.mark.parametrize(("firsts", "share"), [(10, "50%"), (20, "100%")])
def test_a_bias_to_first_senses_is_set_against_even_use(firsts, share):
    usages = tagged("w", 2, 20)
    corpus = Given(usages if firsts == 10 else tagged("w", 1, 20))
    corpus.sense_numbers, corpus.sense_counts = lambda: {"w-0": 1, "w-1": 2}, lambda: {"w": 2}
    [finding] = run("sense-bias", corpus, []).findings
    assert f"{share} of 20 tagged" in finding and "would give 50%" in finding


def pairs_with_copies():
    """Each of a word's four sentences is in three pairs."""
    rows = [
        {"word": word, "text1": first.text, "text2": second.text, "label": int(first.sense == second.sense)}
        for word in ("bank", "bark", "bat")
        for at, first in enumerate(tagged(word, 2, 4))
        for second in tagged(word, 2, 4)[:at]
    ]
    pd.DataFrame(rows).to_csv("pairs.csv", index=False)
    return "pairs:pairs.csv"


def test_a_sentence_in_several_pairs_is_clustered_once():
    table = probekit.run("clusterability.toml", corpora=pairs_with_copies(), encoders=Noisy(0, [0])).tables
    assert set(table["clusterability"].usages) == {4} and table["clusterability"].silhouette.max() < 0.6
    assert len(probekit.build("corpus", "pairs:pairs.csv").component.usages()) == 12


@pytest.mark.parametrize(
    ("name", "options", "table"),
    [
        ("clusterability", {"clusterers": ["ward"], "max_words": 2}, "clusterability"),
        ("variance-by-senses", {}, "variance"),
        ("linear-separability", {"words": ["w0"], "components": [2], "min_per_sense": 5}, "words"),
        ("mono-poly", {"attested": True}, "words"),
        ("benchmark", {"spaces": {"raw": []}}, "benchmark"),
    ],
)
def test_copies_change_no_result(name, options, table):
    usages = [*words(3, 20), *(usage for number in range(3) for usage in tagged(f"m{number}", 1, 20))]

    def result(listed):
        corpus = Given(listed)
        corpus.sense_counts = lambda: {usage.word: 1 + usage.word.count("w") for usage in usages}
        return run(name, corpus, Noisy(0, [0]), **options).tables[table]

    copies = np.random.default_rng(0).choice(usages, 200)
    pd.testing.assert_frame_equal(result([*usages, *copies]), result(usages))
