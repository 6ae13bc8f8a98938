import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.preprocessing import normalize

from probekit.analysis.senses import leaves
from probekit.meaning.space import calibration
from probekit.meaning.tagging import Classifier, Labelled, Senses
from probekit.meaning.tagging.classifier import Constants
from probekit.meaning.tags.word_tags import by_margin


def senses(random, counts, apart=1.0, width=24):
    core, means = random.normal(size=width), apart * random.normal(size=(len(counts), width))
    labels = np.repeat(np.arange(len(counts)), counts)
    return core + means[labels] + 0.9 * random.normal(size=(len(labels), width)), labels


def fitted(vectors, labels, definitions=None, meanings=None, is_from_text=True, ranks=None, likeness=0.6):
    definitions = np.zeros((labels.max() + 1, 1)) if definitions is None else definitions
    ranks = np.ones(len(definitions)) if ranks is None else ranks
    meanings = vectors if meanings is None else meanings
    examples = Labelled(vectors, meanings, labels, np.full(len(labels), is_from_text))
    return Classifier(Senses(definitions, ranks), examples, likeness)


def test_the_fit_is_the_optimum_that_scipy_finds():
    random = np.random.default_rng(0)
    vectors, labels = senses(random, [30, 20, 10, 8], apart=0.4)
    definitions, ranks, is_example = (
        normalize(random.normal(size=(3, 24))),
        np.array([1, 2, 3]),
        np.arange(68) % 2 == 0,
    )
    cosines = normalize(vectors) @ definitions.T
    of_senses = 9 * (cosines - cosines.mean(axis=1, keepdims=True)) - 1.1 * np.log(ranks)
    offsets = np.column_stack([of_senses, of_senses.mean(axis=1)])
    kernel = 20 * np.exp(-0.75 * (1 - normalize(vectors) @ normalize(vectors[is_example]).T) / 0.4) + 1

    def loss(flat):
        weights = flat.reshape(34, 4)
        logs = log_softmax((offsets + kernel @ weights)[is_example], axis=1)
        return (
            np.sum(weights * (kernel[is_example] @ weights)) / 2
            - logs[np.arange(34), labels[is_example]].sum()
        )

    weights = minimize(loss, np.zeros(34 * 4)).x.reshape(34, 4)
    ours = fitted(vectors[is_example], labels[is_example], definitions, ranks=ranks).chances(vectors, vectors)
    np.testing.assert_allclose(ours, softmax((offsets + kernel @ weights) / 1.15, axis=1), atol=0.015)


def test_held_out_probabilities_are_those_of_a_fit_without_that_fold():
    vectors, labels = senses(np.random.default_rng(0), [12, 9, 4], apart=0.3)
    is_out = np.arange(25) % 10 == 3
    expected = fitted(vectors[~is_out], labels[~is_out]).chances(vectors[is_out], vectors[is_out])
    np.testing.assert_allclose(fitted(vectors, labels).held_out[is_out], expected, atol=1e-3)


def test_none_of_these_takes_usages_only_once_it_is_an_answer():
    vectors, labels = senses(np.random.default_rng(0), [20, 20, 20])
    definitions = normalize([vectors[labels == sense].mean(axis=0) for sense in range(2)])
    assert not fitted(vectors[:40:5], labels[:40:5], definitions).chances(vectors, vectors)[:, 2].any()
    tags = fitted(vectors[::5], labels[::5], definitions).chances(vectors, vectors).argmax(axis=1)
    assert list(tags) == list(labels)


def test_only_usages_of_the_text_teach_which_senses_are_common():
    vectors, _ = senses(np.random.default_rng(0), [220])
    labels = np.repeat([0, 1], [17, 3])
    of_text, of_dictionary = (
        fitted(vectors[:20], labels, is_from_text=flag).chances(vectors[20:], vectors[20:])[:, 0].mean()
        for flag in (True, False)
    )
    assert of_text > 0.85 and of_dictionary < of_text - 0.1


def test_a_dictionary_s_examples_of_a_new_sense_count_beside_checked_usages():
    vectors, labels = senses(np.random.default_rng(0), [30, 30, 30])
    rows = np.array([*range(10), *range(30, 40), 60, 61])
    examples = Labelled(vectors[rows], vectors[rows], labels[rows], rows < 60)
    chances = Classifier(Senses(np.zeros((3, 1)), np.ones(3)), examples, 0.6).chances(vectors, vectors)
    assert np.mean(chances[62:].argmax(axis=1) == 2) > 0.4


def test_copies_and_more_examples_than_landmarks_are_fitted(monkeypatch):
    monkeypatch.setattr("probekit.meaning.tagging.classifier.CONSTANTS", Constants(most_landmarks=12))
    vectors, labels = senses(np.random.default_rng(0), [60, 30, 3])
    for rows in ([0], [0, 0, 70], list(range(93))):
        classifier = fitted(vectors[rows], labels[rows])
        np.testing.assert_allclose(classifier.held_out.sum(axis=1), 1)
    assert list(classifier.chances(vectors, vectors).argmax(axis=1)) == list(labels)


@pytest.mark.parametrize("apart", [0.3, 0.6])
def test_confidence_follows_accuracy(apart):
    random, outcomes = np.random.default_rng(0), []
    for _ in range(40):
        vectors, labels = senses(random, [70, 70], apart)
        is_example = np.arange(140) % 70 < 30
        others = vectors[~is_example]
        chances = fitted(vectors[is_example], labels[is_example]).chances(others, others)
        outcomes.append(np.column_stack([chances.max(axis=1), chances.argmax(axis=1) == labels[~is_example]]))
    confidence, accuracy = np.vstack(outcomes).mean(axis=0)
    assert confidence == pytest.approx(accuracy, abs=0.08)


def test_the_smallest_margin_comes_first_and_its_twin_last():
    chances = np.array([[0.7, 0.3, 0], [0.5, 0.5, 0], [0.55, 0.45, 0], [0.4, 0.3, 0.3], [1, 0, 0]])
    vectors = np.eye(4)[[0, 1, 1, 2, 3]]
    assert by_margin(np.arange(4), chances, vectors, 0.6) == [1, 3, 0, 2]


@given(st.integers(2, 30), st.integers(0, 999))
def test_the_highest_fork_of_the_leaves_is_ward_s_first_split(count, seed):
    vectors = np.random.default_rng(seed).normal(size=(count, 5))
    places, heights = np.array(leaves(vectors)).T
    halves = fcluster(linkage(normalize(vectors), "ward"), 2, "maxclust")
    assert sorted(places) == list(range(count))
    assert len(set(zip(places <= places[heights.argmax()], halves, strict=True))) == 2


def test_a_lens_s_scale_gives_back_its_cosine():
    scale = calibration.core_scale([0.83], calibration.OF_A_SENSE)
    assert calibration.cosine_behind(scale, calibration.OF_A_SENSE) == pytest.approx(0.83)


@given(st.integers(0, 999))
def test_definitions_alone_give_the_nearest_in_any_order(seed):
    random = np.random.default_rng(seed)
    definitions, meanings = normalize(random.normal(size=(4, 8))), random.normal(size=(20, 8))
    order = random.permutation(4)
    chances, shuffled = (
        fitted(meanings[:0], np.zeros(0, int), own).chances(meanings, meanings)
        for own in (definitions, definitions[order])
    )
    assert list(chances.argmax(axis=1)) == list((meanings @ definitions.T).argmax(axis=1))
    np.testing.assert_allclose(shuffled[:, :4], chances[:, order])


def test_a_definition_with_an_example_beats_either_alone():
    random, right = np.random.default_rng(0), []
    for _ in range(60):
        vectors, labels = senses(random, [21, 21, 21], 0.6)
        definitions = normalize(random.normal(size=(3, 24)))
        meanings = definitions[labels] + 0.6 * random.normal(size=vectors.shape)
        is_example = np.arange(63) % 21 == 0
        classifiers = (
            fitted(vectors[rows], labels[rows], own, meanings[rows], is_from_text=False)
            for rows, own in ((is_example, None), (slice(0), definitions), (is_example, definitions))
        )
        tags = (classifier.chances(vectors, meanings).argmax(axis=1) for classifier in classifiers)
        right.append([(own == labels)[~is_example].mean() for own in tags])
    *alone, together = np.mean(right, axis=0)
    assert together > max(alone)
