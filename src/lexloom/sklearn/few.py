"""Counting a few short documents in Python, which is done before compiled loops are set up."""

from collections import Counter, defaultdict
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from lexloom.sklearn.analyzers import Analyzer
from lexloom.sklearn.preprocessors import with_quick_tokenizer

FEW_CHARACTERS = 6000
_FEW_DOCUMENTS = 60
_IN_MEMORY = (list, tuple, np.ndarray, pd.Series)


def are_few(documents: Any, vectorizer: Any) -> bool:
    """Tell whether documents are in memory, and will give only a few features."""
    is_held = isinstance(documents, _IN_MEMORY) and vectorizer.input == "content"
    if not is_held or len(documents) > _FEW_DOCUMENTS:
        return False
    try:
        return (
            sum(map(len, documents)) * (1 if vectorizer.analyzer == "word" else 10) < FEW_CHARACTERS
        )
    except TypeError:
        return False


def count_few(
    analyzer: Analyzer, documents: Any, known: Any, kind: type, dtype: Any
) -> tuple[Any, Any]:
    """Give the vocabulary, which is learned unless one is `known`, and a sorted matrix of counts."""
    numbers: Any = defaultdict(count().__next__) if known is None else known
    column_of = numbers.__getitem__ if known is None else known.get
    analyzer = with_quick_tokenizer(analyzer)
    values: list[int] = []
    columns, offsets = [], [0]
    for document in documents:
        bag = Counter(map(column_of, analyzer(document)))
        bag.pop(None, None)
        columns += (own := sorted(bag))
        values += map(bag.__getitem__, own)
        offsets.append(len(columns))
    width = len(numbers)
    if columns and not 0 <= min(columns) <= max(columns) < width:
        raise ValueError(f"vocabulary_ must number its {width} terms from 0.")
    counts = np.array(values, np.intc).astype(dtype)  # Too large a count wraps, as in scikit-learn.
    arrays = counts, np.array(columns, np.int32), np.array(offsets, np.int32)
    matrix = kind(arrays, (len(offsets) - 1, width))
    matrix.has_sorted_indices = True
    return dict(numbers) if known is None else known, matrix
