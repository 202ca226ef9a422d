"""Reading JSON Lines as a table, with a column for each path into the records."""

import json
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.threads import run_parts
from lexloom.core.messages.errors import LineError, TooLargeError
from lexloom.core.metadata.cells import Kind, tagged
from lexloom.core.metadata.originals import WITHIN
from lexloom.core.text.strings import Strings, well_formed
from lexloom.reading.decoding import Decoder
from lexloom.reading.headers import distinct_names
from lexloom.reading.json_members import MOST_DEPTH, Members, Value, find_members, spell
from lexloom.reading.options import Options, format_option
from lexloom.reading.parts import Table
from lexloom.reading.quoting import line_blocks

# Records that share no keys make a table that grows with the square of the file.
MOST_CELLS_PER_BYTE = 20
_ALWAYS_ALLOWED_CELLS = 10_000_000
_SAMPLE_BYTES = 1 << 20
_FEW_KEYS, _MOST_KEYS = 100, 2000
_KINDS = np.array(
    [Kind.TEXT, Kind.TEXT, Kind.TRUTH, Kind.NUMBER, Kind.NUMBER, Kind.NESTED, Kind.ABSENT], np.uint8
)
_TOO_DEEP = f"it is nested too deeply: over {MOST_DEPTH:,} levels"
_NO_OBJECT = ' must be an object, such as {"text": "..."}.'
_ABSENT = Value.PARENT  # No cell is one.


class _Block(NamedTuple):
    """The cells of some lines. `columns` are places in `headings`."""

    records: int
    headings: list[str]
    columns: Array
    rows: Array
    values: Array
    starts: Array
    ends: Array


def read_json_lines(
    content: bytes,
    path: str,
    decoder: Decoder,
    options: Options,
    maps: tuple[int, ...] | None = None,
) -> Table:
    """Read one JSON object a line. A piece of a large file comes with that file's `maps`."""
    return flattened(decoder.utf8(content, path), path, maps)


def flattened(content: bytes, path: str, maps: tuple[int, ...] | None = None) -> Table:
    """Make a table of records in UTF-8."""
    content = _with_line_feeds(content)
    data, closed = np.frombuffer(content, np.uint8), maps_in(content) if maps is None else maps
    spelled = np.empty(2 * len(data) + 2, np.uint8)

    def cells(span: tuple[int, int]) -> _Block:
        lines = data[span[0] : span[1]]
        members, records, fault = find_members(lines, np.array(closed, np.int64))
        if fault >= 0:
            raise _fault(content, span[0] + fault, path)
        return _cells(lines, members, records, spelled, 2 * span[0])

    blocks = run_parts(cells, line_blocks(content, 0))
    headings = list(dict.fromkeys(heading for block in blocks for heading in block.headings))
    records = sum(block.records for block in blocks)
    if len(headings) * records > max(_ALWAYS_ALLOWED_CELLS, MOST_CELLS_PER_BYTE * len(content)):
        raise TooLargeError(
            f"{path} has {len(headings):,} different keys in {records:,} records, too many for "
            "one table. Give the records the same keys."
        )
    values = np.full((len(headings), records), _ABSENT, np.uint8)
    starts, ends = np.zeros((2, *values.shape), np.int64)
    places, done = pd.Index(headings, dtype=object), 0
    for block in blocks:
        at = places.get_indexer(pd.Index(block.headings, dtype=object))[block.columns] * records
        at += block.rows + done
        values.ravel()[at], starts.ravel()[at] = block.values, block.starts
        ends.ravel()[at], done = block.ends, done + block.records
    del blocks

    def column(place: int) -> tuple[pa.Array, pa.ChunkedArray | None]:
        return _column(Strings.from_spans(spelled, starts[place], ends[place]), values[place])

    names = distinct_names(heading.replace(WITHIN, ".") for heading in headings)
    found = dict(zip(names, map(column, range(len(names))), strict=True))
    originals = {name: own for name, (_, own) in found.items() if own is not None}
    columns = pa.table({name: typed for name, (typed, _) in found.items()})
    return Table(columns, "dates", headings=tuple(headings), originals=pa.table(originals))


def maps_in(content: bytes) -> tuple[int, ...]:
    """Find the paths whose keys are data, such as words or ids, by a file's first records.

    Each is one column of JSON text, since a column for every key would be nearly empty.
    """
    head = _with_line_feeds(content[: content.find(b"\n", _SAMPLE_BYTES) + 1 or None])
    members = find_members(np.frombuffer(head, np.uint8), np.empty(0, np.int64))[0]
    is_inner = members.parents != 0
    if len(pd.unique(members.paths[is_inner])) <= _FEW_KEYS:
        return ()
    keys = pd.Series(members.paths[is_inner]).groupby(members.parents[is_inner])
    objects = pd.Series(members.paths[members.values == Value.PARENT]).value_counts()
    distinct, usual = keys.nunique(), keys.size() / objects.sort_index()
    return tuple(distinct.index[distinct > (10 * usual).clip(_FEW_KEYS, _MOST_KEYS)].tolist())


def _with_line_feeds(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in content else content


def _cells(lines: Array, members: Members, records: int, spelled: Array, offset: int) -> _Block:
    """Name the paths, and write the values to `spelled` from `offset` on."""
    codes, paths = pd.factorize(members.paths)
    firsts = np.empty(len(paths), np.int64)
    firsts[codes[::-1]] = np.arange(len(codes))[::-1]
    headings: dict[int, str] = {}
    for path, first in zip(paths.tolist(), firsts.tolist(), strict=True):
        start, parent = members.keys[first], int(members.parents[first])
        typed = lines[start : members.starts[first]].tobytes().rpartition(b":")[0]
        key = json.loads(typed, strict=False) if start >= 0 else "text"
        key = well_formed(key).replace(WITHIN, "\ufffd")
        headings[path] = headings[parent] + WITHIN + key if parent else key
    cells = np.flatnonzero(members.values != Value.PARENT)
    values, starts, ends = members.values[cells], members.starts[cells], members.ends[cells]
    spell(lines, values, starts, ends, spelled[offset:])
    columns, used = pd.factorize(codes[cells])
    names = [headings[path] for path in paths[used].tolist()]
    return _Block(
        records, names, columns, members.rows[cells], values, starts + offset, ends + offset
    )


def _column(spellings: Strings, values: Array) -> tuple[pa.Array, pa.ChunkedArray | None]:
    """Give a column of one plain kind its type. Mixed and nested values stay text.

    Give the cells as they were too, if that column does not hold them so.
    """
    held = set(np.flatnonzero(np.bincount(values)).tolist())
    kinds, texts = held - {Value.NULL, _ABSENT}, spellings.to_arrow()
    if kinds != held:
        filled = pa.array((values != Value.NULL) & (values != _ABSENT)).buffers()[1]
        texts = pa.Array.from_buffers(texts.type, len(texts), [filled, *texts.buffers()[1:]])
    typed, is_exact = texts if kinds else pa.nulls(len(texts)), kinds <= {Value.STRING}
    with suppress(pa.ArrowInvalid):  # A whole number is too long.
        if kinds in ({Value.TRUTH}, {Value.WHOLE}):
            typed, is_exact = texts.cast(pa.int64() if Value.WHOLE in kinds else pa.bool_()), True
        elif kinds and kinds <= {Value.WHOLE, Value.FRACTION}:
            pc.filter(texts, values == Value.WHOLE).cast(pa.int64()).cast(pa.float64())
            typed = texts.cast(pa.float64())
    return typed, None if is_exact and _ABSENT not in held else tagged(texts, _KINDS[values])


def _fault(content: bytes, start: int, path: str) -> LineError:
    """Have Python's parser say what is wrong with the line that starts here."""
    line, number = (
        content[start : content.find(b"\n", start) + 1 or None],
        content.count(b"\n", 0, start) + 1,
    )
    invalid = " is not valid JSON ({}). Each line must be one whole object."
    try:
        is_object = isinstance(json.loads(line.decode(), strict=False, parse_int=str.encode), dict)
        fault = invalid.format(_TOO_DEEP) if is_object else _NO_OBJECT
    except (ValueError, RecursionError) as error:
        fault = invalid.format(getattr(error, "msg", _TOO_DEEP))
    if content.lstrip().startswith(b"["):
        fault += " If the file is one JSON list, give " + format_option("json") + "."
    return LineError(f"{path}:", number, fault)
