"""Finding what Arrow's JSON reader does not keep: how numbers were spelled, and absent keys."""

import json

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.compiled import kernel
from lexloom.core.metadata.cells import Kind, kind_of, tagged, untagged
from lexloom.core.text.strings import Strings
from lexloom.reading.quoting import next_mark

_QUOTE, _BACKSLASH, _COLON, _COMMA, _CLOSE, _SPACE, _LINE_FEED = b'"\\:,} \n'


def original_values(lines: Array, table: pa.Table) -> dict[str, pa.ChunkedArray]:
    """Give the columns that have gaps or fractions. Arrow read `table` from these flat records."""
    wanted = {
        name: column
        for name, column in zip(table.column_names, table.columns, strict=True)
        if column.null_count or pa.types.is_floating(column.type)
    }
    if not wanted:
        return {}
    found = np.empty((5, len(table) * table.num_columns), np.int64)
    rows, key_starts, key_ends, starts, ends = found[:, : _bare_values(lines, found)]
    keys = pc.dictionary_encode(Strings.from_spans(lines, key_starts, key_ends).to_arrow())
    places = {name: place for place, name in enumerate(wanted)}
    owners = [places.get(json.loads(key), len(places)) for key in keys.dictionary.to_pylist()]
    members = np.full((len(wanted) + 1, len(table)), -1)
    members[np.array(owners, np.int64)[keys.indices.to_numpy()], rows] = np.arange(len(rows))
    originals = {}
    for (name, column), member in zip(wanted.items(), members, strict=False):
        is_gap = np.asarray(column.is_null())
        kinds = np.where(is_gap & (member < 0), Kind.ABSENT, kind_of(column.type))
        if pa.types.is_floating(column.type) and len(rows):
            spellings = Strings.from_spans(lines, starts[member], ends[member]).to_arrow()
            originals[name] = tagged(pc.if_else(is_gap, None, spellings), kinds)
        elif (kinds == Kind.ABSENT).any():
            originals[name] = tagged(untagged(column)[0], kinds)
    return originals


@kernel
def _bare_values(lines: Array, found: Array) -> int:
    """List the values that are not strings: the line, and the spans of the key and the value."""
    count = row = place = key_start = key_end = 0
    while place < len(lines) and count < found.shape[1]:
        byte = lines[place]
        place += 1
        if byte == _LINE_FEED:
            row += 1
        elif byte == _QUOTE:
            key_start, place = place - 1, next_mark(lines, place, _BACKSLASH)
            while place < len(lines) and lines[place] == _BACKSLASH:
                place = next_mark(lines, place + 2, _BACKSLASH)
            key_end = place = place + 1
        elif byte > _SPACE and key_end and byte != _COLON:
            if byte != _COMMA and byte != _CLOSE:
                start = place - 1
                while place < len(lines) and lines[place] > _SPACE:
                    if lines[place] == _COMMA or lines[place] == _CLOSE:
                        break
                    place += 1
                found[0, count], found[1, count], found[2, count] = row, key_start, key_end
                found[3, count], found[4, count] = start, place
                count += 1
            key_end = 0
    return count
