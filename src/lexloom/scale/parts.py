"""The pieces of the input that one worker reads: some small files, or a range of a large one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import pyarrow as pa

from lexloom.core.compute.arrays import check_memory
from lexloom.core.files.remote import opened
from lexloom.core.messages.spelling import option
from lexloom.objects.corpus import Corpus
from lexloom.reading.decoding import accessing
from lexloom.reading.documents import Content, Reading
from lexloom.reading.finding import File
from lexloom.reading.framing import LONGEST_RECORD, Framing, too_long
from lexloom.reading.parquet import limited_batches, parquet_rows, reading_parquet, unpacked_bytes
from lexloom.scale.folders import Folder
from lexloom.scale.runners import report

_WORKING_MEMORY = 4
"""Reading and tokenizing take about this many times a text's size."""
_MOST_PARQUET_ROWS = 8192


@dataclass(frozen=True)
class Part:
    """Files that are read whole, as one batch."""

    reading: Reading
    size: int
    """Its bytes on disk, by which progress is measured."""

    @property
    def is_one_batch(self) -> bool:
        return True

    def batches(self, skip: int = 0) -> Iterator[list[Content]]:
        """Read each batch but the first `skip`."""
        remedy = (
            "Split it, or save it as CSV, JSON Lines or Parquet; a text file may take "
            + option("unit", '"line"')
            + "."
        )
        check_memory(_WORKING_MEMORY * self.size, f"Reading {self.file.shown} whole", remedy)
        yield self.reading.contents()

    @property
    def file(self) -> File:
        return self.reading.files[-1]


@dataclass(frozen=True)
class Stored:
    """One batch, as an earlier pass left it."""

    folder: Folder
    name: str
    size: int
    is_one_batch = True

    def batches(self, skip: int = 0) -> Iterator[list[Any]]:
        """Do as `Part.batches`. The content is the corpus."""
        yield [self.corpus()]

    def corpus(self) -> Corpus:
        """Read the batch."""
        return self.folder.read(self.name).content or Corpus([])


@dataclass(frozen=True)
class Range(Part):
    """The records in `size` bytes of a file."""

    framing: Framing
    start: int
    lines_before: int

    def batches(self, skip: int = 0) -> Iterator[list[Content]]:
        if self.size > 2 * LONGEST_RECORD:
            raise too_long(self.file)
        with accessing(self.file.shown), opened(self.file.absolute) as stream:
            stream.seek(self.start)
            table = self.framing.table(
                self.file, stream.read(self.size), self.lines_before, self.reading.options
            )
        yield [(self.file, table)]


@dataclass(frozen=True)
class Flow(Part):
    """A file that can be read only from its start, such as a packed one."""

    framing: Framing
    batch_bytes: int

    @property
    def is_one_batch(self) -> bool:
        return False

    def batches(self, skip: int = 0) -> Iterator[list[Content]]:
        lines = done = 0
        for number, (block, read) in enumerate(self.framing.blocks(self.file, self.batch_bytes)):
            if number >= skip:
                yield [
                    (self.file, self.framing.table(self.file, block, lines, self.reading.options))
                ]
            report(read - done)
            lines, done = lines + self.framing.count(block), read


@dataclass(frozen=True)
class RowGroups(Part):
    """Some row groups of a Parquet file. One may be far larger than a batch."""

    groups: tuple[int, ...]
    batch_bytes: int

    @property
    def is_one_batch(self) -> bool:
        return False

    def batches(self, skip: int = 0) -> Iterator[list[Content]]:
        for table in islice(self._tables(), skip, None):
            with reading_parquet(self.file.shown):
                rows = parquet_rows(table)
            yield [(self.file, replace(rows, columns=rows.columns.combine_chunks()))]

    def _tables(self) -> Iterator[pa.Table]:
        import pyarrow.parquet

        with opened(self.file.absolute) as stream, reading_parquet(self.file.shown):
            file = pyarrow.parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            groups = [file.metadata.row_group(group) for group in self.groups]
            rows = sum(group.num_rows for group in groups)
            fitting = rows * self.batch_bytes // max(sum(it.total_byte_size for it in groups), 1)
            # Repeated cells are stored once, so the sizes on file are only a lower bound.
            step = min(max(fitting // 8, 1), _MOST_PARQUET_ROWS)
            held, size = [], 0
            for batch in limited_batches(
                stream, file, self.groups, self.size, self.file.shown, step
            ):
                held.append(batch)
                size += unpacked_bytes(batch)
                if size >= self.batch_bytes:
                    yield pa.Table.from_batches(held)
                    report(self.size * sum(map(len, held)) // rows)
                    held, size = [], 0
            yield pa.Table.from_batches(held, file.schema_arrow)
