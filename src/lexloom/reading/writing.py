"""Writing a table to a file or a pipe."""

import operator
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import BinaryIO, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lexloom.core.files.atomic import atomic_write
from lexloom.core.files.paths import PathLike, suffix_of
from lexloom.core.messages.errors import InputError, listing
from lexloom.core.messages.options import one_of
from lexloom.core.messages.progress import task
from lexloom.core.metadata.cells import (
    TAGGED,
    Kind,
    from_series,
    join_cells,
    tagged,
    untagged,
)
from lexloom.core.text.strings import well_formed
from lexloom.reading.arrow_columns import flat, is_text, text_scalar
from lexloom.reading.casting import Target, as_type, column_types, with_kinds
from lexloom.reading.formulas import MARKED_HEADER_END, guard
from lexloom.reading.headers import numbered_repeats
from lexloom.reading.json_objects import json_objects
from lexloom.reading.results import JSON_MARK, MARK, header_cells
from lexloom.reading.workbook import MOST_ROWS, write_workbook

type Piece = pd.DataFrame | pa.Table
"""Rows of a result, or a user's own rows."""
type Frames = Piece | Iterable[Piece]
"""A table, or its rows in pieces that can be gone through more than once."""
Writer = Callable[["Typed", BinaryIO, bool], None]
"""Its last argument tells whether to mark the table as a result."""

_BATCH_CELLS = 1 << 19
_BATCH_BYTES = 1 << 20
_WIDE = 64
_LONG_CELL = 256
_TARGETS: dict[str, Target] = {".parquet": "parquet", ".json": "json", ".jsonl": "json"}


def write_table(
    frame: Frames, path: PathLike, *, inputs: Iterable[PathLike] = (), is_result: bool = False
) -> int:
    """Write `frame`, without its index, in the format that the path's suffix names.

    The file appears whole or not at all, and never takes the place of one of `inputs`.
    Give the number of rows.
    """
    write, pieces = writer_for(path), _Counted(typed := pieces_of(frame))
    with atomic_write(path, inputs) as file:
        write(Typed(pieces, typed.types), file, is_result)
    return sum(pieces.sizes.values())


@dataclass(frozen=True)
class Typed:
    """A table's pieces, with the columns' types in the output if those are settled already."""

    pieces: Iterable[Piece]
    types: list[pa.DataType] | None = None

    def __iter__(self) -> Iterator[Piece]:
        return iter(self.pieces)


def target_for(path: PathLike) -> Target | None:
    """Name the format for which `Typed.types` are settled, if the path's has any."""
    return _TARGETS.get(suffix_of(path))


class _Counted:
    def __init__(self, pieces: Iterable[Piece]) -> None:
        self._pieces, self.sizes = pieces, dict[int, int]()

    def __iter__(self) -> Iterator[Piece]:
        for number, piece in enumerate(self._pieces):
            self.sizes[number] = len(piece)
            yield piece


def write_stream(frame: Frames, stream: BinaryIO, format: Literal["csv", "json", "jsonl"]) -> None:
    """Write `frame`, without its index, as UTF-8 with no BOM.

    >>> import io
    >>> pipe = io.BytesIO()
    >>> write_stream(pd.DataFrame({"term": ["fox"], "count": [2]}), pipe, "jsonl")
    >>> pipe.getvalue()
    b'{"term":"fox","count":2}\\n'
    """
    _STREAM_WRITERS[one_of("format", format, _STREAM_WRITERS)](pieces_of(frame), stream, False)


def writer_for(path: PathLike) -> Writer:
    """Find the writer for a path's suffix. Call it early to refuse a bad name before long work."""
    if suffix_of(path) not in _FILE_WRITERS:
        raise InputError(
            f"Cannot tell how to write a table to {path}. "
            f"End its name with one of {listing(_FILE_WRITERS)}."
        )
    return _FILE_WRITERS[suffix_of(path)]


def pieces_of(frame: Frames) -> Typed:
    """Give a table as pieces."""
    pieces = [frame] if isinstance(frame, pd.DataFrame | pa.Table) else frame
    return pieces if isinstance(pieces, Typed) else Typed(pieces)


@dataclass(frozen=True)
class _Named:
    """The pieces in Arrow, for a format that cannot hold two columns of one name."""

    pieces: Iterable[Piece]
    format: str

    def __iter__(self) -> Iterator[pa.Table]:
        for piece in self.pieces:
            if isinstance(piece, pa.Table):
                yield piece.rename_columns(numbered_repeats(piece.column_names))
            else:
                yield _with_distinct_names(to_arrow(piece), self.format)


def to_arrow(frame: Piece) -> pa.Table:
    """Give a piece with the cells that are written."""
    if isinstance(frame, pa.Table):
        return frame
    names = [well_formed(str(name)) for name in frame.columns]
    return pa.table([from_series(series) for _, series in frame.items()], names=names)


def _batches(table: pa.Table, width: int) -> Iterator[pa.RecordBatch]:
    with task("Writing", len(table)) as advance:
        rows = min(_BATCH_CELLS // max(width, 1), len(table) * _BATCH_BYTES // max(table.nbytes, 1))
        for batch in table.to_batches(max(rows, 1)):
            yield batch
            advance(len(batch))


def _write_delimited(
    frames: Iterable[Piece], stream: BinaryIO, is_result: bool, *, delimiter: str, bom: bool
) -> None:
    for number, frame in enumerate(frames):
        names, columns, is_guarded = _guarded(frame)
        if not number:
            marked = bom and (is_guarded or any(_guarded(it)[2] for it in islice(frames, 1, None)))
            header = delimiter.join(header_cells(names, is_result))
            stream.write(
                BOM_UTF8 * bom + header.encode() + (MARKED_HEADER_END if marked else b"\n")
            )
        if len(names) == 1 and columns[0].null_count + (columns[0].type == TAGGED):
            columns = [
                untagged(columns[0])[0].fill_null("")
            ]  # A blank line would not count as a row.
        if width := len(names) - len(columns):
            values = pa.array(frame.iloc[:, -width:].to_numpy().ravel(), from_pandas=True)
            columns.append(pa.FixedSizeListArray.from_arrays(values, width))
        _write_rows(columns, names, delimiter, stream)


def _guarded(frame: Piece) -> tuple[list[str], list[pa.Array], bool]:
    """Give the names and cells that no spreadsheet would run, and whether any had to change."""
    if isinstance(frame, pa.Table):
        names, table = frame.column_names, frame
    else:
        names = [well_formed(str(name)) for name in frame.columns]
        table = to_arrow(_without_last_numbers(frame))
    plain = [pa.array(names, pa.string()), *map(_in_one_array, table.columns)]
    safe = list(map(_guard_text, plain))
    return safe[0].to_pylist(), safe[1:], any(map(operator.is_not, safe, plain, strict=True))


def _in_one_array(column: pa.ChunkedArray) -> pa.Array:
    column = column.cast(pa.large_string()) if is_text(column) else column
    cells = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    return cells if cells.type == TAGGED else flat(cells)


def _guard_text(cells: pa.Array) -> pa.Array:
    if cells.type != TAGGED:
        return guard(cells) if is_text(cells) else cells
    spellings, kinds = untagged(cells)
    texts = pc.if_else(kinds == Kind.TEXT, spellings, None)
    safe = guard(texts)
    return cells if safe is texts else tagged(pc.coalesce(safe, spellings), kinds).chunk(0)


def _write_rows(
    columns: list[pa.Array], names: list[str], delimiter: str, stream: BinaryIO
) -> None:
    for batch in _batches(pa.table(columns, names=names[: len(columns)]), len(names)):
        cells = [_delimited_cells(column, delimiter) for column in batch.columns]
        _write_joined(pc.binary_join_element_wise(*cells, text_scalar(delimiter)), "\n", stream)
        stream.write(b"\n")


def _without_last_numbers(frame: pd.DataFrame) -> pd.DataFrame:
    """Leave out a long last run of numbers of one type, such as a term matrix's columns.

    Converting those one by one would take far longer than writing them.
    """
    kinds = frame.dtypes.tolist()
    if len(kinds) < _WIDE or not isinstance(kinds[-1], np.dtype) or kinds[-1].kind not in "iuf":
        return frame
    others = [place for place, kind in enumerate(kinds, 1) if kind != kinds[-1]]
    return frame.iloc[:, : max(others, default=0)]


def _delimited_cells(column: pa.Array, delimiter: str) -> pa.Array:
    if pa.types.is_fixed_size_list(column.type):
        cells, width = _delimited_cells(column.flatten(), delimiter), column.type.list_size
        rows = pa.LargeListArray.from_arrays(np.arange(0, len(cells) + 1, width), cells)
        return pc.binary_join(rows, text_scalar(delimiter))
    if column.type == TAGGED:
        spellings, kinds = untagged(column)
        needs_quotes = pc.match_substring_regex(spellings, r'[",;|\t\r\n]|^$')
        is_quoted = pc.or_(needs_quotes, kinds == Kind.TEXT)
        if pc.any(is_quoted).as_py():
            spellings = pc.if_else(is_quoted, _delimited_cells(spellings, delimiter), spellings)
        return spellings.fill_null("")
    if is_text(column):
        doubled = pc.replace_substring(column, '"', '""')
        column = pc.binary_join_element_wise(
            text_scalar('"'), doubled, text_scalar('"'), text_scalar("")
        )
    return column.cast(pa.large_string()).fill_null("")


def _write_joined(records: pa.Array, between: str, stream: BinaryIO) -> None:
    as_one_list = pa.LargeListArray.from_arrays([0, len(records)], records)
    stream.write(pc.binary_join(as_one_list, text_scalar(between))[0].as_buffer())


def _write_json(frames: Typed, stream: BinaryIO, is_result: bool, *, lines: bool) -> None:
    """Join the records in Arrow: pandas would round every float, and `json` is far slower."""
    lead, between, end = ("", "\n", "\n") if lines else ("[", ",\n", "]\n")
    lead, named = lead + JSON_MARK * is_result, _Named(frames, "JSON")
    has_own_rows = isinstance(next(iter(frames), None), pa.Table)
    for table in with_kinds(named, "json", frames.types) if has_own_rows else named:
        for batch in filter(len, _batches(table, table.num_columns)):
            stream.write(lead.encode())
            records = json_objects(batch.column_names, batch.columns)
            _write_joined(records, between, stream)
            lead = between
    stream.write(end.encode() if lead == between else b"" if lines else b"[]\n")


def _write_parquet(frames: Typed, stream: BinaryIO, is_result: bool) -> None:
    import pyarrow.parquet

    named = _Named(frames, "Parquet")
    first = list(islice(named, 2))
    tables = first if len(first) == 1 else named
    types = frames.types or column_types(tables, "parquet")
    schema = pa.schema(
        zip(first[0].column_names, types, strict=True), {MARK: ""} if is_result else None
    )
    # A dictionary of long texts would only be thrown away.
    is_long = [it.nbytes > _LONG_CELL * len(it) for it in first[0].columns]
    short = [name for name, long in zip(schema.names, is_long, strict=True) if not long]
    with pyarrow.parquet.ParquetWriter(
        stream, schema, use_dictionary=short, write_statistics=short
    ) as writer:
        for table in tables:
            writer.write_table(
                pa.table(list(map(as_type, table.columns, types, strict=True)), schema=schema)
            )


def _write_excel(frames: Iterable[Piece], stream: BinaryIO, is_result: bool) -> None:
    tables: list[pa.Table] = []
    for table in map(to_arrow, frames):
        tables.append(table)
        if sum(map(len, tables)) > MOST_ROWS:  # Enough to refuse it.
            break
    columns = map(join_cells, zip(*(table.columns for table in tables), strict=True))
    exact = [tagged(*untagged(it)) if pa.types.is_decimal(it.type) else it for it in columns]
    (whole,) = with_kinds([pa.table(exact, tables[0].column_names)], "excel")
    write_workbook(whole, stream, MARK * is_result)


def _with_distinct_names(table: pa.Table, format: str) -> pa.Table:
    repeated = [f'"{name}"' for name, count in Counter(table.column_names).items() if count > 1]
    if repeated:
        raise InputError(
            f"{format} cannot hold two columns of one name: {listing(repeated)}. "
            "Rename one, or write CSV."
        )
    return table


_STREAM_WRITERS: dict[str, Writer] = {
    "csv": partial(_write_delimited, delimiter=",", bom=False),
    "json": partial(_write_json, lines=False),
    "jsonl": partial(_write_json, lines=True),
}
_FILE_WRITERS: dict[str, Writer] = {
    ".csv": partial(_write_delimited, delimiter=",", bom=True),
    ".tsv": partial(_write_delimited, delimiter="\t", bom=True),
    ".xlsx": _write_excel,
    ".parquet": _write_parquet,
    ".jsonl": _STREAM_WRITERS["jsonl"],
    ".json": _STREAM_WRITERS["json"],
}
