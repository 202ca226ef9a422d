"""Several labels a text: as lists, spelled out in one cell, or as columns of 0 and 1."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_list_like

from lexloom.core.compute.arrays import Array, offsets_of
from lexloom.core.messages.errors import InputError, InputTypeError
from lexloom.core.messages.wording import shorten, visible
from lexloom.core.metadata.documents import Documents

_MOST_INSPECTED = 2000
_LONGEST_INSPECTED = 1000
_QUOTED = re.compile(r""""[^"]*"|'[^']*'""")
_QUOTED_LIST = re.compile(rf"[\[({{]\s*(?:(?:{_QUOTED.pattern})[,\s]*)*[\])}}]")
_BRACKETED = re.compile(r"\[[^][]*\]|\{[^{}]*\}|\([^()]*\)")
_SEPARATORS = {",": 1, ";": 1, "|": 1, "\n": 1, " ": 3}
"""How many different combinations each takes to be sure: "very good" may stand beside both words."""


def separator_in(labels: pd.Series) -> str:
    """Give the characters that part several labels in these cells, if any do.

    "Smith, Ann" and "[0, 5]" are one label each. The parts of a list also occur alone, or
    both first and later, as those of a path such as "sport|golf" do not.
    """
    if infer_dtype(labels) != "string":
        return ""
    found = labels.unique()[:_MOST_INSPECTED].tolist()
    cells = [cell.strip() for cell in found if len(cell) <= _LONGEST_INSPECTED]
    if any(
        _QUOTED_LIST.fullmatch(it) and len(_QUOTED.findall(it)) != 1 and it != "()" for it in cells
    ):
        return ";"  # The one that lexloom writes, for any cells that are not quoted.
    alone, separators = {_bare(cell) for cell in cells}, ""
    for separator, fewest in _SEPARATORS.items():
        parts = {cell: _parts(cell, separator) for cell in cells}
        lists = [cell for cell, own in parts.items() if len(own) > 1 and alone.issuperset(own)]
        several = [own for own in parts.values() if len(own) > 1 and separator in ";|"]
        moves = {own[0] for own in several} & {part for own in several for part in own[1:]}
        is_sure = len(lists) >= fewest or bool(moves) or any(_bare(it) != it for it in lists)
        separators += separator * (is_sure and not (separators and separator == " "))
    return separators


def as_lists(labels: pd.Series, separator: str) -> pd.Series | None:
    """Give each document's labels as a list, or `None` if all are single and nothing parts them."""
    is_text = infer_dtype(labels) == "string"
    if not separator and (is_text or labels.dtype != object or not any(map(is_list_like, labels))):
        return None
    if is_text:
        codes, cells = pd.factorize(labels)
        return _column(_parts(cell, separator) for cell in cells).take(codes)
    return _column(_listed(cell, separator) for cell in labels)


def from_marks(labels: Any, documents: Documents) -> Any:
    """Turn a table of 0 and 1, or the names of such columns, into lists. Leave anything else as it is.

    A blank is 0, but a row of blanks has not been labelled.
    """
    if isinstance(labels, list) and 1 < len(labels) != documents.count:  # noqa: SIM102
        if all(isinstance(name, str) and name in documents.table.columns for name in labels):
            labels = documents.table[labels]
    if isinstance(labels, np.ndarray) and labels.ndim == 2 and labels.shape[1] > 1:  # noqa: SIM102
        if labels.dtype.kind in "biuf" and np.isin(labels, (0, 1)).all():
            labels = pd.DataFrame(labels)
    if not isinstance(labels, pd.DataFrame) or labels.shape[1] < 2:
        return labels
    cells = labels.astype(object)
    if (is_odd := ~(cells.isna() | cells.isin([0, 1]))).any(axis=None):
        row, place = np.argwhere(is_odd.to_numpy())[0]
        raise InputError(
            f'A column for one label must hold 0 and 1, or True and False, but "{labels.columns[place]}" '
            f"has {visible(shorten(repr(cells.iat[row, place])))}."
        )
    lists = pd.Series(lists_of(cells.isin([1]).to_numpy(), labels.columns))
    return lists.mask(cells.isna().all(axis=1).to_numpy())


def lists_of(marks: Array, classes: pd.Index) -> Array:
    """Give an array that has, for each row of True and False, a list of its labels."""
    flat, offsets = classes[marks.nonzero()[1]].tolist(), offsets_of(marks.sum(axis=1)).tolist()
    return np.fromiter((flat[start:end] for start, end in pairwise(offsets)), object, len(marks))


def joined(labels: list[Any] | None) -> str | None:
    """Spell a list of labels in one cell."""
    return None if labels is None else "; ".join(map(str, labels))


def _column(lists: Iterable[list[Any]]) -> pd.Series:
    return pd.Series(np.fromiter(lists, object))


def _listed(cell: Any, separator: str) -> list[Any]:
    if isinstance(cell, dict):
        raise InputTypeError(f"Give each document a list of labels, not {visible(shorten(cell))}.")
    if not is_list_like(cell):
        return _parts(cell, separator) if isinstance(cell, str) else [cell]
    given = cell.tolist() if isinstance(cell, np.ndarray) else cell
    return [it for it in given if is_list_like(it) or not (pd.isna(it) or it == "")]


def _bare(cell: str) -> str:
    return cell[1:-1].strip(" ,") if _BRACKETED.fullmatch(cell) else cell


def _parts(cell: str, separator: str) -> list[str]:
    if _QUOTED_LIST.fullmatch(cell := cell.strip()):
        parts = [_unquoted(quoted) for quoted in _QUOTED.findall(cell)]
    else:
        parts = re.split(f"[{re.escape(separator)}]", _bare(cell)) if separator else [cell]
    return [part for part in map(str.strip, parts, strict=True) if part]


def _unquoted(quoted: str) -> str:
    with suppress(ValueError):
        return str(json.loads(quoted))
    return quoted[1:-1]
