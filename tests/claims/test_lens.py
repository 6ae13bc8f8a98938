"""That a lens gains, and that it is scored only on lemmas that it never saw."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import probekit
from probekit.engine.recipe.loading import load_recipe
from probekit.engine.registry import Registry
from probekit.gold import Pair, Pairs, Published
from probekit.meaning.space import read_lens
from simulated import Noisy, named, rates, said, tagged
from support import Given

NO_MAP = {"experiment.dictionary": None}


class Muddled(Noisy):
    """Only four dimensions hold the sense."""

    def encode(self, usages, runtime):
        vectors = super().encode(usages, runtime)
        vectors[:, :, 4:] = Noisy(self.key, [0]).encode(usages, runtime)[:, :, 4:]
        return vectors

    def lenses(self):
        return list(Path().glob("my.lens"))


def words(numbers):
    return [usage for number in numbers for usage in tagged(f"w{number}", 2, 10)]


def trained(encoder, count=60):
    Path("my.lens").unlink(missing_ok=True)
    return probekit.train_lens(encoder, "my.lens", Given(words(range(count)), "en"), set=NO_MAP)


def test_a_lens_is_advised_only_where_it_gains():
    assert rates(lambda seed: said(trained(Noisy(seed, [0])).findings, "Use it"), 3).are_chance()
    assert "Use it" in " ".join(trained(Muddled(0, [2])).findings)


@pytest.fixture
def encoders():
    """The first has a lens, which saw w0 to w19."""
    trained(encoder := Muddled(0, [2]), 20)
    return named(own=encoder, other=Noisy(1, [2]))


def test_the_benchmark_scores_every_space_and_encoder_on_the_new_lemmas(encoders):
    run = probekit.benchmark(encoders, Given(words(range(14, 26)), "en"), space=["raw", "lens"])
    assert set(run.tables["item_scores"].lemma) == {f"w{number}" for number in range(20, 26)}
    assert set(run.tables["benchmark"].space) == {"raw", "lens"}
    assert {words for name in ("benchmark", "references") for words in run.tables[name].words} == {6}
    lens = read_lens(Path("my.lens"))
    for fact in ("200 usages of 20 lemmas in `Given`", lens.source, "120 usages of 12 words", '"Muddled"'):
        assert fact in run.record["methods"]


def test_no_shipped_lens_saw_the_words_of_a_fresh_install():
    recipe = load_recipe("benchmark.toml", Registry())
    usages = list(recipe.corpora[0].named.component.usages())
    lenses = list(map(read_lens, recipe.encoders[0].named.traits.lenses()))
    assert len(lenses) == 4 and len({usage.key for usage in usages}) == 24
    assert not any(lens.has_seen(usage, "en") for lens in lenses for usage in usages)


def test_another_language_shares_no_lemma(encoders):
    table = probekit.benchmark(encoders[:1], Given(words(range(6)), "de"), space=["lens"]).tables["benchmark"]
    assert set(table.words) == {6}


def test_with_no_new_lemmas_the_lens_is_left_out(encoders):
    corpus = Given(words(range(6)))
    table = probekit.benchmark(encoders[:1], corpus, space=["raw", "lens"]).tables["benchmark"]
    assert set(table.space) == {"raw"} and set(table.words) == {6}
    with pytest.raises(probekit.ProbekitError, match="0 of 6 lemmas are new"):
        probekit.benchmark(encoders[:1], corpus, space=["lens"])


def test_published_figures_stand_beside_the_whole_set_and_no_lens(encoders):
    usages = words(range(14, 26))
    # The last pair's first word is new to the lens, and its second is not.
    sides = [*zip(usages[::10], usages[1::10], strict=True), *zip(usages[::10], usages[2::10], strict=True)]
    corpus = Given(usages)
    corpus.pairs = lambda: Pairs(
        [Pair(a, b, float(a.sense == b.sense)) for a, b in [*sides, (usages[-1], usages[0])]]
    )
    corpus.published = lambda: [Published("same-sense", "accuracy", "theirs", 0.7, "people", "a paper")]
    tables = probekit.benchmark(encoders[:1], corpus, space=["raw", "lens"]).tables
    rows = set(tables["benchmark"][["corpus", "space", "items"]].itertuples(index=False, name=None))
    assert rows == {("Given", "raw", 25), ("Given, new lemmas", "raw", 12), ("Given, new lemmas", "lens", 12)}
    assert list(tables["references"].query("system == 'theirs'").corpus) == ["Given"]


def test_a_recipe_through_a_lens_leaves_its_lemmas_out_where_there_is_gold(encoders):
    def run(usages):
        recipe = {"experiment": {"name": "clusterability", "clusterers": ["ward"]}, "transforms": ["lens"]}
        return probekit.run(recipe, corpora=Given(usages), encoders=encoders[:1])

    usages = words(range(18, 22))
    scored = run(usages)
    assert set(scored.tables["clusterability"].word) == {"w20", "w21"}
    assert "fitted on the sense labels of 200 usages" in scored.record["methods"]
    assert run([replace(usage, sense=None) for usage in usages]).tables["clusterability"].word.nunique() == 4
    with pytest.raises(probekit.ProbekitError, match="train lens --without"):
        run(words(range(3)))


def test_ready_made_pools_with_those_lemmas_are_refused(encoders):
    poly = {f"w{number}": words([number]) for number in range(17, 23)}
    mono = {f"m{number}": tagged(f"m{number}", 1, 10) for number in range(3)}
    corpus = Given(np.concatenate([*poly.values(), *mono.values()]))
    corpus.pools = lambda: {"mono": mono} | dict.fromkeys(("poly-same", "poly-rand", "poly-bal"), poly)
    corpus.bands = lambda: dict.fromkeys(corpus.pools(), dict.fromkeys(("low", "mid", "high"), poly))
    with pytest.raises(probekit.ProbekitError, match="such as w17"):
        probekit.run(
            {"experiment": "mono-poly", "transforms": ["lens"]}, corpora=corpus, encoders=encoders[:1]
        )
