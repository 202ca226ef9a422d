"""Building a small DataFrame in a fraction of the time that its constructor takes."""

from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

_FROM_BLOCKS: Any = None
with suppress(ImportError):
    _FROM_BLOCKS = import_module("pandas.api.internals").create_dataframe_from_blocks
_WHOLE = np.dtype(np.int64)


def quick_table(names: pd.Index, columns: Sequence[Any]) -> pd.DataFrame:
    """Make a table that takes over a few arrays of one length."""
    if _FROM_BLOCKS is None or not all(map(_is_block, columns)):  # Only pandas 3 has the quick way.
        return pd.DataFrame(dict(zip(names, columns, strict=True)), copy=False)
    # Each block costs more than its values do, so the columns of whole numbers share one.
    whole = [place for place, column in enumerate(columns) if column.dtype is _WHOLE]
    blocks = [(np.array([columns[place] for place in whole]), np.array(whole))] if whole else []
    blocks += [
        (column[np.newaxis] if isinstance(column, np.ndarray) else column, np.array([place]))
        for place, column in enumerate(columns)
        if place not in whole
    ]
    return _FROM_BLOCKS(blocks, pd.RangeIndex.from_range(range(len(columns[0]))), names.view())  # type: ignore[no-any-return]


def _is_block(column: Any) -> bool:
    return isinstance(column, np.ndarray | pd.arrays.ArrowStringArray)
