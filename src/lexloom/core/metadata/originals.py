"""A user's table as it was in its file, kept beside the typed metadata to be written back."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lexloom.core.compute.arrays import Array
from lexloom.core.metadata.cells import Kind, from_series, join_cells, tagged, take_cells, untagged
from lexloom.core.savable import Savable, require
from lexloom.core.text.strings import well_formed

TEXTS = "\0texts"
"""Stands for the column of texts among the names of the metadata."""
WITHIN = "\0"
"""In a header, it parts the keys of a path into nested JSON. The metadata has a dot there."""
JOINED = {b"joined": b""}
"""In a header, it marks the columns that the texts were joined from."""


@dataclass(frozen=True, eq=False)
class Originals(Savable, saved_as="Originals"):
    """The columns that were read, in their order, and the cells that the metadata has changed."""

    names: tuple[str, ...]
    """Each column's name in the metadata, or `TEXTS`."""
    header: pa.Table
    """No rows, but each column's name in the file, and the type of a column of strings."""
    cells: pa.Table
    """Some of the columns, by `names`. That of the texts has only their gaps and kinds."""

    @classmethod
    def of(cls, fields: Mapping[str, pa.Field], cells: Mapping[str, Any]) -> Originals:
        """Gather the columns, given by their names in the metadata."""
        header = pa.Table.from_batches([], pa.schema(fields.values()))
        return cls(tuple(fields), header, pa.table(dict(cells)).unify_dictionaries())

    @property
    def fields(self) -> dict[str, pa.Field]:
        return dict(zip(self.names, self.header.schema, strict=True))

    @property
    def columns(self) -> dict[str, pa.ChunkedArray]:
        return dict(zip(self.cells.column_names, self.cells.columns, strict=True))

    @property
    def paths(self) -> dict[str, str]:
        """The names in the header of the columns that came from inside JSON objects."""
        return {name: it.name for name, it in self.fields.items() if WITHIN in it.name}

    @property
    def joined(self) -> list[str]:
        """The columns of the metadata that are also part of the texts."""
        return [name for name, it in self.fields.items() if it.metadata == JOINED]

    @property
    def text_column(self) -> tuple[str, int]:
        """The name and place that the texts had."""
        place = self.names.index(TEXTS)
        return self.header.field(place).name.replace(WITHIN, "."), place

    def take(self, rows: Array) -> Originals:
        """Pick rows."""
        picked = pa.array(rows, pa.int64())
        taken = {name: take_cells(column, picked) for name, column in self.columns.items()}
        return replace(self, cells=pa.table(taken))

    def without(self, replaced: Collection[str]) -> Originals:
        """Forget the cells of columns that have new values. They keep their names and places."""
        fields = {
            name: field.with_type(pa.null()) if name in replaced else field
            for name, field in self.fields.items()
        }
        return self.of(fields, {k: v for k, v in self.columns.items() if k not in replaced})

    def without_joined(self) -> Originals:
        """Leave out the columns that the texts were joined from. Those may then be called "text"."""
        fields = {name: it for name, it in self.fields.items() if name not in self.joined}
        if self.joined and "text" not in (it.name for it in fields.values()):
            fields[TEXTS] = fields[TEXTS].with_name("text")
        return self.of(fields, {name: it for name, it in self.columns.items() if name in fields})

    def renamed(self, names: Mapping[str, str]) -> Originals:
        """Follow a change of names in the metadata."""
        return self.of(
            {names.get(name, name): field for name, field in self.fields.items()},
            {names.get(name, name): column for name, column in self.columns.items()},
        )

    def _validate(self) -> None:
        require(TEXTS in self.names and len(set(self.names)) == self.header.num_columns)
        require(len(self.names) == self.header.num_columns)


def hollow(texts: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """Give what a corpus does not hold of its column of texts, if there is anything."""
    spellings, kinds = untagged(texts)
    if not spellings.null_count and not kinds.any():
        return None
    return tagged(pc.if_else(spellings.is_valid(), "", None), kinds)


def join_originals(parts: Sequence[tuple[Originals | None, pd.DataFrame]]) -> Originals | None:
    """Put tables end to end. Each comes with its metadata."""
    known = [originals for originals, _ in parts if originals]
    if not known:
        return None
    fields: dict[str, pa.Field] = {}
    for originals in known:
        for name, field in originals.fields.items():
            first = fields.setdefault(name, field)
            fields[name] = first if first.type == field.type else first.with_type(pa.null())
    held = [(originals.columns if originals else {}, meta) for originals, meta in parts]

    def cells(name: str, own: dict[str, pa.ChunkedArray], meta: pd.DataFrame) -> Any:
        if name in own:
            return own[name]
        if name == TEXTS:
            return pa.repeat("", len(meta))
        return from_series(meta[name]) if name in meta else pa.nulls(len(meta))

    names = dict.fromkeys(name for own, _ in held for name in own)
    joined = {name: join_cells([cells(name, *part) for part in held]) for name in names}
    return Originals.of(fields, joined)


def cells_as_read(
    originals: Originals | None, texts: pa.Array, meta: pd.DataFrame, *, is_cleaned: bool
) -> dict[str, Any]:
    """Give the columns that were read, and after them the metadata that was not among them."""
    others = {str(name): column for name, column in meta.items()}
    originals = originals or Originals.of({TEXTS: pa.field("text", texts.type)}, {})
    held, columns = originals.columns, {}
    for name, field in originals.fields.items():
        if name == TEXTS:
            column = _filled(held[name], texts, is_cleaned) if name in held else texts
        else:
            series = others.pop(name)
            column = held[name] if name in held else from_series(series)
        if column.type == pa.large_string():
            with suppress(pa.ArrowException):  # It had no type, or too much text for that one.
                column = column.cast(field.type)
        columns[name] = column
    return columns | {name: from_series(it) for name, it in others.items()}


def add_columns(
    table: pa.Table, added: Iterable[tuple[str, Any]], *, first: bool = False
) -> pa.Table:
    """Add columns. One whose name is taken gives way, with a leading underscore."""
    taken, names, columns = set(table.column_names), [], []
    for wanted, column in added:
        name = well_formed(wanted)
        while name in taken:
            name = f"_{name}"
        taken.add(name)
        names.append(name)
        columns.append(column)
    if first:
        return pa.table(columns + table.columns, names + table.column_names)
    return pa.table(table.columns + columns, table.column_names + names)


def _filled(gaps: pa.ChunkedArray, texts: pa.Array, is_cleaned: bool) -> Any:
    """Undo `hollow`. A number that has been cleaned may no longer be one."""
    spellings, kinds = untagged(gaps)
    texts = pc.if_else(spellings.is_valid(), texts, None)
    if is_cleaned:
        kinds = np.where(kinds == Kind.ABSENT, kinds, Kind.TEXT)
    return tagged(texts, kinds) if kinds.any() else texts
