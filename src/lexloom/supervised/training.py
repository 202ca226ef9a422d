"""From labelled documents to a model, and to a fair estimate of its quality."""

from typing import Any

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array
from lexloom.core.messages import progress
from lexloom.core.messages.errors import InputError, warn, warning_once
from lexloom.core.messages.options import whole_number
from lexloom.core.messages.spelling import instead, keyword
from lexloom.core.metadata.groups import find_groups
from lexloom.learn.folds import deal, numbered, strata_of
from lexloom.objects.comparable import Comparable
from lexloom.objects.corpus import Corpus
from lexloom.objects.splitting import copies_in, split_units
from lexloom.recipe.base import Recipe
from lexloom.recipe.blocks import Block, Blocks
from lexloom.recipe.encoding import EncodeTexts, embedding_once
from lexloom.supervised.classifier import Classifier
from lexloom.supervised.evaluation import Evaluation, MultiLabelEvaluation, RegressionEvaluation
from lexloom.supervised.model import texts_of
from lexloom.supervised.multilabel import MultiLabelClassifier
from lexloom.supervised.regressor import Regressor
from lexloom.supervised.trainer import Trainer, content_of

_GROUP = "\0group"


def train(
    data: Any,
    labels: Any,
    model: str = "auto",
    *,
    regression: bool = False,
    balanced: bool = False,
    vectors: Any = None,
    separator: str | None = None,
    **settings: Any,
) -> Any:
    """Learn to predict `labels`, a column's name or a sequence, and give a `Classifier`.

    `data` is texts, `Tokens`, a `TermMatrix` or `DocumentVectors`. The models are auto, nb (`alpha`),
    knn (`k`), svm and logistic (`C`). `balanced` takes all classes to be equally likely.
    With `regression` it gives a `Regressor`, by auto, ridge (`alpha`) or knn.

    `vectors` is an encoder to learn from, beside the words. On small data `auto` tries the
    pretrained vectors, unless this is False. Labels that are lists, or cells such as "price; taste",
    give a `MultiLabelClassifier`. `separator` says what parts them, and "" that nothing does.

    >>> lx.train(["red fox", "red hen", "a fox", "a hen"], [4, 2, 4, 2]).predict("the fox")
    array([4])
    """
    trainer = Trainer.checked(model, regression, balanced, vectors, separator, settings)
    trainer, data, targets, classes = trainer.examples(trainer.prepared(data), labels)
    made: Classifier | MultiLabelClassifier | Regressor = trainer.fit(data, targets, classes)
    return made


def cross_validate(
    data: Any,
    labels: Any,
    model: str = "auto",
    *,
    folds: int = 5,
    by: Any = None,
    seed: int = 0,
    regression: bool = False,
    balanced: bool = False,
    vectors: Any = None,
    separator: str | None = None,
    **settings: Any,
) -> Any:
    """Predict each document by a model that never saw it, and give the `Evaluation` of them all.

    Each fold learns everything anew, from the vocabulary to the choices of `auto`. Identical texts
    share a fold, as do the pieces of one text and the groups of `by`.
    The other arguments are those of `train`.

    >>> lx.cross_validate(lx.sample(), "subject", "svm").accuracy > 0.8
    True
    """
    trainer = Trainer.checked(model, regression, balanced, vectors, separator, settings)
    data, folds = trainer.prepared(data), whole_number("folds", folds, 2)
    if by is not None:
        data = data.with_meta(**{_GROUP: find_groups(data._documents, by).codes})
    trainer, data, targets, classes = trainer.examples(data, labels)
    copies = copies_in(data)
    strata = strata_of(targets, 0 if classes is None else len(classes))
    groups = None if by is None else numbered(data._documents.table[_GROUP].to_numpy())
    units = split_units(data, copies, strata, groups)
    if units.max() < 1:
        kind = "texts" if by is None else "groups"
        raise InputError(f"Cross-validation needs at least two different {kind}.")
    if isinstance(data, Comparable) and data._texts is None and not _learns_nothing(data):  # type: ignore[attr-defined]
        warn("These rows no longer have their texts, so all folds share one set of columns.")
    places = deal(units, strata, min(folds, units.max() + 1), whole_number("seed", seed, 0))
    guesses, confidence = np.empty_like(targets), np.ones(len(targets))
    with (
        progress.task("Cross-validating", int(places.max()) + 1) as advance,
        embedding_once(),
        warning_once(),
    ):
        for fold in np.unique(places):
            held = np.flatnonzero(places == fold)
            rest = np.flatnonzero(~np.isin(copies, copies[held]))
            guesses[held], confidence[held] = _guess(trainer, data, targets, classes, rest, held)
            advance(1)
    names, texts = data._index(), texts_of(data, np.arange(len(data)))
    if classes is None:
        return RegressionEvaluation.of(targets, guesses, float(targets.mean()), names, texts)
    if targets.ndim == 2:
        return MultiLabelEvaluation.of(
            classes, targets, guesses, confidence, int(targets.sum(axis=0).argmax()), names, texts
        )
    commonest = int(np.bincount(targets).argmax())
    return Evaluation.of(classes, targets, guesses, confidence, commonest, names, texts)


def _learns_nothing(data: Comparable) -> bool:
    return data.recipe.find(EncodeTexts) is not None


def _guess(
    trainer: Trainer, data: Any, targets: Array, classes: pd.Index | None, rest: Array, held: Array
) -> tuple[Any, Any]:
    """Learn from the `rest`, and give the predictions for the `held` rows and their confidence."""
    if not len(rest):
        raise InputError(
            "Every text outside one fold has a copy in it. Leave out "
            + instead("by=", keyword("group"))
            + "."
        )
    own, present = targets[rest], None
    if own.ndim == 2:
        present = np.arange(own.shape[1])
    elif classes is not None:
        present, own = np.unique(own, return_inverse=True)
        if len(present) == 1:
            return present[0], 1.0
    kinds = None if present is None else pd.Index(present)
    learned, tested = data._take(rest), data._take(held)
    if isinstance(data, Corpus):
        model = trainer.fit(learned, own, kinds)
        features = model._features(tested)[0]
    elif data._texts is None or _learns_nothing(data):
        block = trainer.block_of(learned)
        steps = block.steps + ((block.weighting.fit(learned._counts),) if block.weighting else ())
        fitted = [(Block(block.name, Recipe(steps)), content_of(learned))]
        model, features = trainer.fit_features(fitted, learned, own, kinds), [content_of(tested)]
    else:
        blocks = Blocks((trainer.block_of(data),))
        model = trainer.fit_features(
            blocks.fit(blocks.started(learned._texts)), learned, own, kinds
        )
        features = model._blocks.apply(blocks.started(tested._texts))
    outputs = model._outputs_of(features)[0]
    if present is None:
        return model._numbers(outputs), 1.0
    chances = model._chances(outputs)
    guesses = model._marks(chances) if own.ndim == 2 else present[chances.argmax(axis=1)]
    return guesses, model._confidence(chances)
