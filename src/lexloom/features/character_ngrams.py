"""Runs of neighbouring characters."""

import numpy as np

from lexloom.core.compute.arrays import Array, check_memory, offsets_of
from lexloom.core.compute.compiled import kernel, unsigned
from lexloom.core.compute.threads import run_parts, split_range
from lexloom.core.text.characters import count_characters
from lexloom.core.text.numbering import Numbering
from lexloom.core.text.strings import Strings, decode

_BLOCK = 1 << 14


def character_ngrams(
    texts: Strings, low: int, high: int, keep_short: bool = False
) -> tuple[Strings, Array, Array]:
    """Give the distinct n-grams, and each text's ids in order of position with their offsets.

    With `keep_short`, a text of fewer than `low` characters is one n-gram.
    """
    sizes = count_characters(texts)
    counts = sum(np.maximum(sizes - length + 1, 0) for length in range(low, high + 1))
    offsets = offsets_of(counts + (keep_short & (sizes > 0) & (sizes < low)))
    total = int(offsets[-1])
    check_memory(8 * total, f"Making {total:,} n-grams", "Ask for fewer lengths of n-gram.")

    def number_part(part: slice) -> Numbering:
        room = min(part.stop - part.start, _BLOCK) * (high - low + 1)
        edges, kinds = np.empty(2 * room, np.int64), np.zeros(room, np.uint8)
        numbering = Numbering(min(total // 2, 1 << 17), total)
        for start in range(part.start, part.stop, _BLOCK):
            row = int(texts.offsets.searchsorted(start, "right")) - 1
            block = (row, start, min(start + _BLOCK, part.stop))
            found = _windows(texts.data, texts.offsets, *block, low, high, keep_short, edges)
            numbering.add(texts.data, edges[: 2 * found], kinds[:found])
        return numbering

    first, *others = run_parts(number_part, split_range(len(texts.data)))
    vocabulary, ids = first.absorb(others)
    return vocabulary.strings, ids, offsets


def ngrams_inside(
    words: Strings, wanted: Array, low: int, high: int
) -> tuple[Strings, Array, Array]:
    """Do as `character_ngrams` for the `wanted` words, each with a space on either side."""
    chosen = (wanted & (words.sizes > 0)).nonzero()[0]
    members = np.full((len(chosen), 3), len(words))
    members[:, 1] = chosen
    with_blank = Strings.concat([words, Strings.from_list([""])])
    padded = with_blank.join(members.ravel(), np.arange(0, members.size + 1, 3), " ")
    grams, ids, offsets = character_ngrams(padded, low, high, keep_short=True)
    return grams, ids, offsets[np.searchsorted(chosen, np.arange(len(words) + 1))]


@kernel
def _windows(
    data: Array,
    offsets: Array,
    row: int,
    first: int,
    last: int,
    low: int,
    high: int,
    keep_short: bool,
    edges: Array,
) -> int:
    """Write the edges of the n-grams that start from byte `first`, in text `row`, to `last`."""
    found = 0
    for start in range(first, last):
        if data[unsigned(start)] & 0xC0 == 0x80:
            continue
        while offsets[row + 1] <= start:
            row += 1
        end, stop, length = start, offsets[row + 1], 0
        while end < stop and length < high:
            end += decode(data, end)[1]
            length += 1
            if length >= low or (end == stop and keep_short and start == offsets[row]):
                edges[unsigned(found)], edges[unsigned(found + 1)] = start, end
                found += 2
    return found // 2
