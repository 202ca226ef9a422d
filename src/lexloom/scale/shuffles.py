"""Handing rows from every batch to every partition, through files."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lexloom.core.compute.arrays import Array, offsets_of
from lexloom.core.files.remote import reaching
from lexloom.core.messages.errors import InputError
from lexloom.scale.folders import Folder

_ENTRY = 24


class Partition(NamedTuple):
    """One worker's share of a shuffle."""

    number: int
    size: int = 1


@dataclass(frozen=True)
class Shuffle:
    """Each batch writes one file: every partition's start, size and checksum, and then their rows."""

    folder: Folder
    schema: pa.Schema
    count: int
    """The number of partitions."""

    @property
    def partitions(self) -> list[Partition]:
        return [Partition(number) for number in range(self.count)]

    def has(self, name: str) -> bool:
        """Tell whether a batch was written to its end, perhaps by an earlier run."""
        with reaching(path := self._path(name)) as (system, inner):
            size = system.size(inner) if system.exists(inner) else 0
        if size < _ENTRY * self.count:
            return False
        with reaching(path) as (system, inner):
            last = system.cat_file(inner, _ENTRY * (self.count - 1), _ENTRY * self.count)
        return bool(np.frombuffer(last, "<i8")[:2].sum() == size)

    def write(self, name: str, columns: list[pa.Array], hashes: Array) -> None:
        """Send each row to the partition of its hash."""
        places = (hashes % self.count).astype(np.min_scalar_type(self.count))
        rows = pa.record_batch(columns, self.schema).take(places.argsort(kind="stable"))
        counts = np.bincount(places, minlength=self.count)
        slices = [
            rows.slice(start, size).serialize() if size else b""
            for start, size in zip(offsets_of(counts), counts, strict=False)
        ]
        sizes = np.array(list(map(len, slices)))
        starts = _ENTRY * self.count + offsets_of(sizes)[:-1]
        entries = np.column_stack([starts, sizes, list(map(zlib.crc32, slices))]).astype("<i8")
        with reaching(self._path(name)) as (system, inner), system.open(inner, "wb") as file:
            for piece in (entries.tobytes(), *slices):
                file.write(piece)

    def read(self, names: Iterable[str], partition: Partition) -> Iterator[pa.RecordBatch]:
        """Give a partition's rows from each batch that has any."""
        for path in map(self._path, names):
            with (
                reaching(path) as (system, inner),
                system.open(inner, "rb", cache_type="none") as file,
            ):
                file.seek(_ENTRY * partition.number)
                start, size, checksum = np.frombuffer(file.read(_ENTRY), "<i8").tolist()
                file.seek(start)
                content = file.read(size)
            if not start or zlib.crc32(content) != checksum:
                raise InputError(f"The working file {path} is damaged. Run this again.")
            if size:
                yield pa.ipc.read_record_batch(pa.py_buffer(content), self.schema)

    def _path(self, name: str) -> str:
        return f"{self.folder.path}/{name}.{self.count}.rows"
