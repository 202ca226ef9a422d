"""Taking users' labels and numbers."""

import re
from typing import Any

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array
from lexloom.core.messages.errors import InputError, InputTypeError, listing, warn
from lexloom.core.messages.spelling import option
from lexloom.core.messages.wording import counted, shorten, visible
from lexloom.core.metadata.documents import Documents

_MOST_FRACTIONS = 20
_MOST_INSPECTED = 2000
_LONGEST_INSPECTED = 1000
_QUOTED = r"""(?:"[^"]*"|'[^']*')"""
_QUOTED_LIST = re.compile(rf"[\[({{]\s*{_QUOTED}(?:[,\s]+{_QUOTED})+[,\s]*[\])}}]")
_BRACKETED = re.compile(r"\[[^][]*\]|\{[^{}]*\}|\([^()]*\)")
_SEPARATORS = {re.compile(r"\s*[,;|\n]\s*"): 1, re.compile(r"\s+"): 3}
"""How many different combinations each takes to be sure: "very good" may stand beside both words."""


def labelled(documents: Documents, labels: Any) -> tuple[Array, pd.Series]:
    """Give the positions of the documents that have a label, and those labels. A blank is none."""
    column = documents.column(labels, "labels")
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object)
    is_there = column.notna().to_numpy(bool)
    if column.dtype.kind in "OU":
        is_there = is_there & (column.astype(str).str.strip() != "").to_numpy(bool, na_value=False)
    rows = np.flatnonzero(is_there)
    if not len(rows):
        raise InputError("No document has a label. Check the label column.")
    if column.dtype.kind in "OU" and (several := _several_in_one(column.iloc[rows])) is not None:
        raise InputTypeError(
            f"Give each document one label, all of one type: {visible(shorten(several))} is a list. "
            "Keep one of its labels, or train a model for each label on a column of True and False."
            + (' If it is one label, join its parts with "&".' if isinstance(several, str) else "")
        )
    if len(rows) < len(column):
        warn(f"Left out {counted(len(column) - len(rows), 'document')} without a label.")
    return rows, column.iloc[rows].reset_index(drop=True)


def as_codes(labels: pd.Series) -> tuple[Array, pd.Index]:
    """Give each label's place among the sorted distinct ones, and those."""
    try:
        codes, found = pd.factorize(labels, sort=True)
    except TypeError, NotImplementedError:
        raise InputTypeError(
            f"Give each document one label, all of one type, not such as {labels.iloc[0]!r:.60}."
        ) from None
    return codes.astype(np.int64), pd.Index(found.tolist(), tupleize_cols=False)


def as_classes(labels: pd.Series) -> tuple[Array, pd.Index]:
    """Do as `as_codes`, and check that the labels can be learned."""
    codes, classes = as_codes(labels)
    if classes.inferred_type.startswith("mixed"):
        raise InputTypeError(
            f"Labels must be plain values of one type, not {listing(list(map(repr, classes)), 4)}. "
            "Convert them with str()."
        )
    if len(classes) < 2:
        raise InputError(
            f"Every document has the label {classes.tolist()[0]!r}. "
            "A classifier needs examples of two classes or more."
        )
    if (
        classes.dtype.kind == "f"
        and len(classes) > _MOST_FRACTIONS
        and (classes.to_numpy() % 1).any()
    ):
        raise InputError(
            f"The labels are {len(classes):,} different numbers. To predict a number, "
            "pass " + option("regression", True) + "."
        )
    if len(lone := classes[np.bincount(codes) == 1]):
        warn(
            f"These classes have only one example, so they cannot be validated: {_some(lone)}. "
            "Check the label column, or add examples."
        )
    if len(alike := classes[classes.astype(str).str.strip().str.lower().duplicated(keep=False)]):
        spellings = _some(alike.map(repr), 6)
        warn(f"These labels look alike but count as different classes: {spellings}.")
    return codes, classes


def as_numbers(labels: pd.Series) -> Array:
    """Give the targets of a regression."""
    numbers = pd.to_numeric(labels, errors="coerce").to_numpy(np.float64, na_value=np.nan)
    is_bad = ~(np.abs(numbers) < 1e30) | (labels.dtype.kind in "Mm")
    if is_bad.any():
        culprit = labels.tolist()[is_bad.argmax()]
        raise InputError(f"Regression needs a number for each document, not {culprit!r:.60}.")
    return numbers


def places_among(classes: pd.Index, labels: pd.Series) -> tuple[Array, pd.Index]:
    """Give each label's place among `classes`, and those with any new ones at their end."""
    codes, found = as_codes(labels)
    # One file's 5 is another's "5" if that one also has a label such as "n/a".
    known = {str(label): place for place, label in enumerate(classes.tolist())}
    exact = {label: place for place, label in enumerate(classes.tolist())}
    places = np.array([exact.get(label, known.get(str(label), -1)) for label in found.tolist()])
    if (places < 0).all():
        raise InputError(
            f"The model knows none of these labels: {_some(found)}. Its classes: {_some(classes)}."
        )
    if len(new := found[places < 0]):
        warn(f"The model has never seen these labels, so it gets them wrong: {_some(new)}.")
        places[places < 0] = len(classes) + np.arange(len(new))
        classes = pd.Index([*classes, *new], tupleize_cols=False)
    return places[codes], classes


def _several_in_one(labels: pd.Series) -> Any:
    """Give a label that is a list, or spells one, if there is any."""
    if pd.api.types.infer_dtype(labels) != "string":
        return next(filter(pd.api.types.is_list_like, labels), None)
    found = labels.unique()[:_MOST_INSPECTED].tolist()
    cells = [cell.strip() for cell in found if len(cell) <= _LONGEST_INSPECTED]
    if quoted := next(filter(_QUOTED_LIST.fullmatch, cells), None):
        return quoted
    # "Smith, Ann" and "[0, 5]" are one label each. The parts of a list also occur alone.
    bare = {cell: cell[1:-1].strip(" ,") if _BRACKETED.fullmatch(cell) else cell for cell in cells}
    alone = set(bare.values())
    for separator, fewest in _SEPARATORS.items():
        parts = {cell: separator.split(inner) for cell, inner in bare.items()}
        lists = [cell for cell, own in parts.items() if len(own) > 1 and alone.issuperset(own)]
        if len(lists) >= fewest or any(bare[cell] != cell for cell in lists):
            return lists[0]
    return None


def _some(labels: pd.Index, most: int = 5) -> str:
    """List the first labels, cut short: those of a wrong column may be whole texts."""
    return listing([visible(shorten(label)) for label in labels], most)
