"""Accepting texts in the forms in which users hold them."""

import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any

import pyarrow as pa

from lexloom.core.messages.errors import InputError, InputTypeError, listing
from lexloom.core.text.strings import Strings, validate_arrow

Texts = Any
"""A `Corpus`, a `str`, an iterable of `str`, a pandas or Polars Series, or an Arrow array."""


def as_strings(texts: Texts) -> Strings:
    """Give one string a document. A missing value is an empty document."""
    if isinstance(texts, str):
        return Strings.from_list([texts])
    if not isinstance(texts, list | tuple):
        _refuse_non_texts(texts)
        array = _arrow_of(texts)
        if array is not None:
            return _from_arrow(array)
        # A set has no order of its own, and results must not depend on Python's hash seed.
        texts = sorted(texts, key=str) if isinstance(texts, set | frozenset) else _listed(texts)
    try:
        return Strings.from_list(texts)
    except TypeError:
        return Strings.from_list([_as_text(text, row) for row, text in enumerate(texts)])


def is_missing(value: object) -> bool:
    """Tell whether a value is None, NaN or one of pandas's marks for nothing."""
    if value is None:
        return True
    import pandas as pd

    return pd.api.types.is_scalar(value) and bool(pd.isna(value))


def _refuse_non_texts(texts: Texts) -> None:
    kind = type(texts).__name__
    columns = getattr(texts, "column_names", getattr(texts, "columns", None))
    if columns is not None:
        raise InputTypeError(
            f'Expected texts, but got a whole {kind}. Pass its text column, as in table["text"]. '
            f"Its columns: {listing(list(columns))}."
        )
    if isinstance(texts, os.PathLike):
        raise InputTypeError(f"Expected texts, but got the path {texts}. Read it with lx.read().")
    if isinstance(texts, bytes | bytearray):
        raise InputTypeError("Expected texts, but got bytes. Decode them, or use lx.read().")
    if isinstance(texts, Mapping):
        raise InputTypeError(
            f"Expected texts, but got a {kind}. Use lx.Corpus(texts.values(), names=texts.keys())."
        )
    if hasattr(texts, "nnz") or getattr(texts, "ndim", 1) > 1:
        raise InputTypeError(
            f"Expected texts, but got a table of the type {kind}. Pass one column of texts, "
            "or the TermMatrix or DocumentVectors itself and not its matrix."
        )
    if not isinstance(texts, Iterable):
        raise InputTypeError(f"Expected a str or a list of str, but got {kind}.")


def _arrow_of(texts: Texts) -> Any:
    """Give the Arrow string array that already holds the texts, if there is one."""
    if hasattr(texts, "to_arrow"):
        texts = texts.to_arrow()
    elif "pandas" in sys.modules and hasattr(getattr(texts, "array", None), "__arrow_array__"):
        on_arrow = getattr(texts.dtype, "storage", None) == "pyarrow"
        texts = texts.array.__arrow_array__() if on_arrow else texts
    is_arrow = isinstance(texts, pa.Array | pa.ChunkedArray)
    strings = (pa.string(), pa.large_string(), pa.string_view())
    return texts if is_arrow and texts.type in strings else None


def _from_arrow(array: Any) -> Strings:
    try:
        validate_arrow(array)
    except pa.ArrowInvalid as error:
        raise InputError(f"The Arrow array does not hold valid text: {error}") from error
    return Strings.from_arrow(array)


def _listed(texts: Texts) -> list[Any]:
    convert = getattr(texts, "to_pylist", None) or getattr(texts, "tolist", None)
    listed = convert() if convert else texts
    return [listed] if isinstance(listed, str) else list(listed)


def _as_text(value: object, row: int) -> str:
    if isinstance(value, str):
        return value
    if is_missing(value):
        return ""
    remedy = "Convert it with str()."
    if isinstance(value, bytes):
        remedy = "Decode it first."
    elif isinstance(value, os.PathLike):
        remedy = "Read files with lx.read()."
    elif isinstance(value, Iterable):
        remedy = "For ready tokens, use lx.Tokens.from_lists()."
    raise InputTypeError(f"Text {row} is {type(value).__name__}, not str: {value!r:.60}. {remedy}")
