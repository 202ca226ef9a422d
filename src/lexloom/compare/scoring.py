"""Scoring queries against an inverted index in single precision, a block of documents at a time."""

from typing import NamedTuple

import numpy as np

from lexloom.compare.postings import BLOCK, Postings
from lexloom.core.compute.arrays import Array
from lexloom.core.compute.compiled import helper, kernel, prefetch, unsigned
from lexloom.core.compute.lanes import LANES, lanes_above, lowest_lane, weighted_sum
from lexloom.core.sparse.csr import Rows
from lexloom.core.sparse.ranking import offer, offer_all

TILE = 32
"""So many queries share each strip of the dense columns while it is in the small cache."""

_PADDED_BLOCK = BLOCK + LANES // 4  # So that the queries' sums fall in different cache sets.
_AHEAD = 3  # Lists that are on their way from memory.
_LINE = 16  # Places of a list in a cache line.
_FEW_COLUMNS = 6  # Queries with fewer dense terms gain nothing by sharing strips.


class Heaps(NamedTuple):
    """A row for each query with its best documents so far, the worst of them first."""

    scores: Array
    items: Array

    @classmethod
    def empty(cls, count: int, room: int) -> Heaps:
        """Give heaps whose places any score above zero takes."""
        items = np.empty((count, room), np.int32)
        items.fill(-1)
        return cls(np.zeros((count, room)), items)

    def cut(self, rows: slice) -> Heaps:
        """Give some of the heaps on the same arrays."""
        return Heaps(self.scores[rows], self.items[rows])

    def fill_from(self, others: list[Heaps]) -> None:
        """Put in each heap the best of those in the same row of `others`."""
        count, room = self.scores.shape
        scores, items = (np.hstack(side)[:count] for side in zip(*others, strict=True))
        worst_first = np.lexsort((items, -scores))[:, room - 1 :: -1]
        self.scores[:] = np.take_along_axis(scores, worst_first, 1)
        self.items[:] = np.take_along_axis(items, worst_first, 1)


NO_MIRROR = Heaps.empty(0, 1)


def tile_for(queries: Rows, postings: Postings) -> int:
    """Give the number of queries to score together."""
    if len(queries) <= 1:
        return 1
    common = np.count_nonzero(postings.slots[queries.columns] >= 0)
    return 1 if common < _FEW_COLUMNS * len(queries) else min(TILE, len(queries))


def score(
    queries: Rows,
    postings: Postings,
    allowed: Array,
    heaps: Heaps,
    tile: int,
    own: int | None = None,
    block: slice | None = None,
    mirror: Heaps = NO_MIRROR,
) -> None:
    """Offer the `allowed` documents to the queries' heaps, on one thread.

    With `own`, the queries are the documents from there on, and none is offered to itself.
    With a `block` of documents, the postings' lists hold only those. Its `mirror` has a heap for
    each of them, to which the queries are offered in turn.
    """
    count, stored = len(queries), len(queries.values)
    _score(
        queries.values,
        queries.columns,
        queries.offsets,
        -count if own is None else own,
        block.start if block else 0,
        block.stop if block else len(allowed),
        allowed,
        *postings,
        np.empty(3 * stored + count, np.int64),
        np.empty(stored, np.float32),
        np.empty((tile, _PADDED_BLOCK), np.float32),
        *heaps,
        mirror.scores[:, 0].astype(np.float32),
        *mirror,
    )


@helper
def _sort_terms(
    values: Array,
    terms: Array,
    offsets: Array,
    slots: Array,
    stride: int,
    unit: float,
    starts: Array,
    stops: Array,
    notes: Array,
    factors: Array,
) -> None:
    """Put each query's dense terms first, and note where their columns or their lists lie."""
    stored = len(terms)
    for query in range(len(offsets) - 1):
        front, back = offsets[query], offsets[query + 1]
        for index in range(offsets[query], offsets[query + 1]):
            term = terms[index]
            if slots[term] >= 0:
                notes[front], factors[front] = slots[term] * stride, values[index] * unit
                front += 1
            else:
                back -= 1
                notes[stored + 2 * back], notes[stored + 2 * back + 1] = starts[term], stops[term]
                factors[back] = values[index]
        notes[3 * stored + query] = front


@helper
def _add_lists(
    sums: Array,
    first: int,
    part: float,
    cursors: Array,
    factors: Array,
    documents: Array,
    weights: Array,
) -> bool:
    """Follow lists through the block that starts at document `first`; tell whether any is in it.

    The block holds about this `part` of what is left of each list.
    """
    touched = False
    for index in range(-_AHEAD, len(factors)):
        coming = index + _AHEAD
        if coming < len(factors):
            start, stop = cursors[unsigned(2 * coming)], cursors[unsigned(2 * coming + 1)]
            for place in range(start, start + int((stop - start) * part) + _LINE, _LINE):
                prefetch(documents, place)
                prefetch(weights, place)
        if index < 0:
            continue
        start, stop = cursors[unsigned(2 * index)], cursors[unsigned(2 * index + 1)]
        place, factor = start, factors[index]
        while place < stop and documents[unsigned(place)] - first < BLOCK:
            sums[unsigned(documents[unsigned(place)] - first)] += factor * weights[unsigned(place)]
            place += 1
        cursors[unsigned(2 * index)] = place
        touched |= place > start
    return touched


@helper
def _offer_to_each(sums: Array, item: int, floors: Array, scores: Array, items: Array) -> None:
    """Offer one item to a heap for each of `sums`. `floors` has the heaps' worst scores."""
    for start in range(0, len(sums), LANES):
        lanes = lanes_above(sums, start, floors)
        while lanes:
            place = start + lowest_lane(lanes)
            lanes &= lanes - 1
            offer(scores[place], items[place], sums[place], item)
            floors[place] = scores[place, 0]


@kernel
def _score(
    values: Array,
    terms: Array,
    offsets: Array,
    own: int,
    start: int,
    stop: int,
    allowed: Array,
    slots: Array,
    dense: Array,
    stride: int,
    step: int,
    unit: float,
    starts: Array,
    stops: Array,
    documents: Array,
    weights: Array,
    notes: Array,
    factors: Array,
    sums: Array,
    scores: Array,
    items: Array,
    floors: Array,
    mirror_scores: Array,
    mirror_items: Array,
) -> None:
    """Do as `score` for the documents from `start` to `stop`. `notes` to `sums` are scratch."""
    queries, stored = len(offsets) - 1, len(factors)
    _sort_terms(values, terms, offsets, slots, stride, unit, starts, stops, notes, factors)
    cursors, splits = notes[stored:], notes[3 * stored :]
    for first in range(start, stop, BLOCK):
        strips = (min(BLOCK, stop - first) + LANES - 1) // LANES
        part = min(BLOCK / (stop - first), 1)
        for tile in range(0, queries, len(sums)):
            last = min(tile + len(sums), queries)
            for strip in range(strips):
                columns = dense[(first // LANES + strip) * step :]
                for query in range(tile, last):
                    begin, end = offsets[unsigned(query)], splits[unsigned(query)]
                    row = sums[unsigned(query - tile)]
                    weighted_sum(columns, notes, factors, begin, end, row, strip * LANES)
            for query in range(tile, last):
                begin, split, end = offsets[query], splits[query], offsets[query + 1]
                row, lists = sums[query - tile][: strips * LANES], cursors[2 * split : 2 * end]
                touched = _add_lists(
                    row, first, part, lists, factors[split:end], documents, weights
                )
                if touched or split > begin:
                    offer_all(row, first, own + query, allowed, scores[query], items[query])
                    if len(floors) and allowed[own + query]:
                        _offer_to_each(row, own + query, floors, mirror_scores, mirror_items)
