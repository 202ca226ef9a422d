"""A trained model that predicts a number."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array
from lexloom.core.messages.options import k_or_top, whole_number
from lexloom.core.messages.wording import counted, visible
from lexloom.core.savable import require
from lexloom.core.text.inputs import Texts
from lexloom.supervised.evaluation import RegressionEvaluation
from lexloom.supervised.labels import as_numbers, labelled
from lexloom.supervised.model import Model, texts_of


class Regressor(Model, saved_as="Regressor"):
    """Gives texts a number. `lx.train(..., regression=True)` makes one.

    >>> model = lx.train(["bad", "so bad", "good", "so good"], [1, 2, 4, 5], regression=True)
    >>> low, high = model.predict(["bad", "good"])
    >>> bool(low < 3 < high)
    True
    """

    _mean: float
    _lowest: float
    _highest: float

    def predict(self, texts: Texts) -> Array:
        """Give an array with a number for each text, inside the range of the training data."""
        outputs, known, _ = self._outputs(texts)
        self._warn_of_unknown(known)
        return self._numbers(outputs)

    def predictions(self, texts: Texts) -> pd.DataFrame:
        """Give each text's `prediction`, and whether any of its terms is `known`."""
        outputs, known, documents = self._outputs(texts)
        columns = {"prediction": self._numbers(outputs), "known": known}
        return pd.DataFrame(columns, documents.index.copy())

    def evaluate(self, texts: Texts, labels: Any) -> RegressionEvaluation:
        """Measure the errors on documents that the model was not trained on."""
        texts = self._kept(texts)
        outputs, _, documents = self._outputs(texts, with_meta=True)
        rows, given = labelled(documents, labels)
        guesses, names = self._numbers(outputs[rows]), documents.index[rows]
        return RegressionEvaluation.of(
            as_numbers(given), guesses, self._mean, names, texts_of(texts, rows)
        )

    @k_or_top
    def explain(self, text: Texts, *, k: int = 10) -> pd.DataFrame:
        """List the `k` terms that raise the prediction most, and those that lower it."""
        text = list(text) if isinstance(text, Iterator) else text
        data = self._one(text)
        if self._voters:
            return self.neighbours(text).drop(columns="query")
        return self._explanation(text, data, np.ones(1), k)

    @k_or_top
    def top_terms(self, k: int = 10) -> pd.DataFrame:
        """List the `k` terms that speak most for a high number, then those for a low one."""
        k = whole_number("k", k)
        scores = pd.concat([sign * self._top_terms(np.array([sign]), k) for sign in (1, -1)])
        return pd.DataFrame({"term": scores.index, "score": scores.to_numpy()})

    def _numbers(self, outputs: Array) -> Array:
        return outputs[:, 0].clip(self._lowest, self._highest)

    def _headline(self) -> str:
        return (
            f"Regressor ({visible(self._name)}) of numbers from {self._lowest:g} to "
            f"{self._highest:g}, from {counted(self._examples, 'document')}"
        )

    def _validate(self) -> None:
        require(self._lowest <= self._highest and np.isfinite(self._mean))
        super()._validate()
