"""Putting other text in the place of spans."""

import numpy as np

from lexloom.core.compute.arrays import Array, offsets_of
from lexloom.core.text.strings import Strings, gather


def spliced(texts: Strings, spans: Array, labels: Array, fills: Strings) -> Strings:
    """Put `fills[label]` in the place of each span of `texts.data`. They rise, and none is empty.

    >>> fills = Strings.from_list(["?"])
    >>> spliced(Strings.from_list(["ab", "cde"]), np.array([[2, 4]]), np.array([0]), fills).to_list()
    ['ab', '?e']
    """
    if not len(spans):
        return texts
    size = len(texts.data)
    starts, ends = np.empty((2, 2 * len(spans) + 1), np.int64)
    starts[::2], ends[::2] = np.append(0, spans[:, 1]), np.append(spans[:, 0], size)
    starts[1::2], ends[1::2] = size + fills.offsets[labels], size + fills.offsets[labels + 1]
    data, _ = gather(np.concatenate([texts.data, fills.data]), starts, ends)
    growth = offsets_of(fills.sizes[labels] - (spans[:, 1] - spans[:, 0]))
    return Strings(data, texts.offsets + growth[spans[:, 0].searchsorted(texts.offsets)])
