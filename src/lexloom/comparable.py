"""The verbs of everything that has a vector for each document."""

from typing import Any, Self

import numpy as np
import pandas as pd

from lexloom.collection import Collection
from lexloom.compare.cosine import check_table
from lexloom.compare.spaces import group_leaders, neighbour_table, pair_table
from lexloom.core.errors import InputError
from lexloom.core.options import number, whole_number
from lexloom.core.texts import Texts


class Comparable(Collection):
    """Documents that are compared by the cosine of their vectors."""

    def similarity(self, other: Texts = None) -> pd.DataFrame:
        """Give the cosine of each document (rows) with each other, or with each of `other` (columns).

        >>> lx.Corpus(["red fox", "red hen", ""]).count().similarity().round(2)
             0    1    2
        0  1.0  0.5  0.0
        1  0.5  1.0  0.0
        2  0.0  0.0  0.0
        """
        other = self if other is None else self._comparable(other)
        check_table(
            len(self), len(other), "Use nearest(k=10) for each document's closest neighbours."
        )
        table = self._space.products(other._space)
        table.clip(-1, 1, out=table)  # Rounding can leave a hair over 1, which arccos would refuse.
        return pd.DataFrame(table, self._index(), other._index(), copy=False)

    def nearest(self, queries: Texts = None, *, k: int = 10) -> pd.DataFrame:
        """List the `k` closest documents to each query, or to each document but itself.

        Only scores above 0 are listed. Ties go by document order.

        >>> lx.Corpus(["red fox", "red hen", "ox"]).count().nearest("a red hen").round(2)
           query  rank  document  score
        0      0     1         1    1.0
        1      0     2         0    0.5
        """
        k = whole_number("k", k)
        asked = self if queries is None else self._comparable(queries)
        best = self._space.nearest(None if queries is None else asked._space, k)
        best.values.clip(max=1, out=best.values)
        return neighbour_table(best, asked._documents.index, self._documents.index)

    def duplicates(self, threshold: float = 0.9) -> pd.DataFrame:
        """List every pair of documents whose cosine is at least `threshold`, the closest first.

        >>> lx.Corpus(["Red fox.", "ox", "red fox"]).count().duplicates()
           first  second  score
        0      0       2    1.0
        """
        pairs = self._space.pairs(_checked(threshold))
        pairs.values.clip(max=1, out=pairs.values)
        return pair_table(pairs, self._documents.index)

    def duplicate_groups(self, threshold: float = 0.9) -> pd.Series:
        """Name the first document of each one's group of duplicates, which may be itself.

        If A is a duplicate of B and B of C, all three are one group. Empty documents stay apart.
        """
        leaders = group_leaders(self._space, _checked(threshold))
        return pd.Series(self._documents.index[leaders], self._index(), name="first")

    def is_duplicate(self, threshold: float = 0.9) -> pd.Series:
        """Mark all but the first of each group of duplicates.

        >>> corpus = lx.Corpus(["Red fox.", "ox", "red fox"])
        >>> corpus.filter(~corpus.count().tfidf().is_duplicate()).to_list()
        ['Red fox.', 'ox']
        """
        leaders = group_leaders(self._space, _checked(threshold))
        return pd.Series(leaders != np.arange(len(self)), self._index(), name="is_duplicate")

    def drop_duplicates(self, threshold: float = 0.9) -> Self:
        """Keep only the first of each group of duplicates."""
        rows = np.flatnonzero(~self.is_duplicate(threshold))
        return self._take(rows, f"drop_duplicates({threshold})")

    def coordinates(self, *, seed: int = 0) -> pd.DataFrame:
        """Give each document an `x` and a `y` on a map where similar ones lie together.

        >>> lx.sample().count().tfidf().coordinates().shape
        (72, 2)
        """
        from lexloom.explore.maps import plane

        space = self._space
        vectors = space.rows if hasattr(space, "rows") else space.matrix
        return pd.DataFrame(
            plane(vectors, whole_number("seed", seed, 0)), self._index(), ["x", "y"]
        )

    @property
    def _space(self) -> Any:
        """The vectors, scaled to length 1, as a `Space`."""
        raise NotImplementedError

    def _comparable(self, other: Texts) -> Self:
        """Give texts, or another object of this class, as vectors like these."""
        raise NotImplementedError


def _checked(threshold: float) -> float:
    if not number("threshold", threshold, 0, 1, "It is a cosine, such as 0.9."):
        raise InputError("threshold must be above 0, since every pair reaches 0.")
    return float(threshold)
