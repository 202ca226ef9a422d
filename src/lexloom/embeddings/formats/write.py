"""Writing vectors in the formats of word2vec and GloVe."""

import gzip
import re
from collections.abc import Iterable
from functools import partial
from typing import Literal

import numpy as np
import pyarrow as pa

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.threads import run_parts, thread_count
from lexloom.core.files.atomic import atomic_write
from lexloom.core.files.paths import PathLike, as_path
from lexloom.core.messages.errors import InputError
from lexloom.core.messages.options import one_of
from lexloom.core.messages.progress import task
from lexloom.core.text.strings import Strings
from lexloom.embeddings.formats.loaded import first_not_finite

Format = Literal["text", "binary", "glove"]
FORMATS: tuple[Format, ...] = ("text", "binary", "glove")

# Readers cut at ASCII white space only, and published files have words with no-break spaces.
_SEPARATOR = re.compile(r"[\s\0]", re.ASCII)
_BATCH = 1 << 17  # Values. Few enough that a batch starts no threads of its own.


def write_vectors(
    words: Strings,
    matrix: Array,
    path: PathLike,
    format: Format | None = None,
    inputs: Iterable[PathLike] = (),
) -> None:
    """Write a row for each word. By default `.bin` is binary and the rest text; `.gz` compresses."""
    name = as_path(path).name.lower()
    if format is None:
        format = "binary" if name.removesuffix(".gz").endswith(".bin") else "text"
    format = one_of("format", format, FORMATS)
    if matrix.ndim != 2 or len(matrix) != len(words) or not matrix.size:
        raise InputError("Writing vectors takes at least one word, and a row of numbers for each.")
    if (row := first_not_finite(matrix)) is not None:
        raise InputError(f"The vector of {words[row]!r} is not finite, so it cannot be written.")
    encode = partial(_encode, _spellings(words), matrix, format, name.endswith(".gz"))
    step = max(_BATCH // matrix.shape[1], 1)
    batches = [slice(first, first + step) for first in range(0, len(words), step)]
    with atomic_write(path, inputs) as file, task("Writing vectors", len(batches)) as advance:
        at_once = 4 * thread_count()
        for first in range(0, len(batches), at_once):
            for content in run_parts(encode, batches[first : first + at_once]):
                file.write(content)
                advance(1)


def _spellings(words: Strings) -> list[bytes]:
    written: dict[str, str] = {}
    for word in words.to_list():
        if not word:
            raise InputError("An empty word cannot be written to a file of vectors. Leave it out.")
        spelling = _SEPARATOR.sub("_", word)
        if spelling in written:
            raise InputError(
                f"{written[spelling]!r} and {word!r} would both be written as {spelling!r}, since "
                "these formats allow no white space in a word. Leave one out, or use save()."
            )
        written[spelling] = word
    return [spelling.encode() for spelling in written]


def _encode(words: list[bytes], matrix: Array, format: Format, packed: bool, rows: slice) -> bytes:
    """Give some rows as they stand in the file. Gzip streams may be put end to end."""
    values = np.ascontiguousarray(matrix[rows], "<f4")
    vectors = [row.tobytes() for row in values] if format == "binary" else _as_text(values)
    lines = [b"%b %b\n" % pair for pair in zip(words[rows], vectors, strict=True)]
    if rows.start == 0 and format != "glove":
        lines.insert(0, b"%d %d\n" % matrix.shape)
    content = b"".join(lines)
    # Digits hardly repeat, so higher levels take several times as long to save a tenth.
    return gzip.compress(content, compresslevel=1, mtime=0) if packed else content


def _as_text(values: Array) -> list[bytes]:
    """Spell each row with the fewest digits that read back as the same values."""
    flat = values.ravel()
    numbers = _spelled(flat)
    # Readers go through float64. Far from 1, that can round the shortest form the wrong way.
    sizes = np.abs(flat)
    extreme = np.flatnonzero(((sizes < 1e-12) & (sizes > 0)) | (sizes > 1e15))
    if len(extreme):
        numbers = numbers.replace(extreme, _spelled(flat[extreme].astype(np.float64)))
    rows = numbers.join(np.arange(len(flat)), np.arange(len(values) + 1) * values.shape[1], " ")
    return rows.to_arrow(pa.large_binary()).to_pylist()  # type: ignore[no-any-return]


def _spelled(values: Array) -> Strings:
    return Strings.from_arrow(pa.array(values))
