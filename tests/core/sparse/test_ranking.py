import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_matrix

from lexloom.core.sparse.csr import Rows
from lexloom.core.sparse.ranking import best_of_rows


@given(arrays(np.float64, (4, 9), elements=st.integers(-1, 3)), st.integers(1, 12))
def test_best_first_and_ties_by_column(tiny_blocks, table, k):
    best = best_of_rows(Rows.from_scipy(csr_matrix(table)), k)
    for number, row in enumerate(table):
        expected = sorted(np.flatnonzero(row > 0), key=lambda column: -row[column])[:k]
        assert best.between(number, number + 1).columns.tolist() == expected
