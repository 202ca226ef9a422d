"""Which text a chunk or sentence was cut from.

A source is known by a hash of its text, and 0 stands for none. Unlike a name, that means the same
in every corpus, batch and file, so pieces can be joined and exported without being numbered anew.
Pieces without a hash are known by the columns that cutting and reading gave them.
"""

import re

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array
from lexloom.core.metadata.documents import Documents
from lexloom.core.text.hashes import hash_strings
from lexloom.core.text.strings import Strings

COLUMN = "_cut_from"
"""Holds the sources in an exported table."""

_SPELLING = re.compile(r"t[0-9a-f]{16}")  # The letter keeps readers from seeing a number.
_NAMES = re.compile(r"document(_\d+)?")  # Each further cut moves the last one's column aside.
_MANY_NAMES = 10


def known_sources(documents: Documents) -> Array | None:
    """Give each document's source, if any was cut here or before it was exported."""
    if COLUMN not in documents.table:
        return documents.sources
    codes, cells = pd.factorize(documents.table[COLUMN].astype(str))
    read = [int(cell[1:], 16) if _SPELLING.fullmatch(cell) else 0 for cell in cells.tolist()]
    sources = np.array([*read, 0], np.uint64).view(np.int64)[codes]
    return sources if documents.sources is None else _first_of(documents.sources, sources)


def named_sources(documents: Documents, known: Array | None, is_cut: bool) -> list[Array]:
    """Number the names in each column that a cut may have added. -1 stands for none.

    Outside a corpus that `is_cut`, such a column may be the user's own, with a few kinds of
    document. So it must have many names, or each name in one run, as a cut leaves them.
    """
    found = []
    for name in filter(_NAMES.fullmatch, documents.table.columns):
        codes, is_latest = _codes(documents.table[name]), name == "document"
        if is_latest and known is not None:
            codes = np.where(known == 0, codes, -1)  # Names clash where corpora were joined.
        named = codes[codes >= 0]
        names, runs = len(pd.unique(named)), 1 + np.count_nonzero(np.diff(named))
        is_like_a_cut = names < len(named) and (names >= _MANY_NAMES or 1 < names == runs)
        if is_like_a_cut or (is_cut and is_latest and known is None):
            found.append(codes)
    return found


def files_of(documents: Documents) -> tuple[Array | None, bool]:
    """Number the files, if several were read by line or paragraph, and tell if it was by line."""
    table = documents.table
    if "file" not in table or "line" not in table or table["line"].dtype.kind not in "iuf":
        return None, False
    lines = table["line"].to_numpy(np.float64, na_value=np.nan)
    files = np.where(np.isnan(lines), -1, _codes(table["file"]))
    if len(pd.unique(files[files >= 0])) < 2:
        return None, False
    order = np.lexsort((lines, files))  # A blank line lies between any two paragraphs.
    return files, bool(((np.diff(lines[order]) == 1) & (np.diff(files[order]) == 0)).any())


def as_sources(texts: Strings, known: Array | None) -> Array:
    """Give the `known` sources. A text without one is its own, unless it is empty."""
    if known is not None and known.all():
        return known
    hashes = hash_strings(texts).view(np.int64)
    return hashes if known is None else _first_of(known, hashes)


def with_source_column(documents: Documents) -> Documents:
    """Add the column from which `known_sources` tells the same after export and reading."""
    if documents.sources is None:
        return documents
    codes, sources = pd.factorize(np.asarray(known_sources(documents)).view(np.uint64))
    cells = pd.array([f"t{it:016x}" if it else None for it in sources.tolist()], "string")
    return documents.with_columns({COLUMN: cells.take(codes)})


def _codes(column: pd.Series) -> Array:
    try:
        return pd.factorize(column)[0]
    except TypeError, NotImplementedError:  # Lists and the like name nothing.
        return np.full(len(column), -1)


def _first_of(sources: Array, others: Array) -> Array:
    return np.where(sources != 0, sources, others)
