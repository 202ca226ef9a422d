"""The formats that can be read. To add one, write a reader and list it in `READERS`."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import pyarrow as pa

from lexloom.core.errors import InputError, TooLargeError
from lexloom.core.strings import well_formed
from lexloom.reading.cells import is_text, spelled
from lexloom.reading.columns import distinct_names
from lexloom.reading.decoding import Decoder
from lexloom.reading.delimited import parse_delimited
from lexloom.reading.formulas import is_marked
from lexloom.reading.layout import find_layout
from lexloom.reading.values import typed, with_dates

Conversion = Callable[[pa.ChunkedArray], pa.ChunkedArray]

# Records that share no keys make a table that grows with the square of the file.
MOST_CELLS_PER_BYTE = 20
_ALWAYS_ALLOWED_CELLS = 10_000_000


@dataclass(frozen=True)
class Table:
    """A file's rows. `convert` gives a metadata column its type, once all files are joined."""

    columns: pa.Table
    convert: Conversion | None = None


Reader = Callable[[bytes, str, Decoder, str | None], str | Table]
"""Takes a file's bytes, its path, the decoder and the user's `text=`; gives a document or rows."""

_typed_with_decimal_comma = partial(typed, decimal_comma=True)


def read_text(content: bytes, path: str, decoder: Decoder, text: str | None) -> str:
    """Read a file as one document, with LF for every line ending."""
    document = decoder.text(content, path)
    return document.replace("\r\n", "\n").replace("\r", "\n") if "\r" in document else document


def read_delimited(content: bytes, path: str, decoder: Decoder, text: str | None) -> Table:
    """Read CSV or TSV. The content settles the delimiter, whatever the suffix says."""
    if content.startswith(b"PK\x03\x04"):
        raise InputError(f"{path} is an Excel or zip file under another name. Save it as CSV.")
    utf8 = decoder.utf8(content, path)
    columns, layout = parse_delimited(utf8, path, text, marked=is_marked(content))
    semicolons = layout is not None and layout.delimiter == ";"
    return Table(columns, _typed_with_decimal_comma if semicolons else typed)


def read_json_lines(content: bytes, path: str, decoder: Decoder, text: str | None) -> Table:
    """Read one JSON object a line. Arrow's reader rounds long ids and rejects mixed columns."""
    lines = read_text(content, path, decoder, text).split("\n")
    records = [_record(line, number, path) for number, line in enumerate(lines, 1) if line.strip()]
    keys = list(dict.fromkeys(key for record in records for key in record))
    if len(keys) * len(records) > max(_ALWAYS_ALLOWED_CELLS, MOST_CELLS_PER_BYTE * len(content)):
        raise TooLargeError(
            f"{path} has {len(keys):,} different keys in {len(records):,} records, too many for "
            "one table. Give the records the same keys."
        )
    columns = [_json_column([record.get(key) for record in records]) for key in keys]
    return Table(pa.table(columns, names=distinct_names(map(well_formed, keys))), with_dates)


def _record(line: str, number: int, path: str) -> dict[str, object]:
    try:
        record = json.loads(line, strict=False)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "it is nested too deeply or has too long a number")
        raise InputError(
            f"{path}: line {number:,} is not valid JSON ({cause}). "
            "Each line must be one whole object."
        ) from None
    if isinstance(record, str):
        return {"text": record}
    if not isinstance(record, dict):
        raise InputError(f'{path}: line {number:,} must be an object, such as {{"text": "..."}}.')
    return record


def _json_column(values: list[object]) -> pa.Array:
    """Keep a column of one plain kind as it is. Mixed and nested values become text."""
    kinds = set(map(type, values)) - {type(None)}
    if kinds in ({str}, {bool}) or kinds <= {int, float}:
        try:
            return pa.array(values, pa.large_string() if kinds == {str} else None)
        except (pa.ArrowException, OverflowError, UnicodeError):
            pass  # A number past 64 bits, or half of a surrogate pair.
    return spelled(values)


def read_parquet(content: bytes, path: str, decoder: Decoder, text: str | None) -> Table:
    """Read Parquet, whose columns have their types already."""
    import pyarrow.parquet

    try:
        table = pyarrow.parquet.ParquetFile(pa.BufferReader(content)).read()
        table.validate(full=True)
        names = distinct_names(table.column_names)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise InputError(f"{path} is damaged or not Parquet ({cause}). Get a new copy.") from None
    columns = {}
    for name, column in zip(names, table.columns, strict=True):
        if pa.types.is_dictionary(column.type):
            column = column.cast(column.type.value_type)
        if not name.startswith("__index_level_"):  # The row numbers that pandas leaves.
            columns[name] = column.cast(pa.large_string()) if is_text(column) else column
    return Table(pa.table(columns))


def read_unlabelled(content: bytes, path: str, decoder: Decoder, text: str | None) -> str | Table:
    """Read a stream with no suffix to go by: a table if it names a text column, else a document."""
    if content.startswith(b"PAR1") and content.endswith(b"PAR1"):
        return read_parquet(content, path, decoder, text)
    document = read_text(content, path, Decoder(decoder.encoding), text)
    if re.match(r'\s*\{\s*"', document):
        return read_json_lines(content, path, decoder, text)
    layout = find_layout(document[:100_000].encode(), text)
    is_table = layout and layout.names_text and layout.delimiter and layout.regular
    if text is not None or (is_table and layout and not layout.first.spaced):
        return read_delimited(content, path, decoder, text)
    return read_text(content, path, decoder, text)


READERS: dict[str, Reader] = {
    ".txt": read_text,
    ".text": read_text,
    ".md": read_text,
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".parquet": read_parquet,
}
_SUFFIX = re.compile(r"\.[a-z0-9]*[a-z][a-z0-9]*\Z")


def reader_for(name: str) -> Reader | None:
    """Find the reader for a file's name. A name with no suffix, such as `49960`, is plain text."""
    bare = name.lower().removesuffix(".gz")
    suffix = bare[bare.rfind(".") :]
    return READERS.get(suffix) or (None if _SUFFIX.match(suffix) else read_text)
