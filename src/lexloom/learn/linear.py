"""The linear models. Each gives a table of weights, columns by outputs, and a bias an output.

Two classes have one output, which speaks for the second. So has a number.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.threads import one_library_thread
from lexloom.core.messages.errors import InputError, warn
from lexloom.core.sparse.csr import Rows
from lexloom.learn.descent import MANY_CLASSES, Descent
from lexloom.learn.products import class_sums

Linear = tuple[Array, Array]

_RATIO_SMOOTHING = 4.0  # Documents that each term is taken to have more, shared among the classes.
# Held-out accuracy stops changing long before the weights do.
_EARLY_PASSES = 8
_FEWER_PASSES = 4


@dataclass(frozen=True)
class TrainingSet:
    """What to learn: the `targets` of the `chosen` rows, which are numbers if `classes` is 0.

    With several labels a text, they are a table of True and False, and each label has an output.
    """

    rows: Rows
    chosen: Array
    targets: Array
    classes: int
    stops_early: bool = False
    """Whether to stop after a few passes, short of convergence."""

    def sums(self, presence: bool = False) -> Array:
        """Add up each column by class."""
        if self.targets.ndim == 1:
            return class_sums(self.rows, self.chosen, self.targets, self.classes, presence)
        rows, labels = map(np.ascontiguousarray, self.targets.nonzero(), strict=True)
        return class_sums(self.rows, self.chosen[rows], labels, self.classes, presence)


def outputs_for(classes: int) -> int:
    """Give the number of scores that a model computes for a document."""
    return classes if classes > 2 else 1


def class_scores(outputs: Array) -> Array:
    """Give a score for each class, in rows that add up to zero."""
    if outputs.shape[1] == 1:
        return outputs * np.array([-0.5, 0.5], outputs.dtype)  # type: ignore[no-any-return]
    return outputs - outputs.mean(axis=1, keepdims=True)


def as_outputs(scores: Array) -> Array:
    """Undo `class_scores`."""
    return scores[..., 1:] - scores[..., :1] if scores.shape[-1] == 2 else scores


def naive_bayes(examples: TrainingSet, alpha: float) -> Linear:
    """Fit multinomial Naive Bayes."""
    if examples.rows.values.min(initial=0) < 0:
        raise InputError('Naive Bayes cannot use negative values. Choose "svm" or "logistic".')
    sums = examples.sums()
    sums += alpha
    sums /= _column_totals(sums)
    sizes = np.maximum(np.bincount(examples.targets, minlength=examples.classes), 1e-9)
    return _centred(np.log(sums, out=sums)), as_outputs(np.log(sizes / sizes.sum()))


def complement_bayes(examples: TrainingSet, alpha: float) -> Linear:
    """Fit Complement Naive Bayes (Rennie and others, 2003), which learns from the other classes."""
    sums = examples.sums().astype(np.float32)
    others = np.subtract(_row_totals(sums), sums, out=sums).clip(min=0, out=sums)
    others += alpha
    np.divide(_column_totals(others), others, out=others)
    return _centred(np.log(others, out=others)), np.zeros(outputs_for(examples.classes))


def svm(examples: TrainingSet, cost: float, scales: Array | None = None) -> Linear:
    """Fit each class against the rest, with a squared hinge loss."""
    is_own = examples.targets
    if is_own.ndim == 1:
        is_own = (
            is_own[:, np.newaxis] == np.arange(examples.classes)[-outputs_for(examples.classes) :]
        )
    return _descend(examples, cost, 2 * is_own.astype(np.int8) - 1, scales)


def bayes_svm(examples: TrainingSet, cost: float) -> Linear:
    """Fit an SVM on terms scaled by their Naive Bayes ratios (Wang and Manning, 2012)."""
    own = examples.sums(presence=True)
    if examples.targets.ndim == 2:
        as_one = replace(examples, targets=np.zeros(len(examples.chosen), np.int64), classes=1)
        others = as_one.sums(presence=True) - own
    elif examples.classes == 2:
        own, others = own[:, 1:].copy(), own[:, :1].copy()
    else:
        others = _row_totals(own) - own
    own += _RATIO_SMOOTHING / examples.classes
    others += _RATIO_SMOOTHING / examples.classes
    balance = _column_totals(others) / _column_totals(own)
    own /= others
    own *= balance
    return svm(examples, cost, np.square(np.log(own, out=own), out=own))


def logistic(examples: TrainingSet, cost: float) -> Linear:
    """Fit multinomial logistic regression."""
    from sklearn.linear_model import LogisticRegression

    present = np.unique(examples.targets)
    weights, biases = (
        np.zeros((examples.rows.width, examples.classes)),
        np.full(examples.classes, -20.0),
    )
    biases[present] = 0
    if len(present) > 1:
        tolerance = 1e-3 if examples.stops_early else 1e-4
        solver = LogisticRegression(solver="newton-cg", max_iter=200, tol=tolerance)
        rows = examples.rows.to_scipy()[examples.chosen].astype(np.float64)
        rows = rows.toarray() if rows.nnz == rows.shape[0] * rows.shape[1] else rows
        with one_library_thread():
            # Weighing the loss is what C does, which scikit-learn 1.10 deprecates.
            solver.fit(rows, examples.targets, np.full(len(examples.targets), cost))
        fitted = present[-len(solver.coef_) :]
        weights[:, fitted], biases[fitted] = solver.coef_.T, solver.intercept_
    return _centred(weights), as_outputs(biases)


def ridge(examples: TrainingSet, cost: float) -> Linear:
    """Fit least squares. The penalty is scikit-learn's with `alpha = 1 / (2 * cost)`."""
    mean, spread = examples.targets.mean(), examples.targets.std() or 1.0
    weights, biases = _descend(examples, cost, ((examples.targets - mean) / spread)[:, np.newaxis])
    return weights * np.float32(spread), biases * spread + mean


SOLVERS: dict[str, Callable[[TrainingSet, float], Linear]] = {
    "nb": naive_bayes,
    "complement nb": complement_bayes,
    "svm": svm,
    "nb-svm": bayes_svm,
    "logistic": logistic,
    "ridge": ridge,
}


def fit_linear(kind: str, examples: TrainingSet, setting: float) -> Linear:
    """Fit a model by its name. For several labels a text, it tells each label from its absence."""
    solve = SOLVERS[kind]
    if examples.targets.ndim == 1 or "svm" in kind:  # Those fit many labels in one pass.
        return solve(examples, setting)
    each = (replace(examples, targets=it.astype(np.int64), classes=2) for it in examples.targets.T)
    weights, biases = zip(*(solve(own, setting) for own in each), strict=True)
    return np.hstack(weights), np.concatenate(biases)


def _descend(
    examples: TrainingSet, cost: float, targets: Array, scales: Array | None = None
) -> Linear:
    early = _FEWER_PASSES if examples.classes > MANY_CLASSES else _EARLY_PASSES
    passes = early if examples.stops_early else Descent.passes
    descent = Descent(cost, is_hinge=examples.classes > 0, passes=passes)
    weights, biases, converged = descent.fit(examples.rows, examples.chosen, targets, scales)
    if not converged and not examples.stops_early:
        warn("The fit did not converge. Weigh the counts with tfidf(), or lower C.")
    return weights, biases


def _centred(weights: Array) -> Array:
    """Drop what all classes share, which changes no prediction and would cost precision."""
    if weights.shape[1] > 2:
        weights -= _row_totals(weights) / weights.shape[1]
    return as_outputs(weights).astype(np.float32, copy=False)


def _row_totals(table: Array) -> Array:
    # `sum` is several times slower along so short an axis.
    return np.einsum("ij->i", table)[:, np.newaxis]  # type: ignore[no-any-return]


def _column_totals(table: Array) -> Array:
    return np.einsum("ij->j", table, dtype=np.float64).astype(table.dtype)  # type: ignore[no-any-return]
