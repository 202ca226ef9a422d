"""Finding the tokens, and runs of tokens, that a search knows by more than one spelling."""

import numpy as np

from lexloom.core.compute.arrays import Array, frozen
from lexloom.core.compute.compiled import helper, kernel, signed, unsigned

# The roles of a token, as bits. The last three are those of signs that touch a word.
CAPITALS, ACRONYM, MARKED, UNSPACED, JOINS, OPENS, CLOSES = (1 << bit for bit in range(7))

# The kinds of stretches. The first two take the place of their word, and the others add to theirs.
WORD = 0
"""A marked word or an acronym, or any word with the signs that open and close it."""
SHOUTED = 1
"""What would be an acronym, but for two more words in capitals beside it."""
COMPOUND = 2
PAIR = 3
"""Two neighbouring characters of a script without spaces."""


def find_stretches(ids: Array, offsets: Array, roles: Array) -> Array:
    """Give a row for each stretch, in order: its first token, its end, its kind and its word."""
    room = len(ids) // 16 + 16
    while True:
        found = np.empty((room, 4), np.int64)
        room = _find(frozen(ids), frozen(offsets), roles, found)
        if room <= len(found):
            return found[:room]


@helper
def _role(ids: Array, place: int, roles: Array) -> int:
    return signed(roles[unsigned(ids[unsigned(place)])]) if 0 <= place < len(ids) else 0


@helper
def _note(found: Array, count: int, first: int, end: int, kind: int, word: int) -> int:
    if count < len(found):
        found[count, 0], found[count, 1], found[count, 2], found[count, 3] = first, end, kind, word
    return count + 1


@helper
def _is_shouted(ids: Array, place: int, roles: Array) -> bool:
    run = 0
    for near in range(place - 2, place + 3):
        run = run + 1 if _role(ids, near, roles) & CAPITALS else 0
        if run == 3:
            return True
    return False


@kernel
def _find(ids: Array, offsets: Array, roles: Array, found: Array) -> int:
    """Count the stretches, and note as many as `found` has room for. `roles` has one an entry."""
    count = signed(0)
    for row in range(len(offsets) - 1):
        start = offsets[row]
        own = ids[start : offsets[row + 1]]
        here, after = 0, _role(own, signed(0), roles)
        for place in range(len(own)):
            before, here, after = here, after, _role(own, place + 1, roles)
            if (before | here | after) <= CAPITALS or here >= JOINS:
                continue
            word, end = start + place, place + 1
            if after & JOINS and not before & JOINS:
                while end + 1 < len(own) and _role(own, end, roles) & JOINS:
                    end += 2
                count = _note(found, count, word, start + end, signed(COMPOUND), word)
            first, end = word - (before & OPENS > 0), place + 1
            while _role(own, end, roles) & CLOSES:
                end += 1
            if start + end - first > 1 or here & (ACRONYM | MARKED):
                kind = SHOUTED if here & ACRONYM and _is_shouted(own, place, roles) else WORD
                count = _note(found, count, first, start + end, signed(kind), word)
            if here & after & UNSPACED:
                count = _note(found, count, word, word + 2, signed(PAIR), word)
    return count
