"""Finding which texts may be duplicates, when no process can hold all their shingles.

In any one order of all shingles, two duplicates first meet near the start of each (`jaccard_join`).
So a text is given a signature for each of its first shingles, and only equal ones are compared.
The order puts last what a sample shows to be common. Among the rest it is random, so that some
fifteen signatures are as good as all, but for the chance `MISS`.
"""

from functools import cache
from itertools import accumulate
from math import comb

import numpy as np

from lexloom.compare.joins import ROUNDING
from lexloom.compare.shingles import Shingles
from lexloom.core.compute.arrays import Array, lengths_of
from lexloom.core.compute.compiled import helper, kernel, prefetch, signed, unsigned
from lexloom.core.compute.lanes import count_bits

MISS = 3e-10
"""The chance that each of two texts' signatures, or their sketches, hide a pair at the threshold."""

KEY, TEXT, _SIZE, _SKETCH = range(4)
"""A signature's numbers. The size is doubled, plus 1 in the short prefix. The sketch takes four."""
WIDTH = _SKETCH + 4

_BINS = 128
_RARE = 32
"""A shingle that so many texts have at most is as good as unique."""
_LARGEST_GROUP = 1 << 13
_LOW_BITS = 0x5555555555555555
_NO_HASH = (1 << 63) - 1
_AHEAD = 24


def commonness(sample: Array, stride: int) -> Array:
    """Give a table of how common each shingle is, from the sets of one text in `stride`. 0 is rare."""
    table = np.zeros(4 * len(sample) + 1, np.uint8)
    _tally(sample, table)
    return table * (table > max(_RARE // stride, 1))


def signatures(sets: Shingles, table: Array, threshold: float, first: int) -> Array:
    """Give the signatures of some texts, which are numbered from `first`."""
    sizes, threshold = lengths_of(sets.offsets), threshold * (1 - ROUNDING)
    found = np.empty((int(((1 - threshold) * sizes + 1).sum()) + 1, WIDTH), np.int64)
    scratch = np.empty((2, sizes.max(initial=0)), np.int64), np.empty(_BINS, np.int64)
    return found[: _sign(sets.hashes, sets.offsets, table, threshold, first, *scratch, found)]


def links(found: Array, threshold: float) -> Array:
    """Give pairs of texts that connect all possible duplicates among those with equal signatures."""
    order = found[:, KEY].argsort()
    is_repeat = np.diff(found[order, KEY], prepend=-1, append=-1) == 0
    found = found[order[is_repeat[1:] | is_repeat[:-1]]]
    found = found[np.lexsort((found[:, _SIZE] ^ 1, found[:, KEY]))]
    parents, scratch = np.arange(len(found)), np.empty((2, len(found)), np.int64)
    _link(found, threshold * (1 - ROUNDING), _most_bins(threshold), parents, scratch)
    pairs = np.column_stack([found[:, TEXT], found[parents, TEXT]])
    return pairs[pairs[:, 0] != pairs[:, 1]]  # type: ignore[no-any-return]


@cache
def _most_bins(threshold: float) -> int:
    """Give the most bins in which the sketches of duplicates differ.

    A bin has 0 if no shingle falls in it, and else 1, 2 or 3, by the least of them.
    """
    chance = (1 - threshold) * (1 - threshold / 3)
    each = (comb(_BINS, n) * chance**n * (1 - chance) ** (_BINS - n) for n in range(_BINS, 0, -1))
    return sum(tail > MISS for tail in accumulate(each))


@helper
def _cell(value: int, table: Array) -> int:
    return (value >> unsigned(32)) * unsigned(len(table)) >> unsigned(32)


@kernel
def _tally(hashes: Array, table: Array) -> None:
    for value in hashes:
        table[_cell(value, table)] += table[_cell(value, table)] < 127


@helper
def _sift(heap: Array, size: int, key: int) -> None:
    """Put `key` in the place of the greatest of a heap."""
    place, child = 0, 1
    while child < size:
        child += child + 1 < size and heap[unsigned(child + 1)] > heap[unsigned(child)]
        if heap[unsigned(child)] <= key:
            break
        heap[unsigned(place)], place, child = heap[unsigned(child)], child, 2 * child + 1
    heap[unsigned(place)] = key


@kernel
def _sign(
    hashes: Array,
    offsets: Array,
    table: Array,
    threshold: float,
    first: int,
    scratch: Array,
    bins: Array,
    found: Array,
) -> int:
    """Write the signatures of sets, and give their number. A key is a commonness and then a hash."""
    keys, heap, count = scratch[0], scratch[1], 0
    for row in range(len(offsets) - 1):
        start, size, rare = offsets[row], offsets[row + 1] - offsets[row], 0
        if not size:
            continue
        for place in range(_BINS):
            bins[place] = _NO_HASH
        for index in range(size):
            ahead = unsigned(min(start + index + _AHEAD, len(hashes) - 1))
            prefetch(table, _cell(hashes[ahead], table))
            value = hashes[unsigned(start + index)]
            level, place = signed(table[_cell(value, table)]), value >> unsigned(57)
            keys[index] = level << 56 | signed(
                value << unsigned(24) >> unsigned(8) ^ value >> unsigned(48)
            )
            bins[place] = min(bins[place], signed(value << unsigned(7) >> unsigned(2)))
            rare += level == 0
        spare, wanted, miss = int((1 - threshold) * size), 0, 1.0
        while wanted <= spare and miss > MISS:
            miss *= (spare - wanted) / (rare - wanted) if rare > spare else 1
            heap[wanted], wanted = _NO_HASH, wanted + 1
        for index in range(size):
            if keys[index] < heap[0]:
                _sift(heap, wanted, keys[index])
        for word in range(WIDTH - _SKETCH):
            bits = 0
            for least in bins[32 * word : 32 * word + 32]:
                bits = bits << 2 | (1 + (least >> 5) % 3) * (least != _NO_HASH)
            for index in range(count, count + wanted):
                found[index, _SKETCH + word] = bits
        for place in range(wanted - 1, -1, -1):
            is_short = place <= size * (1 - threshold) / (1 + threshold)
            found[count, KEY], found[count, TEXT] = heap[0], first + row
            found[count, _SIZE], count = 2 * size + is_short, count + 1
            _sift(heap, place, heap[place])
    return count


@helper
def _root(parents: Array, index: int) -> int:
    while parents[index] != index:
        parents[index] = parents[parents[index]]
        index = parents[index]
    return index


@kernel
def _link(found: Array, threshold: float, most: int, parents: Array, scratch: Array) -> None:
    """Give each signature the first of those that it is connected with. They are by key, then size.

    Only those in a short prefix are `listed`. From `runs[place]` to `place` all of these are
    connected, so that many copies take no longer than their number. So does a huge group, which
    is connected unseen.
    """
    listed, runs, count = scratch[0], scratch[1], 0
    for index in range(len(found)):
        count *= found[index, KEY] == found[max(index - 1, 0), KEY]
        size, place = found[index, _SIZE] >> 1, count - 1
        while place >= 0:
            other, bins = listed[unsigned(place)], 0
            theirs = found[other, _SIZE] >> 1
            if theirs < threshold * size:
                break
            for word in range(_SKETCH, WIDTH):
                bits = found[index, word] ^ found[unsigned(other), word]
                bins += count_bits((bits | bits >> 1) & _LOW_BITS)
            apart = (size + theirs) * (1 - threshold) / (1 + threshold)
            if bins <= min(most, apart) or count > _LARGEST_GROUP:
                one, another = _root(parents, index), _root(parents, other)
                parents[max(one, another)] = min(one, another)
                place = runs[place]
            place -= 1
        if found[index, _SIZE] & 1:
            start, own = count, _root(parents, index)
            while start and _root(parents, listed[start - 1]) == own:
                start = runs[start - 1]
            listed[count], runs[count], count = index, start, count + 1
    for index in range(len(found)):
        parents[index] = parents[parents[index]]
