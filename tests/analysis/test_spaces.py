import numpy as np
import pytest

from probekit.analysis.spaces import Pca, plane
from support import noise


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
