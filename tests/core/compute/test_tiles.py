import numpy as np
import pytest

from lexloom.core.compute.lanes import aligned_zeros
from lexloom.core.compute.tiles import HEIGHT, WIDTH, multiply, tiled


@pytest.mark.parametrize(("rows", "depth", "columns"), [(1, 2, 1), (7, 64, 12), (70, 96, 192)])
def test_products_are_exact(rows, depth, columns):
    random = np.random.default_rng(rows)
    left = random.integers(-255, 256, (rows + HEIGHT, depth)).astype(np.int16)
    right = random.integers(-127, 128, (depth, columns))
    out = aligned_zeros(len(left), columns + -columns % WIDTH)
    multiply(left, rows, tiled(right), out)
    assert np.array_equal(out[:rows, :columns], left[:rows] @ right)
    assert not out[:, columns:].any()
