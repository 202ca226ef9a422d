"""The sets whose Jaccard overlap reaches a threshold.

Two such sets first meet in the short prefix of the smaller and the long prefix of the larger
(Xiao, Wang, Lin and Yu's PPJoin). So each member has two lists: of the sets that have it in their
short prefix, and of those that have it only in their long one. The second are never searched
against each other, which keeps apart the many texts that share little but a template.
"""

import numpy as np

from lexloom.compare.joins import ROUNDING, Found, Lists, PrefixJoin, enter, rarest_first
from lexloom.core.compute.arrays import Array, lengths_of
from lexloom.core.compute.compiled import helper, kernel, unsigned
from lexloom.core.compute.lanes import count_bits
from lexloom.core.sparse.csr import Rows
from lexloom.core.sparse.ranking import ranks_in
from lexloom.core.text.strings import gather

_BITMAP_WORDS = 3


class JaccardJoin(PrefixJoin):
    """Duplicates among sets, which are the columns of rows. None is empty."""

    def __init__(self, sets: Rows, threshold: float) -> None:
        self.sets, self.threshold = rarest_first(sets), threshold * (1 - ROUNDING)
        sizes, starts = lengths_of(sets.offsets), sets.offsets[:-1]
        long, short = (
            sizes - np.ceil(share * sizes).astype(np.int64) + 1
            for share in (self.threshold, 2 * self.threshold / (1 + self.threshold))
        )
        members, offsets = gather(self.sets.columns, starts, starts + long)
        self.prefixes = Rows(np.ones(len(members)), 2 * members, offsets, 2 * sets.width)
        self.prefixes.columns[:] += ranks_in(self.prefixes) > self.prefixes.spread(short)
        self._sketches = np.zeros((len(sets), _BITMAP_WORDS + 1), np.int64)
        _sketch(self.sets.columns, self.sets.offsets, self._sketches)

    def _search(self, rows: Array, lists: Lists, is_grouping: bool, found: Found) -> int:
        sets = (self.sets.columns, self.sets.offsets, self._sketches)
        prefixes = (self.prefixes.values, self.prefixes.columns, self.prefixes.offsets)
        stamps = np.zeros(len(self.sets), np.int32)
        return _search(*sets, *prefixes, self.threshold, rows, lists, is_grouping, stamps, found)


@kernel
def _sketch(members: Array, offsets: Array, sketches: Array) -> None:
    """Flip a bit for each member of a set, and put its size after the bits.

    Two sets differ in at least as many members as their sketches do in bits.
    """
    for row in range(len(sketches)):
        for index in range(offsets[row], offsets[row + 1]):
            bit = (members[index] * 0x9E3779B1 & 0xFFFFFFFF) * 64 * _BITMAP_WORDS >> 32
            sketches[row, bit >> 6] ^= 1 << (bit & 63)
        sketches[row, _BITMAP_WORDS] = offsets[row + 1] - offsets[row]


@helper
def _differences(one: Array, other: Array, most: int) -> int:
    """Count the members that only one of two sorted sets has, or stop at more than `most`."""
    left = right = count = 0
    while left < len(one) and right < len(other):
        mine, theirs = one[unsigned(left)], other[unsigned(right)]
        left += mine <= theirs
        right += theirs <= mine
        count += mine != theirs
        if count + abs(len(one) - left - len(other) + right) > most:
            break
    return count + len(one) - left + len(other) - right


@kernel
def _search(
    members: Array,
    offsets: Array,
    sketches: Array,
    values: Array,
    keys: Array,
    key_offsets: Array,
    threshold: float,
    rows: Array,
    lists: Lists,
    is_grouping: bool,
    stamps: Array,
    found: Found,
) -> int:
    """Do as `PrefixJoin._search`. A key is twice a member, plus one beyond the short prefix."""
    size, leeway = 0, (1 - threshold) / (1 + threshold)
    for number, row in enumerate(rows):
        if not is_grouping and size + row > len(found.partners):
            return number
        own, sketch, limit = members[offsets[row] : offsets[row + 1]], sketches[row], row
        prefix = slice(key_offsets[row], key_offsets[row + 1])
        for position, key in enumerate(keys[prefix]):
            for listed in range(key & ~1, (key ^ 1) + 1):
                for place in range(lists.starts[listed], lists.ends[listed]):
                    other = lists.rows[unsigned(place)]
                    if other >= limit:
                        break
                    theirs, bits = sketches[unsigned(other)], 0
                    for word in range(_BITMAP_WORDS):
                        bits += count_bits(sketch[word] ^ theirs[word])
                    total = len(own) + theirs[_BITMAP_WORDS]
                    if bits > leeway * total or stamps[other] == number + 1:
                        continue
                    stamps[other], most = number + 1, int(leeway * total)
                    # They first meet here, so all that comes before is a difference.
                    apart = position + _differences(
                        own[position:],
                        members[offsets[other] : offsets[other + 1]],
                        most - position,
                    )
                    if apart <= most:
                        found.partners[size] = other
                        found.scores[size] = (total - apart) / (total + apart)
                        size, limit = (size, other) if is_grouping else (size + 1, row)
        if is_grouping and limit == row:
            enter(row, keys[prefix], values[prefix], lists)
        size += limit < row
        found.ends[number + 1] = size
    return len(rows)
