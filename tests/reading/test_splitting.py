import csv
import io
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexloom.reading.splitting import split_cells

CELLS = st.none() | st.text('ab,"\n\r é', max_size=20)


@given(st.integers(1, 3).flatmap(lambda n: st.lists(st.tuples(*[CELLS] * n), min_size=1)))
def test_what_the_csv_module_writes(rows):
    def line(row):
        file = io.StringIO()
        if row != (None,):  # The module refuses to write this one.
            csv.writer(file, quoting=csv.QUOTE_NOTNULL, lineterminator="").writerow(row)
        return file.getvalue().encode() + b"\n"

    lines = list(map(line, rows))
    ends = [0, *accumulate(map(len, lines))]
    for cuts in (ends, [0, ends[-1]]):
        columns = split_cells(b"".join(lines), cuts, ",", len(rows[0]), True)
        assert list(zip(*(column.to_pylist() for column in columns), strict=True)) == rows


@pytest.mark.parametrize(
    ("content", "quoted", "columns"),
    [
        (b"a,b\n\nc,", True, [["a", None, "c"], ["b", None, None]]),
        (b'"a,b"\n', False, [['"a'], ['b"']]),
        (b"a,b\nc\n", True, None),
        (b"a,b\nc,d,\n", True, None),
    ],
)
def test_edges(content, quoted, columns):
    found = split_cells(content, [0, len(content)], ",", 2, quoted)
    assert (found and [column.to_pylist() for column in found]) == columns
