"""Turning columns of any values into Arrow arrays that every file format can hold."""

from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from lexloom.core.metadata.cells import TAGGED, spelled, untagged


def text_scalar(value: str) -> pa.Scalar:
    """Give a string of the type that columns of text have."""
    return pa.scalar(value, pa.large_string())


def is_text(column: pa.Array) -> bool:
    """Tell whether a column holds strings."""
    return column.type in (pa.string(), pa.large_string(), pa.string_view())


def flat(column: pa.Array) -> pa.Array:
    """Reduce a column to numbers, truth values, dates or text, as a sheet's cells are."""
    kind, types = column.type, pa.types
    if kind == TAGGED:
        return untagged(column)[0]
    if types.is_dictionary(kind):
        return flat(column.dictionary_decode())
    if types.is_timestamp(kind):
        return _coarsest(column)
    if is_text(column) or types.is_null(kind):
        return column.cast(pa.large_string())
    plain = (types.is_integer, types.is_floating, types.is_decimal, types.is_boolean, types.is_date)
    return column if any(test(kind) for test in plain) else spelled(column.to_pylist())


def _coarsest(times: pa.Array) -> pa.Array:
    """Drop the zeros from "2024-05-01 00:00:00.000000", which Excel would show as "00:00.0"."""
    if times.type.tz is None and times.equals(pc.floor_temporal(times, unit="day")):
        return times.cast(pa.date32())
    with suppress(pa.ArrowInvalid):
        return times.cast(pa.timestamp("s", times.type.tz))
    return times
