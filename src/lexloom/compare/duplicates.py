"""The sparse rows whose cosine reaches a threshold.

A row's prefix is as many terms as leave the rest a length below `_REST` times the threshold.
Take two rows: the terms that are not in both prefixes all lie in the rest of one of them, and so
add less than that to the cosine. Only pairs whose prefixes make up the difference can qualify.
"""

import numpy as np

from lexloom.compare.joins import ROUNDING, Found, Lists, PrefixJoin, enter, rarest_first
from lexloom.compare.products import multiply_row, row_table
from lexloom.core.compute.arrays import Array, lengths_of
from lexloom.core.compute.compiled import helper, kernel, unsigned
from lexloom.core.sparse.csr import Rows
from lexloom.core.text.strings import Strings
from lexloom.core.text.vocabulary import Vocabulary

_REST = 0.92

_Sparse = tuple[Array, Array, Array]


class CosineJoin(PrefixJoin):
    """Duplicates among rows of length 1."""

    def __init__(self, rows: Rows, threshold: float) -> None:
        self.rows, self.threshold = rows, threshold - ROUNDING
        ranked, offsets = rarest_first(rows), np.zeros_like(rows.offsets)
        rest = _REST * threshold
        _keep_prefixes(ranked.values, ranked.columns, ranked.offsets, rest * rest, offsets)
        size = offsets[-1]
        self.prefixes = Rows(ranked.values[:size], ranked.columns[:size], offsets, rows.width)
        self._longest = int(lengths_of(rows.offsets).max(initial=0))

    def _search(self, rows: Array, lists: Lists, is_grouping: bool, found: Found) -> int:
        whole, prefixes = ((it.values, it.columns, it.offsets) for it in (self.rows, self.prefixes))
        count = len(self.rows)
        scratch = np.zeros(count), np.zeros(count, np.bool_), np.empty(count + 1, np.int32)
        cosines, table = np.empty(count), row_table(self._longest)
        source = (whole, prefixes, self.threshold, rows, lists, is_grouping)
        return _search(*source, scratch, table, cosines, found)


def equal_rows(rows: Rows) -> Array:
    """Number the rows so that equal ones, but for the empty, share a number."""
    rows = Rows(rows.values.copy(), rows.columns.copy(), rows.offsets, rows.width)
    rows.sort_in_place()
    cells = np.column_stack([rows.columns, rows.values.astype(np.float64).view(np.int64)])
    return Vocabulary.of(Strings(cells.reshape(-1).view(np.uint8), rows.offsets * 16))[1]


@kernel
def _keep_prefixes(values: Array, columns: Array, offsets: Array, rest: float, ends: Array) -> None:
    """Move to the front each row's values but its last ones, whose squares sum to under `rest`."""
    size = 0
    for row in range(len(offsets) - 1):
        end, total = offsets[row + 1], 0.0
        while end > offsets[row] and total + values[end - 1] ** 2 < rest:
            end -= 1
            total += values[end] ** 2
        for index in range(offsets[row], end):
            values[size], columns[size] = values[index], columns[index]
            size += 1
        ends[row + 1] = size


@helper
def _candidates(
    row: int, values: Array, terms: Array, lists: Lists, needed: float, scratch: _Sparse
) -> int:
    """List in `met` the earlier rows with which a prefix has `needed`, and give their number.

    The other two arrays of `scratch` are all zeros before and after.
    """
    sums, is_met, met = scratch
    count = size = 0
    for index in range(len(terms)):
        for place in range(lists.starts[terms[index]], lists.ends[terms[index]]):
            other = lists.rows[unsigned(place)]
            if other >= row:
                break
            met[unsigned(count)] = other
            count += not is_met[unsigned(other)]
            is_met[unsigned(other)] = True
            sums[unsigned(other)] += values[index] * lists.values[unsigned(place)]
    for place in range(count):
        other = met[unsigned(size)] = met[place]
        size += sums[unsigned(other)] >= needed
        sums[unsigned(other)], is_met[unsigned(other)] = 0, False
    return size


@kernel
def _search(
    whole: _Sparse,
    prefixes: _Sparse,
    threshold: float,
    rows: Array,
    lists: Lists,
    is_grouping: bool,
    scratch: _Sparse,
    table: tuple[Array, Array],
    cosines: Array,
    found: Found,
) -> int:
    """Do as `PrefixJoin._search`. Sparse rows are values, columns and offsets."""
    size = 0
    for number, row in enumerate(rows):
        if not is_grouping and size + row > len(found.partners):
            return number
        prefix = slice(prefixes[2][row], prefixes[2][row + 1])
        values, terms = prefixes[0][prefix], prefixes[1][prefix]
        count = _candidates(row, values, terms, lists, (1 - _REST) * threshold, scratch)
        others = scratch[2][:count]
        if count:
            own = slice(whole[2][row], whole[2][row + 1])
            multiply_row(whole[0][own], whole[1][own], whole, others, table, cosines)
        limit = row
        for index, other in enumerate(others):
            if cosines[index] >= threshold and other < limit:
                found.partners[size], found.scores[size] = other, cosines[index]
                size, limit = (size, other) if is_grouping else (size + 1, row)
        if is_grouping and limit == row:
            enter(row, terms, values, lists)
        size += limit < row
        found.ends[number + 1] = size
    return len(rows)
