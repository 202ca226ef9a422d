import sys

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


def test_each_place_holds_one_reference():
    value = object()
    before = sys.getrefcount(value)
    lists = as_lists([value], np.zeros(5, np.int32), np.array([0, 2, 5]))
    assert sys.getrefcount(value) == before + 5
    del lists
    assert sys.getrefcount(value) == before
