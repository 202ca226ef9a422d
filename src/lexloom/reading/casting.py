"""Giving cells that were kept as spelled the types of the format that they are written in."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexloom.core.metadata.cells import TAGGED, Kind, kind_of, tagged, untagged

Target = Literal["json", "excel", "parquet"]

_TEXT = pa.large_string()
_TYPES: dict[int, list[pa.DataType]] = {
    Kind.NUMBER: [pa.int64(), pa.uint64(), pa.float64()],
    Kind.TRUTH: [pa.bool_()],
    Kind.DATE: [pa.date32()],
    Kind.TIMESTAMP: [pa.timestamp("us")],
    Kind.UNTYPED: [pa.int64(), pa.float64(), pa.bool_(), pa.date32(), pa.timestamp("s")],
}
_EXACT_DIGITS = 15
_MOST_FIELDS = 1000


@dataclass
class TypeCensus:
    """The types that each column has in the pieces of a table."""

    found: dict[int, dict[pa.DataType, None]] = field(default_factory=dict)
    too_long_for_floats: set[int] = field(default_factory=set)

    @classmethod
    def of(cls, table: pa.Table, target: Target) -> TypeCensus:
        """Look at one piece."""
        census = cls()
        for place, column in enumerate(table.columns):
            type = _own_type(column, target) if column.type == TAGGED else column.type
            census.found[place] = {type: None}
            if pa.types.is_integer(type) and not _fits_floats(as_type(column, type)):
                census.too_long_for_floats.add(place)
        return census


def common_types(pieces: Iterable[TypeCensus]) -> list[pa.DataType]:
    """Find for each column a type that changes no cell in any piece. Text always does."""
    total = TypeCensus()
    for piece in pieces:
        total.too_long_for_floats |= piece.too_long_for_floats
        for place, own in piece.found.items():
            total.found.setdefault(place, {}).update(own)
    types = [_common(list(types)) for types in total.found.values()]
    return [
        _TEXT if place in total.too_long_for_floats and not pa.types.is_integer(type) else type
        for place, type in enumerate(types)
    ]


def column_types(tables: Iterable[pa.Table], target: Target) -> list[pa.DataType]:
    """Give the `common_types` of a table's pieces."""
    return common_types(TypeCensus.of(table, target) for table in tables)


def as_type(column: pa.ChunkedArray, type: pa.DataType) -> Any:
    """Convert a column to the type that `column_types` found for it."""
    if column.type == type:
        return column
    if column.type != TAGGED and type != _TEXT:
        return column.cast(type)
    spellings = untagged(column)[0]
    if spellings.null_count == len(spellings):
        return pa.nulls(len(spellings), type)
    if pa.types.is_nested(type):
        return pa.array([json.loads(it or "null") for it in spellings.to_pylist()], type)
    return spellings.cast(type)


def with_kinds(
    tables: Iterable[pa.Table], target: Target, types: list[pa.DataType] | None = None
) -> Iterator[pa.Table]:
    """Make each CSV column's cells numbers, truth values or dates, or else text."""
    types = types or column_types(tables, target)

    def settled(column: pa.ChunkedArray, type: pa.DataType) -> pa.ChunkedArray:
        if column.type != TAGGED:
            return column
        spellings, kinds = untagged(column)
        return tagged(spellings, np.where(kinds == Kind.UNTYPED, kind_of(type), kinds))

    for table in tables:
        yield pa.table(list(map(settled, table.columns, types, strict=True)), table.column_names)


def sheet_value(spelling: str, kind: int) -> Any:
    """Give a cell as a Python value, or as text if that would change it."""
    with suppress(ValueError, KeyError):
        return _VALUES[kind](spelling)
    return spelling


def _number(spelling: str) -> float | str:
    if spelling.removeprefix("-").isdigit():
        return int(spelling)
    return float(spelling) if _is_same_number(spelling) else spelling


def _duration(spelling: str) -> timedelta:
    hours, minutes, seconds = map(float, spelling.removeprefix("-").split(":"))
    length = timedelta(hours=hours, minutes=minutes, seconds=seconds)
    return -length if spelling.startswith("-") else length


_VALUES: dict[int, Callable[[str], Any]] = {
    Kind.TEXT: str,
    Kind.NUMBER: _number,
    Kind.TRUTH: lambda spelling: spelling.lower() == "true",
    Kind.DATE: date.fromisoformat,
    Kind.TIMESTAMP: datetime.fromisoformat,
    Kind.TIME: time.fromisoformat,
    Kind.DURATION: _duration,
}


def _own_type(column: pa.ChunkedArray, target: Target) -> pa.DataType:
    spellings, each = untagged(column)
    kinds = set(np.flatnonzero(np.bincount(each[np.asarray(spellings.is_valid())])).tolist())
    spellings = spellings.drop_null()
    if not kinds:
        return pa.null()
    if kinds == {Kind.NESTED} and target == "parquet":
        return _nested_type(spellings)
    if kinds == {Kind.DATE, Kind.TIMESTAMP}:
        kinds = {Kind.TIMESTAMP}
    if Kind.UNTYPED in kinds and Kind.TEXT not in kinds:
        kinds = {Kind.UNTYPED}
    kind = kinds.pop()
    for type in () if kinds else _TYPES.get(kind, ()):
        with suppress(pa.ArrowInvalid):
            if _changes_nothing(spellings, type, kind, target):
                return type
    return _TEXT


def _changes_nothing(
    spellings: pa.ChunkedArray, type: pa.DataType, kind: int, target: Target
) -> bool:
    """A number must keep its value. A cell of CSV, which has no value, must keep its spelling."""
    spellings[:50].cast(type)  # Failing takes long on a whole column.
    again = spellings.cast(type).cast(_TEXT)
    if kind == Kind.UNTYPED and target == "excel":
        again = pc.ascii_upper(again)
        is_long = pc.max(pc.binary_length(again)).as_py() > _EXACT_DIGITS + 1
        return again.equals(spellings) and not (is_long and type == pa.float64())
    others = pc.unique(spellings.filter(pc.not_equal(again, spellings)))
    if type != pa.float64():
        return kind != Kind.UNTYPED or not len(others)
    if kind == Kind.UNTYPED:
        return all(repr(float(it)) == it for it in others.to_pylist())
    return all(map(_is_same_number, others.to_pylist()))


def _is_same_number(spelling: str) -> bool:
    with suppress(ArithmeticError):
        return spelling == "NaN" or Decimal(repr(float(spelling))) == Decimal(spelling)
    return False


def _nested_type(spellings: pa.ChunkedArray) -> pa.DataType:
    keys: set[str] = set()

    def noted(record: dict[str, Any]) -> dict[str, Any]:
        keys.update(record)
        return record

    with suppress(pa.ArrowException, OverflowError, RecursionError, ValueError):
        values = list(map(json.JSONDecoder(object_hook=noted).decode, spellings.to_pylist()))
        if len(keys) <= _MOST_FIELDS:  # Each key takes room in every row.
            array = pa.array(values)
            if all(map(_is_kept, values, array.to_pylist(), strict=True)):
                return array.type
    return _TEXT


def _is_kept(before: Any, after: Any) -> bool:
    """Tell whether Arrow changed nothing in a value, but for giving absent keys a gap."""
    if isinstance(before, dict):
        return isinstance(after, dict) and all(_is_kept(it, after[k]) for k, it in before.items())
    if isinstance(before, list):
        return isinstance(after, list) and all(map(_is_kept, before, after, strict=True))
    return bool(before == after) and isinstance(before, bool) == isinstance(after, bool)


def _fits_floats(numbers: pa.ChunkedArray) -> bool:
    return all(abs(end or 0) <= 2**53 for end in pc.min_max(numbers).as_py().values())


def _common(types: list[pa.DataType]) -> pa.DataType:
    with suppress(pa.ArrowException):
        schemas = [pa.schema({"cells": type}) for type in types]
        type = pa.unify_schemas(schemas, promote_options="permissive").field(0).type
        if "struct<>" not in str(type):  # Parquet has no object without keys.
            return type
    return _TEXT
