"""How much text files hold, and whether they have changed."""

from collections.abc import Sequence

from lexloom.core.files.remote import stamps
from lexloom.reading.decoding import STANDARD_INPUT
from lexloom.reading.finding import File
from lexloom.reading.parquet import read_parquet

PACKING = 4
"""About how many times gzip shrinks text. Parquet does less."""


def stamps_of(files: Sequence[File]) -> list[tuple[int, ...]]:
    """Give each file's size, and what tells that it has changed."""
    paths = list({file.absolute: None for file in files if file.absolute != STANDARD_INPUT})
    found = dict(zip(paths, stamps(paths), strict=True))
    return [
        found[file.absolute]
        if file.content is None
        else (len(file.content), *found.get(file.absolute, ()))
        for file in files
    ]


def unpacked_size(file: File, size: int) -> int:
    """Guess how many bytes of text a file holds."""
    is_packed = file.absolute.lower().endswith(".gz") or file.reader is read_parquet
    return size * PACKING if is_packed and file.content is None else size
