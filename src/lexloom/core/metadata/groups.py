"""Sorting documents into groups by their metadata."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array, offsets_of
from lexloom.core.messages.errors import InputError, UnknownNameError, listing, suggestion
from lexloom.core.messages.options import one_of
from lexloom.core.messages.spelling import Message, keyword
from lexloom.core.metadata.documents import Documents, beside
from lexloom.core.metadata.series import as_value_of, local_times

PERIODS = {"hour": "h", "day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
MISSING = "(missing)"


@dataclass(frozen=True)
class Groups:
    """Groups in sorted order. Documents without a value form the last one."""

    codes: Array
    """The group of each document."""
    keys: pd.DataFrame
    """The values that define each group."""

    def __len__(self) -> int:
        return len(self.keys)

    def members(self) -> tuple[Array, Array]:
        """Give the documents in order of their groups, and the offsets of the groups."""
        sizes = np.bincount(self.codes, minlength=len(self))
        narrow = self.codes.astype(np.min_scalar_type(len(self)))  # NumPy sorts those by radix.
        return narrow.argsort(kind="stable"), offsets_of(sizes)

    def sum(self, values: Array) -> Array:
        """Add up whole numbers, given one a document."""
        return np.bincount(self.codes, values, len(self)).astype(np.int64)

    def documents(self, source: Documents) -> Documents:
        """Describe the groups as documents, with the columns that are constant inside each."""
        others = (name for name in source.table if name not in self.keys)
        table = self.keys
        order, offsets = self.members()
        firsts, sources = order[offsets[:-1]], source.sources
        if constant := [name for name in others if self._is_constant(source.table[name])]:
            shared = source.table[constant].iloc[firsts].reset_index(drop=True)
            table = pd.concat([table, shared], axis=1)
        if sources is not None:
            sources = sources[firsts] if self._is_constant(pd.Series(sources)) else None
        measured = tuple(name for name in source.measured if name in constant)
        return Documents(len(self), self.names(), table, source.files, sources, None, measured)

    def position(self, value: Any) -> int:
        """Find a group by its value, its values, or its name."""
        names = [str(name) for name in self.names()]
        typed = " / ".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
        if self.keys.shape[1] == 1 and typed not in names and pd.api.types.is_scalar(value):
            column = self.keys.iloc[:, 0]
            typed = next(
                (names[row] for row in np.flatnonzero(column.isin([as_value_of(column, value)]))),
                typed,
            )
        if typed not in names:
            raise UnknownNameError(
                f"There is no group {value!r}.{suggestion(typed, names)} The groups: {listing(names)}."
            )
        return names.index(typed)

    def before(self, table: pd.DataFrame, groups: Array) -> pd.DataFrame:
        """Put the values of each row's group in front of a table."""
        joined = beside(self.keys.iloc[groups].reset_index(drop=True), dict(table.items()))  # type: ignore[arg-type]
        return joined[[*joined.columns[table.shape[1] :], *table.columns]]

    def index(self) -> pd.Index:
        """Give the groups' values, as the index of a table."""
        return (
            pd.Index(self.keys.iloc[:, 0])
            if self.keys.shape[1] == 1
            else pd.MultiIndex.from_frame(self.keys)
        )

    def names(self) -> pd.Index:
        """Name each group by its number or text; several values are joined by " / "."""
        first = self.keys.iloc[:, 0]
        if self.keys.shape[1] == 1 and first.dtype.kind in "iufb" and first.notna().all():
            return pd.Index(first.tolist())  # type: ignore[no-any-return]
        texts = self.keys.astype(str).mask(self.keys.isna(), MISSING)
        names = pd.Series([" / ".join(row) for row in texts.itertuples(index=False)], dtype=str)
        repeats = names.groupby(names).cumcount()
        return pd.Index(names.mask(repeats > 0, names + " #" + (repeats + 1).astype(str)))

    def _is_constant(self, column: pd.Series) -> bool:
        try:
            values = pd.factorize(column)[0]
        except TypeError, NotImplementedError:  # Lists and the like cannot be compared this way.
            return False
        of_group = np.empty(len(self), values.dtype)
        of_group[self.codes] = values
        return bool((of_group[self.codes] == values).all())


def find_groups(documents: Documents, by: Any, period: str | None = None) -> Groups:
    """Group by a column, several columns, or a sequence with one label a document."""
    if by is None:
        raise InputError(
            "by must be a column's name, or a label for each document. period= needs it too."
        )
    if _names_columns(by, documents):
        table = pd.DataFrame({name: documents.column(name, "by") for name in by})
    else:
        column = documents.column(by, "by")
        table = column.to_frame("group" if column.name is None else str(column.name))
    if period is not None:
        table = _by_period(table, PERIODS[one_of("period", period, PERIODS)])
    codes = np.zeros(len(table), np.int64)
    try:
        for _, column in table.items():
            own, values = pd.factorize(column, sort=True)
            # A missing value is -1, and so goes last.
            codes = pd.factorize(codes * (len(values) + 1) + own % (len(values) + 1), sort=True)[0]
    except (TypeError, NotImplementedError) as error:
        raise InputError(f"Cannot group by these values: {error}.") from error
    firsts = np.empty(codes.max(initial=-1) + 1, np.int64)
    firsts[codes[::-1]] = np.arange(len(codes))[::-1]
    return Groups(codes, table.iloc[firsts].reset_index(drop=True))


def _names_columns(by: Any, documents: Documents) -> bool:
    if not isinstance(by, list | tuple) or not by or not all(isinstance(name, str) for name in by):
        return False
    known = [name in documents.table.columns for name in by[: len(documents.table.columns) + 1]]
    return (all(known) and len(set(by)) == len(by)) or (any(known) and len(by) != documents.count)


def _by_period(table: pd.DataFrame, frequency: str) -> pd.DataFrame:
    periods = {}
    for name, column in table.items():
        if column.dtype.kind == "M" or pd.api.types.infer_dtype(column) in ("date", "datetime"):
            periods[str(name)] = local_times(column).dt.to_period(frequency)
    if not periods:
        raise InputError(
            keyword("period")
            + f' needs dates, but "{table.columns[0]}" holds {table.dtypes.iloc[0]} values. '
            + Message(
                "Convert them with pandas.to_datetime and with_meta.",
                "Name a column of dates with --label.",
                "--label",
            )
        )
    return table.assign(**periods)
