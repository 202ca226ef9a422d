"""The texts that give away a held-out set: by being a duplicate of one of its texts, or holding one."""

import numpy as np

from lexloom.compare.joins import ROUNDING
from lexloom.compare.shingles import EDGE_SHINGLES, Shingles
from lexloom.core.compute.arrays import Array, lengths_of
from lexloom.core.compute.compiled import kernel, unsigned
from lexloom.core.compute.threads import run_parts, split_rows, with_threads
from lexloom.core.sparse.csr import Rows
from lexloom.core.text.phrases import places_of
from lexloom.core.text.strings import Strings, gather
from lexloom.core.text.vocabulary import Vocabulary

_FEWEST_SHINGLES = 15
"""Those of 13 words. A shorter text may stand inside another by chance."""
_BLOCK = 1 << 23


class HeldOut:
    """An index of each held-out text's rarest shingles, several of which any match must have."""

    def __init__(self, texts: Strings, threshold: float) -> None:
        sets = Shingles.of(texts).sets(threshold)
        self._threshold, sizes = threshold, lengths_of(sets.offsets)
        self._known, ids = Vocabulary.of(sets.as_strings())
        width = len(self._known)
        ranks = places_of(np.bincount(ids, minlength=width).argsort(), width)
        self._ranks = np.append(ranks, -1).astype(np.int32)
        self._sets = Rows(np.ones(len(ids)), self._ranks[ids], sets.offsets.copy(), width)
        self._sets.sort_in_place()
        inner = sizes - EDGE_SHINGLES * (sizes >= _FEWEST_SHINGLES)
        spare = sizes - np.ceil(threshold * (1 - ROUNDING) * inner).astype(np.int64)
        self._hits = np.minimum(1 + spare // 8, sizes - spare)
        starts = sets.offsets[:-1]
        members, offsets = gather(self._sets.columns, starts, starts + spare + self._hits)
        self._lists = Rows(np.ones(len(members)), members, offsets, width).transposed()

    def matches(self, texts: Strings) -> Array:
        """Give for each text the position of the first held-out text that it matches, or -1."""

        def match(rows: tuple[int, int]) -> Array:
            with with_threads(1):
                sets = Shingles.of(texts.between(*rows)).sets(self._threshold)
                own = self._ranks[self._known.find(sets.as_strings())], sets.offsets
            held, lists = ((it.columns, it.offsets) for it in (self._sets, self._lists))
            found, count = np.empty(rows[1] - rows[0], np.int64), len(self._sets)
            scratch = np.zeros(self._sets.width, np.int32), np.zeros((2, count + 1), np.int64)
            least = self._threshold * (1 - ROUNDING)
            _match(own, held, lists, self._hits, least, *scratch, found)
            return found

        blocks = split_rows(texts.offsets, 0, len(texts), len(texts.data) // _BLOCK + 1)
        return np.concatenate(run_parts(match, blocks))


type _Sets = tuple[Array, Array]


@kernel
def _match(
    own: _Sets,
    held: _Sets,
    lists: _Sets,
    needed: Array,
    threshold: float,
    marks: Array,
    scratch: Array,
    found: Array,
) -> None:
    """Sets are members and offsets. A member that no held-out text has is -1."""
    hits, met = scratch[0], scratch[1]
    for row in range(len(found)):
        count, size, first = 0, own[1][row + 1] - own[1][row], len(needed)
        for member in own[0][own[1][row] : own[1][row + 1]]:
            if member >= 0:
                marks[member] = row + 1
                for place in range(lists[1][member], lists[1][member + 1]):
                    other = met[unsigned(count)] = lists[0][unsigned(place)]
                    count += hits[unsigned(other)] == 0
                    hits[unsigned(other)] += 1
        for other in met[:count]:
            if hits[other] >= needed[other] and other < first:
                theirs, shared = held[1][other + 1] - held[1][other], 0
                for place in range(held[1][other], held[1][other + 1]):
                    shared += marks[unsigned(held[0][unsigned(place)])] == row + 1
                may_hold = _FEWEST_SHINGLES <= theirs < threshold * size
                whole = theirs - EDGE_SHINGLES if may_hold else size + theirs - shared
                first = other if shared >= threshold * whole else first
            hits[other] = 0
        found[row] = first if first < len(needed) else -1
