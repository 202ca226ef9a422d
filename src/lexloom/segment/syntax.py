"""Parsing the regular expressions that can run as an automaton.

Only structure is parsed. A `Character` keeps its source, and the regular-expression engine
that the pattern was written for says which code points that is.
"""

import re
from dataclasses import dataclass

import regex

_LEXEME = regex.compile(
    r"""
      (?P<set> \[ (?: \\. | [^\]\[\\] | (?&set) )+ \] )
    | (?P<boundary> \\b )
    | (?P<escape> \\ (?: [pP]\{[^}]*\} | x.. | u.{4} | U.{8} | [dDsSwWafnrtv] | [^0-9A-Za-z] ) )
    | (?P<group> \( (?: \?: | \?P<\w+> | \?<?[=!] | (?!\?) ) )
    | (?P<repeat> (?: [*+?] | \{ (?:\d+,?\d* | ,\d*) \} ) \?? )
    | (?P<close> \) )
    | (?P<bar> \| )
    | (?P<literal> [^\\\[(^$] )
    """,
    regex.VERBOSE | regex.DOTALL | regex.ASCII,
)
_LEADING_FLAGS = re.compile(r"(?:\(\?[aisu]+\))*")
_MOST_REPEATS = 64
_MOST_NESTING = 30


class UnsupportedError(Exception):
    """The pattern needs a backtracking engine."""


@dataclass(frozen=True)
class Character:
    """One character out of a set."""

    source: str


@dataclass(frozen=True)
class Look:
    """A test of the character before or after the current place."""

    source: str
    behind: bool
    wanted: bool


@dataclass(frozen=True)
class Series:
    """Parts that follow each other. A name marks a kind of token."""

    parts: tuple[Node, ...]
    name: str | None = None


@dataclass(frozen=True)
class Choice:
    """Alternatives, the first of which is preferred."""

    options: tuple[Node, ...]


@dataclass(frozen=True)
class Repeat:
    """A part that comes from `least` to `most` times; `None` is no limit."""

    part: Node
    least: int
    most: int | None
    greedy: bool


Node = Character | Look | Series | Choice | Repeat

_BOUNDARY = Choice(
    tuple(Series((Look(r"\w", True, side), Look(r"\w", False, not side))) for side in (True, False))
)


def parse(pattern: str) -> Node:
    """Parse a valid pattern that cannot match the empty string."""
    flags = _LEADING_FLAGS.match(pattern)
    position = flags.end() if flags else 0
    lexemes = []
    while position < len(pattern):
        match = _LEXEME.match(pattern, position)
        if not match:
            raise UnsupportedError
        lexemes.append((str(match.lastgroup), match.group()))
        position = match.end()
    tree = _choice([("close", ")"), *reversed(lexemes)], 0)
    if _may_be_empty(tree):
        raise UnsupportedError
    return tree


def _choice(pending: list[tuple[str, str]], depth: int) -> Node:
    """Take lexemes from the end of `pending`, up to the next unmatched closing bracket."""
    if depth > _MOST_NESTING:
        raise UnsupportedError
    options: list[list[Node]] = [[]]
    while (lexeme := pending.pop())[0] != "close":
        (kind, source), parts = lexeme, options[-1]
        if kind == "bar":
            options.append([])
        elif kind == "repeat":
            parts.append(_repeat(parts.pop(), source))
        elif kind == "group":
            parts.append(_group(source, _choice(pending, depth + 1)))
        else:
            parts.append(_BOUNDARY if kind == "boundary" else Character(source))
    series = [parts[0] if len(parts) == 1 else Series(tuple(parts)) for parts in options]
    return series[0] if len(series) == 1 else Choice(tuple(series))


def _group(opening: str, inside: Node) -> Node:
    if opening[-1] not in "=!":
        return Series((inside,), opening[4:-1] or None)
    if not isinstance(inside, Character):
        raise UnsupportedError
    return Look(inside.source, behind="<" in opening, wanted=opening[-1] == "=")


def _repeat(part: Node, source: str) -> Repeat:
    # A repeat of a repeat is possessive. Engines differ on loops that may match nothing.
    if isinstance(part, Repeat) or _may_be_empty(part):
        raise UnsupportedError
    greedy = len(source) == 1 or source[-1] != "?"
    bounds = {"*": "0,", "+": "1,", "?": "0,1"}.get(source[0]) or source.strip("{}?")
    low, comma, high = bounds.partition(",")
    least, most = int(low or 0), int(high) if high else None
    if max(least, most or 0) > _MOST_REPEATS:
        raise UnsupportedError
    return Repeat(part, least, most if comma else least, greedy)


def _may_be_empty(node: Node) -> bool:
    match node:
        case Series(parts):
            return all(map(_may_be_empty, parts))
        case Choice(options):
            return any(map(_may_be_empty, options))
        case Repeat(_, least):
            return least == 0
    return isinstance(node, Look)
