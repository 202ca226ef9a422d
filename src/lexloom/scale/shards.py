"""The saved pieces of a large result."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from lexloom.core.compute.arrays import Array, check_vector
from lexloom.core.messages.progress import task
from lexloom.core.metadata.documents import Documents
from lexloom.core.savable import Savable, require
from lexloom.core.sparse.csr import Counts, Rows
from lexloom.core.text.strings import Strings
from lexloom.objects.document_vectors import DocumentVectors
from lexloom.objects.matrix import TermMatrix
from lexloom.recipe.encoding import Embedded
from lexloom.scale.folders import SHARD_NAME, Folder


@dataclass(frozen=True, eq=False)
class PackedCounts(Savable, saved_as="PackedCounts"):
    """Counts in the narrowest type that holds them, which is most of the saving on disk."""

    values: Array
    columns: Array
    offsets: Array
    width: int
    lengths: Array

    @classmethod
    def of(cls, counts: Counts) -> PackedCounts:
        """Pack counts."""
        rows, most = counts.rows, counts.rows.values.max(initial=0)
        kind = np.uint8 if most < 1 << 8 else np.uint16 if most < 1 << 16 else np.int64
        values = rows.values.astype(kind, copy=False)
        return cls(values, rows.columns, rows.offsets, rows.width, counts.lengths)

    def counts(self, kind: Any = np.int64) -> Counts:
        """Unpack them, or with `None` keep the narrow type."""
        values = self.values.astype(kind or self.values.dtype, copy=False)
        return Counts(Rows(values, self.columns, self.offsets, self.width), self.lengths)

    def _validate(self) -> None:
        require(self.values.dtype.kind in "iu")
        hollow = np.broadcast_to(np.int64(0), self.values.shape)
        Rows(hollow, self.columns, self.offsets, self.width)._validate()
        check_vector(self.lengths, np.int64, len(self.offsets) - 1)


@dataclass(frozen=True, eq=False)
class OwnCounts(Savable, saved_as="OwnCounts"):
    """A batch's counts, in columns of its own."""

    terms: Strings
    frequency: Array
    counts: PackedCounts

    def _validate(self) -> None:
        check_vector(self.frequency, np.int64, self.counts.width)
        require(len(self.terms) == self.counts.width)


@dataclass(frozen=True, eq=False)
class OwnRows(Savable, saved_as="OwnRows"):
    """A batch's part of a table."""

    table: pa.Table


@dataclass(frozen=True, eq=False)
class Shard(Savable, saved_as="Shard"):
    """Some rows of a matrix, with their names and metadata."""

    documents: Documents
    content: PackedCounts | Embedded


@dataclass(frozen=True, eq=False)
class Contents(Savable, saved_as="Contents"):
    """What all shards of a folder have in common."""

    learned: TermMatrix | DocumentVectors
    """A result without rows, which has the recipe."""
    names: tuple[str, ...]
    sizes: Array
    frequency: Array | None = None
    """For counts, the number of rows that have each term."""
    tokens: int = 0
    unknown: int = 0
    """For vectors, the number of documents in which no word had one."""

    def weighted(self, step: Any) -> Contents:
        """Learn a weighting, if one is given."""
        if step is None:
            return self
        step = step.fit_totals(int(self.sizes.sum()), self.frequency, self.tokens)
        return replace(self, learned=self.learned._but(_recipe=self.learned.recipe.then(step)))

    def _to_save(self) -> Contents:
        recipe = self.learned.recipe.without_excluded(self.frequency)
        return replace(self, learned=self.learned._but(_recipe=recipe))

    def _validate(self) -> None:
        check_vector(self.sizes, np.int64, len(self.names))
        require(self.names and all(map(SHARD_NAME.fullmatch, self.names)))
        if isinstance(self.learned, TermMatrix):
            check_vector(self.frequency, np.int64, self.learned.shape[1])


@dataclass(frozen=True)
class Each:
    """What a function makes of each piece in a folder. It can be gone through many times."""

    label: str
    folder: Folder
    names: Sequence[str]
    make: Callable[[Any], Any]

    def __iter__(self) -> Iterator[Any]:
        with task(self.label, len(self.names)) as advance:
            for name in self.names:
                yield self.make(self.folder.read(name))
                advance(1)
