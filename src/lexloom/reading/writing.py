"""Writing a DataFrame to a file or a pipe."""

import json
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import BinaryIO, Literal

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from lexloom.core.errors import InputError, listing
from lexloom.core.files import PathLike, as_path, atomic_write
from lexloom.core.options import one_of
from lexloom.core.progress import task
from lexloom.reading.cells import flat, from_series, is_text, spelled, well_formed
from lexloom.reading.formulas import MARKED_HEADER_END, guard
from lexloom.reading.workbook import write_workbook

Writer = Callable[[pa.Table, BinaryIO], None]

_BATCH_ROWS = 65_536


def write_table(frame: pd.DataFrame, path: PathLike, *, inputs: Iterable[PathLike] = ()) -> None:
    """Write `frame`, without its index, in the format that the path's suffix names.

    The file appears whole or not at all, and never takes the place of one of `inputs`.
    """
    write = writer_for(path)
    with atomic_write(path, inputs) as file:
        write(_to_arrow(frame), file)


def write_stream(
    frame: pd.DataFrame, stream: BinaryIO, format: Literal["csv", "json", "jsonl"]
) -> None:
    """Write `frame`, without its index, as UTF-8 with no BOM.

    >>> import io
    >>> pipe = io.BytesIO()
    >>> write_stream(pd.DataFrame({"term": ["fox"], "count": [2]}), pipe, "jsonl")
    >>> pipe.getvalue()
    b'{"term":"fox","count":2}\\n'
    """
    _STREAM_WRITERS[one_of("format", format, _STREAM_WRITERS)](_to_arrow(frame), stream)


def writer_for(path: PathLike) -> Writer:
    """Find the writer for a path's suffix. Call it early to refuse a bad name before long work."""
    target = as_path(path)
    if target.suffix.lower() not in _FILE_WRITERS:
        raise InputError(
            f"Cannot tell how to write a table to {target}. "
            f"End its name with one of {listing(_FILE_WRITERS)}."
        )
    return _FILE_WRITERS[target.suffix.lower()]


def _to_arrow(frame: pd.DataFrame) -> pa.Table:
    names = [well_formed(str(name)) for name in frame.columns]
    return pa.table([from_series(series) for _, series in frame.items()], names=names)


def _batches(table: pa.Table) -> Iterator[pa.RecordBatch]:
    with task("Writing", len(table)) as advance:
        for batch in table.to_batches(_BATCH_ROWS):
            yield batch
            advance(len(batch))


def _write_delimited(table: pa.Table, stream: BinaryIO, *, delimiter: str, bom: bool) -> None:
    plain = [pa.array(table.column_names, pa.string())]
    plain += [flat(column.combine_chunks()) for column in table.columns]
    safe = [guard(cells) if is_text(cells) else cells for cells in plain]
    marked = bom and any(after is not before for after, before in zip(safe, plain, strict=True))
    names, columns = safe[0].to_pylist(), safe[1:]
    if len(columns) == 1 and is_text(columns[0]):
        columns = [columns[0].fill_null("")]  # A blank line would not count as a row.

    header = delimiter.join('"' + name.replace('"', '""') + '"' for name in names)
    stream.write(BOM_UTF8 * bom + header.encode() + (MARKED_HEADER_END if marked else b"\n"))
    options = pyarrow.csv.WriteOptions(include_header=False, delimiter=delimiter)
    for batch in _batches(pa.table(columns, names=names)):
        rows = pa.BufferOutputStream()
        pyarrow.csv.write_csv(batch, rows, options)
        stream.write(rows.getvalue())


def _write_json(table: pa.Table, stream: BinaryIO, *, lines: bool) -> None:
    """Join the records in Arrow: pandas would round every float, and `json` is far slower."""
    _require_distinct_names(table, "JSON")
    text = partial(pa.scalar, type=pa.large_string())
    keys = [json.dumps(name, ensure_ascii=False) + ":" for name in table.column_names]
    lead, between, end = ("", "\n", "\n") if lines else ("[", ",\n", "]\n")
    if not len(table):
        stream.write(b"" if lines else b"[]\n")
        return
    for batch in _batches(table):
        parts: list[pa.Array | pa.Scalar] = []
        for key, column in zip(keys, batch.columns, strict=True):
            parts += [text(("," if parts else "{") + key), _json_values(column)]
        records = pc.binary_join_element_wise(*parts, text("}"), text(""))
        as_one_list = pa.LargeListArray.from_arrays([0, len(records)], records)
        stream.write(lead.encode())
        stream.write(pc.binary_join(as_one_list, text(between))[0].as_buffer())
        lead = between
    stream.write(end.encode())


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
        special = pc.match_substring_regex(cells, r'["\\\x00-\x1f]').fill_null(False)
        escaped = [json.encoder.encode_basestring(cell) for cell in cells.filter(special).tolist()]
        quote, nothing = pa.scalar('"', cells.type), pa.scalar("", cells.type)
        cells = pc.binary_join_element_wise(quote, cells, quote, nothing)
        cells = pc.replace_with_mask(cells, special, pa.array(escaped, cells.type))
    return cells.fill_null("null")


def _write_parquet(table: pa.Table, stream: BinaryIO) -> None:
    import pyarrow.parquet

    _require_distinct_names(table, "Parquet")
    pyarrow.parquet.write_table(table, stream, compression="zstd")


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
    ".xlsx": write_workbook,
    ".parquet": _write_parquet,
    ".jsonl": _STREAM_WRITERS["jsonl"],
    ".json": _STREAM_WRITERS["json"],
}
