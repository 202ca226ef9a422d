"""The verbs that find and drop duplicates."""

from typing import Self

import numpy as np
import pandas as pd

from lexloom.compare.joins import Duplicates
from lexloom.objects.collection import Collection
from lexloom.recipe.document_steps import DropDuplicates


class Deduplicable(Collection):
    """Documents among which duplicates can be found.

    A duplicate shares its wording: 0.8 of the runs of three words in either text are in both.
    On a corpus, `threshold` changes that share, and 1 is exact copies. On a matrix or on vectors,
    a `threshold` asks for their cosine instead.
    """

    def duplicates(self, threshold: float | None = None) -> pd.DataFrame:
        """List every pair of duplicates, the closest first.

        >>> lx.Corpus(["Red fox.", "fox red", "red  fox"]).duplicates()
           first  second  score
        0      0       2    1.0
        """
        from lexloom.compare.spaces import pair_table

        pairs = self._duplicates(threshold).pairs()
        pairs.values.clip(max=1, out=pairs.values)
        return pair_table(pairs, self._documents.index)

    def duplicate_groups(self, threshold: float | None = None) -> pd.Series:
        """Name for each document the one that is kept in its place, which may be itself.

        In order, each joins the first kept document that it is a duplicate of, or is kept.
        """
        leaders = self._duplicates(threshold).leaders()
        return pd.Series(self._documents.index[leaders], self._index(), name="first")

    def is_duplicate(self, threshold: float | None = None) -> pd.Series:
        """Mark the documents that `drop_duplicates` drops.

        >>> lx.Corpus(["Red fox.", "ox", "red fox"]).is_duplicate().tolist()
        [False, False, True]
        """
        leaders = self._duplicates(threshold).leaders()
        return pd.Series(leaders != np.arange(len(self)), self._index(), name="is_duplicate")

    def drop_duplicates(self, threshold: float | None = None) -> Self:
        """Drop each document that is a duplicate of an earlier one that is kept.

        >>> lx.Corpus(["Man bites dog.", "Dog bites man.", "man bites dog"]).drop_duplicates().to_list()
        ['Man bites dog.', 'Dog bites man.']
        """
        rows = np.flatnonzero(~self.is_duplicate(threshold))
        return self._take(rows, DropDuplicates.of(threshold=threshold))

    def _duplicates(self, threshold: float | None) -> Duplicates:
        raise NotImplementedError
