"""An inverted index of sparse rows, for scoring a query against all of them at once."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from lexloom.core.compute.arrays import Array, frozen, offsets_of
from lexloom.core.compute.compiled import kernel, unsigned
from lexloom.core.compute.lanes import LANES, aligned_zeros
from lexloom.core.compute.threads import run_parts, share_rows
from lexloom.core.sparse.csr import Rows
from lexloom.core.text.phrases import places_of

BLOCK = 4096
"""Documents are scored this many at a time, so that their sums stay in the cache."""

DENSE_SHARE = 1 / 10
"""From this share of the documents on, adding a whole column at once beats following a list."""

SMALLEST_COARSE = 1 << 19
"""Fewer dense weights than this stay in the cache as they are."""


class Postings(NamedTuple):
    """Each term's weights, in single precision: a dense column if it is common, or else a list."""

    slots: Array
    """Each term's dense column, or -1."""
    dense: Array
    """The dense columns end to end, each padded with zeros to whole strips of `LANES` documents."""
    stride: int
    """From one dense column to the next."""
    step: int
    """From one strip of a column to its next."""
    unit: float
    """The weight that 1 stands for in a dense column."""
    starts: Array
    stops: Array
    documents: Array
    weights: Array

    @classmethod
    def of(cls, rows: Rows, dense_share: float = DENSE_SHARE) -> Postings:
        """Invert rows."""
        parts = share_rows(rows.offsets)
        sizes = np.array([rows.between(*part).column_sizes() for part in parts])
        totals = sizes.sum(axis=0)
        common = np.flatnonzero(totals >= max(dense_share * len(rows), 64))
        sizes[:, common] = totals[common] = 0
        slots, starts = places_of(common, rows.width), offsets_of(totals)
        # An odd number spreads the slots over the cache's sets.
        strips = -(-len(rows) // LANES) | 1
        dense = aligned_zeros(len(common), strips * LANES)
        documents, weights = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.float32)
        places = starts[:-1] + sizes.cumsum(axis=0) - sizes
        source, target = (rows.values, rows.columns, rows.offsets), (dense, documents, weights)
        run_parts(
            lambda n: _invert(*source, *parts[n], slots, places[n], *target), range(len(parts))
        )
        lists = map(frozen, (starts[:-1], starts[1:], documents, weights))
        return cls(frozen(slots), frozen(dense.ravel()), dense.shape[1], LANES, 1.0, *lists)

    def by_block(self, rows: Rows, blocks: Iterable[slice]) -> Iterator[Postings]:
        """Cut the lists down to each of some successive blocks of the `rows` that were inverted.

        The dense columns are laid strip by strip, which suits many queries that share them.
        """
        columns = self.dense.reshape(-1, self.stride // LANES, LANES)
        strips = aligned_zeros(columns.shape[1], len(columns) * LANES)
        strips.reshape(columns.shape[1], len(columns), LANES)[:] = columns.swapaxes(0, 1)
        laid = self._replace(dense=frozen(strips.ravel()), stride=LANES, step=strips.shape[1])
        stops = self.starts
        for block in blocks:
            sizes = rows.between(block.start, block.stop).column_sizes() * (self.slots < 0)
            starts, stops = stops, frozen(stops + sizes)
            yield laid._replace(starts=starts, stops=stops)

    def coarse(self) -> Postings | None:
        """Round the dense columns up to a byte a weight, if they are large and none is negative."""
        if len(self.dense) < SMALLEST_COARSE or self.dense.min() < 0:
            return None
        unit, levels = float(self.dense.max()) / 254 or 1.0, np.empty(len(self.dense), np.uint8)
        for start in range(0, len(levels), SMALLEST_COARSE):
            some = slice(start, start + SMALLEST_COARSE)
            levels[some] = np.ceil(self.dense[some] / unit)
        return self._replace(dense=frozen(levels), unit=unit)


@kernel
def _invert(
    values: Array,
    columns: Array,
    offsets: Array,
    first: int,
    last: int,
    slots: Array,
    places: Array,
    dense: Array,
    documents: Array,
    weights: Array,
) -> None:
    """File the rows `first` to `last`. `places` is where each term's list goes on."""
    for row in range(first, last):
        for index in range(offsets[row], offsets[row + 1]):
            term = unsigned(columns[unsigned(index)])
            if slots[term] >= 0:
                dense[unsigned(slots[term]), unsigned(row)] = values[unsigned(index)]
            else:
                place = unsigned(places[term])
                documents[place], weights[place] = row, values[unsigned(index)]
                places[term] += 1
