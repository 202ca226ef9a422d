"""Running an automaton at one place, for kernels that need a regular expression."""

from collections.abc import Mapping
from functools import cache

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.compiled import helper, signed, unsigned
from lexloom.core.text.characters import unicode_ranges
from lexloom.core.text.strings import decode
from lexloom.segment.automaton import ACCEPT, EDGE_COUNT, KIND_SHIFT, OUTSIDE, STUCK, build
from lexloom.segment.syntax import Choice, Series, parse

Matcher = tuple[Array, Array, int]
"""An automaton's classes and table, and its first state."""

_ranges = cache(unicode_ranges)


def matcher_of(patterns: Mapping[int, str]) -> Matcher:
    """Compile a pattern for each of some kinds from 1 to 15. An earlier one is preferred."""
    options = tuple(Series((parse(pattern),), str(kind)) for kind, pattern in patterns.items())
    automaton = build(Choice(options), _ranges, {str(kind): kind for kind in patterns})
    return automaton.classes, automaton.table, int(automaton.restarts[OUTSIDE])


@helper
def match_at(text: Array, start: int, matcher: Matcher) -> tuple[int, int]:
    """Give the kind and the end of the match in `text[start:]` at its start, or 0 and `start`."""
    classes, table, state = matcher
    kind, end, position = 0, start, start
    while position <= len(text):
        code, size = OUTSIDE, 1
        if position < len(text):
            code, size = decode(text, position)
            code = signed(classes[unsigned(code)])
        action = signed(table[unsigned(state + 2 * code + 1)])
        if action & ACCEPT:
            kind, end = action >> KIND_SHIFT, position
        # The one edge that lets a match go on is its own start.
        if action & STUCK or (action & EDGE_COUNT > 0) != (position == start):
            break
        state, position = signed(table[unsigned(state + 2 * code)]), position + size
    return kind, end
