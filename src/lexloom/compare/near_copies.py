"""Duplicates by wording: texts whose sets of shingles overlap."""

import numpy as np
import pandas as pd

from lexloom.compare.jaccard_join import JaccardJoin
from lexloom.compare.screening import suspects
from lexloom.compare.shingles import Shingles
from lexloom.core.compute.arrays import Array, lengths_of, offsets_of
from lexloom.core.sparse.csr import Rows
from lexloom.core.text.strings import Strings, gather
from lexloom.core.text.vocabulary import Vocabulary
from lexloom.features.counting import Tally

OVERLAP = 0.8
"""The default threshold. Below about 20 words, one other word then makes another text."""


class NearCopies:
    """`Duplicates` by the Jaccard overlap of shingles. A blank text is like no other."""

    def __init__(self, texts: Strings, threshold: float) -> None:
        shingles = Shingles.of(texts)
        self._shingles = shingles.whole() if threshold == 1 else shingles
        self._count, self._threshold = len(texts), threshold
        self._filled = np.flatnonzero(lengths_of(shingles.offsets))

    def pairs(self) -> Rows:
        rows = suspects(self._shingles, self._filled, self._threshold)
        sizes = np.zeros(self._count, np.int64)
        if not len(rows):
            return Rows(np.empty(0), np.empty(0, np.int32), offsets_of(sizes), self._count)
        found = self._join(rows).pairs()
        sizes[rows] = lengths_of(found.offsets)
        return Rows(found.values, rows[found.columns], offsets_of(sizes), self._count)

    def leaders(self) -> Array:
        # Exact copies go wherever the first of them goes.
        fingerprints = self._shingles.fingerprints[self._filled]
        copies = pd.factorize(fingerprints)[0]
        firsts = self._filled[np.diff(np.maximum.accumulate(copies), prepend=-1) > 0]
        leaders, rows = np.arange(self._count), suspects(self._shingles, firsts, self._threshold)
        if len(rows):
            leaders[rows] = rows[self._join(rows).leaders()]
        leaders[self._filled] = leaders[firsts][copies]
        return leaders

    def _join(self, rows: Array) -> JaccardJoin:
        hashes, offsets, fingerprints = self._shingles
        hashes, offsets = gather(hashes, offsets[rows], offsets[rows + 1])
        members, ids = Vocabulary.of(Shingles(hashes, offsets, fingerprints[rows]).as_strings())
        width = len(members)
        columns = np.arange(width, dtype=np.int32)
        sets = Tally(ids, offsets, columns, width).arrange(columns, width, dtype=np.float64).rows
        return JaccardJoin(sets, self._threshold)
