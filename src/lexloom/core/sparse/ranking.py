"""Keeping the k best of many scores. Of equal scores, the lower item is the better."""

import numpy as np

from lexloom.core.compute.arrays import Array, frozen, offsets_of
from lexloom.core.compute.compiled import helper, kernel, unsigned
from lexloom.core.compute.lanes import LANES, lanes_above, lowest_lane
from lexloom.core.compute.threads import run_parts, share_rows
from lexloom.core.sparse.csr import Rows


def ranks_in(rows: Rows) -> Array:
    """Number the values of each row from 1."""
    positions = np.arange(1, len(rows.values) + 1)
    return positions if len(rows) == 1 else positions - rows.spread(rows.offsets[:-1])


def places_in(rows: Rows) -> Array:
    """Give three rows of numbers: each value's row, its rank there, and its column."""
    places = np.empty((3, len(rows.columns)), np.int64)
    _list_places(rows.columns, rows.offsets, places)
    return places


def best_of_rows(rows: Rows, k: int) -> Rows:
    """Give each row's `k` highest values above zero, best first."""
    k = min(k, max(rows.width, 1))
    room = min(len(rows) * k, len(rows.values))
    scores, items = np.empty(room), np.empty(room, np.int32)
    offsets = np.empty(len(rows.offsets), np.int64)
    size = _rank(
        rows.values.astype(np.float64, copy=False),
        rows.columns,
        rows.offsets,
        k,
        scores,
        items,
        offsets,
    )
    return Rows(scores[:size], items[:size], offsets, rows.width)


def best_of_table(
    table: Array, k: int, allowed: Array | None = None, diagonal: int | None = None
) -> Rows:
    """Do as `best_of_rows` for a dense table of single precision, among the `allowed` columns.

    With `diagonal`, row i leaves out column `diagonal + i`.
    """
    height, width = table.shape
    k = max(min(k, width), 1)
    scores, items = np.empty((height, k)), np.empty((height, k), np.int32)
    allowed = frozen(np.ones(width, bool) if allowed is None else allowed)
    own = -height if diagonal is None else diagonal
    parts = share_rows(np.arange(height + 1) * (width // 8))
    run_parts(lambda part: _rank_table(table, *part, own, allowed, scores, items), parts)
    return rows_of_table(scores, items, width)


def rows_of_table(scores: Array, items: Array, width: int) -> Rows:
    """Take each row's best scores with their columns, and leave out the places that were not taken."""
    offsets = np.arange(0, scores.size + 1, scores.shape[1])
    return without_zeros(Rows(scores.ravel(), items.ravel(), offsets, width))


def without_zeros(rows: Rows) -> Rows:
    """Leave out the stored values that are zero."""
    kept = rows.values != 0
    return rows if kept.all() else where_true(rows, kept)


def where_true(rows: Rows, kept: Array) -> Rows:
    """Keep some of the stored values."""
    return Rows(rows.values[kept], rows.columns[kept], offsets_of(kept)[rows.offsets], rows.width)


@helper
def _worse(score: float, item: int, other_score: float, other_item: int) -> bool:
    return (score < other_score) | ((score == other_score) & (item > other_item))


@helper
def _sink(scores: Array, items: Array, size: int, score: float, item: int) -> None:
    """Replace the root of a heap that has its worst at the root."""
    place = 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        if child + 1 < size and _worse(
            scores[child + 1], items[child + 1], scores[child], items[child]
        ):
            child += 1
        if not _worse(scores[child], items[child], score, item):
            break
        scores[place], items[place] = scores[child], items[child]
        place = child
    scores[place], items[place] = score, item


@helper
def clear(scores: Array, items: Array) -> None:
    """Fill a heap with places that any score above zero takes."""
    for place in range(len(scores)):
        scores[place], items[place] = 0, -1


@helper
def offer(scores: Array, items: Array, score: float, item: int) -> None:
    """Put an item in a heap of one place or more, if it beats the worst there."""
    if _worse(scores[0], items[0], score, item):
        _sink(scores, items, len(scores), score, item)


@helper
def offer_all(
    sums: Array, first: int, own: int, allowed: Array, scores: Array, items: Array
) -> None:
    """Offer the documents from `first` on to a heap. Most stretches hold nothing good enough."""
    for start in range(0, len(sums), LANES):
        if start + LANES <= len(sums):
            lanes = lanes_above(sums, start, np.float32(scores[0]))
        else:
            lanes = (1 << (len(sums) - start)) - 1
        while lanes:
            place = start + lowest_lane(lanes)
            lanes &= lanes - 1
            score = sums[unsigned(place)]
            if score > scores[0] and first + place != own and allowed[first + place]:
                offer(scores, items, score, first + place)


@helper
def finish(scores: Array, items: Array) -> None:
    """Sort a heap, best first."""
    for size in range(len(scores) - 1, 0, -1):
        score, item = scores[size], items[size]
        scores[size], items[size] = scores[0], items[0]
        _sink(scores, items, size, score, item)


@helper
def rank_row(values: Array, columns: Array, scores: Array, items: Array) -> int:
    """Fill `scores` and `items` with a row's best, in order; give the number above zero."""
    clear(scores, items)
    for index in range(len(values)):
        offer(scores, items, values[index], columns[index])
    finish(scores, items)
    size = 0
    for place in range(len(scores)):
        size += scores[place] > 0
    return size


@kernel
def _list_places(columns: Array, offsets: Array, places: Array) -> None:
    for row in range(len(offsets) - 1):
        for index in range(offsets[row], offsets[row + 1]):
            places[0, index], places[1, index] = row, index - offsets[row] + 1
            places[2, index] = columns[index]


@kernel
def _rank(
    values: Array, columns: Array, offsets: Array, k: int, scores: Array, items: Array, ends: Array
) -> int:
    """Write each row's `k` best values above zero, and the offsets of those; give their number."""
    size = ends[0] = 0
    for row in range(len(offsets) - 1):
        room = min(k, offsets[row + 1] - offsets[row])
        own, best = slice(offsets[row], offsets[row + 1]), slice(size, size + room)
        size += rank_row(values[own], columns[own], scores[best], items[best])
        ends[row + 1] = size
    return size


@kernel
def _rank_table(
    table: Array, first: int, last: int, own: int, allowed: Array, scores: Array, items: Array
) -> None:
    for row in range(first, last):
        clear(scores[row], items[row])
        offer_all(table[row], 0, own + row, allowed, scores[row], items[row])
        finish(scores[row], items[row])
