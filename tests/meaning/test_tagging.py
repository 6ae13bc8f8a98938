import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.model_selection import LeaveOneOut
from sklearn.preprocessing import normalize

from probekit.analysis.senses import leaves
from probekit.meaning.space import calibration
from probekit.meaning.tagging.chances import NONE, Defined, Shown, WordTagger, answers, doubt_for


def senses(random, counts, apart=1.0, width=24):
    core, means = random.normal(size=width), apart * random.normal(size=(len(counts), width))
    labels = np.repeat(np.arange(len(counts)), counts)
    return core + means[labels] + 0.9 * random.normal(size=(len(labels), width)), labels


def fitted(examples, labels, usual=0.6):
    return WordTagger(Shown.of(examples, labels, labels.max() + 1, usual))


def nearest_centre(examples, labels, vectors):
    centres = [normalize(examples)[labels == label].mean(axis=0) for label in np.unique(labels)]
    return np.unique(labels)[(normalize(vectors) @ normalize(centres).T).argmax(axis=1)]


@given(st.lists(st.integers(1, 6), min_size=1, max_size=4), st.integers(0, 999))
def test_any_inventory_gives_the_nearest_centre_or_none(counts, seed):
    random = np.random.default_rng(seed)
    examples, labels = senses(random, counts)
    vectors = np.vstack([examples + random.normal(size=examples.shape), -examples.mean(axis=0)])
    sense, confidence, nearest = answers(fitted(examples, labels, 0.7).chances(vectors))
    assert list(nearest) == list(nearest_centre(examples, labels, vectors))
    assert ((sense == nearest) | (sense == NONE)).all() and ((confidence > 0) & (confidence <= 1)).all()
    assert sense[-1] == NONE


def test_cross_validation_matches_scikit_learn_s_folds():
    examples, labels = senses(np.random.default_rng(0), [12, 9, 1], apart=0.3)
    chances = fitted(examples, labels).held_out()
    held_out = answers(chances[:-1])[0]
    expected = [
        nearest_centre(examples[a], labels[a], examples[b])[0] for a, b in LeaveOneOut().split(labels)
    ]
    assert np.isnan(chances[-1]).all() and 0.5 < (held_out == labels[:-1]).mean() < 1
    assert all(ours in (theirs, NONE) for ours, theirs in zip(held_out, expected, strict=False))


@pytest.mark.parametrize("apart", [0.15, 0.3, 0.6])
def test_confidence_follows_accuracy_however_far_apart_the_senses_are(apart):
    random, outcomes = np.random.default_rng(0), []
    for _ in range(40):
        vectors, labels = senses(random, [70, 70], apart)
        is_example = np.arange(140) % 70 < 30
        sense, sure, _ = answers(
            fitted(vectors[is_example], labels[is_example]).chances(vectors[~is_example])
        )
        outcomes.append(np.column_stack([sure, sense == labels[~is_example]]))
    confidence, accuracy = np.vstack(outcomes).mean(axis=0)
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
        doubt_for([fitted(*senses(np.random.default_rng(0), [30, 30], apart)).held_out()])
        for apart in (0, 0.3, 2)
    ]
    assert 0.55 == doubts[0] < doubts[1] < doubts[2] == 0.8 and doubt_for([]) == 0.55


def test_a_lens_s_scale_gives_back_its_cosine():
    scale = calibration.core_scale([0.83], calibration.OF_A_SENSE)
    assert calibration.cosine_behind(scale, calibration.OF_A_SENSE) == pytest.approx(0.83)


@given(st.integers(0, 999))
def test_definitions_alone_give_the_nearest_in_any_order(seed):
    random = np.random.default_rng(seed)
    definitions, meanings = normalize(random.normal(size=(4, 8))), random.normal(size=(20, 8))
    order = random.permutation(4)
    chances = WordTagger(None, Defined(definitions, np.ones(4))).chances(meanings, meanings)
    shuffled = WordTagger(None, Defined(definitions[order], np.ones(4))).chances(meanings, meanings)
    assert list(answers(chances)[0]) == list((meanings @ definitions.T).argmax(axis=1))
    np.testing.assert_allclose(shuffled[:, :4], chances[:, order])


def test_a_definition_with_an_example_beats_either_alone():
    random, right = np.random.default_rng(0), []
    for _ in range(60):
        vectors, labels = senses(random, [21, 21, 21], 0.6)
        definitions = normalize(random.normal(size=(3, 24)))
        meanings = definitions[labels] + 0.6 * random.normal(size=vectors.shape)
        is_example = np.arange(63) % 21 == 0
        shown, defined = (
            fitted(vectors[is_example], labels[is_example]).shown,
            Defined(definitions, np.ones(3)),
        )
        taggers = WordTagger(shown), WordTagger(None, defined), WordTagger(shown, defined)
        right.append(
            [(answers(t.chances(vectors, meanings))[2] == labels)[~is_example].mean() for t in taggers]
        )
    *alone, together = np.mean(right, axis=0)
    assert together > max(alone) + 0.03
