"""Columns of metadata: taking them from users, joining them and storing them without loss."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
import pyarrow as pa

from lexloom.core.messages.errors import InputError, InputTypeError


def as_series(values: Any, count: int, role: str) -> pd.Series:
    """Take one value a document. Whole numbers stay whole beside a missing value."""
    unordered = isinstance(values, set | frozenset | Mapping | str | bytes)
    if unordered or not isinstance(values, Iterable) or getattr(values, "ndim", 1) != 1:
        kind = type(values).__name__
        raise InputTypeError(f"{role} must be a sequence with one value a document, not {kind}.")
    if hasattr(values, "to_arrow"):
        values = values.to_arrow()
    if isinstance(values, pa.Array | pa.ChunkedArray):
        values = values.to_pandas(integer_object_nulls=True)
        values = values.tolist() if values.dtype == object else values
    if hasattr(values, "dtype") and not isinstance(values, pd.MultiIndex):
        series = pd.Series(values)
    else:
        series = _inferred(list(values))
    if len(series) != count:
        raise InputError(f"{role} has {len(series):,} values, but there are {count:,} documents.")
    return series.reset_index(drop=True)


def as_columns(meta: Any) -> Mapping[Any, Any]:
    """Take a table in any of the forms that users hold one."""
    if isinstance(meta, pd.Series):
        meta = meta.to_frame()
    elif hasattr(meta, "to_arrow"):
        meta = meta.to_arrow()
    if isinstance(meta, pa.Table):
        names, columns = meta.column_names, meta.columns
    elif isinstance(meta, list) and all(isinstance(row, Mapping) for row in meta):
        names = list(dict.fromkeys(name for row in meta for name in row))
        columns = [[row.get(name) for row in meta] for name in names]
    elif isinstance(meta, pd.DataFrame | Mapping):
        names, columns = list(meta), [column for _, column in meta.items()]
    else:
        kind = type(meta).__name__
        raise InputTypeError(f"meta must be a DataFrame or a dict of columns, not {kind}.")
    index = pd.Index([str(name) for name in names])
    if not index.is_unique:
        raise InputError(
            f'meta has two columns named "{index[index.duplicated()][0]}". Rename one.'
        )
    return dict(zip(index, columns, strict=True))


def join_columns(parts: Sequence[pd.Series]) -> pd.Series:
    """Put columns end to end. Numbers that meet text become text, as they would in one file."""
    if all(part.dtype == parts[0].dtype for part in parts):
        return pd.concat(parts, ignore_index=True)
    values = [value for part in parts for value in part.astype(object).where(part.notna(), None)]
    if any(isinstance(value, str) for value in values):
        values = [value if value is None else str(value) for value in values]
    return _inferred(values)


def as_value_of(column: pd.Series, value: Any) -> Any:
    """Read a value that was typed as text, such as "5" or "true", as the column's type."""
    kind = pd.api.types.infer_dtype(column.cat.categories if column.dtype == "category" else column)
    if not isinstance(value, str):
        return str(value) if kind == "string" and isinstance(value, int) else value
    try:
        if kind == "boolean":
            return {"true": True, "false": False}[value.lower()]
        if kind in ("integer", "floating", "mixed-integer-float"):
            return pd.to_numeric(value)
        if kind in ("datetime64", "datetime", "date"):
            time = pd.Timestamp(value, tz=getattr(column.dtype, "tz", None))
            return time.date() if kind == "date" else time
    except KeyError, ValueError:
        raise InputError(
            f'The column "{column.name}" holds {kind} values, and {value!r} is none.'
        ) from None
    return value


def local_times(column: pd.Series) -> pd.Series:
    """Drop time zones, so that each time counts toward the day that its own clock showed."""
    if column.dtype == object:
        column = column.map(lambda time: pd.Timestamp(time).tz_localize(None), na_action="ignore")
    return pd.to_datetime(column, cache=False).dt.tz_localize(None)


def portable(column: pd.Series) -> pd.Series:
    """Give a column that Arrow can store and open again, and that holds no more than it shows."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        used = column.cat.remove_unused_categories()  # They belong to filtered-out documents.
        is_binned = isinstance(used.cat.categories, pd.IntervalIndex | pd.PeriodIndex)
        return used.cat.rename_categories(str) if is_binned else used
    if isinstance(column.dtype, pd.ArrowDtype) and column.dtype.kind == "O":
        return pd.Series(column.tolist(), column.index, object)
    return column


def _inferred(values: list[Any]) -> pd.Series:
    try:
        series = pd.Series(values)
    except UnicodeError:
        raise InputError("A name or a metadata value holds a lone surrogate. Remove it.") from None
    if series.dtype.kind == "f" and pd.api.types.infer_dtype(values) in ("integer", "integer-na"):
        whole = [None if pd.isna(value) else value for value in values]
        return pd.Series(pd.array(whole))
    return series
