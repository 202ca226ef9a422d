"""What `--where` takes: the conditions of `filter`, and COLUMN=VALUE."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from click import BadParameter

from lexloom.cli.columns import column_named
from lexloom.core.messages.errors import LexloomError, listing, suggestion
from lexloom.core.messages.wording import shorten
from lexloom.core.metadata.conditions import _TOKEN, parse

if TYPE_CHECKING:
    from lexloom.core.compute.arrays import Array
    from lexloom.core.metadata.documents import Documents

NONE_PASS = "No document passes --where."

_PAIR = re.compile(r"([^=]*)(?<![<>!])=(?!=)(.*)", re.DOTALL)
_ANOTHER = re.compile(r" (and|or) \w+ ?[<>!=]")  # A condition whose == was typed as =.


def masks_of(
    where: list[str] | None, columns: Iterable[object] = ()
) -> list[str | dict[str, list[str]]]:
    """Give what to `filter` by, in turn. The values given for one column are alternatives.

    Names are spelled as `columns` has them.

    >>> masks_of(["shop=north", "stars <= 2", "shop=far south"])
    [{'shop': ['north', 'far south']}, 'stars <= 2']
    """
    values: dict[str, list[str]] = {}
    conditions, known = [], list(columns)
    for text in where or ():
        try:
            parse(text)
        except LexloomError as error:
            if not (pair := _PAIR.fullmatch(text)) or _ANOTHER.search(pair[2]):
                raise BadParameter(
                    f"{error} COLUMN=VALUE works too.", param_hint="--where"
                ) from None
            values.setdefault(_spelled(pair[1].strip(), known), []).append(pair[2].strip())
        else:
            conditions.append(_TOKEN.sub(lambda token: _respelled(token, known), text))
    return [values, *conditions] if values else [*conditions]


def _spelled(name: str, columns: list[object]) -> str:
    return column_named(name, columns) if columns else name


def _respelled(token: re.Match[str], columns: list[object]) -> str:
    name = token["name"] or (token["quoted"] or "").replace("``", "`")
    own = name and _spelled(name, columns)
    return token[0] if own == name else f"`{own.replace('`', '``')}`"


def passing(documents: "Documents", where: list[str]) -> "Array":
    """Mark the documents that pass."""
    import numpy as np

    found = [documents.rows_where(mask) for mask in masks_of(where, documents.table)]
    return np.equal(np.bincount(np.concatenate(found), minlength=documents.count), len(found))


def why_none_pass(documents: "Documents", where: list[str]) -> str:
    """List the values of the first column that has none of those asked for."""
    first = masks_of(where, documents.table)[0]
    for column, wanted in first.items() if isinstance(first, dict) else ():
        if not len(documents.rows_where({column: wanted})):
            values = [shorten(value) for value in documents.table[column].dropna().unique()]
            hint = suggestion(wanted[0], values)
            return f"{NONE_PASS}{hint} The values of {column}: {listing(values)}."
    return NONE_PASS
