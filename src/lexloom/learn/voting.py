"""Predicting from the nearest training documents."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lexloom.compare.dense import DenseSpace, unit_vectors
from lexloom.compare.spaces import SparseSpace
from lexloom.core.compute.arrays import Array, check_indices, check_vector, lengths_of, owners_of
from lexloom.core.savable import Savable, require
from lexloom.core.sparse.csr import Rows
from lexloom.features.weighting import unit_rows
from lexloom.learn.linear import as_outputs


@dataclass(frozen=True, eq=False)
class Voters(Savable, saved_as="Voters"):
    """Training documents. The `k` nearest to a text vote, each as strongly as its cosine."""

    rows: Rows
    targets: Array
    classes: int
    """0 if the targets are numbers."""
    k: int
    is_dense: bool

    @cached_property
    def _space(self) -> Any:
        return self._space_of(self.rows)

    @cached_property
    def _default(self) -> Array:
        """What breaks ties, and what a text without neighbours gets."""
        if not self.classes:
            return np.array([self.targets.mean()])
        return 1e-9 * np.bincount(self.targets, minlength=self.classes) / len(self.targets)

    def nearest(self, rows: Rows) -> Rows:
        """Give each row's voters and their cosines."""
        return self._space.nearest(self._space_of(rows), self.k)  # type: ignore[no-any-return]

    def outputs(self, rows: Rows) -> Array:
        """Give each class's share of the votes, or the weighted mean of the voters' numbers."""
        best = self.nearest(rows)
        owners, targets = owners_of(best.offsets), self.targets[best.columns]
        votes = best.values / np.bincount(owners, best.values, len(rows))[owners]
        if not self.classes:
            means = np.bincount(owners, votes * targets, len(rows))
            return np.where(lengths_of(best.offsets) > 0, means, self._default)[:, np.newaxis]
        shares = np.bincount(owners * self.classes + targets, votes, len(rows) * self.classes)
        return as_outputs(shares.reshape(len(rows), self.classes) + self._default)

    def _space_of(self, rows: Rows) -> Any:
        if self.is_dense:
            return DenseSpace(unit_vectors(rows.values.reshape(rows.shape).astype(np.float32)))
        return SparseSpace(unit_rows(rows))

    def _validate(self) -> None:
        require(self.k >= 1 and len(self.rows) and np.isfinite(self.rows.values).all())
        require(not self.is_dense or len(self.rows.values) == len(self.rows) * self.rows.width)
        check_vector(self.targets, np.int64 if self.classes else np.float64, len(self.rows))
        if self.classes:
            check_indices(self.targets, self.classes)
