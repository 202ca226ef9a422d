"""Counting a few short documents in Python, which is done before compiled loops are set up."""

from collections import Counter, defaultdict
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from lexloom.core.rows import Rows
from lexloom.sklearn.analyzers import Analyzer

FEW_CHARACTERS = 6000
_FEW_DOCUMENTS = 60


def are_few(documents: Any, vectorizer: Any) -> bool:
    """Tell whether documents are in memory, and will give only a few features."""
    is_held = (
        isinstance(documents, list | tuple | np.ndarray | pd.Series)
        and vectorizer.input == "content"
    )
    if not is_held or len(documents) > _FEW_DOCUMENTS:
        return False
    try:
        return (
            sum(map(len, documents)) * (1 if vectorizer.analyzer == "word" else 10) < FEW_CHARACTERS
        )
    except TypeError:
        return False


def count_few(analyzer: Analyzer, documents: Any, known: Any) -> tuple[Any, Rows]:
    """Give the vocabulary, which is learned unless one is `known`, and sorted rows of counts."""
    numbers: dict[Any, int] = defaultdict(count().__next__)
    column_of = numbers.__getitem__ if known is None else known.get
    values: list[int] = []
    columns, offsets = [], [0]
    for document in documents:
        bag = Counter(map(column_of, analyzer(document)))
        bag.pop(None, None)
        columns += (own := sorted(bag))
        values += map(bag.__getitem__, own)
        offsets.append(len(columns))
    known = dict(numbers) if known is None else known
    if columns and not 0 <= min(columns) <= max(columns) < len(known):
        raise ValueError(f"vocabulary_ must number its {len(known)} terms from 0.")
    return known, Rows(
        np.array(values, np.intc), np.array(columns, np.int32), np.array(offsets), len(known)
    )
