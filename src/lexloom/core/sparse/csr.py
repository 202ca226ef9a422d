"""Sparse rows, as kernels read them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np

from lexloom.core.compute.arrays import (
    Array,
    check_indices,
    check_offsets,
    check_vector,
    lengths_of,
    offsets_of,
)
from lexloom.core.compute.compiled import kernel, unsigned
from lexloom.core.compute.threads import run_parts, share_rows
from lexloom.core.savable import Savable, require
from lexloom.core.sparse.row_sorting import sort_rows
from lexloom.core.text.phrases import Terms
from lexloom.core.text.strings import gather

LARGEST_INT32 = 2**31 - 1


@dataclass(frozen=True, eq=False)
class Rows(Savable, saved_as="Rows"):
    """A CSR matrix with 32-bit columns and 64-bit offsets. A row's columns are in no order.

    SciPy reorders a matrix's arrays in place as a side effect of reading it, so these arrays
    are never shared with one.
    """

    values: Array
    columns: Array
    offsets: Array
    width: int

    @classmethod
    def from_scipy(cls, matrix: Any) -> Rows:
        """Take over the arrays of a SciPy matrix."""
        matrix = matrix.tocsr()
        columns = matrix.indices.astype(np.int32, copy=False)
        return cls(matrix.data, columns, matrix.indptr.astype(np.int64), matrix.shape[1])

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and columns."""
        return len(self), self.width

    def with_values(self, values: Array) -> Rows:
        """Give other values in the same places."""
        return Rows(values, self.columns, self.offsets, self.width)

    def to_scipy(self, values: Array | None = None) -> Any:
        """Give a SciPy CSR matrix with its own arrays; it takes over `values` if they are given."""
        from scipy.sparse import csr_matrix

        values = self.values.copy() if values is None else values
        return Rows(values, self.columns.copy(), self.offsets.copy(), self.width).into_scipy(
            csr_matrix
        )

    def into_scipy(self, kind: Any, dtype: Any = None) -> Any:
        """Hand the arrays over to a SciPy CSR class. These rows must not be used again."""
        index = np.int64 if max(len(self.values), len(self)) > LARGEST_INT32 else np.int32
        columns, offsets = (
            self.columns.astype(index, copy=False),
            self.offsets.astype(index, copy=False),
        )
        matrix = kind((self.values, columns, offsets), self.shape, dtype)
        # SciPy narrows indices that happen to fit.
        matrix.indices, matrix.indptr = columns, offsets
        return matrix

    def sort_in_place(self) -> None:
        """Put each row in order of its columns."""
        source = (self.values, self.columns, self.offsets, self.width)
        run_parts(lambda part: sort_rows(*source, *part), share_rows(self.offsets))

    def between(self, first: int, last: int) -> Rows:
        """Give a range of rows on the same arrays."""
        if first == 0 and last == len(self):
            return self
        start, end = self.offsets[first], self.offsets[last]
        offsets = self.offsets[first : last + 1] - start
        return Rows(self.values[start:end], self.columns[start:end], offsets, self.width)

    def take(self, rows: Array) -> Rows:
        """Pick rows by position."""
        spans = self.offsets[:-1][rows], self.offsets[1:][rows]
        return Rows(gather(self.values, *spans)[0], *gather(self.columns, *spans), self.width)

    def spread(self, values: Array) -> Array:
        """Repeat each row's value for every value that the row stores."""
        return values.repeat(lengths_of(self.offsets))

    def column_sizes(self) -> Array:
        """Count the values that each column stores."""

        def count_part(rows: tuple[int, int]) -> Array:
            sizes = np.zeros(self.width, np.int64)
            _count_columns(self.between(*rows).columns, sizes)
            return sizes

        return reduce(np.add, run_parts(count_part, share_rows(self.offsets)))

    def column_sums(self) -> Array:
        """Add up the values of each column."""
        sums = np.zeros(self.width, self.values.dtype)
        np.add.at(sums, self.columns, self.values)
        return sums

    def transposed(self) -> Rows:
        """Give the columns as rows, each in order."""
        return Rows.from_scipy(self.to_scipy(self.values).T)

    def _validate(self) -> None:
        require(0 <= self.width <= LARGEST_INT32)
        require(self.values.ndim == 1 and self.values.dtype in (np.int64, np.float64))
        check_vector(self.columns, np.int32, len(self.values))
        check_indices(self.columns, self.width)
        check_offsets(self.offsets, len(self.values))


def stack_rows(parts: Sequence[Rows], width: int | None = None) -> Rows:
    """Put rows below each other."""
    if len(parts) == 1 and width is None:
        return parts[0]
    return Rows(
        np.concatenate([part.values for part in parts]),
        np.concatenate([part.columns for part in parts]),
        offsets_of(np.concatenate([lengths_of(part.offsets) for part in parts])),
        parts[0].width if width is None else width,
    )


@dataclass(frozen=True, eq=False)
class Counts(Savable, saved_as="Counts"):
    """How often each document has each term."""

    rows: Rows
    lengths: Array
    """Each document's number of tokens, those without a column included."""
    dropped: Terms | None = None
    """The terms that got no column, if the columns were learned from these documents."""

    unsaved = ("dropped",)

    @cached_property
    def frequency(self) -> Array:
        """The number of documents that have each term."""
        return self.rows.column_sizes()

    def take(self, rows: Array) -> Counts:
        """Pick documents by position."""
        return Counts(self.rows.take(rows), self.lengths[rows])

    def _validate(self) -> None:
        check_vector(self.rows.values, np.int64)
        check_vector(self.lengths, np.int64, len(self.rows))


@kernel
def _count_columns(columns: Array, sizes: Array) -> None:
    for index in range(len(columns)):
        sizes[unsigned(columns[index])] += 1
