"""A classifier that gives a text any number of labels."""

from typing import Any

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array
from lexloom.core.savable import require
from lexloom.learn.calibration import sigmoid
from lexloom.supervised.classifier import Classifier
from lexloom.supervised.evaluation import MultiLabelEvaluation
from lexloom.supervised.label_lists import as_lists, lists_of, separator_in
from lexloom.supervised.labels import as_marks
from lexloom.supervised.shares import LabelEstimator


class MultiLabelClassifier(Classifier, saved_as="MultiLabelClassifier"):
    """Gives each text a list of labels. `lx.train` makes one from labels that are lists.

    Each label has its own probability, and `min_confidence` keeps those that reach it.

    >>> texts = ["too dear", "came late", "dear and late", "so dear", "very late", "late, dear"]
    >>> labels = [["price"], ["post"], ["price", "post"]] * 2
    >>> lx.train(texts, labels).predict(["late and dear", "late"]).tolist()
    [['post', 'price'], ['post']]
    """

    _cutoff: float
    """The probability from which a label is given."""
    _always_labels: bool
    """Whether every training text had a label, so that each text gets its likeliest."""
    _separator: str

    @property
    def _output_count(self) -> int:
        return len(self._classes)

    @property
    def _estimator(self) -> LabelEstimator:
        assert self._held_out
        return LabelEstimator.of(self._sizes, self._examples, self._held_out)

    def _unbalanced(self, outputs: Array) -> Array:
        return outputs

    def _chances(self, outputs: Array) -> Array:
        return sigmoid(outputs)

    def _marks(self, chances: Array) -> Array:
        marks = chances >= self._cutoff
        marks[np.arange(len(chances)), chances.argmax(axis=1)] |= self._always_labels
        return marks

    def _chosen(self, chances: Array, least: float | None) -> Array:
        return lists_of(self._marks(chances) if least is None else chances >= least, self._classes)

    def _confidence(self, chances: Array) -> Array:
        """Give the probability of the least sure of each text's decisions, for a label or against."""
        return np.where(self._marks(chances), chances, 1 - chances).min(axis=1)

    def _doubts(self, chances: Array) -> Array:
        return np.subtract(1, np.abs(chances - self._cutoff).min(axis=1))  # type: ignore[no-any-return]

    def _contrast(self, place: int, logits: Array | None = None) -> Array:
        return np.eye(1, len(self._classes), place).ravel()

    def _scored(self, given: pd.Series, chances: Array, *about: Any) -> MultiLabelEvaluation:
        lists = as_lists(given, self._separator or separator_in(given))
        truth, classes = as_marks(
            given.map(lambda it: [it]) if lists is None else lists, self._classes
        )
        guesses = np.pad(self._marks(chances), ((0, 0), (0, len(classes) - len(self._classes))))
        return MultiLabelEvaluation.of(classes, truth, guesses, self._confidence(chances), *about)

    def _validate(self) -> None:
        super()._validate()
        require(0 < self._cutoff < 1 and not self._is_balanced and not self._voters)
        require(self._held_out is not None and self._held_out.targets.ndim == 2)
