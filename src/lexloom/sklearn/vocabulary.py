"""A vectorizer's vocabulary, held as arrays until someone asks for the dict."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.text.phrases import Terms, places_of, spelled, subset, term_order
from lexloom.core.text.vocabulary import Vocabulary
from lexloom.sklearn.analyzers import as_terms


@dataclass(eq=False)
class Columns:
    """Terms in order of first appearance, and the column of each. Fitting changes it in place."""

    terms: Terms
    numbers: Array
    frequency: Array | None
    """While fitting, the number of documents that have each term."""

    def __len__(self) -> int:
        return len(self.terms)

    def __getstate__(self) -> dict[str, Any]:
        return {"terms": spelled(self.terms), "numbers": np.array(self.numbers), "frequency": None}

    def sort(self) -> Array:
        """Put the columns in term order, and give each old column's new number."""
        ranks = places_of(term_order(self.terms), len(self))
        moves = np.empty_like(ranks)
        moves[self.numbers] = ranks
        self.numbers = ranks
        return moves

    def pop_frequency(self) -> Array:
        """Give each column's number of documents, which is needed only once."""
        assert self.frequency is not None
        by_column = np.empty(len(self), np.int64)
        by_column[self.numbers], self.frequency = self.frequency, None
        return by_column

    def keep(self, wanted: Array) -> None:
        """Keep the columns where `wanted` is true."""
        self.terms, chosen = subset(self.terms, wanted[self.numbers])
        self.numbers = (wanted.cumsum(dtype=np.int32) - 1)[self.numbers[chosen]]

    def find(self, terms: Terms | list[Any]) -> Array:
        """Give each term's column, or -1."""
        strings = as_terms(terms) if isinstance(terms, list) else spelled(terms)
        if strings is None:
            return find_in(self.to_dict(), terms)
        return self._padded[self._table.find(strings)]

    @cached_property
    def get(self) -> Callable[[Any], int | None]:
        """Look one term up, in a dict that is never handed out."""
        return self.to_dict().get

    def to_dict(self) -> dict[str, int]:
        """Give what scikit-learn calls `vocabulary_`."""
        return dict(zip(spelled(self.terms).to_list(), self.numbers.tolist(), strict=True))

    def names(self) -> Array:
        """Give the term of each column."""
        ordered = spelled(self.terms.take(places_of(self.numbers, len(self))))
        return ordered.to_arrow().to_numpy(zero_copy_only=False)  # type: ignore[no-any-return]

    @cached_property
    def _table(self) -> Vocabulary:
        return Vocabulary.of(spelled(self.terms))[0]

    @cached_property
    def _padded(self) -> Array:
        return np.append(self.numbers, np.int32(-1))


def find_in(vocabulary: dict[Any, int], terms: Terms | list[Any]) -> Array:
    """Give each term's column in a dict, which its owner may have changed since the last call."""
    listed = terms if isinstance(terms, list) else spelled(terms).to_list()
    columns = np.fromiter(map(vocabulary.get, listed, repeat(-1)), np.int64, len(listed))
    if len(columns) and columns.max() >= len(vocabulary):
        raise ValueError(f"vocabulary_ has {len(vocabulary)} terms, so no column {columns.max()}.")
    return columns
