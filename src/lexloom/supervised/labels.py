"""Taking users' labels and numbers."""

from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array, check_memory
from lexloom.core.messages.errors import InputError, InputTypeError, listing, warn
from lexloom.core.messages.spelling import option
from lexloom.core.messages.wording import counted, shorten, visible
from lexloom.core.metadata.documents import Documents
from lexloom.supervised.label_lists import from_marks

_MOST_FRACTIONS = 20


def labelled(documents: Documents, labels: Any) -> tuple[Array, pd.Series]:
    """Give the positions of the documents that have a label, and those labels. A blank is none."""
    column = documents.column(from_marks(labels, documents), "labels")
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object)
    is_there = column.notna().to_numpy(bool)
    if column.dtype.kind in "OU":
        is_there = is_there & (column.astype(str).str.strip() != "").to_numpy(bool, na_value=False)
    rows = np.flatnonzero(is_there)
    if not len(rows):
        raise InputError("No document has a label. Check the label column.")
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


def as_marks(lists: pd.Series, known: pd.Index | None = None) -> tuple[Array, pd.Index]:
    """Give a table of which document has which label, and the labels: their own, or a model's."""
    flat = pd.Series(list(chain.from_iterable(lists)), dtype=object)
    if known is not None and flat.empty:
        return np.zeros((len(lists), len(known)), bool), known
    if flat.empty:
        raise InputError("Every list of labels is empty. Check the label column.")
    if known is None and flat.map(str).nunique() == 1:
        raise InputError(
            f"The lists hold only the label {flat[0]!r:.60}. For one label, give True or False."
        )
    codes, classes = as_classes(flat) if known is None else places_among(known, flat)
    check_memory(
        len(lists) * len(classes) * 8, f"{len(classes):,} labels", "Check the label column."
    )
    marks = np.zeros((len(lists), len(classes)), bool)
    marks[np.arange(len(lists)).repeat(list(map(len, lists))), codes] = True
    return marks, classes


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


def _some(labels: pd.Index, most: int = 5) -> str:
    """List the first labels, cut short: those of a wrong column may be whole texts."""
    return listing([visible(shorten(label)) for label in labels], most)
