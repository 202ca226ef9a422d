import numpy as np
import pytest

from lexloom.core.compute.arrays import offsets_of
from lexloom.core.sparse.csr import Rows


@pytest.mark.parametrize("width", [1, 60, 5000, 2**31 - 1])
def test_rows_of_every_length(width):
    chance = np.random.default_rng(0)
    rows = [
        chance.choice(width, min(size, width), replace=False) for size in (0, 1, 24, 25, 200, 3000)
    ]
    columns = np.concatenate(rows).astype(np.int32)
    matrix = Rows(columns * 0.5, columns, offsets_of(np.array(list(map(len, rows)))), width)
    matrix.sort_in_place()
    assert (
        matrix.columns.tolist()
        == (2 * matrix.values).tolist()
        == [c for row in rows for c in sorted(row)]
    )
