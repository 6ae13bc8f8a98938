import numpy as np
from sklearn.cross_decomposition import CCA

from probekit.meaning.space import map_fitting
from support import noise


def test_with_no_ridges_it_is_canonical_correlation(monkeypatch):
    for name in ("_USAGE_RIDGE", "_DEFINITION_RIDGE", "_WORD_SHARE"):
        monkeypatch.setattr(map_fitting, name, 0)
    definitions = noise(0, 300, 4) @ noise(1, 4, 4)
    usages = (definitions * [1, 0.5, 0.2, 0.1]) @ noise(2, 4, 6) + noise(3, 300, 6)
    usages, definitions = usages - usages.mean(axis=0), definitions - definitions.mean(axis=0)
    covariances = map_fitting.Covariances()
    for part in np.split(np.arange(300), 10):
        covariances.add(usages[part], np.arange(30), definitions[part])
    ours = covariances.projections(np.ones(6), 2)
    theirs = CCA(2, max_iter=5000, tol=1e-12).fit_transform(usages, definitions)
    for rows, projection, expected in zip((usages, definitions), ours, theirs, strict=True):
        for axis in range(2):
            assert abs(np.corrcoef(rows @ projection[:, axis], expected[:, axis])[0, 1]) > 0.9999
