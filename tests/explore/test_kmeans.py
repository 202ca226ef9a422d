import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

from lexloom.explore.kmeans import kmeans


def fit(points, centres):
    return (points @ normalize(centres).T).max(axis=1).mean()


@pytest.mark.parametrize(("count", "k"), [(40, 1), (200, 8), (5000, 12)])
def test_it_fits_as_well_as_scikit_learns(count, k):
    random = np.random.default_rng(count)
    true = random.standard_normal((k, 24))
    points = normalize(true[random.integers(k, size=count)] + random.standard_normal((count, 24)))
    centres = kmeans(points.astype(np.float32), k, seed=0)
    assert np.allclose(np.linalg.norm(centres, axis=1), 1)
    theirs = KMeans(k, random_state=0).fit(points).cluster_centers_
    assert fit(points, centres) > 0.99 * fit(points, theirs)


def test_equal_points_may_leave_centres_over():
    points = np.eye(2, dtype=np.float32).repeat(3, axis=0)
    assert set(map(tuple, kmeans(points, 4, seed=0))) == {(1, 0), (0, 1)}
