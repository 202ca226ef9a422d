import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_matrix

from lexloom.core.sparse.csr import Rows
from lexloom.learn.products import class_sums, dense_rows, product, side_by_side

TABLES = arrays(float, (5, 3), elements=st.sampled_from([0.0, 0.0, 1.0, -2.5]))


def rows_of(table):
    return Rows.from_scipy(csr_matrix(table))


@given(TABLES, TABLES)
def test_blocks_are_joined_and_scaled(left, right):
    joined = side_by_side([rows_of(left), rows_of(left), dense_rows(right)], [2, 0, 0.5])
    assert np.array_equal(joined.to_scipy().toarray(), np.hstack([2 * left, right / 2]))


@given(TABLES)
def test_products_and_sums(table):
    weights, chosen, labels = (
        np.eye(3, 2, dtype=np.float32) + 1,
        np.array([4, 0, 2]),
        np.array([1, 0, 1]),
    )
    assert np.array_equal(product(rows_of(table), weights), table @ weights)
    assert np.array_equal(product(rows_of(table), weights, chosen), table[chosen] @ weights)
    for presence, values in ((False, table), (True, table != 0)):
        sums = class_sums(dense_rows(table), chosen, labels, 2, presence)
        assert np.array_equal(sums, values[chosen].T @ np.eye(2)[labels])
