import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lexloom.core.compute.arrays import offsets_of
from lexloom.core.text.lists import as_lists


@given(st.lists(st.lists(st.integers(0, 2))))
def test_rows_become_lists(rows):
    values = ["a", ("b", "c"), None]
    ids = np.array([entry for row in rows for entry in row], np.int32)
    offsets = offsets_of(np.array(list(map(len, rows)), np.int64))
    assert as_lists(values, ids, offsets) == [[values[entry] for entry in row] for row in rows]


def test_rows_of_many_blocks():
    lengths = np.array([0, 100_000, 0, *[7] * 20_000, 0])
    ids, offsets = np.arange(lengths.sum(), dtype=np.int32), offsets_of(lengths)
    wanted = [row.tolist() for row in np.split(ids, offsets[1:-1])]
    assert as_lists(ids.tolist(), ids, offsets) == wanted
