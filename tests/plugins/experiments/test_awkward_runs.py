"""Runs that could end in a misleading number or sentence."""

import tomllib

import pytest

import probekit
from probekit import Encoded, ProbekitError
from support import Bag, Given, Oracle, marked, two_sense_word

MONO = [marked(f"A «m{word}» number {n}.", sense=f"m{word}") for word in range(4) for n in range(12)]
POLY = [usage for word in range(4) for usage in two_sense_word(f"p{word}", 25)]


class Declining(Oracle):
    def __init__(self, declines):
        super().__init__()
        self.declines = declines

    def encode(self, usages, runtime):
        return Encoded(
            super().encode(usages, runtime), {i: "no" for i, u in enumerate(usages) if self.declines(u)}
        )


def run(name, corpus="semcor-sample", encoders=None, transforms=(), **options):
    experiment = {"name": name, **options}
    recipe = {
        "corpora": corpus,
        "encoders": encoders or Oracle(),
        "transforms": transforms,
        "experiment": experiment,
    }
    return probekit.run(recipe, out="out")


@pytest.mark.parametrize(
    "name",
    [
        "mono-poly",
        "polysemy-bands",
        "frequency-pos",
        "classification",
        "variance-by-senses",
        "linear-separability",
        "senses",
    ],
)
def test_a_transform_that_erases_what_is_measured_is_refused(name):
    with pytest.raises(ProbekitError, match="fitted per word"):
        run(name, transforms=["standardise"])


def test_averaging_gets_the_layers_that_it_needs():
    assert set(
        run("variance-by-senses", transforms=["average-layers:2"], max_words=5).tables["variance"].layer
    ) == {"2 to 3"}


def test_an_empty_band_is_not_a_negative_result():
    findings = " ".join(run("polysemy-bands", Given(MONO + POLY), [Oracle(), Bag()], attested=True).findings)
    assert "cannot be checked" in findings and "too few words to test low against mid" in findings
    assert "It cannot be tested" in findings and "no layer" not in findings


def test_a_metric_that_runs_the_other_way():
    assert (
        "mono is significantly below poly-rand at layers 1 to 3"
        in run("mono-poly", metric="variance").findings[1]
    )


def test_one_word_s_perfect_match_is_not_chance():
    finding = run("clusterability", Given(two_sense_word())).findings[0]
    assert "1.00 over 1 word" in finding and "no interval" in finding


def test_noise_is_not_a_sense():
    finished = run("senses", Given(POLY), clusterer="dbscan")
    assert finished.tables["words"].senses.isna().all() and "noise" in finished.findings[0]


def test_protocols_are_compared_on_the_same_words():
    corpus = Given(two_sense_word("few", 20) + two_sense_word("many", 60))
    means = run("linear-separability", corpus, words=[], components=[10, 32]).tables["separability"]
    assert means.groupby("components").words.agg(set).to_dict() == {10: {2}, 32: {1}}


def test_features_and_baselines_share_their_words():
    encoder = Declining(lambda usage: usage.word[0] in "abc" and usage.start % 2)
    table = run("classification", encoders=encoder, max_words=20, repeats=1).tables["classification"]
    words = table.query("task == 'mono-poly' and protocol == 'cross-validated'").words
    assert words.nunique() == 1 and words.max() < 40


def test_one_rare_word_does_not_shrink_every_sample():
    usages = [
        u for word, each in zip("abcde", (25, 25, 9, 8, 3), strict=True) for u in two_sense_word(word, each)
    ]
    assert probekit.rank(usages, encoder=Oracle()).tables["ranking"].usages.tolist() == [16] * 4


def test_induction_with_no_success_has_no_winner():
    finished = run("sense-induction", Given(POLY), clusterers=[{"name": "kmeans", "k": 90}], umap=False)
    assert finished.tables["best"].empty and "Every clusterer failed" in finished.findings[0]


def test_induction_names_lost_words_and_its_fragment_has_every_step():
    encoder = {"name": Declining(lambda usage: usage.word == "p0"), "layers": [1, 2]}
    options = {"clusterers": ["ward"], "pipelines": {"own": ["pca:5"]}, "umap": False}
    finished = run("sense-induction", Given(POLY), encoder, ["average-layers"], **options)
    fragment = tomllib.loads(finished.result.files["best-1.toml"])
    assert (fragment["layers"], [step["name"] for step in fragment["transforms"]]) == (
        [1, 2],
        ["average-layers", "pca"],
    )
    assert "p0 (Given" in " ".join(finished.notes)


def test_several_corpora_in_one_run():
    corpora = [{"name": Given(MONO + POLY), "label": label} for label in ("first", "second")]
    for name in ("mono-poly", "anisotropy", "frequency-pos"):
        tables = run(name, corpora, attested=True).tables
        assert {label for table in tables.values() for label in table.corpus} == {"first", "second"}
