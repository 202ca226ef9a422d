"""A trained classifier."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array, check_vector
from lexloom.core.messages.errors import UnknownNameError, listing, suggestion
from lexloom.core.messages.options import number, whole_number
from lexloom.core.messages.wording import counted, shorten, visible
from lexloom.core.savable import require
from lexloom.core.text.inputs import Texts
from lexloom.learn.calibration import Calibration, softmax
from lexloom.learn.linear import class_scores
from lexloom.supervised.evaluation import Evaluation
from lexloom.supervised.labels import labelled, places_among
from lexloom.supervised.model import Model, texts_of


class Classifier(Model, saved_as="Classifier"):
    """Gives texts a label. `lx.train` makes one.

    >>> model = lx.train(lx.sample(), "subject")
    >>> model.predict("Knead the dough, then bake the loaf.").tolist()
    ['baking']
    """

    _classes: pd.Index
    _sizes: Array
    """The number of training documents in each class."""
    _calibration: Calibration
    _is_balanced: bool

    @property
    def classes(self) -> list[Any]:
        """The labels that the model can give, sorted."""
        return self._classes.tolist()

    def predict(self, texts: Texts, *, min_confidence: float | None = None) -> Array:
        """Give an array with a label for each text.

        With `min_confidence`, a text gets `None` if it falls below that or has no known term.
        """
        outputs, known, _ = self._outputs(texts)
        if min_confidence is not None:
            return self._answers(self._chances(outputs), known, min_confidence)
        self._warn_of_unknown(known)
        return self._labels_of(self._logits(outputs).argmax(axis=1))

    def predictions(self, texts: Texts, *, min_confidence: float | None = None) -> pd.DataFrame:
        """Give each text's `prediction`, its `confidence`, and whether any of its terms is `known`.

        >>> lx.train(lx.sample(), "subject").predictions(["flour and yeast", "zzz"])["known"].tolist()
        [True, False]
        """
        outputs, known, documents = self._outputs(texts)
        chances = self._chances(outputs)
        answers = self._answers(chances, known, min_confidence)
        columns = {"prediction": answers, "confidence": chances.max(axis=1), "known": known}
        return pd.DataFrame(columns, documents.index.copy())

    def probabilities(self, texts: Texts) -> pd.DataFrame:
        """Give a column for each class. They are calibrated on held-out training documents."""
        outputs, _, documents = self._outputs(texts)
        return pd.DataFrame(self._chances(outputs), documents.index.copy(), self._classes.copy())

    def evaluate(self, texts: Texts, labels: Any) -> Evaluation:
        """Score the model on documents that it was not trained on.

        >>> training, test = lx.sample().split(stratify="subject")
        >>> lx.train(training, "subject").evaluate(test, "subject").accuracy > 0.8
        True
        """
        texts = self._kept(texts)
        outputs, _, documents = self._outputs(texts, with_meta=True)
        rows, given = labelled(documents, labels)
        truth, classes = places_among(self._classes, given)
        chances, commonest = self._chances(outputs[rows]), int(self._sizes.argmax())
        guesses = (chances.argmax(axis=1), chances.max(axis=1))
        names = documents.index[rows]
        return Evaluation.of(classes, truth, *guesses, commonest, names, texts_of(texts, rows))

    def explain(self, text: Texts, *, label: Any = None, k: int = 10) -> pd.DataFrame:
        """List the `k` terms that speak most for the prediction, or for `label`, and against it.

        An `effect` is measured against the best other class. A `knn` model lists its neighbours.

        >>> lx.train(lx.sample(), "subject").explain("A sticky dough")["term"][0]
        'dough'
        """
        text = list(text) if isinstance(text, Iterator) else text
        data = self._one(text)
        if self._voters:
            return self.neighbours(text).drop(columns="query")
        order = np.argsort(-self._logits(self._outputs_of(data)[0])[0], kind="stable")
        wanted = order[0] if label is None else self._place_of(label)
        contrast = np.zeros(len(order))
        contrast[wanted], contrast[order[order != wanted][0]] = 1, -1
        return self._explanation(text, data, self._on_outputs(contrast), k)

    def top_terms(self, k: int = 10) -> pd.DataFrame:
        """List the terms that speak most for each class.

        >>> list(lx.train(lx.sample(), "subject").top_terms(3))
        ['label', 'rank', 'term', 'score']
        """
        k, size = whole_number("k", k), len(self._classes)
        best = [self._top_terms(self._on_outputs(own - 1 / size), k) for own in np.eye(size)]
        places = np.arange(size).repeat([len(terms) for terms in best])
        ranks = np.concatenate([np.arange(1, len(terms) + 1) for terms in best])
        scores = pd.concat(best)
        columns = {"rank": ranks, "term": scores.index, "score": scores.to_numpy()}
        return pd.DataFrame({"label": self._classes[places], **columns})

    @property
    def _class_count(self) -> int:
        return len(self._classes)

    @cached_property
    def _labels(self) -> Array:
        return self._classes.to_numpy(None if self._classes.dtype.kind in "iufb" else object)

    def _labels_of(self, targets: Array) -> Array:
        return self._labels[targets]

    def _place_of(self, label: Any) -> int:
        if label not in self.classes:
            raise UnknownNameError(
                f"The model has no class {label!r}.{suggestion(label, self.classes)} "
                f"Its classes: {listing(self.classes)}."
            )
        return self.classes.index(label)

    def _on_outputs(self, contrast: Array) -> Array:
        """Turn factors for the classes, which add up to zero, into factors for the outputs."""
        return contrast[1:] if len(contrast) == 2 else contrast

    def _logits(self, outputs: Array) -> Array:
        logits = self._calibration.logits(class_scores(outputs))
        return logits - np.log(self._sizes) if self._is_balanced else logits

    def _chances(self, outputs: Array) -> Array:
        return softmax(self._logits(outputs))

    def _answers(self, chances: Array, known: Array, least: float | None) -> Array:
        answers = self._labels_of(chances.argmax(axis=1))
        if least is None:
            return answers
        least = number("min_confidence", least, 0, 1, "It is a probability, such as 0.8.")
        answers = answers.astype(object)
        answers[~known | (chances.max(axis=1) < least)] = None
        return answers

    def _headline(self) -> str:
        labels = listing([visible(shorten(label, 30)) for label in self.classes], 6)
        return (
            f"Classifier ({visible(self._name)}) of {len(self._classes):,} classes, "
            f"from {counted(self._examples, 'document')}: {labels}"
        )

    def _validate(self) -> None:
        require(len(self._classes) >= 2 and self._classes.is_unique)
        check_vector(self._sizes, np.int64, len(self._classes))
        require(self._sizes.min() > 0)
        super()._validate()
