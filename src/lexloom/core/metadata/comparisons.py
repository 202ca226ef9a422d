"""Finding the documents that meet a condition.

A missing value equals only `None`, and is neither less nor greater than anything. A column without
any value has no kind, so that a batch in which it is empty answers as the whole corpus does.
"""

import operator
import re
from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array
from lexloom.core.messages.errors import InputError, InputTypeError, listing, unknown_column
from lexloom.core.messages.spelling import Message
from lexloom.core.metadata.conditions import Column, Comparison, Condition, Logic, Value, parse
from lexloom.core.metadata.series import local_times

_NUMBERS, _TRUTHS, _TEXT, _DATES = "numbers", "True or False", "text", "dates"
_OTHER = "mixed or nested values"
_KINDS = {
    **dict.fromkeys(("integer", "floating", "mixed-integer-float", "decimal"), _NUMBERS),
    **dict.fromkeys(("datetime64", "datetime", "date", "period"), _DATES),
    "boolean": _TRUTHS,
    "string": _TEXT,
    "timedelta64": "durations",
}
_TESTS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_MIRRORED = {"==": "==", "<": ">", "<=": ">=", ">": "<", ">=": "<=", "in": "has"}
_ISO_DAY = r"\d{4}-\d\d-\d\d"
_ISO_SPAN = re.compile(r"\d{4}(?:-\d\d){0,2}")
_ISO_TIME = re.compile(rf"{_ISO_DAY}[T ]\d\d:\d\d.*")


def meets(table: pd.DataFrame, text: str) -> Array:
    """Mark the rows that meet a condition. A column's very name needs no backquotes.

    >>> import pandas as pd
    >>> meets(pd.DataFrame({"stars": [1, None, 5]}), "not 1 < stars <= 5").tolist()
    [True, True, False]
    """
    try:
        condition = Column(text) if text in table.columns else parse(text)
    except InputError:
        if re.search(r"[=<>&|`]|\b(?i:and|or|not|in|None)\b|\(\)", text):
            raise
        condition = Column(text)
    return _truth(table, condition)


def _truth(table: pd.DataFrame, condition: Condition) -> Array:
    match condition:
        case Logic("not", (part,)):
            return ~_truth(table, part)
        case Logic(word, parts):
            join = np.logical_and if word == "and" else np.logical_or
            return reduce(join, (_truth(table, part) for part in parts))
        case Comparison(Column() as left, sign, Column() as right):
            hint = f" For the text, put it in quotes: {right.name!r}."
            return _between(_column(table, left), sign, _column(table, right, hint))
        case Comparison(Column() as left, sign, value):
            return _against(_column(table, left), sign, value)
        case Comparison(value, sign, Column() as right):
            return _against(_column(table, right), _MIRRORED[sign], value)
    assert isinstance(condition, Column)
    return _against(_column(table, condition), "true", True)


def _column(table: pd.DataFrame, column: Column, hint: str = "") -> pd.Series:
    if column.name not in table.columns:
        error = unknown_column("The metadata", column.name, list(table.columns))
        raise type(error)(f"{error}{hint}")
    return table[column.name]


def _against(column: pd.Series, sign: str, value: Any) -> Array:
    """Test each cell against a value, or against a list. `''` finds empty cells too."""
    values = value if sign == "in" else [value]
    is_missing = column.isna().to_numpy()
    found = is_missing & (sign in ("==", "in") and any(it in (None, "") for it in values))
    if is_missing.all() or all(it is None for it in values):
        return found
    values = [it for it in values if it is not None]
    if isinstance(column.dtype, pd.CategoricalDtype):
        return found | _by_category(column, sign, values)[column.cat.codes.to_numpy()]
    if column.dtype != object:
        return found | _tested(column, sign, values)
    found[~is_missing] = _tested(column[~is_missing], sign, values)
    return found


def _by_category(column: pd.Series, sign: str, values: list[Value]) -> Array:
    """Give an answer for each category, and a last one for the cells that are missing."""
    levels = pd.Series(column.cat.categories, name=column.name)
    if sign[0] not in "<>" or not column.cat.ordered or _kind(levels) in (_NUMBERS, _DATES):
        return np.append(_tested(levels, sign, values), False)
    if not len(places := np.flatnonzero(levels.astype(str) == str(values[0]))):
        raise InputError(
            f'{values[0]!r} is no level of the column "{column.name}": {listing(levels)}.'
        )
    return np.append(_TESTS[sign](np.arange(len(levels)), places[0]), False)


def _tested(cells: pd.Series, sign: str, values: list[Any]) -> Array:
    kind = _kind(cells)
    if sign == "true":
        if kind == _TRUTHS:
            return _flags(cells)
        raise InputTypeError(
            f'The column "{cells.name}" holds {kind}, and a mask must be True or False for each '
            'document. Compare it with a value, as in "year > 2000".'
        )
    if sign == "has":
        return _having(cells, kind, values[0])
    if sign in ("==", "in") and kind != _TEXT:
        values = [it for it in values if it != ""]
    if kind == _DATES:
        return reduce(np.logical_or, _dated(cells, sign, values), np.zeros(len(cells), bool))
    if kind == _OTHER and sign in ("==", "in") and all(map(pd.api.types.is_scalar, cells)):
        return _flags(cells.isin(values))
    values = [_as_cell(cells, kind, it) for it in values]
    if kind == _TEXT and sign[0] in "<>" and re.match(_ISO_DAY, values[0]):
        _check_sorts_as_dates(cells)
    try:
        cells = _plain(cells)
        if len(values) == 1:
            return _flags(_TESTS["==" if sign == "in" else sign](cells, values[0]))
        if cells.dtype.kind in "iu":  # One fraction would have them all rounded to 53 bits.
            values = [int(it) for it in values if isinstance(it, int) or float(it).is_integer()]
        is_float = cells.dtype.kind == "f"  # In 32 bits, 0.1 is another number.
        return _flags(cells.isin(pd.Series(values).astype(cells.dtype) if is_float else values))
    except OverflowError:
        raise InputError(f'A number is too large to compare with "{cells.name}".') from None


def _as_cell(cells: pd.Series, kind: str, value: Value) -> Any:
    """Give a value as one of the column's kind. Text is read as that kind."""
    with suppress(KeyError, ValueError):
        match kind, value:
            case ("text", str()) | ("numbers", int() | float()):
                return value
            case "numbers", str():
                return pd.to_numeric(value)
            case "True or False", _:
                return {"true": True, "1": True, "false": False, "0": False}[str(value).lower()]
            case "durations", str():
                return pd.Timedelta(value)
    raise _mismatch(cells, kind, repr(value), f" For text, write {str(value)!r}." * (kind == _TEXT))


def _having(cells: pd.Series, kind: str, value: Value) -> Array:
    """Look for a piece of each text, or an item of each list."""
    if kind == _TEXT and isinstance(value, str):
        return _flags(cells.str.contains(value, regex=False, na=False))
    if kind == _OTHER and all(map(pd.api.types.is_list_like, cells.dropna())):
        return _flags(cells.map(lambda items: value in list(items), na_action="ignore"))
    raise _mismatch(cells, kind, f"{value!r} by in")


def _dated(cells: pd.Series, sign: str, values: list[Value]) -> list[Array]:
    """A year, a month or a day stands for all of it, by the clock that the cell itself shows."""
    times, found = _plain(cells), []
    for value in values:
        first, last = _span(cells, value)
        own = _instants(cells) if first.tz else times
        if sign in ("==", "in"):
            found.append(_flags(own.between(first, last)))
        else:
            found.append(_flags(_TESTS[sign](own, first if sign in ("<", ">=") else last)))
    return found


def _span(cells: pd.Series, value: Value) -> tuple[pd.Timestamp, pd.Timestamp]:
    with suppress(ValueError):
        if isinstance(value, str) and _ISO_TIME.fullmatch(value):
            return pd.Timestamp(value), pd.Timestamp(value)
        if isinstance(value, str) and _ISO_SPAN.fullmatch(value):
            first = pd.Timestamp(f"{value}-01-01"[:10]).as_unit("us")
            length = {4: {"years": 1}, 7: {"months": 1}, 10: {"days": 1}}[len(value)]
            return first, first + pd.DateOffset(**length, microseconds=-1)  # type: ignore[arg-type]
    remedy = " Write a date in quotes, as in '2024', '2024-01', '2024-01-31' or '2024-01-31 09:30'."
    raise _mismatch(cells, _DATES, repr(value), remedy)


def _instants(cells: pd.Series) -> pd.Series:
    if not _has_zone(cells):
        raise InputError(
            f'The times in "{cells.name}" have no time zone, so they cannot be compared with '
            "one that has."
        )
    return pd.to_datetime(cells, utc=True)


def _has_zone(cells: pd.Series) -> bool:
    return getattr(_example(cells), "tzinfo", None) is not None


def _between(one: pd.Series, sign: str, other: pd.Series) -> Array:
    """Compare two columns."""
    found = one.notna().to_numpy() & other.notna().to_numpy()
    if not found.any():
        return found
    sides = [it if found.all() else it[found] for it in (one, other)]
    one, other = (it.astype(object) if it.dtype == "category" else it for it in sides)
    if (kind := _kind(one)) != _kind(other) or kind == _OTHER:
        raise _mismatch(one, kind, f'"{other.name}", which holds {_kind(other)}')
    is_zoned = kind == _DATES and (_has_zone(one) or _has_zone(other))
    found[found] = _flags(_TESTS[sign](*map(_instants if is_zoned else _plain, (one, other))))
    return found


def _kind(cells: pd.Series) -> str:
    return _KINDS.get(pd.api.types.infer_dtype(cells), _OTHER)


def _plain(cells: pd.Series) -> pd.Series:
    """Give cells in a type that compares with Python's values."""
    if isinstance(cells.dtype, pd.PeriodDtype):
        return pd.Series(cells.dt.start_time)
    if _kind(cells) == _DATES:
        return local_times(cells)
    return cells.astype(float) if pd.api.types.infer_dtype(cells) == "decimal" else cells


def _flags(answers: pd.Series) -> Array:
    return answers.to_numpy() if answers.dtype == bool else answers.to_numpy(bool, na_value=False)


def _check_sorts_as_dates(cells: pd.Series) -> None:
    others = cells[~_flags(cells.str.match(f"{_ISO_DAY}|$", na=True))]
    if len(others):
        remedy = Message(" Convert it with pandas.to_datetime and with_meta.", "")
        raise _mismatch(others, _TEXT, "a date", remedy)


def _example(cells: pd.Series) -> Any:
    return cells.iloc[int(cells.notna().to_numpy().argmax())]


def _mismatch(cells: pd.Series, kind: str, other: str, remedy: str = "") -> InputError:
    if kind == _TEXT:  # Show the cell that kept the column from being numbers.
        odd = cells[~_flags(cells.str.fullmatch(r"-?(?:0|[1-9]\d*)(?:\.\d+)?", na=True))]
        cells = odd if len(odd) else cells
    example = repr(_example(cells)) if kind == _TEXT else str(_example(cells))
    return InputError(
        f'The column "{cells.name}" holds {kind}, such as {example:.60}, and cannot be compared '
        f"with {other:.80}." + remedy
    )
