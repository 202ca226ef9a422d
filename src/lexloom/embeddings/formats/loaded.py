"""What every reader of vectors gives back."""

from dataclasses import dataclass

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.messages.errors import InputError
from lexloom.core.text.strings import Strings
from lexloom.embeddings.subwords import Tokenizer
from lexloom.models.references import Reference


@dataclass(frozen=True)
class Loaded:
    """Words and their vectors, as a file has them: words may repeat and are not normalized."""

    words: Strings
    matrix: Array
    """Finite float32 values in two dimensions and C order."""
    rows: Array | None = None
    """The matrix row of each word (int32), where words share rows."""
    tokenizer: Tokenizer | None = None
    """With one, `words` are its sub-words by id, each with a row."""
    files: tuple[str, ...] = ()
    """The absolute paths that were read."""
    reference: Reference | None = None
    """Which model this is, if it is a published one."""


def first_not_finite(matrix: Array) -> int | None:
    """Give the first row that holds a NaN or an infinity, without a mask of the matrix's size."""
    if not matrix.size or (np.isfinite(matrix.min()) and np.isfinite(matrix.max())):
        return None
    return int(np.argmin(np.isfinite(matrix.min(axis=1)) & np.isfinite(matrix.max(axis=1))))


def as_matrix(array: Array, owner: object) -> Array:
    """Turn an array from a model's file into what `Loaded.matrix` promises, or refuse it."""
    if array.ndim != 2 or array.dtype.kind not in "fiu" or not array.size:
        raise InputError(f"{owner} holds no table of vectors. Get a new copy of the model.")
    with np.errstate(over="ignore"):
        matrix = np.ascontiguousarray(array, np.float32)
    if (row := first_not_finite(matrix)) is not None:
        raise InputError(f"{owner}: vector {row + 1:,} is not finite. Get a new copy of the model.")
    return matrix
