"""Naming documents and joining their metadata, from what each file gave."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from lexloom.core.messages.errors import InputError, listing, warn
from lexloom.core.metadata.cells import TAGGED, Kind, join_cells, tagged
from lexloom.core.metadata.originals import JOINED, TEXTS, Originals, hollow
from lexloom.core.savable import Savable, require
from lexloom.reading.arrow_columns import flat, is_text
from lexloom.reading.headers import column_key, distinct_names
from lexloom.reading.naming import name_columns
from lexloom.reading.parts import Table
from lexloom.reading.values import CONVERSIONS, telling_cells, to_series


class _Piece(NamedTuple):
    """One file's part of a column."""

    cells: pa.ChunkedArray
    convert: str | None
    name: str


_Pieces = dict[int, _Piece]


@dataclass(frozen=True, eq=False)
class Origin(Savable, saved_as="Origin"):
    """Documents that follow each other in one file."""

    name: str
    path: str
    size: int = 1
    whole: bool = True
    """The one document is the whole file, and takes its name."""
    columns: pa.Table | None = None
    """A table's cells beside the texts, before `convert` has settled their types."""
    convert: str | None = None
    text_name: str | None = None
    originals: Originals | None = None
    """The table's header, and the cells that `columns` does not hold as they were."""

    def _validate(self) -> None:
        require(self.convert in CONVERSIONS)


def table_origin(
    name: str, path: str, table: Table, text_name: str, joined: Sequence[str] = ()
) -> Origin:
    """Describe a table's rows. The texts are in `text_name`, perhaps `joined` from other columns."""
    names, own = table.columns.column_names, table.originals or pa.table({})
    cells = dict(zip(own.column_names, own.columns, strict=True))
    fields = {}
    for column, heading in zip(
        names, [*table.headings, *names[len(table.headings) :]], strict=True
    ):
        type = cells[column].type if column in cells else TAGGED
        is_typed_text = type != TAGGED and is_text(table.columns[column])
        field = pa.field(
            heading,
            type if is_typed_text else pa.null(),
            metadata=JOINED if column in joined else None,
        )
        fields[TEXTS if column == text_name else column] = field
        if is_typed_text and is_text(cells[column]):
            cells[column] = table.columns[column]  # The header keeps its type of string.
    if (gaps := hollow(cells.pop(text_name, table.columns[text_name]))) is not None:
        cells[TEXTS] = gaps
    columns, originals = table.columns.drop_columns(text_name), Originals.of(fields, cells)
    size = len(table.columns)
    return Origin(name, path, size, table.whole, columns, table.convert, text_name, originals)


@dataclass(frozen=True)
class Place:
    """What one batch of documents must know of the others."""

    start: int
    """The number of documents before it."""
    row: int = 0
    """How many of those are from its first file."""
    has_names: bool = False
    per_file: pd.DataFrame | None = None
    """The metadata that file names hold, with a row for each origin."""
    examples: Sequence[Origin] = ()
    """A few rows that give each column the type that it has in all batches together."""


def places(
    batches: Sequence[Sequence[Origin]],
    pattern: re.Pattern[str] | None,
    examples: Sequence[Origin] = (),
) -> list[Place]:
    """Place each batch of origins. Their cells are not needed."""
    sizes: dict[str, int] = {}
    for batch in batches:
        for origin in batch:
            sizes[origin.path] = sizes.get(origin.path, 0) + origin.size
    if not any(sizes.values()):
        raise InputError(f"There are no documents in {listing(sizes, 5) or 'these files'}.")
    if empty := [path for path, size in sizes.items() if not size]:
        warn(f"There are no rows in {listing(empty, 5)}.")
    batches = [[origin for origin in batch if origin.size] for batch in batches]
    origins = [origin for batch in batches for origin in batch]
    names, wholes = [origin.name for origin in origins], [origin.whole for origin in origins]
    per_file = name_columns(names, pattern)
    if len(sizes) - len(empty) > 1 and not all(wholes):
        per_file = {"file": pa.chunked_array([names]), **per_file}
    table = pd.DataFrame({name: to_series(column) for name, column in per_file.items()})
    first = Place(0, 0, any(wholes), None, examples)
    found, start, done, rows = [], 0, 0, dict.fromkeys(sizes, 0)
    for batch in batches:
        row, own = rows[batch[0].path] if batch else 0, table.iloc[done : done + len(batch)]
        found.append(replace(first, start=start, row=row, per_file=own if per_file else None))
        for origin in batch:
            rows[origin.path] += origin.size
            start += origin.size
        done += len(batch)
    return found


def names_of(origins: Sequence[Origin], place: Place) -> list[str] | None:
    """Name the documents after their files, unless all are rows of tables."""
    if not place.has_names:
        return None
    names: list[str] = []
    for origin in origins:
        if origin.whole:
            names.append(origin.name)
        else:
            first = 1 if names else place.row + 1
            names += [f"{origin.name}:{row}" for row in range(first, first + origin.size)]
    return names


def metadata_of(
    origins: Sequence[Origin], place: Place
) -> tuple[pd.DataFrame | None, Originals | None]:
    """Stack the tables' columns by name, and add what the file names hold.

    Give the tables as they were too.
    """
    origins = [origin for origin in origins if origin.size]
    stacked, lead = [*place.examples, *origins], sum(origin.size for origin in place.examples)
    sizes, pieces = [origin.size for origin in stacked], _by_name(stacked)
    typed = {name: _stack(column, sizes) for name, column in pieces.items()}
    columns = [(name, to_series(column).iloc[lead:]) for name, column in typed.items()]
    if place.per_file is not None:
        owners = np.arange(len(origins)).repeat(sizes[len(place.examples) :])
        columns += [(str(name), column.iloc[owners]) for name, column in place.per_file.items()]
    series = [column.reset_index(drop=True) for _, column in columns]
    meta = dict(zip(distinct_names(name for name, _ in columns), series, strict=True))
    originals = _originals(stacked, len(place.examples), pieces, typed)
    return pd.DataFrame(meta, copy=False) if meta else None, originals


def _originals(
    origins: Sequence[Origin],
    examples: int,
    pieces: dict[str, _Pieces],
    typed: dict[str, pa.ChunkedArray],
) -> Originals | None:
    """Stack the cells as they were, but for plain text. The examples only add to the header."""
    tables = {place: it.originals for place, it in enumerate(origins) if it.originals}
    if not tables:
        return None
    headers = {place: table.fields for place, table in tables.items()}
    held = {place: table.columns for place, table in tables.items()}
    first, rows = min(tables), range(examples, len(origins))

    def cells_of(name: str, place: int) -> pa.ChunkedArray:
        if (piece := pieces[name].get(place)) is None:
            gaps = pa.nulls(origins[place].size)
            return tagged(gaps, Kind.ABSENT) if origins[place].convert == "dates" else gaps
        if piece.name in held[place]:
            return held[place][piece.name]
        is_guessed = piece.convert in ("typed", "decimal comma") and not is_text(typed[name])
        return tagged(piece.cells, Kind.UNTYPED) if is_guessed else piece.cells

    fields, cells = [], {}
    for name, column in pieces.items():
        place, piece = next(iter(column.items()))
        fields.append((name, headers[place][piece.name]))
        original = join_cells([cells_of(name, place) for place in rows])
        if not (is_text(original) and is_text(typed[name])):
            cells[name] = original
    fields.insert(tables[first].text_column[1], (TEXTS, headers[first][TEXTS]))
    if any(TEXTS in held.get(place, ()) for place in rows):
        gaps = [
            held.get(place, {}).get(TEXTS, pa.repeat("", origins[place].size)) for place in rows
        ]
        cells[TEXTS] = join_cells(gaps)
    return Originals.of(dict(fields), cells)


def examples_of(origins: Sequence[Origin]) -> list[Origin]:
    """Shrink tables to the few cells that settle their columns' types, and drop repeated layouts."""
    alike: dict[object, list[Origin]] = {}
    for origin in origins:
        if origin.size:
            alike.setdefault(layout_of(origin), []).append(origin)
    return list(map(_example, alike.values()))


def layout_of(origin: Origin) -> object:
    """Give what the origins have in common whose cells can be stacked as they are."""
    fields = () if origin.columns is None else origin.columns.schema
    return frozenset((field.name, field.type) for field in fields), origin.convert


def _example(origins: list[Origin]) -> Origin:
    first, cells = origins[0], {}
    for name in () if first.columns is None else first.columns.column_names:
        chunks = [chunk for origin in origins for chunk in origin.columns[name].chunks]  # type: ignore[index]
        cells[name] = telling_cells(pa.chunked_array(chunks), first.convert)
    size = max(map(len, cells.values()), default=1)
    repeated = {name: column.take(np.arange(size) % len(column)) for name, column in cells.items()}
    header = first.originals and replace(first.originals, cells=pa.table({}))
    return replace(first, size=size, columns=pa.table(repeated), originals=header)


def _by_name(origins: Sequence[Origin]) -> dict[str, _Pieces]:
    """Sort the columns of all files by name, whatever its case and stray spaces."""
    spellings: dict[str, str] = {}
    pieces: dict[str, _Pieces] = {}
    for place, origin in enumerate(origins):
        if origin.columns is None:
            continue
        own = {*origin.columns.column_names, origin.text_name}
        for name, cells in zip(origin.columns.column_names, origin.columns.columns, strict=True):
            first = spellings.setdefault(column_key(name), name)
            shared = name if first in own or place in pieces.get(first, ()) else first
            pieces.setdefault(shared, {})[place] = _Piece(cells, origin.convert, name)
    return pieces


def _stack(pieces: _Pieces, sizes: list[int]) -> pa.ChunkedArray:
    """Join one column across files. Its type is settled on the whole, so `007` keeps `7` text."""
    conversions = {piece.convert for piece in pieces.values()}
    if len(conversions) == 1 and all(is_text(piece.cells) for piece in pieces.values()):
        whole = _concatenate({place: piece.cells for place, piece in pieces.items()}, sizes)
        return CONVERSIONS[conversions.pop()](whole)
    columns = {place: CONVERSIONS[it.convert](it.cells) for place, it in pieces.items()}
    try:
        return _concatenate(columns, sizes)
    except pa.ArrowException:  # The files disagree on the type.
        as_text = {
            place: flat(piece.cells.combine_chunks()).cast(pa.large_string())
            for place, piece in pieces.items()
        }
        return _concatenate(as_text, sizes)


def _concatenate(columns: dict[int, pa.ChunkedArray], sizes: list[int]) -> pa.ChunkedArray:
    tables = [
        pa.table({"cells": columns[place] if place in columns else pa.nulls(size)})
        for place, size in enumerate(sizes)
    ]
    return pa.concat_tables(tables, promote_options="permissive")["cells"]
