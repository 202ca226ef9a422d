"""The names and metadata of documents."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array, check_vector
from lexloom.core.messages.errors import (
    InputError,
    InputTypeError,
    UnknownNameError,
    listing,
    suggestion,
    unknown_column,
)
from lexloom.core.metadata.comparisons import meets
from lexloom.core.metadata.originals import TEXTS, Originals, join_originals
from lexloom.core.metadata.series import as_columns, as_series, as_value_of, join_columns
from lexloom.core.savable import Savable, require


@dataclass(frozen=True, eq=False)
class Documents(Savable, saved_as="Documents"):
    """What is known of each document beside its content. `None` stands for the default."""

    count: int
    names: pd.Index | None = None
    columns: pd.DataFrame | None = None
    files: tuple[str, ...] = ()
    """The files that were read, which no output may replace."""
    sources: Array | None = None
    """For chunks and sentences, the text that each was first cut from. See `provenance`."""
    originals: Originals | None = None
    """The table that a corpus was read from, for writing its rows back."""
    measured: tuple[str, ...] = ()
    """The columns that `measure` filled, and so may fill again."""

    unsaved = ("files",)

    @classmethod
    def checked(cls, count: int, names: Any = None, meta: Any = None) -> Documents:
        """Take a user's names and metadata."""
        documents = cls(count, None if names is None else _as_names(names, count))
        return documents if meta is None else documents.with_columns(as_columns(meta))

    @cached_property
    def index(self) -> pd.Index:
        """The names, or 0, 1, 2, ..."""
        return pd.RangeIndex(self.count) if self.names is None else self.names

    @cached_property
    def table(self) -> pd.DataFrame:
        """The metadata with positions as its index. Callers do not change it."""
        return (
            pd.DataFrame(index=pd.RangeIndex(self.count)) if self.columns is None else self.columns
        )

    def position(self, name: object) -> int:
        """Find a document by its name."""
        try:
            return int(self.index.get_loc(name))  # type: ignore[arg-type]
        except KeyError, TypeError, pd.errors.InvalidIndexError:
            hint = suggestion(name, self.index) if isinstance(name, str) else ""
            known = listing(self.index, 5) or "none"
            message = f"No document is named {name!r}.{hint} The names: {known}."
            raise UnknownNameError(message) from None

    def column(self, values: Any, role: str) -> pd.Series:
        """Give one value a document, from a column's name or a sequence matched by position."""
        if not isinstance(values, str):
            return as_series(values, self.count, role)
        if values not in self.table.columns:
            raise unknown_column("The metadata", values, list(self.table.columns))
        return self.table[values]

    def rows_where(self, mask: Any) -> Array:
        """Give the positions at which a user's condition or mask is true. A missing value is false.

        A dict asks for a value, or one of a list of values, in each of its columns.
        """
        if isinstance(mask, str):
            return np.flatnonzero(meets(self.table, mask))
        if isinstance(mask, Mapping):
            tests = [self._is_among(name, wanted) for name, wanted in mask.items()]
            return np.flatnonzero(np.all([np.ones(self.count, bool), *tests], axis=0))
        flags = as_series(mask, self.count, "The mask")
        if self.count and pd.api.types.infer_dtype(flags) != "boolean":
            raise InputTypeError(
                "The mask must be True or False for each document, "
                'as in corpus.filter(corpus.meta["year"] > 2000).'
            )
        return np.flatnonzero(flags.astype("boolean").fillna(False).to_numpy(bool))

    def _is_among(self, name: str, wanted: Any) -> Array:
        column = self.column(str(name), "")
        values = [wanted] if pd.api.types.is_scalar(wanted) else wanted
        return column.isin([as_value_of(column, value) for value in values]).to_numpy(bool)

    def take(self, rows: Array) -> Documents:
        """Pick documents, which keep their names."""
        columns = None if self.columns is None else self.columns.iloc[rows].reset_index(drop=True)
        sources = None if self.sources is None else self.sources[rows]
        originals = self.originals and self.originals.take(rows)
        names = self.index[rows]
        return Documents(len(rows), names, columns, self.files, sources, originals, self.measured)

    def without_originals(self) -> Documents:
        """Describe the documents for a result that never writes their rows back."""
        return replace(self, originals=None) if self.originals else self

    def with_columns(self, columns: Mapping[Any, Any]) -> Documents:
        """Add or replace columns. A single value goes to every document."""
        new: dict[Any, Any] = {
            str(name): values
            if pd.api.types.is_scalar(values)
            else as_series(values, self.count, f'The column "{name}"')
            for name, values in columns.items()
        }
        merged: dict[Any, Any] = dict(self.table.items()) | new
        table = pd.DataFrame(merged, index=self.table.index, copy=True)
        originals = self.originals and self.originals.without(new)
        measured = tuple(name for name in self.measured if name not in new)
        return replace(self, columns=table, originals=originals, measured=measured)

    def with_measures(self, columns: Mapping[str, Any]) -> Documents:
        """Add columns that were worked out from the documents."""
        documents = self.with_columns(columns)
        return replace(documents, measured=(*documents.measured, *columns))

    def is_given(self, name: str) -> bool:
        """Tell whether there is a column of this name that no measure may replace."""
        return name in self.table.columns and name not in self.measured

    def pieces(self, owners: Array, sources: Array) -> Documents:
        """Describe pieces of documents, given each piece's document and each document's source."""
        # Each piece would repeat the whole text in the columns that it was joined from.
        own = self.table.drop(columns=self.originals.joined) if self.originals else self.table
        table = beside(own.iloc[owners].reset_index(drop=True), {"document": self.index[owners]})
        originals = self.originals and self.originals.without_joined().without([TEXTS]).take(owners)
        renamed = dict(zip(own.columns, table.columns[1:], strict=True))
        originals = originals and originals.renamed(renamed)
        measured = tuple(new for name, new in renamed.items() if name in self.measured)
        return Documents(len(owners), None, table, self.files, sources[owners], originals, measured)

    def _validate(self) -> None:
        require(self.count >= 0)
        require(self.names is None or (len(self.names) == self.count and self.names.is_unique))
        require(self.columns is None or (len(self.columns) == self.count or self.columns.empty))
        if self.sources is not None:
            check_vector(self.sources, np.int64, self.count)
        if self.originals:
            cells = self.originals.cells
            require(len(cells) == self.count or not cells.num_columns)
            require(set(self.originals.names) <= {TEXTS, *self.table.columns})
        if self.columns is not None and self.columns.columns.empty:
            self.__dict__["columns"] = None


def beside(table: pd.DataFrame, leading: Mapping[str, Any]) -> pd.DataFrame:
    """Put columns in front of a user's table, whose own columns give way by taking a suffix."""
    if table.columns.empty:
        return pd.DataFrame(leading, index=table.index)
    taken, renamed = set(table.columns), {}
    for name in taken.intersection(leading):
        free = (f"{name}_{number}" for number in range(2, len(taken) + 3))
        renamed[name] = next(option for option in free if option not in taken)
    joined = table.rename(columns=renamed) if renamed else table.copy(deep=False)
    for place, (name, values) in enumerate(leading.items()):
        joined.insert(place, name, values)
    return joined


def join_documents(parts: Sequence[Documents]) -> Documents:
    """Put documents end to end. Names that would clash are numbered anew or prefixed."""
    names: pd.Index | None = parts[0].index.append([part.index for part in parts[1:]])
    if names is not None and (not names.is_unique or names.inferred_type == "mixed-integer"):
        prefixed = (f"{n}/{name}" for n, part in enumerate(parts, 1) for name in part.index)
        names = None if names.inferred_type == "integer" else pd.Index(list(prefixed))
    columns = {
        name: join_columns([_column_or_gaps(part, name) for part in parts])
        for name in dict.fromkeys(name for part in parts for name in part.table.columns)
    }
    files = tuple(dict.fromkeys(file for part in parts for file in part.files))
    table = pd.DataFrame(columns) if columns else None
    count = sum(part.count for part in parts)
    originals = join_originals([(part.originals, part.table) for part in parts])
    measured = tuple(name for name in columns if not any(part.is_given(name) for part in parts))
    return Documents(count, names, table, files, _joined_sources(parts), originals, measured)


def _joined_sources(parts: Sequence[Documents]) -> Array | None:
    if all(part.sources is None for part in parts):
        return None
    return np.concatenate(
        [np.zeros(part.count, np.int64) if part.sources is None else part.sources for part in parts]
    )


def _column_or_gaps(documents: Documents, name: str) -> pd.Series:
    table = documents.table
    return table[name] if name in table else pd.Series([None] * documents.count)


def _as_names(names: Any, count: int) -> pd.Index:
    series = as_series([names] if isinstance(names, str) else names, count, "names")
    if series.isna().any():
        raise InputError(f"Document {series.isna().argmax()} has no name. Give each document one.")
    if series.dtype == object:
        series = (
            series.map(str) if series.infer_objects().dtype == object else series.infer_objects()
        )
    index = pd.Index(series, copy=True).rename(None)
    if not index.is_unique:
        repeated = listing(index[index.duplicated()].unique(), 5)
        raise InputError(
            f"Names must differ, but these repeat: {repeated}. Put them in meta instead."
        )
    return index  # type: ignore[no-any-return]
