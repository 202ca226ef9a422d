"""word2vec's binary format: each word, a space, its float32 values, and maybe a newline."""

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.compiled import kernel
from lexloom.core.text.strings import Strings
from lexloom.embeddings.formats.collecting import Collector
from lexloom.embeddings.formats.loaded import Loaded, first_not_finite
from lexloom.embeddings.formats.source import LONGEST_RECORD, Source

_NEWLINE, _SPACE = b"\n "
_OUT_OF_STEP = (
    "it is not a word, so the file is damaged here or a vector before it has the wrong length. "
    "Get a new copy."
)


def read_binary(source: Source, promised: int, dimensions: int, limit: int | None) -> Loaded:
    """Read the rest of `source`, which starts after the header."""
    found = Collector(source, promised, dimensions, limit, least_bytes=4)
    width, rest = 4 * dimensions, b""
    while found.room and (block := source.read()):
        block = rest + block
        data = np.frombuffer(block, np.uint8)
        starts, ends = np.empty((2, min(found.room, len(block) // (width + 1))), np.int64)
        position, count, in_step = _find_words(data, width, starts, ends)
        starts, ends, rest = starts[:count], ends[:count], block[position:]
        values = Strings.from_spans(data, ends + 1, ends + 1 + width).data
        vectors = values.view("<f4").reshape(count, dimensions)
        if (row := first_not_finite(vectors)) is not None:
            problem = "its vector holds a value that is not finite. Get a new copy."
            raise source.error(f"word {found.count + row + 1:,}", problem)
        found.add(Strings.from_spans(data, starts, ends), vectors)
        if not in_step or len(rest) > LONGEST_RECORD:
            raise source.error(f"word {found.count + 1:,}", _OUT_OF_STEP)
    place = f"word {found.count + 1:,}"
    if not found.room and not found.satisfied and (rest + source.read()).strip():
        raise found.surplus(place)
    return found.finish(place)


@kernel
def _find_words(data: Array, width: int, starts: Array, ends: Array) -> tuple[int, int, bool]:
    """Note the span of each word whose `width` bytes of values are all in `data`.

    Give the position after the last, their number, and False if what follows cannot be a word.
    """
    position = 0
    for row in range(len(starts)):
        start = position
        while start < len(data) and data[start] == _NEWLINE:
            start += 1
        end = start
        while end < len(data) and data[end] != _SPACE:
            if data[end] == 0 or data[end] == _NEWLINE:
                return position, row, False
            end += 1
        if end + 1 + width > len(data):
            return position, row, True
        starts[row], ends[row] = start, end
        position = end + 1 + width
    return position, len(starts), True
