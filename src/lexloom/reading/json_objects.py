"""Spelling rows as JSON objects."""

import json
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexloom.core.metadata.cells import TAGGED, Kind, spelled, tagged, untagged
from lexloom.core.metadata.originals import WITHIN
from lexloom.reading.arrow_columns import flat, is_text, text_scalar

_NOT_FINITE = pa.array(["nan", "inf", "-inf", "NaN", "Infinity", "-Infinity"], pa.large_string())


def nested(table: pa.Table) -> pa.Table:
    """Put the columns whose names are paths back into the objects that they were read from."""
    parents = {name.partition(WITHIN)[0] for name in table.column_names if WITHIN in name}
    if not parents:
        return table
    groups: dict[str | int, list[tuple[str, Any]]] = {}
    for place, (name, column) in enumerate(zip(table.column_names, table.columns, strict=True)):
        top = name.partition(WITHIN)[0]
        groups.setdefault(top if top in parents else place, []).append((name, column))
    joined = [
        (key, _parent(key, group)) if isinstance(key, str) else group[0]
        for key, group in groups.items()
    ]
    return pa.table([column for _, column in joined], [name for name, _ in joined])


def _parent(key: str, group: list[tuple[str, Any]]) -> pa.ChunkedArray:
    """Join an object's members. Where it has none, a column of its own has what stood there."""
    inner = {name.partition(WITHIN)[2]: column for name, column in group if name != key}
    members = nested(pa.table(inner))
    columns = [column.combine_chunks() for column in members.columns]
    objects = json_objects(members.column_names, columns, " ")
    is_empty = np.asarray(pc.equal(objects, "{}"))
    absent = tagged(pa.nulls(len(objects)), Kind.ABSENT)
    spellings, kinds = untagged(dict(group).get(key, absent))
    return tagged(pc.if_else(is_empty, spellings, objects), np.where(is_empty, kinds, Kind.NESTED))


def json_objects(names: list[str], columns: list[pa.Array], gap: str = "") -> pa.Array:
    """Spell each row as an object, with a `gap` after each colon and comma."""
    keys = [json.dumps(name, ensure_ascii=False) + ":" + gap for name in names]
    parts: list[pa.Array | pa.Scalar] = []
    lacks_keys = False
    for key, column in zip(keys, columns, strict=True):
        values = _json_values(column)
        label = text_scalar(f",{gap}" * (bool(parts) or bool(values.null_count)) + key)
        if values.null_count:
            lacks_keys = lacks_keys or not parts
            label, values = (
                pc.if_else(values.is_valid(), label, text_scalar("")),
                values.fill_null(""),
            )
        parts += [label, values]
    if lacks_keys:  # Any member may be the first, which has no comma.
        parts = [pc.ascii_ltrim(pc.binary_join_element_wise(*parts, text_scalar("")), ", ")]
    return pc.binary_join_element_wise(text_scalar("{"), *parts, text_scalar("}"), text_scalar(""))


def _json_values(column: pa.Array) -> pa.Array:
    """Spell each cell as a JSON value, or as missing if its key is absent.

    NaN and infinity, which JSON lacks, become null.
    """
    if column.type == TAGGED:
        spellings, kinds = untagged(column)
        is_bare = np.isin(kinds, (Kind.NUMBER, Kind.TRUTH, Kind.NESTED))
        cells = (
            spellings if is_bare.all() else pc.if_else(is_bare, spellings, _json_values(spellings))
        )
        cells = pc.if_else(kinds == Kind.TRUTH, pc.ascii_lower(cells), cells)
        cells = pc.if_else(pc.is_in(cells, _NOT_FINITE), None, cells).fill_null("null")
        return pc.if_else(kinds == Kind.ABSENT, None, cells)
    if pa.types.is_nested(column.type):
        return spelled(column.to_pylist()).fill_null("null")
    if not pa.types.is_timestamp(column.type):  # Or each batch could choose its own precision.
        column = flat(column)
    if pa.types.is_floating(column.type):
        column = pc.if_else(pc.is_finite(column), column, None)
    cells = column.cast(pa.large_string())
    if is_text(column) or pa.types.is_temporal(column.type):
        cells = pc.binary_join_element_wise(
            text_scalar('"'), _escaped(cells), text_scalar('"'), text_scalar("")
        )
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
