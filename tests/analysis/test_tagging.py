import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.model_selection import LeaveOneOut
from sklearn.preprocessing import normalize

from probekit.analysis import calibration
from probekit.analysis.senses import leaves
from probekit.analysis.tagging import NONE, Tagger, doubt_for


def senses(random, counts, apart=1.0, width=24):
    core, means = random.normal(size=width), apart * random.normal(size=(len(counts), width))
    labels = np.repeat(np.arange(len(counts)), counts)
    return core + means[labels] + 0.9 * random.normal(size=(len(labels), width)), labels


def nearest_centre(examples, labels, vectors):
    centres = [normalize(examples)[labels == label].mean(axis=0) for label in np.unique(labels)]
    return np.unique(labels)[(normalize(vectors) @ normalize(centres).T).argmax(axis=1)]


@given(st.lists(st.integers(1, 6), min_size=1, max_size=4), st.integers(0, 999))
def test_any_inventory_gives_the_nearest_centre_or_none(counts, seed):
    random = np.random.default_rng(seed)
    examples, labels = senses(random, counts)
    vectors = np.vstack([examples + random.normal(size=examples.shape), -examples.mean(axis=0)])
    sense, confidence, nearest = Tagger.of(examples, labels, 0.7)(vectors).T
    assert list(nearest) == list(nearest_centre(examples, labels, vectors))
    assert ((sense == nearest) | (sense == NONE)).all() and ((confidence > 0) & (confidence <= 1)).all()
    assert sense[-1] == NONE


def test_cross_validation_matches_scikit_learn_s_folds():
    examples, labels = senses(np.random.default_rng(0), [12, 9, 1], apart=0.3)
    held_out = Tagger.of(examples, labels, 0.6).held_out[:, 0]
    expected = [
        nearest_centre(examples[a], labels[a], examples[b])[0] for a, b in LeaveOneOut().split(labels)
    ]
    assert np.isnan(held_out[-1]) and 0.5 < (held_out == labels).mean() < 1
    assert all(ours in (theirs, NONE) for ours, theirs in zip(held_out[:-1], expected, strict=False))


@pytest.mark.parametrize("apart", [0.15, 0.3, 0.6])
def test_confidence_follows_accuracy_however_far_apart_the_senses_are(apart):
    random, answers = np.random.default_rng(0), []
    for _ in range(40):
        vectors, labels = senses(random, [70, 70], apart)
        is_example = np.arange(140) % 70 < 30
        found = Tagger.of(vectors[is_example], labels[is_example], 0.6)(vectors[~is_example])
        answers.append(np.column_stack([found[:, 1], found[:, 0] == labels[~is_example]]))
    confidence, accuracy = np.vstack(answers).mean(axis=0)
    assert confidence == pytest.approx(accuracy, abs=0.08)


@given(st.integers(2, 30), st.integers(0, 999))
def test_the_highest_fork_of_the_leaves_is_ward_s_first_split(count, seed):
    vectors = np.random.default_rng(seed).normal(size=(count, 5))
    places, heights = np.array(leaves(vectors)).T
    halves = fcluster(linkage(normalize(vectors), "ward"), 2, "maxclust")
    assert sorted(places) == list(range(count))
    assert len(set(zip(places <= places[heights.argmax()], halves, strict=True))) == 2


def test_easy_senses_get_a_stricter_doubt():
    doubts = [
        doubt_for([Tagger.of(*senses(np.random.default_rng(0), [30, 30], apart), 0.6)])
        for apart in (0, 0.3, 2)
    ]
    assert 0.55 == doubts[0] < doubts[1] < doubts[2] == 0.8 and doubt_for([]) == 0.55


def test_a_lens_s_scale_gives_back_its_cosine():
    scale = calibration.core_scale([0.83], calibration.OF_A_SENSE)
    assert calibration.cosine_behind(scale, calibration.OF_A_SENSE) == pytest.approx(0.83)
