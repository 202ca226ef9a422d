"""Reading JSON and JSON Lines as tables."""

import json
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import repeat
from operator import contains
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexloom.core.compute.threads import run_parts
from lexloom.core.messages.errors import InputError, LineError, TooLargeError, listing
from lexloom.core.metadata.cells import Kind, join_cells, spelled, tagged, untagged
from lexloom.core.text.strings import well_formed
from lexloom.reading.decoding import Decoder, with_line_feeds
from lexloom.reading.headers import column_key, distinct_names, is_text_name, names_text
from lexloom.reading.json_values import original_values
from lexloom.reading.options import Options
from lexloom.reading.parts import NoDocumentsError, Table
from lexloom.reading.quoting import line_blocks

Record = dict[str, Any]

# Records that share no keys make a table that grows with the square of the file.
MOST_CELLS_PER_BYTE = 20
_ALWAYS_ALLOWED_CELLS = 10_000_000
# A fraction stays as it is spelled, in bytes, which no other JSON value is.
_parse = json.JSONDecoder(strict=False, parse_float=str.encode, parse_constant=str.encode).decode
_KINDS = {
    str: Kind.TEXT,
    type(None): Kind.TEXT,
    int: Kind.NUMBER,
    bytes: Kind.NUMBER,
    bool: Kind.TRUTH,
    list: Kind.NESTED,
    dict: Kind.NESTED,
}
_SAMPLE_BYTES = 1 << 15
_TOO_DEEP = "it is nested too deeply or has too long a number"


def read_json_lines(content: bytes, path: str, decoder: Decoder, options: Options) -> Table:
    """Read one JSON object a line."""
    content = decoder.utf8(content, path)
    table = _uniform_lines(content, path) if len(content) > _SAMPLE_BYTES else None
    return table or _from_lines(with_line_feeds(content.decode()), path)


def _uniform_lines(content: bytes, path: str) -> Table | None:
    """Read with Arrow, if all records keep to the keys and plain types of the first ones.

    Left to itself, Arrow would round long ids, guess dates and reject mixed columns.
    """
    import pyarrow.json

    sample = content[: content.find(b"\n", _SAMPLE_BYTES) + 1 or None].decode()
    schema = _from_lines(with_line_feeds(sample), path).columns.schema
    parsing = pyarrow.json.ParseOptions(schema, unexpected_field_behavior="error")

    def parse(span: tuple[int, int]) -> tuple[pa.Table, dict[str, pa.ChunkedArray]] | None:
        block = pa.py_buffer(content)[span[0] : span[1]]
        data = np.frombuffer(block, np.uint8)
        openers = data[np.append(0, np.flatnonzero(data[:-1] == ord("\n")) + 1)]
        if (openers != ord("{")).any() or len(block) >= 1 << 30:
            return None
        reading = pyarrow.json.ReadOptions(use_threads=False, block_size=len(block) + 1)
        table = pyarrow.json.read_json(pa.BufferReader(block), reading, parsing)
        table.validate(full=True)
        floats = (column for column in table.columns if pa.types.is_floating(column.type))
        is_exact = all((pc.max(pc.abs(column)).as_py() or 0) < 2**53 for column in floats)
        is_whole = is_exact and len(table) == len(openers)
        return (table, original_values(data, table)) if is_whole else None

    try:
        found = run_parts(parse, line_blocks(content, 0))
    except pa.ArrowException:
        return None
    blocks = [block for block in found if block]
    if len(blocks) < len(found):
        return None
    originals = {
        name: join_cells([own.get(name, table[name]) for table, own in blocks])
        for name in dict.fromkeys(name for _, own in blocks for name in own)
    }
    columns = pa.concat_tables(table for table, _ in blocks)
    return Table(columns, "dates", originals=pa.table(originals))


def read_json(content: bytes, path: str, decoder: Decoder, options: Options) -> Table:
    """Read records, columns or strings. Many a .json file is JSON Lines."""
    source = decoder.lines(content, path)
    try:
        value = _parse(source) if source.strip() else []
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and "\n" not in source[: error.pos].strip():
            return _from_lines(source, path)
        fault = f" is not valid JSON ({error.msg}). Correct it there."
        raise LineError(f"{path}:", error.lineno, fault) from None
    except ValueError, RecursionError:
        raise InputError(f"{path} is not valid JSON ({_TOO_DEEP}). Get a new copy.") from None
    if isinstance(value, dict):
        return _from_object(value, path, options.text, len(source))
    if not (value == [] or _holds(value, dict | str)):
        reason = "no list of objects or of strings"
        raise NoDocumentsError(f'{path} has {reason}, such as [{{"text": "..."}}].', reason)
    return _table(_as_records(value, "text"), path, len(source))


def _from_object(value: Record, path: str, text: str | None, size: int) -> Table:
    is_text_key = partial(names_text, text=text)
    own = {column_key(key) for key, item in value.items() if isinstance(item, str)}
    if own & ({"text", "body", "content"} if text is None else {column_key(text)}):
        return _table([value], path, size)
    if (records := _from_columns(value, any(map(is_text_key, value)))) is not None:
        return _table(records, path, size)
    lists = [key for key, item in value.items() if _holds(item, dict)]
    lists = (
        [key for key in lists if any(map(is_text_key, value[key][0] or ()))]
        or [key for key, item in value.items() if is_text_key(key) and _holds(item, str)]
        or lists
    )
    if len(lists) > 1:
        raise NoDocumentsError(
            f"{path} has records under several keys: {listing(lists)}. Save each list as a file.",
            "records under several keys",
        )
    if not lists:
        return replace(_table([value], path, size), doubtful=not any(map(is_text_key, value)))
    table = _table(_as_records(value[lists[0]], lists[0]), path, size)
    if others := [f'"{key}"' for key in value if key != lists[0]]:
        note = f'Read only the list under "{lists[0]}" in ', f", not {listing(others, 5)}."
        return replace(table, notes=(note,))
    return table


def _from_columns(value: Record, has_text_key: bool) -> list[Record] | None:
    """Turn into records what pandas writes by columns, by index or split, and plain columns."""
    items = list(value.values())
    if value.keys() - {"index"} == {"columns", "data"} and _holds(value["data"], list):
        names, rows = value["columns"], value["data"]
        if _holds(names, str | int) and all(row and len(row) == len(names) for row in rows):
            names = distinct_names(map(str, names))
            return [dict(zip(names, row, strict=True)) for row in rows]
    if {type(item) for item in items} == {list} and len(set(map(len, items))) == 1:
        if not all(_holds(item, dict) for item in items):
            return [dict(zip(value, row, strict=True)) for row in zip(*items, strict=True)]
    elif {type(item) for item in items} == {dict}:
        aligned = all(item.keys() == items[0].keys() for item in items)
        if aligned and (has_text_key or all(map(str.isdigit, items[0]))):
            return [{key: item[row] for key, item in value.items()} for row in items[0]]
        if aligned or all(any(map(is_text_name, item)) for item in items):
            name = "_key" if any("key" in item for item in items) else "key"
            return [{name: key, **item} for key, item in value.items()]
    return None


def _holds(value: object, kind: Any) -> bool:
    """Tell whether this is a list of one kind of value, perhaps with gaps."""
    filled = [item for item in value if item is not None] if isinstance(value, list) else []
    return bool(filled) and all(isinstance(item, kind) for item in filled)


def _as_records(items: list[Any], name: str) -> list[Record]:
    return [{name: item} if isinstance(item, str) else item or {} for item in items]


def _from_lines(source: str, path: str) -> Table:
    lines = enumerate(source.split("\n"), 1)
    records = [_record(line, number, path) for number, line in lines if line.strip()]
    return _table(records, path, len(source))


def _record(line: str, number: int, path: str) -> Record:
    try:
        record = _parse(line)
    except (ValueError, RecursionError) as error:
        fault = f" is not valid JSON ({getattr(error, 'msg', _TOO_DEEP)})."
        raise LineError(
            f"{path}:", number, f"{fault} Each line must be one whole object."
        ) from None
    if isinstance(record, str):
        return {"text": record}
    if not isinstance(record, dict):
        raise LineError(f"{path}:", number, ' must be an object, such as {"text": "..."}.')
    return record


def _table(records: list[Record], path: str, size: int) -> Table:
    keys = list(dict.fromkeys(key for record in records for key in record))
    if len(keys) * len(records) > max(_ALWAYS_ALLOWED_CELLS, MOST_CELLS_PER_BYTE * size):
        raise TooLargeError(
            f"{path} has {len(keys):,} different keys in {len(records):,} records, too many for "
            "one table. Give the records the same keys."
        )
    names = distinct_names(headings := tuple(map(well_formed, keys)))
    columns, originals = {}, {}
    for name, key in zip(names, keys, strict=True):
        values = [record.get(key) for record in records]
        try:
            columns[name], original = _column(values)
        except RecursionError:
            raise InputError(f"{path} is nested too deeply. Flatten its records.") from None
        if columns[name].null_count:
            present = np.frombuffer(bytes(map(contains, records, repeat(key))), bool)
            if not present.all():
                spellings, kinds = untagged(columns[name] if original is None else original)
                original = tagged(spellings, np.where(present, kinds, Kind.ABSENT))
        if original is not None:
            originals[name] = original
    return Table(pa.table(columns), "dates", headings=headings, originals=pa.table(originals))


def _column(values: list[Any]) -> tuple[pa.Array, pa.ChunkedArray | None]:
    """Keep a column of one plain kind as it is. Mixed and nested values become text.

    Give the cells as they were too, if that column does not hold them so.
    """
    types = set(map(type, values)) - {type(None)}
    with suppress(pa.ArrowException, OverflowError, UnicodeError):  # Past 64 bits; a surrogate.
        if types in ({str}, {bool}, {int}, set()):
            return pa.array(values, pa.large_string() if types == {str} else None), None
        if types <= {int, bytes}:
            numbers = pa.array([float(it) if type(it) is bytes else it for it in values])
            spellings = [b"%d" % it if type(it) is int else it for it in values]
            return numbers, tagged(pa.array(spellings, pa.large_binary()), Kind.NUMBER)
    texts = spelled(values, from_json=True)
    kinds = np.frombuffer(bytes(map(_KINDS.__getitem__, map(type, values))), np.uint8)
    return texts, tagged(texts, kinds)
