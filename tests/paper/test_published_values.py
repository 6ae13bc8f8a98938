"""What the papers published, on the full data. These runs are long, and use the user's own cache."""

import pandas as pd
import pytest

import probekit
from probekit.system.devices import processor_has_bfloat16

pytestmark = pytest.mark.paper
#: The authors' English pools check every layer of BERT and mBERT. What is left to check is how other pools
#: are read or built, which two layers show in a sixth of the time.
FIRST_LAYERS = {"layers": [0, 1, 2]}
BANDS = ["mono", "low", "mid", "high"]


def largest_gap(ours, path, column, layers=range(13)):
    expected = pd.read_csv(path, sep="\t", index_col="Type").rename(index={"monosemous": "mono"}, columns=int)
    table = ours.pivot(index=column, columns="layer", values="selfsim").loc[expected.index]
    gaps = (table - expected[list(layers)]).abs()
    gap = gaps.max(axis=None, skipna=False)
    print(f"\n{path.parent.name}/{path.name}: {gaps.size} values, largest gap {gap:.1e}")
    return gap


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-4), ("bfloat16", 1e-3)])
def test_selfsim_by_pool(shared, precision, tolerance):
    if precision == "bfloat16" and not processor_has_bfloat16():
        pytest.skip("without instructions for bfloat16, it would take hours")
    run = probekit.run("mono-poly.toml", corpora="monopoly:en", encoders="bert", precision=precision)
    path = shared / "expected/monopoly/en-bert/mono_poly_semcor.csv"
    assert largest_gap(run.tables["selfsim"], path, "pool") < tolerance


def test_english_with_mbert(shared, quickest_precision):
    run = probekit.run("mono-poly.toml", corpora="monopoly:en", encoders="mbert")
    path = shared / "expected/monopoly/en-multicased/mono_poly_semcor.csv"
    assert largest_gap(run.tables["selfsim"], path, "pool") < 2e-3


def test_french_pools(shared, quickest_precision):
    run = probekit.run("mono-poly.toml", corpora="monopoly:fr", encoders="mbert", set=FIRST_LAYERS)
    path = shared / "expected/monopoly/fr-multicased/mono_poly_eurosense.csv"
    assert largest_gap(run.tables["selfsim"], path, "pool", **FIRST_LAYERS) < 2e-3


def test_french_bands(shared, quickest_precision):
    run = probekit.run("polysemy-bands.toml", corpora="monopoly:fr", encoders="mbert", set=FIRST_LAYERS)
    assert run.tables["bands"].pool.nunique() == 3
    for pool, ours in run.tables["bands"].groupby("pool"):
        path = shared / f"expected/monopoly/fr-multicased/polysemy_bands_eurosense_{pool}.csv"
        assert largest_gap(ours, path, "band", **FIRST_LAYERS) < 2e-3


def test_spanish_pools(shared, quickest_precision):
    """The authors released no Spanish values for mBERT, so only their finding is checked."""
    run = probekit.run("mono-poly.toml", corpora="monopoly:es", encoders="mbert", set=FIRST_LAYERS)
    tests = run.tables["tests"].query("second == 'poly-rand' and first == 'mono' and layer > 0")
    assert len(tests) == 2 and tests.significant.all() and (tests.difference > 0).all()


def test_table_3(shared):
    table = probekit.run("classification.toml", corpora="monopoly:en", encoders="bert").tables[
        "classification"
    ]
    rows = table.query("protocol == 'paper'").dropna(subset="layer")
    assert [(row.feature, round(row.accuracy, 2), row.layer) for row in rows.itertuples()] == [
        ("selfsim", 0.76, 10),
        ("paircos", 0.79, 8),
    ]


@pytest.mark.parametrize(
    ("recipe", "table", "rows", "column", "order"),
    [
        ("mono-poly", "selfsim", "layer > 0", "pool", ["mono", "poly-same", "poly-rand", "poly-bal"]),
        ("polysemy-bands", "bands", "layer > 0 and pool == 'poly-rand'", "band", BANDS),
        ("frequency-pos", "balanced", "layer > 0 and setting == 'FREQ-bal'", "band", BANDS),
        ("frequency-pos", "balanced", "layer > 0 and setting == 'POS-bal'", "band", BANDS),
    ],
)
def test_the_order_on_our_own_pools(shared, quickest_precision, recipe, table, rows, column, order):
    run = probekit.run(f"{recipe}.toml", corpora="semcor", encoders="bert", set=FIRST_LAYERS)
    by_layer = run.tables[table].query(rows).pivot(index="layer", columns=column, values="selfsim")[order]
    assert len(by_layer) == 2 and (by_layer.diff(axis=1).iloc[:, 1:] < 0).all(axis=None)


def test_table_4_has_its_columns(shared):
    best = (
        probekit.run("clusterability.toml", corpora="usim")
        .tables["best_layers"]
        .query("metric == 'silhouette'")
    )
    rho = best.set_index(["encoder", "clusterer"]).rho
    assert set(best.encoder) == {"bert", "bert-substitutes", "gold-substitutes", "gold"}
    assert rho["bert", "agglomerative"] == pytest.approx(-0.614, abs=0.01)


def test_linear_separability_in_the_authors_order(shared):
    means = (
        probekit.run("separability.toml", corpora="semcor")
        .tables["separability"]
        .query("protocol == 'paper'")
    )
    # At 75 components the authors' own per-word results average .88, where the paper prints .83.
    assert list(means.accuracy) == pytest.approx([0.74, 0.80, 0.82, 0.87, 0.88, 0.89], abs=0.05)


def test_separability_with_documents_held_out(shared):
    means = probekit.run("separability.toml", corpora="semcor").tables["separability"]
    balanced = means.pivot(index="protocol", columns="components", values="balanced_accuracy")
    print(f"\n{balanced.round(3)}")
    assert (balanced.loc["by-document"] > balanced.loc["shuffled"] + 0.1).all()


@pytest.mark.parametrize(
    ("corpus", "task", "expected", "tolerance"),
    [("usim", "similarity", 0.546, 0.002), ("wic", "same-sense", 0.658, 0.01)],
)
def test_the_benchmark_s_raw_last_layer(shared, corpus, task, expected, tolerance):
    table = probekit.benchmark("bert", corpus).tables["benchmark"]
    found = table[(table.task == task) & (table.space == "raw") & (table.layer == 12)].score.iloc[0]
    print(f"\n{corpus}: {found:.3f}")
    assert found == pytest.approx(expected, abs=tolerance)


def test_the_benchmark_s_baseline_for_change(shared):
    """Periti and Tahmasebi's method is the baseline. The main score also evens out the word's forms."""
    as_published = {"layers": [12], "experiment.only_spaces": ["raw"]}
    references = probekit.benchmark("xlm-r", "wug:dwug_de", set=as_published).tables["references"]
    found = references.query("system == 'xlm-r, mean-distance'").score.item()
    print(f"\ndwug_de: {found:.3f}")
    # Over 50 words, a few swaps of rank move rho by .02.
    assert found == pytest.approx(0.264, abs=0.03)
