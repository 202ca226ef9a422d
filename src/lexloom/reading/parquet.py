"""Reading Parquet within a limit: a few bytes of it can stand for any number of cells."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lexloom.core.messages.errors import InputError, TooLargeError
from lexloom.reading.arrow_columns import is_text
from lexloom.reading.decoding import Decoder
from lexloom.reading.headers import distinct_names
from lexloom.reading.options import Options
from lexloom.reading.parts import Table

# Above the limits for gzip, since Parquet stores a repeated value once before it compresses.
MOST_EXPANSION = 1000
ALWAYS_UNPACKED = 512 << 20
_VALUE_BYTES = 32
"""About what a cell, or an item of a list, takes as metadata beside its own bytes."""
_MOST_ROWS = 1 << 20
_PANDAS_INDEX = "__index_level_"
_DELTA = "DELTA_BYTE_ARRAY"
_REPEATING = {"PLAIN_DICTIONARY", "RLE_DICTIONARY", _DELTA}


def read_parquet(content: bytes, path: str, decoder: Decoder, options: Options) -> Table:
    """Read Parquet, whose columns have their types already."""
    import pyarrow.parquet

    with reading_parquet(path):
        file = pyarrow.parquet.ParquetFile(stream := pa.BufferReader(content))
        batches = limited_batches(stream, file, range(file.num_row_groups), len(content), path)
        return parquet_rows(pa.Table.from_batches(batches, file.schema_arrow))


@contextmanager
def reading_parquet(path: str) -> Iterator[None]:
    """Name the file if Arrow cannot read it."""
    try:
        yield
    except pa.ArrowMemoryError:
        raise TooLargeError(f"{path} does not fit in memory. Read it with lx.scan().") from None
    except (pa.ArrowException, OSError, UnicodeError) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise InputError(f"{path} is damaged or not Parquet ({cause}). Get a new copy.") from None


def parquet_rows(table: pa.Table) -> Table:
    """Check some rows of a Parquet file, and give their columns plain types."""
    table.validate(full=True)
    columns, originals, headings = {}, {}, []
    names = table.column_names
    own = [name for name in names if not name.startswith(_PANDAS_INDEX)]
    # An index without a name comes last, and may hold ids. It gives way to the user's own names.
    spare = iter(distinct_names([*own, *["index"] * (len(names) - len(own))])[len(own) :])
    names = [next(spare) if name.startswith(_PANDAS_INDEX) else name for name in names]
    for heading, name, column in zip(names, distinct_names(names), table.columns, strict=True):
        plain = column.cast(column.type.value_type) if _is_coded(column) else column
        columns[name] = plain.cast(pa.large_string()) if is_text(plain) else plain
        originals[name] = column
        headings.append(heading)
    return Table(pa.table(columns), headings=tuple(headings), originals=pa.table(originals))


def limited_batches(
    stream: Any, file: Any, groups: Sequence[int], size: int, path: str, step: int | None = None
) -> Iterator[pa.RecordBatch]:
    """Read row groups that take `size` bytes on disk, whole or `step` rows at a time.

    `file` is the `ParquetFile` on `stream`. A group that would pass the limit is never unpacked.
    """
    facts = file.metadata
    places = range(facts.num_columns)
    widths = [_VALUE_BYTES + max(file.schema.column(place).length or 0, 0) for place in places]
    room, declared = max(ALWAYS_UNPACKED, MOST_EXPANSION * size), 0
    repeating, most = {}, {}
    for group in groups:
        chunks = list(map(facts.row_group(group).column, places))
        rows = max(facts.row_group(group).num_rows, 0)
        room -= sum(
            max(it.num_values, rows) * width for it, width in zip(chunks, widths, strict=True)
        )
        declared += sum(max(it.total_uncompressed_size, 0) for it in chunks)
        repeating[group] = own = {place: it for place, it in enumerate(chunks) if _may_repeat(it)}
        most[group] = sum(it.num_values * it.total_uncompressed_size for it in own.values())
    if declared > room:
        raise _too_large(path)
    waiting = deque(groups)
    while waiting:
        taken = [first := waiting.popleft()]
        spare = room - most[first]
        if spare < 0 and not _fits(stream, facts, first, repeating[first], room):
            raise _too_large(path)
        while waiting and (spare := spare - most[waiting[0]]) >= 0:  # These fit at their worst.
            taken.append(waiting.popleft())
        for batch in (
            file.iter_batches(step, taken, use_threads=False)
            if step
            else file.read_row_groups(taken).to_batches()
        ):
            room -= unpacked_bytes(batch)
            yield batch


def _too_large(path: str) -> TooLargeError:
    return TooLargeError(
        f"{path} is too large: it unpacks to over {MOST_EXPANSION:,} times its size, which is the "
        "limit. If you trust the file, save it as CSV or JSON Lines first."
    )


def unpacked_bytes(batch: pa.RecordBatch) -> int:
    """Measure rows as they are once every repeated value is written out."""
    repeats = (_lengths(it).take(it.indices) for it in _dictionaries(batch.columns))
    return int(batch.nbytes + sum(pc.sum(it).as_py() or 0 for it in repeats))


def _may_repeat(chunk: Any) -> bool:
    return chunk.physical_type == "BYTE_ARRAY" and not _REPEATING.isdisjoint(chunk.encodings)


def _fits(stream: Any, facts: Any, group: int, chunks: dict[int, Any], room: int) -> bool:
    """Tell whether some columns of strings unpack to `room` bytes at most, without doing so."""
    import pyarrow.parquet

    coded = [place for place, chunk in chunks.items() if _DELTA not in chunk.encodings]
    file = pyarrow.parquet.ParquetFile(
        stream, metadata=facts, read_dictionary=coded, buffer_size=1 << 20, pre_buffer=False
    )

    def batches(chunk: Any, rows: int) -> Any:
        return file.iter_batches(rows, [group], [chunk.path_in_schema], use_threads=False)

    bounds, steps = {}, {}
    for place, chunk in chunks.items():
        # The first row comes with the whole dictionary. No other value is longer than all pages.
        first = next(batches(chunk, 1), None)
        found = list(_dictionaries(first.columns)) if first and place in coded else []
        size = max(chunk.total_uncompressed_size, 1)
        longest = max((pc.max(_lengths(it)).as_py() or size for it in found), default=size)
        bounds[place] = size + longest * chunk.num_values
        steps[place] = _MOST_ROWS if found else min(max(room // size // 2, 1), _MOST_ROWS)
    total = sum(bounds.values())
    for place in sorted(bounds, key=bounds.__getitem__, reverse=True):
        if total <= room:
            break
        total -= bounds[place]
        for batch in batches(chunks[place], steps[place]):
            room -= unpacked_bytes(batch)
            if room < 0:
                return False
    return True


def _dictionaries(arrays: Sequence[pa.Array]) -> Iterator[pa.DictionaryArray]:
    """Find the dictionaries of strings, at any depth."""
    for array in arrays:
        if _is_coded(array):
            if not pa.types.is_primitive(array.type.value_type):
                yield array
        elif isinstance(array, pa.ExtensionArray):
            yield from _dictionaries([array.storage])
        elif pa.types.is_struct(array.type):
            yield from _dictionaries(array.flatten())
        elif pa.types.is_nested(array.type):
            yield from _dictionaries([array.values])


def _is_coded(column: pa.Array) -> bool:
    return bool(pa.types.is_dictionary(column.type))


def _lengths(array: pa.DictionaryArray) -> pa.Array:
    return pc.binary_length(array.dictionary)
