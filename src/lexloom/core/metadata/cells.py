"""Columns of cells in Arrow, also where each cell has its own kind and spelling."""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from enum import IntEnum
from secrets import token_hex
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lexloom.core.metadata.series import portable
from lexloom.core.text.strings import well_formed

TAGGED = pa.struct([("lexloom.spelling", pa.large_string()), ("lexloom.kind", pa.uint8())])
"""The type of a column that no plain type holds as it was. An empty cell has no spelling."""

_UNQUOTE = token_hex(8)


class Kind(IntEnum):
    """What a cell was in its file. The numbers are part of the saved format."""

    TEXT = 0
    UNTYPED = 1
    """A number, truth value or date in CSV, which has only spellings."""
    NUMBER = 2
    TRUTH = 3
    NESTED = 4
    DATE = 5
    TIMESTAMP = 6
    TIME = 7
    DURATION = 8
    ABSENT = 9
    """The key was not in the JSON record."""


def tagged(spellings: Any, kinds: Any) -> pa.ChunkedArray:
    """Pair strings with their kinds, or with one kind for all, without copying them."""
    each = pa.array(np.ascontiguousarray(np.broadcast_to(np.uint8(kinds), len(spellings))))
    pairs = pa.table([spellings.cast(pa.large_string()), each], schema=pa.schema(TAGGED))
    return pa.chunked_array([batch.to_struct_array() for batch in pairs.to_batches()], TAGGED)


def kind_of(type: pa.DataType) -> Kind:
    """Give the kind of a plain column's cells."""
    types = pa.types
    if types.is_integer(type) or types.is_floating(type) or types.is_decimal(type):
        return Kind.NUMBER
    if types.is_timestamp(type) and type.tz is None:
        return Kind.TIMESTAMP
    tests = {Kind.TRUTH: types.is_boolean, Kind.DATE: types.is_date, Kind.NESTED: types.is_nested}
    return next((kind for kind, test in tests.items() if test(type)), Kind.TEXT)


def untagged(column: Any) -> tuple[Any, Any]:
    """Give the spellings of any column's cells, and a NumPy array of their kinds."""
    if column.type == TAGGED:
        spellings, kinds = column.flatten()
        return spellings, np.asarray(kinds.fill_null(Kind.TEXT))
    if pa.types.is_dictionary(column.type):
        return untagged(column.cast(column.type.value_type))
    kinds = np.full(len(column), kind_of(column.type), np.uint8)
    with suppress(pa.ArrowException):
        if not pa.types.is_duration(column.type):  # Arrow would give a bare count.
            return column.cast(pa.large_string()), kinds
    return spelled(column.to_pylist()), kinds


def join_cells(columns: Sequence[Any]) -> pa.ChunkedArray:
    """Put columns end to end. If their types differ, each cell keeps its own kind."""
    types = {column.type for column in columns} - {pa.null()}
    if len(types) > 1:
        columns, types = [tagged(*untagged(column)) for column in columns], {TAGGED}
    type = types.pop() if types else pa.null()
    chunks: list[pa.Array] = []
    for column in columns:
        own = column if column.type == type else pa.nulls(len(column), type)
        chunks += own.chunks if isinstance(own, pa.ChunkedArray) else [own]
    return pa.chunked_array(chunks, type)


def take_cells(column: pa.ChunkedArray, rows: pa.Array) -> Any:
    """Pick cells. A dictionary keeps its order, and no value of the rows that are left out."""
    if pa.types.is_nested(column.type) and re.search("_view|dictionary<", str(column.type)):
        values = column.to_pylist()  # Arrow picks no views, and keeps inner dictionaries whole.
        return pa.array([values[row] for row in rows.to_pylist()], column.type)
    taken = column.take(rows)
    if not pa.types.is_dictionary(column.type):
        return taken
    whole = taken.combine_chunks()
    used = pc.unique(whole.indices).drop_null().sort()
    indices = pc.index_in(whole.indices, used).cast(column.type.index_type)
    return pa.DictionaryArray.from_arrays(
        indices, whole.dictionary.take(used), ordered=column.type.ordered
    )


def spelled(values: Iterable[object], *, from_json: bool = False) -> pa.Array:
    """Write each value as text: lists and dictionaries as JSON, and None as missing.

    In values that come `from_json`, bytes are a number as it was spelled.
    """

    def unusual(value: object) -> str:
        is_number = from_json and isinstance(value, bytes)
        return f"{_UNQUOTE}{value.decode()}{_UNQUOTE}" if is_number else str(value)  # type: ignore[attr-defined]

    encode = json.JSONEncoder(ensure_ascii=False, default=unusual).encode
    as_json = (list, dict, bool, bytes) if from_json else (list, dict)

    def spell(value: object) -> str:
        if not isinstance(value, as_json):
            return str(value)
        return encode(value).replace(f'"{_UNQUOTE}', "").replace(f'{_UNQUOTE}"', "")

    texts = [None if value is None else well_formed(spell(value)) for value in values]
    return pa.array(texts, pa.large_string())


def from_series(series: pd.Series[Any]) -> pa.Array:
    """Convert a pandas column. One that mixes kinds of value becomes text."""
    if isinstance(series.dtype, pd.SparseDtype):
        series = pd.Series(series.to_numpy())
    series = portable(series)
    try:
        column = pa.array(series, from_pandas=True)
    except pa.ArrowException, OverflowError, UnicodeError:
        return spelled(series.astype(object).where(series.notna(), None))
    if isinstance(column.type, pa.BaseExtensionType):  # Periods and intervals.
        return spelled(series.astype(object).where(series.notna(), None))
    if column.type in (pa.string(), pa.string_view()):
        column = column.cast(pa.large_string())
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
