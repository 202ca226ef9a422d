"""Results in the shapes that other programs read."""

import json
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from lexloom.cli.columns import columns_named
from lexloom.core.compute.arrays import lengths_of, offsets_of, owners_of
from lexloom.core.files.atomic import atomic_write
from lexloom.core.files.paths import PathLike
from lexloom.core.messages.errors import TooLargeError, warn
from lexloom.core.metadata.cells import from_series
from lexloom.core.metadata.documents import Documents
from lexloom.core.metadata.originals import add_columns
from lexloom.core.sparse.csr import LARGEST_INT32, Rows
from lexloom.explore.frequencies import term_column
from lexloom.objects.corpus import Corpus
from lexloom.objects.document_vectors import DocumentVectors
from lexloom.objects.matrix import TermMatrix

MOST_PADDED_BYTES = 500_000_000
"""NumPy pads every string to the longest, so one long URL can make a list of terms enormous."""

OPENING = 80
MOST_WIDE_CELLS = 200_000_000


@dataclass(frozen=True)
class Pieces:
    """What a function makes of each shard of a result. One in memory is its only shard."""

    result: Any
    make: Callable[[Any], Any]

    def __iter__(self) -> Iterator[Any]:
        is_whole = isinstance(self.result, TermMatrix | DocumentVectors)
        return map(self.make, [self.result] if is_whole else self.result._with_progress())


def write_npz(matrix: Any, path: PathLike) -> None:
    """Write what `scipy.sparse.save_npz` would, and beside it the terms and names."""
    sizes = Pieces(matrix, lambda shard: lengths_of(shard._counts.rows.offsets))
    offsets = offsets_of(np.concatenate(list(sizes)))
    index = np.int64 if max(offsets[-1], len(offsets)) > LARGEST_INT32 else np.int32
    arrays = {
        "format": np.array(b"csr"),
        "shape": np.array(matrix.shape),
        "indptr": offsets.astype(index),
        **_labels("terms", matrix.terms),
        **_labels("names", matrix.names),
    }
    cells = {
        "data": Pieces(matrix, lambda shard: _in_order(shard).values),
        "indices": Pieces(matrix, lambda shard: _in_order(shard).columns.astype(index, copy=False)),
    }
    # Weights hardly shrink, and packing them would take several times as long as all the rest.
    with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
        for key in (*arrays, *cells):
            with archive.open(f"{key}.npy", "w", force_zip64=True) as member:
                if key in arrays:
                    np.save(member, arrays[key], allow_pickle=False)
                else:
                    write_npy(cells[key], int(offsets[-1]), member)


def write_npy(pieces: Iterable[NDArray[Any]], length: int, file: IO[bytes]) -> None:
    """Write what `numpy.save` would of the pieces end to end."""
    for number, piece in enumerate(pieces):
        if not number:
            shape = (length, *piece.shape[1:])
            header = {"descr": piece.dtype.str, "fortran_order": False, "shape": shape}
            np.lib.format.write_array_header_1_0(file, header)
        file.write(np.ascontiguousarray(piece).reshape(-1).view(np.uint8).data)


def _in_order(matrix: TermMatrix) -> Rows:
    rows = matrix._rows
    ordered = Rows(rows.values.copy(), rows.columns.copy(), rows.offsets, rows.width)
    ordered.sort_in_place()
    return ordered


def _labels(key: str, labels: Sequence[object]) -> dict[str, NDArray[Any]]:
    if all(isinstance(label, int) for label in labels):
        return {key: np.array(labels)}
    spellings = list(map(str, labels))
    if 4 * len(spellings) * max(map(len, spellings)) <= MOST_PADDED_BYTES:
        return {key: np.array(spellings)}
    warn(
        f"The {key} are too many and too long for a NumPy array, so they are stored as JSON. "
        f'Read them with json.loads(numpy.load(path)["{key}_json"].item()).'
    )
    return {f"{key}_json": np.array(json.dumps(spellings).encode())}


def long_table(matrix: TermMatrix) -> pd.DataFrame:
    """Give one row for each stored value, by document and then by column."""
    cells = _in_order(matrix)
    return pd.DataFrame(
        {
            "document": matrix._index().take(owners_of(cells.offsets)),
            "term": term_column(matrix._count.terms, cells.columns),
            "value": cells.values,
        }
    )


def check_wide(documents: int, terms: int) -> None:
    """Refuse a table with too many cells."""
    if documents * terms > MOST_WIDE_CELLS:
        raise TooLargeError(
            f"A table of {documents:,} documents by {terms:,} terms is too large. Add --long, "
            "write a .npz or .lexloom file, or keep fewer terms with --max-terms or --min-docs."
        )


def wide_table(matrix: TermMatrix, label: str | None) -> pd.DataFrame:
    """Give one row a document and one column a term, after `_document` and the label."""
    table = matrix.to_pandas().reset_index(drop=True)
    leading: list[tuple[str, Any]] = [("document", matrix.meta.index)]
    leading += [(str(name), it.array) for name, it in labels_of(matrix.meta, label).items()]
    for position, (name, values) in enumerate(leading):
        table.insert(position, _unused(f"_{name}", table), values)
    return table


def labels_of(meta: pd.DataFrame, label: str | None) -> pd.DataFrame:
    """Give the columns that --label names."""
    documents = Documents(len(meta), columns=meta)
    return pd.DataFrame({it: documents.column(it, "") for it in columns_named(label, meta)})


def with_label(table: pd.DataFrame, meta: pd.DataFrame, label: str | None) -> pd.DataFrame:
    """Put each document's labels after its name."""
    if label is None:
        return table
    labels = labels_of(meta, label).reindex(table["document"])
    return with_leading(table, labels, list(table).index("document") + 1)


def with_leading(table: pd.DataFrame, columns: pd.DataFrame, start: int = 0) -> pd.DataFrame:
    """Put columns into a table, row by row. One whose name is taken gets an underscore."""
    table = table.copy(deep=False)
    for place, (name, column) in enumerate(columns.items(), start):
        table.insert(place, _unused(str(name), table), column.array)
    return table


def filled_cells(table: pd.DataFrame, name: str, value: str) -> pd.DataFrame:
    """Give a row for each cell that is not zero, under its row's index and with its column's name."""
    cells = table.to_numpy()
    rows, columns = cells.nonzero()
    return pd.DataFrame(
        {name: table.columns[columns], value: cells[rows, columns]}, table.index[rows]
    )


def with_names(table: pd.DataFrame) -> pd.DataFrame:
    """Turn the index of a table of documents into its first column."""
    return table.reset_index(names=_unused("_document", table))


def with_openings(table: pd.DataFrame, corpus: Corpus, columns: dict[str, str]) -> pd.DataFrame:
    """Add the first words of the documents that some columns name."""
    texts = corpus.to_pandas()["text"].str.slice(0, 4 * OPENING)
    openings = texts.str.replace(r"\s+", " ", regex=True).str.strip()
    openings = openings.mask(openings.str.len() > OPENING, openings.str.slice(0, OPENING - 1) + "…")
    return table.assign(
        **{new: openings.reindex(table[name]).array for name, new in columns.items()}
    )


def user_rows(corpus: Corpus, added: pd.DataFrame | None = None) -> pa.Table:
    """Give the documents as the table that they were read from, with `added` columns at its end."""
    columns = () if added is None else added.items()
    return add_columns(
        corpus._rows(), ((str(name), from_series(column)) for name, column in columns)
    )


def _unused(name: str, table: pd.DataFrame) -> str:
    while name in table.columns:
        name = f"_{name}"
    return name
