"""Comparing dense vectors, a block of the table at a time."""

from collections.abc import Iterator

import numpy as np

from lexloom.compare.joins import Duplicates, PairBudget
from lexloom.compare.neighbours import SPARE, check_answer
from lexloom.core.compute.arrays import Array, lengths_of, offsets_of, owners_of
from lexloom.core.messages import progress
from lexloom.core.sparse.csr import Rows, stack_rows
from lexloom.core.sparse.ranking import best_of_rows, best_of_table, where_true
from lexloom.core.text.strings import Strings
from lexloom.core.text.vocabulary import Vocabulary

_CELLS_AT_ONCE = 1 << 24
_PAIRS_AT_ONCE = 1 << 13
_FEW = 512  # Rows among which every pair may be listed.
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

    def products(self, other: DenseSpace) -> Array:
        return self.matrix.astype(np.float64) @ other.matrix.astype(np.float64).T

    def nearest(self, queries: DenseSpace | None, k: int, allowed: Array | None = None) -> Rows:
        asked, parts = self if queries is None else queries, []
        check_answer(len(asked), min(k, len(self)))
        for first, block in blocks(asked.matrix, len(self)):
            rough = best_of_table(
                block @ self.matrix.T, k + SPARE, allowed, first if queries is None else None
            )
            parts.append(best_of_rows(rescored(block, self.matrix, rough), k))
        return stack_rows(parts)

    def duplicates(self, threshold: float) -> Duplicates:
        return DenseJoin(self.matrix, threshold)

    def copies(self) -> Array:
        data = np.ascontiguousarray(self.matrix).reshape(-1).view(np.uint8)
        ids = Vocabulary.of(Strings(data, np.arange(len(self) + 1) * 4 * self.matrix.shape[1]))[1]
        return np.where(self.matrix.any(axis=1), ids, -1)


class DenseJoin:
    """`Duplicates` among rows of length 1, by their cosine."""

    def __init__(self, matrix: Array, threshold: float) -> None:
        self.matrix, self.threshold = matrix, threshold

    def pairs(self) -> Rows:
        parts, budget = [], PairBudget()
        for first, block in blocks(self.matrix, len(self.matrix)):
            parts.append(self._close(block, self.matrix[: first + len(block)], first))
            budget.spend(len(parts[-1].values))
        return stack_rows(parts, len(self.matrix))

    def leaders(self) -> Array:
        count, leaders = 0, np.arange(len(self.matrix))
        kept, kept_rows = np.empty_like(self.matrix), np.empty_like(leaders)
        for first, block in blocks(self.matrix, max(len(self.matrix), _CELLS_AT_ONCE // _FEW)):
            rows, found = first + np.arange(len(block)), self._close(block, kept[:count], count)
            is_new = lengths_of(found.offsets) == 0
            leaders[rows[~is_new]] = kept_rows[found.columns[found.offsets[:-1][~is_new]]]
            rows, found = rows[is_new], self._close(block[is_new], block[is_new], 0)
            for place in np.flatnonzero(lengths_of(found.offsets)):
                others = rows[found.columns[found.offsets[place] : found.offsets[place + 1]]]
                leaders[rows[place]] = others[leaders[others] == others].min(initial=rows[place])
            rows = rows[leaders[rows] == rows]
            kept[count : count + len(rows)] = self.matrix[rows]
            kept_rows[count : count + len(rows)] = rows
            count += len(rows)
        return leaders

    def _close(self, block: Array, others: Array, first: int) -> Rows:
        """Give for row i of a block those before `others[first + i]` that reach the threshold."""
        close = block @ others.T >= max(self.threshold - _SINGLE_PRECISION, 1e-30)
        close[:, first:] &= np.tri(len(block), len(others) - first, k=-1, dtype=bool)
        rows, columns = np.divmod(np.flatnonzero(close), max(len(others), 1))
        offsets = offsets_of(np.bincount(rows, minlength=len(block)))
        rough = Rows(np.empty(len(rows)), columns.astype(np.int32), offsets, len(others))
        found = rescored(block, others, rough)
        return where_true(found, found.values >= self.threshold)


def blocks(queries: Array, width: int) -> Iterator[tuple[int, Array]]:
    step = max(_CELLS_AT_ONCE // max(width, 1), 16)
    with progress.task("Comparing", len(queries)) as advance:
        for first in range(0, max(len(queries), 1), step):
            yield first, queries[first : first + step]
            advance(min(step, len(queries) - first))


def rescored(block: Array, others: Array, found: Rows) -> Rows:
    """Work out chosen cosines in double precision, whatever BLAS made of them."""
    owners, cosines = owners_of(found.offsets), np.empty(len(found.columns))
    for start in range(0, len(owners), _PAIRS_AT_ONCE):
        some = slice(start, start + _PAIRS_AT_ONCE)
        sides = block[owners[some]], others[found.columns[some]]
        cosines[some] = np.einsum("ij,ij->i", *sides, dtype=np.float64)
    return found.with_values(cosines.round(_DECIMALS))
