"""What it takes to compare documents, whatever kind of vectors they have."""

from functools import cached_property
from typing import Any, Protocol, Self

import numpy as np
import pandas as pd
from pandas.api.internals import create_dataframe_from_blocks

from lexloom.compare.cosine import all_products
from lexloom.compare.duplicates import CosineJoin, equal_rows
from lexloom.compare.joins import Duplicates
from lexloom.compare.neighbours import nearest_others, nearest_rows
from lexloom.compare.postings import Postings
from lexloom.core.compute.arrays import Array, frozen, lengths_of, owners_of
from lexloom.core.sparse.csr import Rows
from lexloom.core.sparse.ranking import places_in, without_zeros

_NEIGHBOUR_COLUMNS = pd.Index(["query", "rank", "document", "score"])


class Space(Protocol):
    """A vector for each document. Results are rows whose columns are documents."""

    def __len__(self) -> int: ...

    def products(self, other: Self) -> Array:
        """Multiply every vector with every one of `other`."""

    def nearest(self, queries: Self | None, k: int, allowed: Array | None = None) -> Rows:
        """Give each query's best documents; without queries, each document's but itself."""

    def duplicates(self, threshold: float) -> Duplicates:
        """Give the search for the vectors whose product reaches the threshold."""

    def copies(self) -> Array:
        """Number the vectors by first appearance, equal ones alike. A zero vector gets -1."""


class SparseSpace:
    """A `Space` of sparse rows."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def postings(self) -> Postings:
        return Postings.of(self.rows)

    @cached_property
    def coarse(self) -> Postings | None:
        return self.postings.coarse()

    @cached_property
    def _all(self) -> Array:
        return frozen(np.ones(len(self), bool))

    def products(self, other: SparseSpace) -> Array:
        return all_products(self.rows, other.rows)

    def nearest(self, queries: SparseSpace | None, k: int, allowed: Array | None = None) -> Rows:
        allowed = self._all if allowed is None else frozen(allowed)
        if queries is None:
            return nearest_others(self.rows, self.postings, k, allowed)
        return nearest_rows(queries.rows, self.rows, self.postings, lambda: self.coarse, k, allowed)

    def duplicates(self, threshold: float) -> Duplicates:
        return CosineJoin(self.rows, threshold)

    def copies(self) -> Array:
        rows = without_zeros(self.rows)
        return np.where(lengths_of(rows.offsets) > 0, equal_rows(rows), -1)


def neighbour_table(best: Rows, queries: pd.Index, documents: pd.Index) -> pd.DataFrame:
    """List each query's documents by name."""
    asked, ranks, found = places_in(best)
    columns = _names_at(queries, asked), ranks, _names_at(documents, found), best.values
    # For one query, the usual constructor would take longer than the search.
    blocks = [it[np.newaxis] if isinstance(it, np.ndarray) else it for it in columns]
    return create_dataframe_from_blocks(  # type: ignore[no-any-return]
        list(zip(blocks, np.arange(4).reshape(4, 1), strict=True)),
        pd.RangeIndex.from_range(range(len(ranks))),
        _NEIGHBOUR_COLUMNS.view(),
    )


def pair_table(pairs: Rows, names: pd.Index) -> pd.DataFrame:
    """List pairs by name, the most similar first."""
    seconds = owners_of(pairs.offsets)
    order = np.lexsort((seconds, pairs.columns, -pairs.values))
    firsts, seconds = _names_at(names, pairs.columns[order]), _names_at(names, seconds[order])
    return pd.DataFrame({"first": firsts, "second": seconds, "score": pairs.values[order]})


def _are_positions(names: pd.Index) -> bool:
    return isinstance(names, pd.RangeIndex) and names.start == 0 and names.step == 1


def _names_at(names: pd.Index, rows: Array) -> Any:
    if _are_positions(names):
        return rows.astype(np.int64)
    return names.to_numpy()[rows] if isinstance(names.dtype, np.dtype) else names.array.take(rows)
