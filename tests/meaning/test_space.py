import numpy as np
import pytest

import probekit
from probekit.analysis.spaces import Pca, plane
from support import Oracle, noise, two_sense_word


def test_pca_has_the_covariance_s_eigenvectors():
    vectors = noise("pca", 30, 6) * np.arange(1, 7)
    values, axes = np.linalg.eigh(np.cov(vectors.T))
    pca = Pca.of(vectors, 2)
    np.testing.assert_allclose(pca.explained, values[:-3:-1] / values.sum())
    np.testing.assert_allclose(abs(pca(vectors)), abs((vectors - vectors.mean(axis=0)) @ axes[:, :-3:-1]))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("vectors", "width"),
    [(np.ones((5, 3)), 0), (np.ones((1, 3)), 0), (noise(0, 2, 3), 1), (noise(0, 4, 1), 1)],
)
def test_a_plane_invents_no_direction(vectors, width):
    assert np.ptp(plane(vectors), axis=0).tolist() == [width, 0]


def test_a_command_s_space_can_be_chosen():
    usages = two_sense_word(each=8)
    raw = probekit.senses(usages, encoder=Oracle(), language="de", space="raw")
    assert "raw last layer" in " ".join(raw.notes) and raw.tables["words"].ari[0] == 1
    with pytest.raises(probekit.ProbekitError, match="train lens"):
        probekit.senses(usages, encoder=Oracle(), space="lens")


def test_embed_applies_transforms_as_a_recipe_does():
    usages = [usage for pair in zip(two_sense_word(), two_sense_word("cell"), strict=True) for usage in pair]
    found = probekit.embed(usages, Oracle(), transforms=["average-layers:2", "standardise:word"]).vectors
    means = Oracle().encode(usages[1::2], None)[:, 2:].mean(axis=1)
    np.testing.assert_allclose(found[1::2, 0], (means - means.mean(axis=0)) / means.std(axis=0), atol=1e-4)
