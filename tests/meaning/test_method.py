"""A method is built from its options, in Python or as a field of an experiment."""

import pickle

import pytest

import probekit
from probekit.meaning import Inducer, Tagger


def test_a_method_builds_the_components_that_it_names():
    assert Inducer().clusterer.name == "merging"
    clusterer = Inducer(clusterer={"name": "kmeans", "max_k": 4}).clusterer
    assert clusterer.component.max_k == 4


def test_a_method_refuses_a_bad_option_by_name():
    with pytest.raises(probekit.ProbekitError, match="resamples"):
        Inducer(resamples=-1)


def test_a_recipe_gives_a_methods_options_beside_the_experiments_own():
    built = probekit.build("experiment", "senses", resamples=7, usages=12)
    for named in (built, built.but(), pickle.loads(pickle.dumps(built))):
        assert (named.component.inducer.resamples, named.component.usages) == (7, 12)
    assert built.spec()["resamples"] == 7 and "inducer" not in built.spec()


def test_a_tagger_holds_its_parts_whose_options_are_flat_in_a_recipe():
    tagger = probekit.build(
        "experiment", "tag", senses="wordnet", doubt=0.6, space="raw", gaps=False
    ).component.tagger
    assert (tagger.doubt, tagger.spaces.space, tagger.gap_finder.gaps) == (0.6, "raw", False)
    with pytest.raises(probekit.ProbekitError, match="doubt"):
        Tagger(doubt=2)


def test_an_experiment_may_replace_a_methods_default():
    assert probekit.build("experiment", "change").component.inducer.resamples == 0 != Inducer().resamples
