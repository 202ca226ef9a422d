import numpy as np
import pytest
from scipy.sparse import csr_matrix
from scipy.spatial import KDTree

from lexloom.core.sparse.csr import Rows
from lexloom.explore.maps import LANDMARKS, plane


def sparse(dense):
    return Rows.from_scipy(csr_matrix(dense))


@pytest.mark.parametrize("form", [np.asarray, sparse])
@pytest.mark.parametrize("count", [24, 400, LANDMARKS + 500])
def test_groups_come_apart(form, count):
    random = np.random.default_rng(0)
    groups = np.arange(count) % 6
    rates = 0.05 + 2.0 * (np.arange(120) % 6 == groups[:, np.newaxis])
    spots = plane(form(random.poisson(rates)))
    nearest = KDTree(spots).query(spots, 2)[1][:, 1]
    assert (groups[nearest] == groups).mean() > 0.98
    assert np.abs(spots).max() == pytest.approx(1)


@pytest.mark.parametrize("form", [np.asarray, sparse])
@pytest.mark.parametrize("count", range(7))
def test_few_points_each_get_a_spot(form, count):
    spots = plane(form(np.eye(count, 8)))
    assert spots.shape == (count, 2)
    assert np.isfinite(spots).all()
    assert len(np.unique(spots.round(2), axis=0)) == count


@pytest.mark.parametrize("form", [np.asarray, sparse])
def test_equal_rows_share_a_spot_and_empty_ones_a_corner(form):
    spots = plane(form(np.array([[1, 2, 0], [0, 0, 0], [0, 1, 5], [1, 2, 0]])))
    assert spots[0].tolist() == spots[3].tolist() != spots[2].tolist()
    assert spots[1].tolist() == [-1, -1]
    for same in (np.ones((5, 3)), np.ones((5, 1)), np.zeros((5, 3)), np.zeros((5, 0))):
        assert plane(form(same)).tolist() == [[0, 0]] * 5


def test_the_seed_decides_the_map():
    points = np.random.default_rng(0).standard_normal((50, 9))
    assert np.array_equal(plane(points), plane(points))
    assert not np.array_equal(plane(points), plane(points, seed=1))
