"""Writing a DataFrame to a file or a pipe."""

import json
import operator
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import BinaryIO, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lexloom.core.errors import InputError, listing
from lexloom.core.files import PathLike, atomic_write, suffix_of
from lexloom.core.options import one_of
from lexloom.core.progress import task
from lexloom.core.strings import well_formed
from lexloom.reading.cells import flat, from_series, is_text, spelled
from lexloom.reading.formulas import MARKED_HEADER_END, guard
from lexloom.reading.workbook import MOST_ROWS, write_workbook

Frames = pd.DataFrame | Iterable[pd.DataFrame]
"""A table, or its rows in pieces that can be gone through more than once."""
Writer = Callable[[Iterable[pd.DataFrame], BinaryIO], None]

_BATCH_CELLS = 1 << 19
_BATCH_BYTES = 1 << 20
_WIDE = 64


def write_table(frame: Frames, path: PathLike, *, inputs: Iterable[PathLike] = ()) -> int:
    """Write `frame`, without its index, in the format that the path's suffix names.

    The file appears whole or not at all, and never takes the place of one of `inputs`.
    Give the number of rows.
    """
    write, pieces = writer_for(path), _Counted(pieces_of(frame))
    with atomic_write(path, inputs) as file:
        write(pieces, file)
    return sum(pieces.sizes.values())


class _Counted:
    def __init__(self, pieces: Iterable[pd.DataFrame]) -> None:
        self._pieces, self.sizes = pieces, dict[int, int]()

    def __iter__(self) -> Iterator[pd.DataFrame]:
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
    _STREAM_WRITERS[one_of("format", format, _STREAM_WRITERS)](pieces_of(frame), stream)


def writer_for(path: PathLike) -> Writer:
    """Find the writer for a path's suffix. Call it early to refuse a bad name before long work."""
    if suffix_of(path) not in _FILE_WRITERS:
        raise InputError(
            f"Cannot tell how to write a table to {path}. "
            f"End its name with one of {listing(_FILE_WRITERS)}."
        )
    return _FILE_WRITERS[suffix_of(path)]


def pieces_of(frame: Frames) -> Iterable[pd.DataFrame]:
    """Give a table as pieces."""
    return [frame] if isinstance(frame, pd.DataFrame) else frame


def _to_arrow(frame: pd.DataFrame) -> pa.Table:
    names = [well_formed(str(name)) for name in frame.columns]
    return pa.table([from_series(series) for _, series in frame.items()], names=names)


def _batches(table: pa.Table, width: int) -> Iterator[pa.RecordBatch]:
    with task("Writing", len(table)) as advance:
        rows = min(_BATCH_CELLS // max(width, 1), len(table) * _BATCH_BYTES // max(table.nbytes, 1))
        for batch in table.to_batches(max(rows, 1)):
            yield batch
            advance(len(batch))


def _write_delimited(
    frames: Iterable[pd.DataFrame], stream: BinaryIO, *, delimiter: str, bom: bool
) -> None:
    for number, frame in enumerate(frames):
        names, columns, is_guarded = _guarded(frame)
        if not number:
            marked = bom and (is_guarded or any(_guarded(it)[2] for it in islice(frames, 1, None)))
            header = delimiter.join('"' + name.replace('"', '""') + '"' for name in names)
            stream.write(
                BOM_UTF8 * bom + header.encode() + (MARKED_HEADER_END if marked else b"\n")
            )
        if len(names) == 1 and is_text(columns[0]):
            columns = [columns[0].fill_null("")]  # A blank line would not count as a row.
        if width := len(names) - len(columns):
            values = pa.array(frame.iloc[:, -width:].to_numpy().ravel(), from_pandas=True)
            columns.append(pa.FixedSizeListArray.from_arrays(values, width))
        _write_rows(columns, names, delimiter, stream)


def _guarded(frame: pd.DataFrame) -> tuple[list[str], list[pa.Array], bool]:
    """Give the names and cells that no spreadsheet would run, and whether any had to change."""
    plain = [pa.array([well_formed(str(name)) for name in frame.columns], pa.string())]
    plain += [
        flat(column.combine_chunks()) for column in _to_arrow(_without_last_numbers(frame)).columns
    ]
    safe = [guard(cells) if is_text(cells) else cells for cells in plain]
    return safe[0].to_pylist(), safe[1:], any(map(operator.is_not, safe, plain))


def _write_rows(
    columns: list[pa.Array], names: list[str], delimiter: str, stream: BinaryIO
) -> None:
    for batch in _batches(pa.table(columns, names=names[: len(columns)]), len(names)):
        cells = [_delimited_cells(column, delimiter) for column in batch.columns]
        _write_joined(pc.binary_join_element_wise(*cells, _text(delimiter)), "\n", stream)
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
        return pc.binary_join(rows, _text(delimiter))
    if is_text(column):
        doubled = pc.replace_substring(column, '"', '""')
        column = pc.binary_join_element_wise(_text('"'), doubled, _text('"'), _text(""))
    return column.cast(pa.large_string()).fill_null("")


def _text(value: str) -> pa.Scalar:
    return pa.scalar(value, pa.large_string())


def _write_joined(records: pa.Array, between: str, stream: BinaryIO) -> None:
    as_one_list = pa.LargeListArray.from_arrays([0, len(records)], records)
    stream.write(pc.binary_join(as_one_list, _text(between))[0].as_buffer())


def _write_json(frames: Iterable[pd.DataFrame], stream: BinaryIO, *, lines: bool) -> None:
    """Join the records in Arrow: pandas would round every float, and `json` is far slower."""
    lead, between, end = ("", "\n", "\n") if lines else ("[", ",\n", "]\n")
    for table in map(_to_arrow, frames):
        _require_distinct_names(table, "JSON")
        keys = [json.dumps(name, ensure_ascii=False) + ":" for name in table.column_names]
        for batch in filter(len, _batches(table, len(keys))):
            parts: list[pa.Array | pa.Scalar] = []
            for key, column in zip(keys, batch.columns, strict=True):
                parts += [_text(("," if parts else "{") + key), _json_values(column)]
            stream.write(lead.encode())
            records = pc.binary_join_element_wise(*parts, _text("}"), _text(""))
            _write_joined(records, between, stream)
            lead = between
    stream.write(end.encode() if lead == between else b"" if lines else b"[]\n")


def _json_values(column: pa.Array) -> pa.Array:
    """Spell each cell as a JSON value. NaN and infinity, which JSON lacks, become null."""
    if pa.types.is_nested(column.type):
        return spelled(column.to_pylist()).fill_null("null")
    if not pa.types.is_timestamp(column.type):  # Or each batch could choose its own precision.
        column = flat(column)
    if pa.types.is_floating(column.type):
        column = pc.if_else(pc.is_finite(column), column, None)
    cells = column.cast(pa.large_string())
    if is_text(column) or pa.types.is_temporal(column.type):
        cells = pc.binary_join_element_wise(_text('"'), _escaped(cells), _text('"'), _text(""))
    return cells.fill_null("null")


def _escaped(cells: pa.Array) -> pa.Array:
    """Escape what a JSON string cannot hold: each such character that occurs, in one pass."""
    data = np.frombuffer(cells.buffers()[2] or b"", np.uint8)
    start, end = np.frombuffer(cells.buffers()[1], np.int64)[
        [cells.offset, cells.offset + len(cells)]
    ]
    data = data[start:end]
    found = np.bincount(data[(data < 0x20) | (data == ord('"')) | (data == ord("\\"))])
    for special in map(chr, np.flatnonzero(found)[::-1]):  # The backslash comes first.
        cells = pc.replace_substring(cells, special, json.dumps(special)[1:-1])
    return cells


def _write_parquet(frames: Iterable[pd.DataFrame], stream: BinaryIO) -> None:
    import pyarrow.parquet

    schemas = []
    for table in map(_to_arrow, frames):  # A piece in which a column is empty has no type for it.
        _require_distinct_names(table, "Parquet")
        schemas.append(table.schema)
    schema = pa.unify_schemas(schemas, promote_options="permissive")
    with pyarrow.parquet.ParquetWriter(stream, schema) as writer:
        for piece in [table] if len(schemas) == 1 else map(_to_arrow, frames):
            writer.write_table(piece.cast(schema))


def _write_excel(frames: Iterable[pd.DataFrame], stream: BinaryIO) -> None:
    tables: list[pa.Table] = []
    for table in map(_to_arrow, frames):
        tables.append(table)
        if sum(map(len, tables)) > MOST_ROWS:  # Enough to refuse it.
            break
    whole = pa.concat_tables(tables, promote_options="permissive") if tables[1:] else tables[0]
    write_workbook(whole, stream)


def _require_distinct_names(table: pa.Table, format: str) -> None:
    repeated = [f'"{name}"' for name, count in Counter(table.column_names).items() if count > 1]
    if repeated:
        raise InputError(
            f"{format} cannot hold two columns of one name: {listing(repeated)}. "
            "Rename one, or write CSV."
        )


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
