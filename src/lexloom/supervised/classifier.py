"""A trained classifier."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array, check_vector
from lexloom.core.messages.errors import InputError, UnknownNameError, listing, suggestion
from lexloom.core.messages.options import k_or_top, number, whole_number
from lexloom.core.messages.spelling import keyword
from lexloom.core.messages.wording import counted, shorten, visible
from lexloom.core.metadata.documents import Documents
from lexloom.core.metadata.groups import find_groups
from lexloom.core.savable import require
from lexloom.core.text.inputs import Texts
from lexloom.learn.calibration import Calibration, softmax
from lexloom.learn.committee import HeldOut
from lexloom.learn.linear import class_scores
from lexloom.objects.replay import in_memory
from lexloom.objects.splitting import copies_in
from lexloom.supervised.descriptions import described
from lexloom.supervised.evaluation import Evaluation
from lexloom.supervised.familiarity import Centroids, is_unfamiliar, telling_block, varied
from lexloom.supervised.label_lists import as_lists
from lexloom.supervised.labels import labelled, places_among
from lexloom.supervised.model import Model, texts_of
from lexloom.supervised.shares import Estimator, share_table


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
    _held_out: HeldOut | None = None
    _centroids: Centroids | None = None

    @classmethod
    def from_descriptions(cls, descriptions: Any, vectors: Any = None) -> Classifier:
        """Make a classifier from no examples: a dict from each label to what it means, or just names.

        A label may have a list of texts. `vectors` is an encoder, by default the pretrained vectors.

        >>> model = lx.Classifier.from_descriptions({"money": "price, cost", "post": "parcel delivery"})
        >>> model.predict("The courier came late.").tolist()
        ['post']
        """
        return Classifier._assemble(**described(descriptions, vectors))

    @property
    def classes(self) -> list[Any]:
        """The labels that the model can give, sorted."""
        return self._classes.tolist()

    def predict(
        self,
        texts: Texts,
        *,
        min_confidence: float | None = None,
        min_familiarity: float | None = None,
    ) -> Array:
        """Give an array with a label for each text.

        With `min_confidence`, a text gets `None` if it falls below that or has no known term.
        With `min_familiarity`, such as 0.05, it does if it is further from every class than all but
        that share of the training texts.
        """
        outputs, known, familiarity, _ = self._judged(texts, min_familiarity is not None)
        if min_confidence is None and min_familiarity is None:
            self._warn_of_unknown(known)
        return self._answers(
            self._chances(outputs), known, familiarity, min_confidence, min_familiarity
        )

    def predictions(
        self,
        texts: Texts,
        *,
        min_confidence: float | None = None,
        min_familiarity: float | None = None,
    ) -> pd.DataFrame:
        """Give each text's `prediction`, its `confidence`, and whether any of its terms is `known`.

        `min_familiarity` adds its `familiarity`.

        >>> lx.train(lx.sample(), "subject").predictions(["flour and yeast", "zzz"])["known"].tolist()
        [True, False]
        """
        outputs, known, familiarity, documents = self._judged(texts, min_familiarity is not None)
        chances = self._chances(outputs)
        answers = self._answers(chances, known, familiarity, min_confidence, min_familiarity)
        columns = {"prediction": answers, "confidence": self._confidence(chances), "known": known}
        more = {} if familiarity is None else {"familiarity": familiarity}
        return pd.DataFrame(columns | more, documents.index.copy())

    def shares(
        self,
        texts: Texts,
        by: Any = None,
        *,
        period: str | None = None,
        min_familiarity: float | None = None,
    ) -> pd.DataFrame:
        """Estimate each label's share, in all or in each group: `label, share, low, high, documents`.

        Unlike a count of predictions, this allows for the model's errors and for another mix of
        classes than it learned from. `low` and `high` hold the truth about 95 times in 100.
        `documents` is the size of the group. `min_familiarity` sets the texts apart that are unlike
        all training texts, in a row without a label.

        >>> model = lx.train(lx.sample(), "subject")
        >>> list(model.shares(lx.sample()))
        ['label', 'share', 'low', 'high', 'documents']
        """
        wants_familiarity = min_familiarity is not None or self._centroids is not None
        outputs, known, familiarity, documents = self._judged(
            self._kept(texts), wants_familiarity, with_meta=by is not None
        )
        groups = None if by is None and period is None else find_groups(documents, by, period)
        judged = self._unbalanced(outputs), known, familiarity
        return share_table(self._estimator, self._classes, judged, groups, min_familiarity)

    @k_or_top
    def uncertain(self, texts: Texts, k: int = 10) -> pd.DataFrame:
        """List `k` texts that are best labelled next: doubtful, and unlike each other.

        The columns are `document, text, prediction, confidence`.

        >>> len(lx.train(lx.sample().head(40), "subject").uncertain(lx.sample(), 5))
        5
        """
        k, texts = whole_number("k", k), self._kept(in_memory(texts))
        data, documents = self._features(texts)
        outputs, known = self._outputs_of(data)
        chances, place = self._chances(outputs), telling_block(self._blocks.parts)
        rows = varied(
            self._doubts(chances), copies_in(texts), self._blocks.parts[place], data[place], k
        )
        own = texts_of(texts, rows)
        return pd.DataFrame(
            {
                "document": documents.index[rows],
                **({} if own is None else {"text": pd.Series(own.to_list(), dtype=str)}),
                "prediction": self._answers(chances[rows], known[rows], None, None, None),
                "confidence": self._confidence(chances[rows]),
            }
        )

    def probabilities(self, texts: Texts) -> pd.DataFrame:
        """Give a column for each class. They are calibrated on held-out training documents."""
        outputs, _, documents = self._outputs(texts)
        return pd.DataFrame(self._chances(outputs), documents.index.copy(), self._classes.copy())

    def evaluate(self, texts: Texts, labels: Any) -> Any:
        """Score the model on documents that it was not trained on.

        >>> training, test = lx.sample().split(stratify="subject")
        >>> lx.train(training, "subject").evaluate(test, "subject").accuracy > 0.8
        True
        """
        texts = self._kept(texts)
        outputs, _, documents = self._outputs(texts, with_meta=True)
        rows, given = labelled(documents, labels)
        about = (int(self._sizes.argmax()), documents.index[rows], texts_of(texts, rows))
        return self._scored(given, self._chances(outputs[rows]), *about)

    @k_or_top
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
        logits = self._logits(self._outputs_of(data)[0])[0]
        wanted = int(logits.argmax()) if label is None else self._place_of(label)
        return self._explanation(text, data, self._contrast(wanted, logits), k)

    @k_or_top
    def top_terms(self, k: int = 10) -> pd.DataFrame:
        """List the terms that speak most for each class.

        >>> list(lx.train(lx.sample(), "subject").top_terms(3))
        ['label', 'rank', 'term', 'score']
        """
        k, size = whole_number("k", k), len(self._classes)
        best = [self._top_terms(self._contrast(place), k) for place in range(size)]
        places = np.arange(size).repeat([len(terms) for terms in best])
        ranks = np.concatenate([np.arange(1, len(terms) + 1) for terms in best])
        scores = pd.concat(best)
        columns = {"rank": ranks, "term": scores.index, "score": scores.to_numpy()}
        return pd.DataFrame({"label": self._classes[places], **columns})

    def _scored(self, given: pd.Series, chances: Array, *about: Any) -> Any:
        if as_lists(given, "") is not None:
            raise InputError(
                "This model gives a text one label, and these are lists. Train it on lists."
            )
        truth, classes = places_among(self._classes, given)
        return Evaluation.of(classes, truth, chances.argmax(axis=1), chances.max(axis=1), *about)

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

    def _contrast(self, place: int, logits: Array | None = None) -> Array:
        """Give factors for the outputs that set a class against the best other, or against all."""
        size = len(self._classes)
        contrast = np.zeros(size) - (logits is None) / size
        if logits is not None:
            contrast[np.where(np.arange(size) == place, -np.inf, logits).argmax()] = -1
        contrast[place] += 1
        return contrast[1:] if size == 2 else contrast

    def _judged(
        self, texts: Texts, wants_familiarity: bool, *, with_meta: bool = False
    ) -> tuple[Array, Array, Array | None, Documents]:
        """Do as `_outputs`, and give each text's familiarity if that is wanted."""
        if not wants_familiarity:
            outputs, known, documents = self._outputs(texts, with_meta=with_meta)
            return outputs, known, None, documents
        if self._centroids is None:
            raise InputError(
                keyword("min_familiarity")
                + " compares with training texts, and this model has kept none: it is from descriptions, "
                "one example a class, or release 0.1.0."
            )
        (outputs, known, familiarity), documents = self._each(
            texts, self._with_familiarity, with_meta
        )
        return outputs, known, familiarity, documents

    def _with_familiarity(self, data: list[Any]) -> tuple[Array, ...]:
        assert self._centroids
        place = telling_block(self._blocks.parts)
        familiarity = self._centroids.familiarity(self._blocks.parts[place], data[place])
        return *self._outputs_of(data), familiarity

    @property
    def _estimator(self) -> Any:
        return Estimator(self._sizes if self._examples else None, self._held_out)

    def _unbalanced(self, outputs: Array) -> Array:
        return self._calibration.logits(class_scores(outputs))

    def _logits(self, outputs: Array) -> Array:
        logits = self._unbalanced(outputs)
        return logits - np.log(self._sizes) if self._is_balanced else logits

    def _chances(self, outputs: Array) -> Array:
        return softmax(self._logits(outputs))

    def _confidence(self, chances: Array) -> Array:
        return chances.max(axis=1)

    def _doubts(self, chances: Array) -> Array:
        """Give 1 less the lead of each text's best class over the next."""
        second, best = np.partition(chances, -2, axis=1)[:, -2:].T
        return np.asarray(1 - (best - second))

    def _answers(
        self,
        chances: Array,
        known: Array,
        familiarity: Array | None,
        min_confidence: float | None,
        min_familiarity: float | None,
    ) -> Array:
        if min_confidence is not None:
            hint = "It is a probability, such as 0.8."
            min_confidence = number("min_confidence", min_confidence, 0, 1, hint)
        elif familiarity is None:
            return self._chosen(chances, None)
        answers = self._chosen(chances, min_confidence).astype(object)
        answers[~known | is_unfamiliar(familiarity, min_familiarity)] = None
        return answers

    def _chosen(self, chances: Array, least: float | None) -> Array:
        answers = self._labels_of(chances.argmax(axis=1))
        return (
            answers
            if least is None
            else np.where(chances.max(axis=1) < least, np.array(None), answers)
        )

    def _headline(self) -> str:
        labels = listing([visible(shorten(label, 30)) for label in self.classes], 6)
        origin = (
            f"from {counted(self._examples, 'document')}" if self._examples else "from no examples"
        )
        kind = f"{type(self).__name__} ({visible(self._name)})"
        return f"{kind} of {len(self._classes):,} classes, {origin}: {labels}"

    def _validate(self) -> None:
        require(len(self._classes) >= 2 and self._classes.is_unique)
        check_vector(self._sizes, np.int64, len(self._classes))
        require(self._sizes.min() > 0)
        super()._validate()
        require(not self._held_out or self._held_out.logits.shape[1] == len(self._classes))
        block = self._blocks.parts[telling_block(self._blocks.parts)]
        require(not self._centroids or self._centroids.rows.width == block.width)
