"""Comparing dense vectors, a block of the table at a time."""

from collections.abc import Iterator

import numpy as np

from lexloom.compare.duplicates import PairBudget
from lexloom.compare.neighbours import SPARE, check_answer
from lexloom.core import progress
from lexloom.core.arrays import Array, offsets_of, owners_of
from lexloom.core.ranking import best_of_rows, best_of_table, where_true
from lexloom.core.rows import Rows, stack_rows
from lexloom.core.strings import Strings
from lexloom.core.vocabulary import Vocabulary

_CELLS_AT_ONCE = 1 << 24
_PAIRS_AT_ONCE = 1 << 13
_SINGLE_PRECISION = 1e-4
_DECIMALS = 6  # All that single precision holds; equal vectors then have the cosine 1.


def unit_vectors(matrix: Array) -> Array:
    """Scale each row to length 1. A row of zeros stays so."""
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix, dtype=np.float64))
    return np.divide(matrix, np.where(lengths > 0, lengths, 1)[:, np.newaxis], dtype=np.float32)


class DenseSpace:
    """A `Space` of single-precision rows of length 1."""

    def __init__(self, matrix: Array) -> None:
        self.matrix = matrix

    def __len__(self) -> int:
        return len(self.matrix)

    def products(self, other: "DenseSpace") -> Array:
        return self.matrix.astype(np.float64) @ other.matrix.astype(np.float64).T

    def nearest(self, queries: "DenseSpace | None", k: int, allowed: Array | None = None) -> Rows:
        asked, parts = self if queries is None else queries, []
        check_answer(len(asked), min(k, len(self)))
        for first, block in self._blocks(asked):
            rough = best_of_table(
                block @ self.matrix.T, k + SPARE, allowed, first if queries is None else None
            )
            parts.append(best_of_rows(self._rescored(block, rough), k))
        return stack_rows(parts)

    def pairs(self, threshold: float) -> Rows:
        parts, budget = [], PairBudget()
        for first, block in self._blocks(self):
            close = block @ self.matrix[: first + len(block)].T >= max(
                threshold - _SINGLE_PRECISION, 1e-30
            )
            close[:, first:] &= np.tri(len(block), k=-1, dtype=bool)
            rows, columns = np.divmod(np.flatnonzero(close), max(close.shape[1], 1))
            offsets = offsets_of(np.bincount(rows, minlength=len(block)))
            found = self._rescored(
                block, Rows(np.empty(len(rows)), columns.astype(np.int32), offsets, len(self))
            )
            parts.append(where_true(found, found.values >= threshold))
            budget.spend(len(parts[-1].values))
        return stack_rows(parts)

    def copies(self) -> Array:
        data = np.ascontiguousarray(self.matrix).reshape(-1).view(np.uint8)
        ids = Vocabulary.of(Strings(data, np.arange(len(self) + 1) * 4 * self.matrix.shape[1]))[1]
        return np.where(self.matrix.any(axis=1), ids, -1)

    def take(self, rows: Array) -> "DenseSpace":
        return DenseSpace(self.matrix[rows])

    def _blocks(self, queries: "DenseSpace") -> Iterator[tuple[int, Array]]:
        step = max(_CELLS_AT_ONCE // max(len(self), 1), 16)
        with progress.task("Comparing", len(queries)) as advance:
            for first in range(0, max(len(queries), 1), step):
                yield first, queries.matrix[first : first + step]
                advance(min(step, len(queries) - first))

    def _rescored(self, block: Array, found: Rows) -> Rows:
        """Work out chosen cosines in double precision, whatever BLAS made of them."""
        owners, cosines = owners_of(found.offsets), np.empty(len(found.columns))
        for start in range(0, len(owners), _PAIRS_AT_ONCE):
            some = slice(start, start + _PAIRS_AT_ONCE)
            sides = block[owners[some]], self.matrix[found.columns[some]]
            cosines[some] = np.einsum("ij,ij->i", *sides, dtype=np.float64)
        return found.with_values(cosines.round(_DECIMALS))
