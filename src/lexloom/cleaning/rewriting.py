"""Ways through many texts: a kernel over all, or a closer look at just what needs one."""

from collections.abc import Callable
from functools import cache

import numpy as np

from lexloom.core.compute.arrays import Array, frozen, offsets_of
from lexloom.core.compute.compiled import helper, kernel, signed, unsigned
from lexloom.core.compute.threads import run_parts, share_rows, split_rows
from lexloom.core.messages import progress
from lexloom.core.text.strings import Strings

_BATCH = 1 << 19  # Bytes to hold as Python objects at a time.
_LOWER = 0x20


def shrink(texts: Strings, rewrite: Callable[..., int], *tables: object) -> Strings:
    """Run a kernel that makes no text longer, on all cores.

    `rewrite(data, offsets, out, sizes, *tables)` writes its texts end to end from the start of
    `out`, notes their `sizes`, and gives the total.
    """
    out, sizes = np.empty(len(texts.data), np.uint8), np.empty(len(texts), np.int64)

    def rewrite_part(rows: tuple[int, int]) -> Array:
        offsets = texts.offsets[rows[0] : rows[1] + 1]
        part = out[offsets[0] : offsets[-1]]
        return part[: rewrite(texts.data, offsets, part, sizes[rows[0] : rows[1]], *tables)]

    first, *others = run_parts(rewrite_part, share_rows(texts.offsets))
    end = len(first)
    for part in others:
        out.data[end : end + len(part)] = part.data  # Unlike NumPy, this moves with no third copy.
        end += len(part)
    return Strings(out[:end], offsets_of(sizes))


def suspects_in(texts: Strings, find: Callable[[Array, Array], int], width: int) -> Array:
    """Run a kernel that lists the places worth a closer look, on all cores.

    `find(offsets, found)` counts those in some texts, and notes as many as `found` has rows.
    """

    def search(rows: tuple[int, int]) -> Array:
        offsets = texts.offsets[rows[0] : rows[1] + 1]
        room = 8 + int(offsets[-1] - offsets[0]) // 64
        while True:
            found = np.empty((room, width), np.int64)
            if (room := find(offsets, found)) <= len(found):
                return found[:room]

    return np.concatenate(run_parts(search, share_rows(texts.offsets)))


@helper
def text_start(text: Array) -> int:
    """Give the end of a text's byte-order mark, or 0."""
    return 3 if len(text) > 2 and text[0] == 0xEF and text[1] == 0xBB and text[2] == 0xBF else 0


def map_containing(
    texts: Strings, clues: tuple[str, ...], change: Callable[[bytes], bytes]
) -> Strings:
    """Run `change` on UTF-8, skipping the texts that hold no clue, which it must leave as they are.

    A clue has up to seven ASCII characters, and its case does not matter.
    """
    if len(texts) == 1:
        return Strings.from_bytes([change(texts.data.tobytes())])
    found = np.zeros(len(texts), bool)
    patterns = _patterns(clues)

    def search(rows: tuple[int, int]) -> None:
        _mark(texts.data, texts.offsets, patterns, *rows, found)

    run_parts(search, share_rows(texts.offsets))
    (rows,) = found.nonzero()
    if not len(rows):
        return texts
    offsets, data = offsets_of(texts.sizes[rows]), texts.data.data
    starts, ends = texts.offsets[rows].tolist(), texts.offsets[rows + 1].tolist()
    parts = []
    with progress.task("Cleaning", int(offsets[-1])) as advance:
        for first, last in split_rows(offsets, 0, len(rows), int(offsets[-1]) // _BATCH):
            batch = [change(bytes(data[starts[i] : ends[i]])) for i in range(first, last)]
            parts.append(Strings.from_bytes(batch))
            advance(int(offsets[last] - offsets[first]))
    changed = Strings.concat(parts)
    return changed if len(rows) == len(texts) else texts.replace(rows, changed)


@cache
def _patterns(clues: tuple[str, ...]) -> Array:
    """Give each clue's bytes as one number, and the mask of that many bytes."""
    folded = [bytes(byte | _LOWER for byte in clue.encode()) for clue in clues]
    return frozen(np.array([(int.from_bytes(c), 256 ** len(c) - 1) for c in folded], np.int64))


@kernel
def _mark(
    data: Array, offsets: Array, patterns: Array, first: int, last: int, found: Array
) -> None:
    """Set `found` for each text in which the latest bytes ever equal one of `patterns`."""
    for clue in range(len(patterns)):
        wanted, mask = patterns[clue, 0], patterns[clue, 1]
        for row in range(first, last):
            if found[row]:
                continue
            latest = 0
            for position in range(offsets[row], offsets[row + 1]):
                latest = latest << 8 | (signed(data[unsigned(position)]) | _LOWER)
                if latest & mask == wanted:
                    found[row] = True
                    break
