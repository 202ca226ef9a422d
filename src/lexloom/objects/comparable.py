"""The verbs of everything that has a vector for each document."""

from typing import Any, Self

import pandas as pd

from lexloom.compare.cosine import check_table
from lexloom.compare.joins import Duplicates, checked_threshold
from lexloom.compare.near_copies import OVERLAP, NearCopies
from lexloom.compare.spaces import neighbour_table
from lexloom.core.messages.errors import InputError
from lexloom.core.messages.options import k_or_top, whole_number
from lexloom.core.text.inputs import Texts
from lexloom.core.text.phrases import spelled
from lexloom.core.text.stream import Stream
from lexloom.objects.deduplicating import Deduplicable


class Comparable(Deduplicable):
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

    @k_or_top
    def nearest(self, queries: Texts = None, *, k: int = 10) -> pd.DataFrame:
        """List the `k` closest documents to each query, or to each document but itself.

        Only scores above 0 are listed. Ties go by document order.

        >>> lx.Corpus(["red fox", "red hen", "ox"]).count().nearest("a red hen").round(2)
           query  rank  document  score
        0      0     1         1    1.0
        1      0     2         0    0.5
        """
        k = whole_number("k", k)
        asked = self if queries is None else self._asked(queries)
        best = self._space.nearest(None if queries is None else asked._space, k)
        best.values.clip(max=1, out=best.values)
        return neighbour_table(best, asked._documents.index, self._documents.index)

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

    def _duplicates(self, threshold: float | None) -> Duplicates:
        if threshold is not None:
            return self._space.duplicates(checked_threshold(threshold, "a cosine, such as 0.9"))  # type: ignore[no-any-return]
        texts = getattr(self, "_texts", None)
        if texts is None:
            raise InputError(
                f"This {type(self).__name__} has no texts, so their wording cannot be compared. "
                "Ask the corpus instead, or give a cosine, as in threshold=0.9."
            )
        if isinstance(texts, Stream):
            texts = spelled(texts.forms).join(*texts.kept(), " ")
        return NearCopies(texts, OVERLAP)

    @property
    def _space(self) -> Any:
        """The vectors, scaled to length 1, as a `Space`."""
        raise NotImplementedError

    def _asked(self, queries: Texts) -> Self:
        """Do as `_comparable` for what is searched for."""
        return self._comparable(queries)

    def _comparable(self, other: Texts) -> Self:
        """Give texts, or another object of this class, as vectors like these."""
        raise NotImplementedError
