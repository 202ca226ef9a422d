"""Making a table's column of texts from the cells that hold them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexloom.core.messages.errors import InputError
from lexloom.core.messages.spelling import option
from lexloom.core.metadata.cells import TAGGED, Kind, spelled, tagged, untagged
from lexloom.reading.arrow_columns import text_scalar
from lexloom.reading.headers import find_column, numbered_repeats
from lexloom.reading.json_text import plain_text
from lexloom.reading.parts import Table


def with_texts(table: Table, name: str, owner: str) -> Table:
    """Check that a column can be text, and join any of its texts that JSON holds in parts."""
    try:
        table.columns[name].cast(pa.large_string())
    except pa.ArrowException:
        raise InputError(
            f'Column "{name}" of {owner} holds {table.columns[name].type}, not text. '
            "Name another with " + option("text") + "."
        ) from None
    own = table.originals
    if own is None or name not in own.column_names or own[name].type != TAGGED:
        return table
    texts, kinds = untagged(own[name])
    if not (is_nested := kinds == Kind.NESTED).any():
        return table
    plain = spelled(map(plain_text, texts.filter(is_nested).to_pylist()))
    is_nested[np.flatnonzero(is_nested)] = np.asarray(plain.is_valid())
    texts = pc.replace_with_mask(texts, pa.array(is_nested), plain.drop_null())
    cells = tagged(texts, np.where(is_nested, Kind.TEXT, kinds))
    return replace(
        table, columns=_set(table.columns, name, texts), originals=_set(own, name, cells)
    )


def with_joined_text(
    table: Table, wanted: Sequence[str], owner: str
) -> tuple[Table, str, list[str]]:
    """Add a column that has the filled cells of the wanted ones as paragraphs. Give its name and theirs."""
    names = [find_column(table.columns, name, owner) for name in wanted]
    parts = [with_texts(table, name, owner).columns[name].cast(pa.large_string()) for name in names]
    filled = [pc.if_else(pc.equal(pc.utf8_trim_whitespace(it), ""), None, it) for it in parts]
    gap = text_scalar("\n\n")
    joined = reduce(lambda a, b: pc.coalesce(pc.binary_join_element_wise(a, b, gap), a, b), filled)
    name = numbered_repeats([*table.columns.column_names, "text"])[-1]
    return replace(table, columns=table.columns.append_column(name, joined)), name, names


def _set(table: pa.Table, name: str, cells: Any) -> pa.Table:
    return table.set_column(table.column_names.index(name), name, cells)
