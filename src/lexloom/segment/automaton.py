"""Turning a regular expression into the tables that the scanner runs.

Code points that the pattern cannot tell apart form a class. A state is the ordered list of the
places in the pattern that are still alive, so the automaton prefers what `re` would prefer.
A token is accepted one step late, on seeing the next character, which is what `\\b` needs.
"""

import io
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import regex

from lexloom.core.compute.arrays import Array, frozen
from lexloom.core.compute.kernel_cache import kept
from lexloom.core.text.characters import CODE_POINTS, unicode_ranges
from lexloom.segment.syntax import (
    Character,
    Choice,
    Look,
    Node,
    Repeat,
    Series,
    UnsupportedError,
    parse,
)

# An action is the number of token edges at this place (0 to 2), these flags, and above
# KIND_SHIFT the kind of the token that may end here.
EDGE_COUNT = 3
ACCEPT = 4
STUCK = 8
KIND_SHIFT = 4

OUTSIDE = 0
"""The class of what lies before a text's start and after its end."""

_MOST_PLACES = 2000
_MOST_STATES = 1500
_MOST_CLASSES = 256

_Place = tuple[Character | Look | int | None, list[int]]
"""What happens at a place (a number is the kind accepted, None a fork), and what follows."""

_State = tuple[tuple[int, ...], int]
"""The live places, none between tokens, and the class of the character before."""


@dataclass(frozen=True)
class Automaton:
    """A pattern as tables."""

    classes: Array
    """The class of each code point."""
    table: Array
    """The next state at `state + 2 * class`, and the action after it."""
    restarts: Array
    """The state between tokens that follows each class."""
    seams: Array
    """`seams[a, b]` is true if a text can be cut between these classes with the same tokens."""


def build(tree: Node, ranges: Callable[[str], Array], kinds: Mapping[str, int]) -> Automaton:
    """Compile a pattern. `ranges` resolves its characters, and `kinds` its named alternatives."""
    places: list[_Place] = []
    options = tree.options if isinstance(tree, Choice) else (tree,)
    endings = [kinds.get(getattr(option, "name", None) or "", 0) for option in options]
    entries = [
        _lay_out(option, _add(places, kind, []), places)
        for option, kind in zip(options, endings, strict=True)
    ]
    start = _add(places, None, entries)
    sources = sorted({test.source for test, _ in places if isinstance(test, Character | Look)})
    classes, members = _partition({source: ranges(source) for source in sources})
    transitions, actions, restarts = _Subsets(places, start, members).tabulate()
    width = 2 * len(restarts)
    tables = (
        classes,
        np.stack([transitions * width, actions], axis=-1).astype(np.uint32).ravel(),
        (restarts * width).astype(np.uint32),
        _seams(transitions, actions, restarts),
    )
    return Automaton(*map(frozen, tables))


def built_in(pattern: str, kinds: Mapping[str, int]) -> Automaton:
    """Give the automaton of one of lexloom's own patterns, which is built once on a computer."""
    with np.load(io.BytesIO(_kept_tables(json.dumps([pattern, kinds])))) as tables:
        return Automaton(**{name: frozen(table) for name, table in tables.items()})


def _tables(recipe: str) -> bytes:
    pattern, kinds = json.loads(recipe)
    np.savez(file := io.BytesIO(), **vars(build(parse(pattern), unicode_ranges, kinds)))
    return file.getvalue()


_kept_tables = kept(_tables, regex.__version__)


def _add(places: list[_Place], test: Character | Look | int | None, following: list[int]) -> int:
    if len(places) == _MOST_PLACES:
        raise UnsupportedError
    places.append((test, following))
    return len(places) - 1


def _lay_out(node: Node, then: int, places: list[_Place]) -> int:
    """Add the places of `node`, which goes on to `then`; give its first (Thompson's method)."""
    match node:
        case Series(parts):
            for part in reversed(parts):
                then = _lay_out(part, then, places)
            return then
        case Choice(options):
            return _add(places, None, [_lay_out(option, then, places) for option in options])
        case Repeat(part, least, most, greedy):
            first = then
            for _ in range(1 if most is None else most - least):
                fork = _add(places, None, [])
                again = _lay_out(part, fork if most is None else first, places)
                places[fork][1].extend((again, then) if greedy else (then, again))
                first = fork
                if most is None and least:  # The loop's own body serves as one required copy.
                    first, least = again, least - 1
            for _ in range(least):
                first = _lay_out(part, first, places)
            return first
    return _add(places, node, [then])


def _partition(ranges: dict[str, Array]) -> tuple[Array, dict[str, list[bool]]]:
    """Give each code point's class, and for each source which classes it matches."""
    starts = np.unique(np.concatenate([[0], *ranges.values()]))
    starts = starts[starts < CODE_POINTS]
    inside = np.array([np.searchsorted(edges, starts, "right") % 2 for edges in ranges.values()])
    numbers: dict[bytes, int] = {}
    signatures = np.ascontiguousarray(inside.T, np.uint8)
    classes = [numbers.setdefault(row.tobytes(), len(numbers) + 1) for row in signatures]
    if len(numbers) >= _MOST_CLASSES:
        raise UnsupportedError
    members = {
        source: [False, *(bool(signature[index]) for signature in numbers)]
        for index, source in enumerate(ranges)
    }
    return np.repeat(np.array(classes, np.uint8), np.diff(starts, append=CODE_POINTS)), members


class _Subsets:
    """The subset construction: every set of live places that some text reaches becomes a state."""

    def __init__(self, places: list[_Place], start: int, members: dict[str, list[bool]]) -> None:
        self.places, self.start, self.members = places, start, members
        self.width = len(next(iter(members.values())))
        self.as_behind, self.as_ahead = self._stand_ins(behind=True), self._stand_ins(behind=False)
        self.states: list[_State] = []
        self.numbers: dict[_State, int] = {}
        self.closures: dict[
            tuple[_State, int], tuple[list[tuple[list[bool], int]], int | None]
        ] = {}

    def tabulate(self) -> tuple[Array, Array, Array]:
        """Give the next state and the action for each state and class, and the restarts."""
        restarts = [self._number((), previous) for previous in range(self.width)]
        rows = [[self._cell(state, code) for code in range(self.width)] for state in self.states]
        table = np.array(rows)
        return table[..., 0], table[..., 1], np.array(restarts)

    def _stand_ins(self, behind: bool) -> list[int]:
        """Give for each class the first one that looks the same to every test on one side."""
        looks = [
            test for test, _ in self.places if isinstance(test, Look) and test.behind == behind
        ]
        seen = [[self.members[look.source][code] for look in looks] for code in range(self.width)]
        return [seen.index(signature) for signature in seen]

    def _number(self, live: tuple[int, ...], previous: int) -> int:
        state = (live, self.as_behind[previous])
        if state not in self.numbers:
            if len(self.states) == _MOST_STATES:
                raise UnsupportedError
            self.numbers[state] = len(self.states)
            self.states.append(state)  # `tabulate` is iterating over this list, and will reach it.
        return self.numbers[state]

    def _cell(self, state: _State, code: int) -> tuple[int, int]:
        live, kind = self._advance(state, code)
        if not state[0]:
            return self._number(live, code), bool(live)
        accept = 0 if kind is None else ACCEPT | kind << KIND_SHIFT
        if live:
            return self._number(live, code), accept
        if not accept:
            return 0, STUCK
        following, starts = self._cell(((), state[1]), code)
        return following, accept + 1 + starts

    def _advance(self, state: _State, code: int) -> tuple[tuple[int, ...], int | None]:
        """Give the places alive after `code`, and the kind of token that may end before it."""
        key = (state, self.as_ahead[code])
        if key not in self.closures:
            self.closures[key] = self._close(*key)
        waiting, kind = self.closures[key]
        return tuple(dict.fromkeys([then for matches, then in waiting if matches[code]])), kind

    def _close(self, state: _State, ahead: int) -> tuple[list[tuple[list[bool], int]], int | None]:
        """Follow forks and tests in order of preference, up to the first place that accepts."""
        pending, seen = list(reversed(state[0] or (self.start,))), set()
        waiting: list[tuple[list[bool], int]] = []
        while pending:
            place = pending.pop()
            if place in seen:
                continue
            seen.add(place)
            test, following = self.places[place]
            if isinstance(test, int):
                return waiting, test
            if isinstance(test, Character):
                waiting.append((self.members[test.source], following[0]))
            elif (
                not test
                or self.members[test.source][state[1] if test.behind else ahead] == test.wanted
            ):
                pending.extend(reversed(following))
        return waiting, None


def _seams(transitions: Array, actions: Array, restarts: Array) -> Array:
    """Find the pairs of classes between which every state acts as at a text's end and start."""
    fresh = restarts[OUTSIDE]
    as_start = (transitions[restarts] == transitions[fresh]) & (actions[restarts] == actions[fresh])
    at_end = actions[:, [OUTSIDE]]
    as_end = np.where(
        at_end & STUCK,
        actions == STUCK,
        (actions == at_end + actions[fresh]) & (transitions == transitions[fresh]),
    )
    followers = [np.unique(transitions[:, code]) for code in range(len(restarts))]
    return as_start & np.array([as_end[states].all(axis=0) for states in followers])  # type: ignore[no-any-return]
