"""Reading a condition such as `stars <= 2 and language == 'en'` into plain data.

Python's parser gives the tree, of which only the nodes named here are accepted. Nothing is run.
"""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from lexloom.core.messages.errors import InputError, TooLargeError
from lexloom.core.messages.wording import shorten

LONGEST = 10_000
DEEPEST = 50

type Value = str | int | float | bool | None


@dataclass(frozen=True)
class Column:
    """A column of the metadata. As a condition, it asks whether its value is true."""

    name: str


type Operand = Column | Value | list[Value]


class Comparison(NamedTuple):
    """A test by `==`, `<`, `<=`, `>`, `>=` or `in`. One side at least is a column."""

    left: Operand
    operator: str
    right: Operand


class Logic(NamedTuple):
    """Conditions under "and" or "or", or one under "not"."""

    operator: str
    parts: tuple[Condition, ...]


type Condition = Column | Comparison | Logic

_TOKEN = re.compile(
    r"""(?P<text> '(?:[^'\\]|\\.)*' | "(?:[^"\\]|\\.)*" )
    | `(?P<quoted> (?:[^`]|``)+ )`
    | (?P<kept> \.?[0-9](?:[eE][+-]|[\w.])* | (?:and|or|not|in|is|None|True|False)(?!\w) )
    | (?P<name> [^\s!-/:-@\[-^`{-~‘’“”]+ )
    | (?P<other> [=!<>]=? | \S )""",
    re.VERBOSE | re.DOTALL,
)
_SIGNS = {"==", "!=", "<", "<=", ">", ">=", *"()[]{},+-"}
_ESCAPE = re.compile(r"""\\(?:([\\'"nrt]|x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8}))?|[\0\n\r]""")
_OPERATORS: dict[type, str] = {
    **dict.fromkeys((ast.Eq, ast.NotEq, ast.Is, ast.IsNot), "=="),
    **dict.fromkeys((ast.In, ast.NotIn), "in"),
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
_REMEDIES = {
    r"[‘’“”]": "Use straight quotes.",
    r"(?<![=!<>])=(?!=)": "To compare, write ==, <= or >=.",
    r"[&|~]|!(?!=)|\b(?:AND|OR|NOT|IN)\b": "Write and, or, not and in, in lower case.",
    r"\d{4}-\d\d": "Put a date in quotes, as in day >= '2024-01-31'.",
    r"\.(?:is|not)n(?:a|ull)\b": "For a missing value, write COLUMN is None.",
}
_GRAMMAR = (
    "A condition compares columns with values, as in \"stars <= 2 and shop in ['a', 'b']\". "
    "A column's name with spaces or signs goes in `backquotes`."
)


def parse(text: str) -> Condition:
    """Read a condition, or refuse it.

    >>> parse("`unit price` < 2")
    Comparison(left=Column(name='unit price'), operator='<', right=2)
    """
    if len(text) > LONGEST:
        raise TooLargeError(
            f"The condition has {len(text):,} characters, and the limit is {LONGEST:,}. "
            "For a long list of values, filter by a dict from the column to the list."
        )
    with suppress(SyntaxError, UnicodeError):
        code, names = _as_python(text)
        try:
            tree = ast.parse(code, mode="eval")
        except RecursionError, MemoryError:
            raise _too_deep() from None
        return _condition(tree.body, names, 0)
    unquoted = _TOKEN.sub(lambda it: " " if it["text"] or it["quoted"] else it[0], text)
    remedy = next((way for sign, way in _REMEDIES.items() if re.search(sign, unquoted)), _GRAMMAR)
    raise InputError(f'Cannot read the condition "{shorten(text, 200)}". {remedy}')


def rules_out_values(condition: Condition, is_negated: bool = False) -> bool:
    """Tell whether a condition spells out a value that documents are left out for having."""
    match condition:
        case Logic(operator, parts):
            return any(rules_out_values(it, is_negated != (operator == "not")) for it in parts)
        case Comparison(left, "==" | "in", right):
            return is_negated and not all(
                isinstance(it, Column | bool | None) for it in (left, right)
            )
    return False


def _as_python(text: str) -> tuple[str, list[str]]:
    """Put `c0`, `c1`, ... in the columns' places, so that `from` or `µ` can be a name too."""
    tokens, names, depth = [], list[str](), 0
    for token in _TOKEN.finditer(text):
        if name := token["name"] or (token["quoted"] or "").replace("``", "`"):
            tokens.append(f"c{len(names)}")
            names.append(name)
        elif token["other"] and token[0] not in _SIGNS:
            raise SyntaxError
        else:
            tokens.append(_ESCAPE.sub(_escaped, token[0]))
            depth += (token[0] in "([{") - (token[0] in ")]}")
            if depth > DEEPEST:
                raise _too_deep()
    return " ".join(tokens), names


def _escaped(found: re.Match[str]) -> str:
    """Keep the escapes that `repr` writes. Any other backslash stands for itself."""
    return found[0] if found[1] else repr(found[0])[1:-1]


def _condition(node: ast.expr, names: list[str], depth: int) -> Condition:
    if depth > DEEPEST:
        raise _too_deep()
    match node:
        case ast.BoolOp(operator, parts):
            word = "and" if isinstance(operator, ast.And) else "or"
            return Logic(word, tuple(_condition(it, names, depth + 1) for it in parts))
        case ast.UnaryOp(ast.Not(), part):
            return Logic("not", (_condition(part, names, depth + 1),))
        case ast.Compare(first, operators, others):
            sides = [_operand(it, names) for it in (first, *others)]
            tests = tuple(map(_comparison, sides, operators, sides[1:], strict=False))
            return tests[0] if len(tests) == 1 else Logic("and", tests)
    if isinstance(column := _operand(node, names), Column):
        return column
    raise SyntaxError


def _comparison(left: Operand, node: ast.cmpop, right: Operand) -> Condition:
    test = Comparison(left, _OPERATORS[type(node)], right)
    match test:
        case (Column(), "in", list()) | (str() | int() | float(), "in", Column()):
            pass
        case (_, "in", _) | (list(), _, _) | (_, _, list()):
            raise InputError(
                "in takes a column and a list of values, as in shop in ['a', 'b'], or a value "
                "and a column, as in 'late' in title. A list goes with nothing else."
            )
        case (None, order, _) | (_, order, None) if order != "==":
            raise InputError(f"Nothing is {order} None. For a missing value, write COLUMN is None.")
    if not isinstance(left, Column) and not isinstance(right, Column):
        raise InputError(
            f"The condition compares {left!r:.60} with {right!r:.60}, and neither is a column. "
            "Write a column's name without quotes, or in `backquotes`."
        )
    return Logic("not", (test,)) if isinstance(node, ast.NotEq | ast.IsNot | ast.NotIn) else test


def _operand(node: ast.expr, names: list[str]) -> Operand:
    match node:
        case ast.Name(placeholder):
            return Column(names[int(placeholder[1:])])
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            if named := next((it.id for it in items if isinstance(it, ast.Name)), None):
                word = names[int(named[1:])]
                raise InputError(f"A list holds only values. Put {word} in quotes: {word!r}.")
            return list(map(_value, items))
    return _value(node)


def _value(node: ast.expr) -> Value:
    match node:
        case ast.Constant(str() as text):
            return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        case ast.Constant(int() | float() | None as value):
            return value
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, ast.Constant(int() | float() as size)):
            return -size if isinstance(sign, ast.USub) else size
    raise SyntaxError


def _too_deep() -> TooLargeError:
    return TooLargeError(f"The condition is nested more than {DEEPEST} deep, which is the limit.")
