"""Turning metadata that was read as text into numbers and dates, where nothing is lost."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lexloom.reading.arrow_columns import is_text

_WHOLE = r"0|-?[1-9]\d*"
_DECIMAL = r"-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e-\d\d?|[eE][+-]\d\d)?"
_THOUSANDS = r"-?[1-9]\d{0,2}[.,]\d{3}|-?\d{1,3}"
_DATE = r"\d{4}-\d\d-\d\d"
_TIME = r"[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?"
_EXACT_DIGITS = 15
_MAY_CONVERT = r".{0,12}\d.{0,40}|\s*(?:(?i:true|false)\s*)?"
_TELLING_CELLS = 1000
_FEW = 50
LOCAL_DATES = {
    r"\d{4}/\d\d?/\d\d?": ["%Y/%m/%d"],
    r"\d\d?\.\d\d?\.\d{4}": ["%d.%m.%Y"],
    r"\d\d?/\d\d?/\d{4}": ["%d/%m/%Y", "%m/%d/%Y"],
    r"\d\d?-\d\d?-\d{4}": ["%d-%m-%Y", "%m-%d-%Y"],
    r"\d\d? [A-Za-z]{3,9} \d{4}": ["%d %b %Y", "%d %B %Y"],
    r"\d\d?-[A-Za-z]{3}-\d{4}": ["%d-%b-%Y"],
    r"\d\d?-[A-Za-z]{3}-\d\d": ["%d-%b-%y"],
    r"[A-Za-z]{3,9} \d\d?, \d{4}": ["%b %d, %Y", "%B %d, %Y"],
}
_LOCAL_TIMES = {
    "": "",
    r" \d\d?:\d\d": " %H:%M",
    r" \d\d?:\d\d:\d\d": " %H:%M:%S",
    r" \d\d?:\d\d [AP]M": " %I:%M %p",
    r" \d\d?:\d\d:\d\d [AP]M": " %I:%M:%S %p",
}


def typed(cells: pa.ChunkedArray, *, decimal_comma: bool = False) -> pa.ChunkedArray:
    """Convert a column of strings if every filled cell converts. `007` and `NA` keep it text.

    >>> typed(pa.chunked_array([["7", None]])).to_pylist()
    [7, None]
    >>> typed(pa.chunked_array([["7", "007"]])).to_pylist()
    ['7', '007']
    """
    if not _all_match(cells[:_FEW], _MAY_CONVERT, empty=True):
        return cells
    trimmed = pc.utf8_trim_whitespace(cells)
    trimmed = pc.if_else(pc.equal(trimmed, ""), None, trimmed)
    with suppress(pa.ArrowInvalid):  # Too large for 64 bits, or no such day.
        if trimmed.null_count == len(cells):
            return cells
        if _all_match(trimmed, _WHOLE):
            return trimmed.cast(pa.int64())
        if _all_match(trimmed, "(?i:true|false)"):
            return trimmed.cast(pa.bool_())
        if (times := _times(trimmed)) is not None:
            return times
        if decimal_comma and _all_match(trimmed, _THOUSANDS):
            return cells  # Is 1.234 a little over one, or over a thousand?
        if decimal_comma and _all_match(trimmed, r"[^.]*"):
            trimmed = pc.replace_substring(trimmed, ",", ".")
        if _all_match(trimmed, _DECIMAL) and _floats_keep_all(trimmed):
            return trimmed.cast(pa.float64())
    return cells


def with_dates(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Convert a column of dates only. JSON has numbers of its own, so its "7" is meant as text."""
    with suppress(pa.ArrowInvalid):
        if is_text(cells) and (times := _times(cells)) is not None:
            return times
    return cells


CONVERSIONS: dict[str | None, Callable[[pa.ChunkedArray], pa.ChunkedArray]] = {
    None: lambda cells: cells,
    "typed": typed,
    "decimal comma": partial(typed, decimal_comma=True),
    "dates": with_dates,
}


def telling_cells(cells: pa.ChunkedArray, conversion: str | None) -> pa.ChunkedArray:
    """Give a few cells that convert to the same type as all do, with a gap if there is one.

    >>> many = pa.chunked_array([[*map(str, range(5000)), "007"]])
    >>> few = telling_cells(many, "typed")
    >>> len(few), few[-1].as_py()
    (1001, '007')
    """
    few, convert = cells.drop_null()[:1], CONVERSIONS[conversion]
    if is_text(cells) and len(few):
        few = pa.chunked_array([["text"]], cells.type)
        if conversion and _all_match(cells, _MAY_CONVERT):
            distinct = pa.chunked_array([pc.unique(cells).drop_null()])
            few, rest = distinct[:_TELLING_CELLS], distinct[_TELLING_CELLS:]
            kind = convert(distinct).type

            def tells(more: pa.ChunkedArray) -> bool:
                return bool(convert(pa.chunked_array(few.chunks + more.chunks)).type == kind)

            rest = rest[:0] if tells(rest[:0]) else rest
            while len(rest) > 1:
                half = next(filter(tells, (rest[: len(rest) // 2], rest[len(rest) // 2 :])), None)
                if half is None:
                    break
                rest = half
            few = pa.chunked_array(few.chunks + rest.chunks)
    gap = pa.nulls(min(cells.null_count, 1), cells.type)
    return pa.chunked_array([*few.chunks, gap], cells.type)


def to_series(column: pa.ChunkedArray) -> pd.Series:
    """Convert to pandas. Whole numbers with gaps stay whole, since a float would round an id."""
    if pa.types.is_nested(column.type):
        return pd.Series(column.to_pylist(), dtype=object)
    nullable: dict[pa.DataType, pd.api.extensions.ExtensionDtype] = {}
    if column.null_count and pa.types.is_integer(column.type):
        nullable[column.type] = pd.UInt64Dtype() if column.type == pa.uint64() else pd.Int64Dtype()
    elif column.null_count:
        nullable[pa.bool_()] = pd.BooleanDtype()
    series: pd.Series = column.to_pandas(types_mapper=nullable.get, date_as_object=False)
    return series


def _all_match(cells: pa.ChunkedArray, pattern: str, *, empty: bool = False) -> bool:
    """Tell whether every filled cell matches. The first few settle it for most columns."""
    # Arrow compiles a pattern anew in each call, which is most of the work on a wide table.
    first = [cell for cell in cells[:_FEW].to_pylist() if cell is not None]
    if not all(re.fullmatch(pattern, cell, re.ASCII) for cell in first):
        return False
    if len(cells) <= _FEW:
        return bool(first) or empty
    verdict = pc.all(pc.match_substring_regex(cells, f"^(?:{pattern})$")).as_py()
    return empty if verdict is None else bool(verdict)


def _times(cells: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """Convert dates and times. Those with an offset stay text: UTC would move the local day."""
    for pattern, zone in (
        (f"{_DATE}(?:{_TIME})?", None),
        (rf"{_DATE}{_TIME}(?:Z|\+00:?00)", "UTC"),
    ):
        if _all_match(cells, pattern):
            fine = pc.any(pc.match_substring_regex(cells, r"\.\d{7}")).as_py()
            return cells.cast(pa.timestamp("ns" if fine else "us", zone))
    for date, formats in LOCAL_DATES.items():
        if _all_match(cells, date + "(?: .*)?"):
            for time, clock in _LOCAL_TIMES.items():
                if _all_match(cells, date + time):
                    return _only_reading(cells, [format + clock for format in formats])
    return None


def _only_reading(cells: pa.ChunkedArray, formats: list[str]) -> pa.ChunkedArray | None:
    """Parse dates unless two formats fit and disagree, as they do on 01/02/2024."""
    spellings = pc.unique(cells).drop_null()
    readings = []
    for format in formats:
        with suppress(ValueError):
            readings.append(pd.to_datetime(spellings.to_pylist(), format=format))
    if not readings or not readings[0].equals(readings[-1]):
        return None
    return pa.chunked_array([pa.array(readings[0])]).take(pc.index_in(cells, spellings))


def _floats_keep_all(cells: pa.ChunkedArray) -> bool:
    """Tell whether no digit is rounded away, and versions such as 1.1 and 1.10 stay apart."""
    spellings = pc.unique(pc.replace_substring_regex(cells, r"\.0+$", "")).drop_null()
    numbers = spellings.cast(pa.float64())
    if pc.count_distinct(numbers).as_py() < len(spellings):
        return False
    long = pc.greater(pc.binary_length(spellings), _EXACT_DIGITS)
    shortest = numbers.filter(long).cast(spellings.type)
    return bool(_digits(spellings.filter(long)).equals(_digits(shortest)))


def _digits(numbers: pa.Array) -> pa.Array:
    """Reduce each number to its significant digits."""
    mantissas = pc.list_element(pc.split_pattern(pc.ascii_lower(numbers), "e"), 0)
    return pc.ascii_trim(pc.replace_substring(mantissas, ".", ""), "-0")
