"""Building a small DataFrame in a fraction of the time that its constructor takes."""

from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array

_FROM_BLOCKS: Any = None
with suppress(ImportError):
    _FROM_BLOCKS = import_module("pandas.api.internals").create_dataframe_from_blocks


def quick_table(names: pd.Index, parts: Sequence[Any]) -> pd.DataFrame:
    """Make a table that takes over a few arrays: columns, or 2-D arrays with a row for each column.

    Each part costs more than its values do, so columns of one type should come as one part.
    """
    blocks: list[tuple[Any, Array]] = []
    first = 0
    for part in parts:
        if isinstance(part, np.ndarray):
            block = part if part.ndim == 2 else part[np.newaxis]
            blocks.append((block, np.arange(first, first := first + len(block))))
        elif isinstance(part, pd.arrays.ArrowStringArray):
            blocks.append((part, np.arange(first, first := first + 1)))
    if _FROM_BLOCKS is None or len(blocks) < len(parts):  # Only pandas 3 has the quick way.
        columns = [column for part in parts for column in (part if part.ndim == 2 else [part])]
        return pd.DataFrame(dict(zip(names, columns, strict=True)), copy=False)
    return _FROM_BLOCKS(blocks, pd.RangeIndex.from_range(range(parts[0].shape[-1])), names.view())  # type: ignore[no-any-return]
