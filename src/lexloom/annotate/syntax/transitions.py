"""The arc-hybrid transition system, with the root after the last word. Training runs it too.

`stack[:depth]` holds the words that wait for a head, and `front` is the next word to read. Each
word is shifted once and attached once, so a sentence takes two moves a word and gets one tree.
"""

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.compiled import helper
from lexloom.core.compute.lanes import LANES

SHIFT, LEFT, RIGHT = range(3)
"""Push the front word; or give the top word the front one as its head; or the one below it."""

SLOTS = 3
"""The words that a state shows: two of the stack, and the front."""

_CHILDREN = ((0, 0), (0, 1), (0, 2), (0, 3), (1, 0), (1, 2), (2, 0), (2, 1))
"""A slot and a column of `children`: the two outermost relations to its left, then to its right."""

STATE = SLOTS + len(_CHILDREN) + 2
STATE_ROWS = (STATE - SLOTS + 1) * LANES
"""The rows that describe a state apart from its words. The first stand for empty slots."""


@helper
def _bucket(distance: int) -> int:
    return distance if distance < 8 else min(7 + distance // 8, 15)


@helper
def describe_state(
    stack: Array, depth: int, front: int, end: int, children: Array, rows: Array
) -> None:
    """Write the `STATE` rows that sum to the hidden layer. A word has a row for each slot."""
    top, second = stack[depth - 1], stack[depth - 2] if depth > 1 else -1
    words = (top, second, front if front < end else -1)
    for slot in range(SLOTS):
        rows[slot] = STATE_ROWS + words[slot] * SLOTS + slot if words[slot] >= 0 else slot
    for place in range(len(_CHILDREN)):
        slot, column = _CHILDREN[place]
        relation = children[words[slot], column] if words[slot] >= 0 else 0
        rows[SLOTS + place] = (1 + place) * LANES + relation
    rows[STATE - 2] = STATE_ROWS - 2 * LANES + _bucket(front - top) + 16 * min(depth - 1, 3)
    rows[STATE - 1] = STATE_ROWS - LANES + (_bucket(top - second) if depth > 1 else 0)


@helper
def is_allowed(move: int, depth: int, front: int, end: int) -> bool:
    """Tell whether a move can be made, given that the stack is not empty."""
    return depth > 1 if move == RIGHT else front < end


@helper
def attach(move: int, relation: int, stack: Array, depth: int, front: int, children: Array) -> int:
    """Note the top word as a child, and give its head."""
    head, column = (front, 0) if move == LEFT else (stack[depth - 2], 2)
    children[head, column + 1] = children[head, column]
    children[head, column] = relation
    return head
