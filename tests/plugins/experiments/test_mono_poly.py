"""Sections 3 to 6 of Mono-Poly."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist
from scipy.stats import false_discovery_control, shapiro, ttest_ind, ttest_rel, wilcoxon
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import probekit
from probekit import ProbekitError
from probekit.analysis.agreement import sense_sizes
from probekit.analysis.pools import PoolOptions
from probekit.analysis.scores import lemma_folds
from probekit_plugins.experiments.monopoly.classification import protocols
from probekit_plugins.experiments.monopoly.significance import compare_groups
from samples import greek_eurosense
from support import Given, Oracle, noise, two_sense_word

RECIPES = ["mono-poly", "polysemy-bands", "anisotropy", "frequency-pos", "classification"]
SAMPLE = probekit.build("corpus", "semcor-sample")


def test_pools_follow_their_definitions():
    pools, counts = (
        PoolOptions(pool_size=8, band_edges=(2, 5)).pools_of(SAMPLE, 0),
        SAMPLE.component.sense_counts(),
    )
    attested = {}
    for usage in SAMPLE.component.usages():
        attested.setdefault(usage.key, set()).add(usage.sense)
    assert len({len(words) for words in pools.by_pool.values()}) == 1
    for pool, bands in pools.by_band.items():
        for band, (least, most) in {"mono": (1, 1), "low": (2, 2), "mid": (3, 5), "high": (6, 99)}.items():
            for word, usages in bands[band].items():
                assert len(set(usages)) == 8 and least <= counts[word] <= most
                expected = {"poly-same": 1, "poly-bal": min(8, len(attested[word]))}.get(pool)
                assert expected in (None, len(sense_sizes(usages)))
    assert pools == PoolOptions(pool_size=8, band_edges=(2, 5)).pools_of(SAMPLE, 0)
    assert pools.by_pool != PoolOptions(pool_size=8, band_edges=(2, 5)).pools_of(SAMPLE, 1).by_pool


def test_selfsim_its_tests_and_the_comparison_of_encoders():
    encoders = [Oracle(), {"name": Oracle(strength=0), "label": "blind"}, {"name": Oracle(), "label": "twin"}]
    tables = probekit.run("mono-poly.toml", encoders=encoders, out="out").tables
    means = tables["selfsim"].query("encoder == 'Oracle' and layer == 3").set_index("pool")
    words = PoolOptions().pools_of(SAMPLE, 0).by_pool["poly-bal"].values()
    expected = np.mean([1 - pdist(Oracle().encode(usages, None)[:, 3], "cosine").mean() for usages in words])
    assert means.selfsim["poly-bal"] == pytest.approx(expected, abs=1e-6)
    assert (
        means.low["mono"] > means.high["poly-rand"] and means.selfsim["poly-rand"] > means.selfsim["poly-bal"]
    )
    family = tables["tests"].query("encoder == 'Oracle' and family == 'paper'")
    assert len(family) == 4 * 4 and list(family.p_adjusted) == pytest.approx(
        false_discovery_control(family.p)
    )
    assert list(family.query("second == 'poly-rand'").significant) == [False, True, True, True]
    paired = tables["paired_tests"].query("first == 'Oracle'").set_index("second")
    assert paired.real.to_dict() == {"blind": True, "twin": False}
    assert Path("out/figures/standings.svg").exists()
    assert list(tables["pools"].commonest_sense_share[:2]) == [1, 1]


def test_the_poly_pools_are_compared_word_by_word():
    tables = probekit.run("mono-poly.toml", encoders=Oracle(0.3)).tables
    tests = tables["tests"].query("family == 'pools'")
    for test in tests.query("first != 'mono'").itertuples():
        words = tables["words"][tables["words"].layer == test.layer].pivot(
            index="word", columns="pool", values="selfsim"
        )
        a, b = words[[test.first, test.second]].dropna().to_numpy().T
        assert test.p == pytest.approx((ttest_rel if shapiro(a - b).pvalue > 0.05 else wilcoxon)(a, b).pvalue)


def test_groups_of_unequal_size_and_spread_pass_as_often_as_chance_allows():
    draw = np.random.default_rng(0)
    samples = [(draw.normal(0, 2, 20), draw.normal(0, 1, 200)) for _ in range(2000)]
    found = np.array([compare_groups(*pair)[1] for pair in samples])
    assert found[0] == ttest_ind(*samples[0], equal_var=False).pvalue
    assert 0.004 < (found < 0.01).mean() < 0.018


def test_every_recipe_runs_on_a_fresh_install_and_nothing_is_encoded_twice():
    encoder = Oracle(fingerprint="1")
    tables = {name: probekit.run(f"{name}.toml", encoders=encoder, out=name).tables for name in RECIPES}
    assert len(encoder.seen) == len(set(encoder.seen))
    assert set(tables["polysemy-bands"]["bands"].band) == {"mono", "low", "mid", "high"}
    top = tables["anisotropy"]["anisotropy"].query("layer == 3").set_index("measure").value
    assert abs(top.randsim) < 0.05 and top["difference"] == pytest.approx(top.selfsim - top.randsim)
    words = tables["frequency-pos"]["words"].query("layer == 3")
    for setting, factor in (("FREQ-bal", "quartile"), ("POS-bal", "pos")):
        sizes = pd.crosstab(words[words[setting]].band, words[words[setting]][factor])
        assert (sizes == pd.crosstab(words.band, words[factor]).min()[sizes.columns]).all(axis=None)
    accuracy = (
        tables["classification"]["classification"]
        .query("task == 'mono-poly'")
        .set_index(["protocol", "feature"])
        .accuracy
    )
    assert accuracy["cross-validated", "selfsim"] > 0.8 and accuracy["paper", "majority"] == 0.5


@pytest.mark.parametrize("language", ["fr", "es"])
def test_table_2_is_the_paper_s(shared, language):
    experiment = probekit.build("experiment", "frequency-pos").component
    words = experiment.plan(probekit.build("corpus", f"monopoly:{language}"), 0).details.words.query(
        "band == 'low'"
    )
    by_pos = words[words["POS-bal"]].pos.value_counts().reindex(list("nvar"), fill_value=0)
    by_frequency = words[words["FREQ-bal"]].quartile.value_counts().sort_index()
    row = f"| {language} | {', '.join(map(str, by_pos))} | {', '.join(map(str, by_frequency))} |"
    assert row in (shared / "expected" / "README.md").read_text()


def test_real_bert_on_some_released_pools_matches_a_plain_loop(shared, downloaded):
    from support import plain_loop

    run = probekit.run(
        "mono-poly.toml", corpora="monopoly:en", encoders=downloaded("bert"), set={"experiment.max_words": 2}
    )
    words = run.tables["words"].query("pool == 'poly-bal' and layer == 10")
    pools = probekit.build("corpus", "monopoly:en").component.pools()["poly-bal"]
    vectors = plain_loop("google-bert/bert-base-uncased", [u for word in words.word for u in pools[word]])[
        :, 10
    ]
    assert list(words.selfsim) == pytest.approx(
        [1 - pdist(own, "cosine").mean() for own in np.split(vectors, 2)], abs=1e-5
    )


@pytest.mark.paper
def test_greek_from_eurosense_with_mbert(downloaded, tmp_path):
    corpus = {"name": "eurosense:el", "path": greek_eurosense(tmp_path / "el.xml")}
    options = {
        "corpora": corpus,
        "encoders": ["bert", downloaded("mbert")],
        "set": {"experiment.attested": True},
    }
    means = probekit.run("mono-poly.toml", **options, out="out").tables["selfsim"]
    assert set(means.encoder) == {"mbert"} and len(means) == 52 and means.selfsim.between(0, 1).all()
    notes = probekit.run("frequency-pos.toml", **options, out="out").record["corpora"]["eurosense:el"][
        "notes"
    ]
    assert any("no POS-bal" in note for note in notes)


def test_a_corpus_that_cannot_give_pools_says_why(shared):
    with pytest.raises(ProbekitError, match="--corpus semcor"):
        probekit.run("polysemy-bands.toml", corpora="monopoly:en", encoders=Oracle())
    with pytest.raises(ProbekitError, match="0 mono and 1 poly"):
        probekit.run("mono-poly.toml", corpora=Given(two_sense_word(each=10)), encoders=Oracle())


CLASSES = np.repeat([0, 1], 40)
FEATURES = noise("features", 4, 80, 1) + np.array([0.2, 0.9, 1.0, 0.8])[:, None, None] * CLASSES[:, None]
LEMMAS = [f"lemma{index % 70}" for index in range(80)]


def test_the_paper_s_split():
    parts = np.tile(np.repeat([0, 1, 2], [28, 6, 6]), 2)
    models = [LogisticRegression().fit(layer[parts == 0], CLASSES[parts == 0]) for layer in FEATURES]
    dev, test = (
        [m.score(x[parts == p], CLASSES[parts == p]) for m, x in zip(models, FEATURES, strict=True)]
        for p in (1, 2)
    )
    outcome = protocols.paper_split(FEATURES, CLASSES)
    assert (outcome.layer, outcome.right.mean()) == (np.argmax(dev), test[np.argmax(dev)])


def test_packing_the_cosines_closer_changes_only_the_paper_s_protocol():
    features = FEATURES[:, 5:]
    spread, packed = (
        protocols.cross_validated(x, CLASSES[5:], LEMMAS[5:], 5, 1, 0)
        for x in (features, 0.9 + features / 100)
    )
    np.testing.assert_array_equal(spread.by_layer, packed.by_layer)
    assert packed.right.mean() > 0.65 > protocols.paper_split(0.9 + features / 100, CLASSES[5:]).right.mean()


def test_cross_validation_is_scikit_learn_s_nested_search_and_splits_no_lemma():
    folds = lemma_folds(LEMMAS, CLASSES, 5, 0, 0)
    assert (pd.Series(folds).groupby(LEMMAS).nunique() == 1).all()
    model = make_pipeline(FunctionTransformer(), StandardScaler(), LogisticRegression())
    grid = {"functiontransformer__func": [lambda x, layer=layer: x[:, [layer]] for layer in range(4)]}
    words, expected = FEATURES[:, :, 0].T, np.empty(80)
    for fold in range(5):
        train = folds != fold
        hits = GridSearchCV(
            model, grid, scoring=lambda m, x, y: (m.predict(x) == y).sum(), cv=PredefinedSplit(folds[train])
        )
        expected[~train] = hits.fit(words[train], CLASSES[train]).predict(words[~train]) == CLASSES[~train]
    outcome = protocols.cross_validated(FEATURES, CLASSES, LEMMAS, 5, 1, 0)
    np.testing.assert_array_equal(outcome.right, expected)
    first = cross_val_predict(model[1:], FEATURES[0], CLASSES, cv=PredefinedSplit(folds))
    np.testing.assert_array_equal(outcome.by_layer[0], first == CLASSES)
