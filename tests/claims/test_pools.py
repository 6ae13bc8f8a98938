"""Mono-Poly's claims: pools differ, bands are in order, encoders differ, and a classifier works."""

import numpy as np
import pandas as pd
import pytest

import probekit
from probekit.analysis.pools import BANDS, POLY_BANDS, POLY_POOLS
from probekit_plugins.experiments.monopoly import significance
from probekit_plugins.experiments.monopoly.significance import where_ordered, where_significant
from simulated import Noisy, named, rates, said, tagged
from support import Given


def about_bands(step, words, seed):
    """At each of twelve layers, SelfSim falls by `step` deviations from one band to the next."""
    layer, band, word = np.indices((12, len(BANDS), words)).reshape(3, -1)
    selfsim = np.random.default_rng(seed).normal(size=len(word)) - step * band
    cells = {"layer": layer + 1, "band": np.array(BANDS)[band], "word": word, "selfsim": selfsim}
    table = pd.DataFrame(cells).assign(corpus="c", encoder="e")
    tests = significance.corrected(
        significance.between(table, "selfsim", "band", significance.BAND_STEPS), ""
    )
    steps = [where_significant(tests, *step) for step in significance.BAND_STEPS]
    return said([where_ordered(tests, BANDS, True), *steps], "holds at", "is significantly")


def test_bands_of_noise_are_in_no_order_at_any_layer():
    assert rates(lambda seed: about_bands(0, 20, seed), 12).are_chance(0.01)


def test_an_order_is_found_in_bands_of_a_hundred_words():
    assert min(rates(lambda seed: about_bands(0.5, 100, seed), 3).values()) == 1


def pooled(words):
    """Words have 1, 2, 4 or 8 senses by their band, and are all equally frequent."""
    bands = {
        band: {f"{band}{n}": tagged(f"{band}{n}", 2**at, 8) for n in range(words)}
        for at, band in enumerate(BANDS)
    }
    mixed = {word: own for band in POLY_BANDS for word, own in list(bands[band].items())[: words // 3]}
    corpus = Given(usage for band in bands.values() for own in band.values() for usage in own)
    corpus.pools = lambda: {"mono": bands["mono"]} | dict.fromkeys(POLY_POOLS, mixed)
    corpus.bands = lambda: dict.fromkeys(POLY_POOLS, bands)
    corpus.sense_counts = lambda: {word: 2**at for at, band in enumerate(BANDS) for word in bands[band]}
    return corpus


class Frequencies:
    def frequency(self, word, language):
        return 1 + int(word[-1])

    def source(self, language):
        return "the last digit"


def findings(name, encoders, words=12, **options):
    recipe = {"corpora": pooled(words), "encoders": encoders, "experiment": {"name": name, **options}}
    return probekit.run(recipe).findings


FREQUENCIES = {"frequencies": [Frequencies()]}
RECIPES = {
    "mono-poly": ({}, ["Yes.", "mono is significantly"]),
    "polysemy-bands": ({"other_pools": []}, ["Yes.", "holds at", "is significantly"]),
    "frequency-pos": (FREQUENCIES, ["Yes.", "holds at"]),
    "variance-by-senses": ({"min_usages": 8}, ["Yes."]),
    "classification": (
        FREQUENCIES | {"features": ["selfsim"], "repeats": 1},
        ["tells mono", "tells the four"],
    ),
}


@pytest.mark.parametrize("name", RECIPES)
def test_random_vectors_and_true_senses(name):
    options, claims = RECIPES[name]
    assert rates(lambda seed: said(findings(name, Noisy(seed, [0]), **options), *claims), 2).are_chance()
    assert all(said(findings(name, Noisy(0, [2]), 24, **options), *claims).values())


def test_the_order_is_reversed_for_a_spread():
    told = findings("polysemy-bands", Noisy(0, [2]), metric="variance", other_pools=[])
    assert "mono < low < mid < high holds" in told[1]


def test_one_classifier_leads_only_where_it_does():
    def claims(seed, strength):
        encoders = named(a=Noisy((seed, "a"), [strength]), b=Noisy((seed, "b"), [0]))
        told = findings("classification", encoders, 24, **RECIPES["classification"][0])
        return said(told, "a leads", "clearly ahead")

    assert rates(lambda seed: claims(seed, 0), 2).are_chance()
    assert all(claims(0, 2).values())


class Cone(Noisy):
    def encode(self, usages, runtime):
        return super().encode(usages, runtime) + 1


def test_anisotropy_differs_only_where_it_does():
    def claims(seed):
        told = findings("anisotropy", named(a=Noisy((seed, "a")), b=Noisy((seed, "b"))))
        return said(told, "significantly above")

    assert rates(claims, 2).are_chance()
    assert "b is significantly above a" in findings("anisotropy", named(a=Noisy(0), b=Cone(0)))[-1]
