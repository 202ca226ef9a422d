"""Learning from held-out scores how to mix models, and how far to trust them."""

from dataclasses import dataclass

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.savable import Savable, require

# Priors, each worth a few examples. They decide only where there are hardly any.
_USUAL_SHARPNESS = 1.5
_SHARPNESS_PULL = 0.25
_EQUALITY_PULL = 16.0
_BIAS_PULL = 2.0
_FEWEST_FOR_BIASES = 30
_LEAST_SHARE = 0.08


@dataclass(frozen=True)
class Calibration(Savable, saved_as="Calibration"):
    """Turns scores into probabilities without changing their order."""

    scale: float = 1.0
    damping: float = 0.0
    """The power of their own size by which scores are divided. Naive Bayes' grow with length."""

    def logits(self, scores: Array) -> Array:
        """Give log probabilities, but for a constant a row. Rows of `scores` add up to zero."""
        if not self.damping:
            return scores * self.scale
        sizes = np.sqrt(np.square(scores).mean(axis=1, keepdims=True)) + 1e-12
        return scores * (self.scale / sizes**self.damping)

    def _validate(self) -> None:
        require(0 < self.scale < np.inf and 0 <= self.damping <= 1)


def softmax(logits: Array) -> Array:
    """Give each row's probabilities."""
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def sigmoid(logits: Array) -> Array:
    """Give each cell's probability, on its own."""
    return 0.5 + 0.5 * np.tanh(logits / 2)


def calibrate(scores: Array, labels: Array) -> Calibration:
    """Find the calibration under which held-out labels are likeliest."""
    from scipy.optimize import minimize

    if not len(labels) or not scores.any():
        return Calibration()
    spread, wanted = float(scores.std()), _smoothed(labels, scores.shape[1])
    scores = scores / spread
    log_sizes = np.log(np.sqrt(np.square(scores).mean(axis=1)) + 1e-12)

    def loss(point: Array) -> tuple[float, Array]:
        logits = scores * np.exp(point[0] - point[1] * log_sizes)[:, np.newaxis]
        value, slopes = _log_loss(logits, wanted)
        along = (slopes * logits).sum(axis=1)
        away = point - (np.log(_USUAL_SHARPNESS), 0)
        return value + float(away @ away), np.array(
            [along.sum(), -(along * log_sizes).sum()]
        ) + 2 * away

    best = minimize(loss, np.zeros(2), jac=True, bounds=[(-7, 7), (0, 0.9)]).x
    return Calibration(float(np.exp(best[0]) * spread ** (best[1] - 1)), float(best[1]))


def blend(scores: Array, labels: Array, priors: Array) -> tuple[Array, Array]:
    """Give a factor for each model, and a bias for each class, that make their sum a logit.

    `scores` is models by documents by classes. `priors` are the models' shares until the labels
    show otherwise. A model that adds little gets exactly 0.
    """
    classes = scores.shape[2]
    if not len(labels):
        return (is_best := priors == priors.max()) / is_best.sum(), np.zeros(classes)
    spreads = scores.std(axis=(1, 2))
    # Scores that never vary, as for texts that share no term, say nothing of their own scale.
    spreads[spreads < 1e-6] = 1
    standard = scores / spreads[:, np.newaxis, np.newaxis]
    factors, biases = _blend(standard, labels, priors / priors.sum())
    used = factors / factors.sum() >= _LEAST_SHARE * np.minimum(priors / priors.mean(), 1)
    if not used.all():
        factors[~used] = 0
        factors[used], biases = _blend(standard[used], labels, priors[used] / priors[used].sum())
    return factors / spreads, biases


def best_cutoff(logits: Array, labels: Array) -> float:
    """Give the probability from which labels are best given, by their micro-F1 on held-out texts."""
    cutoffs = np.linspace(0.5, 0.1, 17)
    chances = sigmoid(logits)
    right, given = (
        np.count_nonzero(it.reshape(-1, 1) >= cutoffs, axis=0) for it in (chances[labels], chances)
    )
    scores = 2 * right / np.maximum(given + labels.sum(), 1)
    # Where few texts cannot tell, the cutoff is half of the best F1 (Lipton and others, 2014).
    doubt = 0.5 / np.sqrt(max(labels.sum(), 1))
    near = cutoffs[scores >= scores.max() - doubt]
    return float(near[np.abs(near - scores.max() / 2).argmin()].round(3)) if len(labels) else 0.5


def blend_numbers(scores: Array, targets: Array) -> tuple[Array, Array]:
    """Do as `blend` for regression, where `scores` is models by documents."""
    from scipy.optimize import nnls

    models, equal = len(scores), np.full(len(scores), 1 / len(scores))
    if len(targets) < _FEWEST_FOR_BIASES or not targets.std():
        return equal, np.zeros(1)
    means, pull = scores.mean(axis=1), targets.std()
    factors = nnls(
        np.vstack([scores.T - means, pull * np.eye(models)]),
        np.concatenate([targets - targets.mean(), pull * equal]),
    )[0]
    factors = factors if factors.any() else equal / 1000
    return factors, np.array([targets.mean() - factors @ means])


def _blend(scores: Array, labels: Array, priors: Array) -> tuple[Array, Array]:
    from scipy.optimize import minimize

    models, documents, classes = scores.shape
    wanted = _smoothed(labels, classes)
    log_loss = _log_loss if labels.ndim == 1 else _log_loss_of_each

    def loss(point: Array) -> tuple[float, Array]:
        factors, biases = point[:models], point[models:]
        value, slopes = log_loss(np.einsum("m,mdc->dc", factors, scores) + biases, wanted)
        uneven, excess = factors - priors * factors.sum(), factors.sum() - _USUAL_SHARPNESS
        value += _EQUALITY_PULL * uneven @ uneven + _SHARPNESS_PULL * excess**2
        pulls = 2 * (_EQUALITY_PULL * (uneven - uneven @ priors) + _SHARPNESS_PULL * excess)
        gradient = [
            np.einsum("mdc,dc->m", scores, slopes) + pulls,
            slopes.sum(axis=0) + 2 * _BIAS_PULL * biases,
        ]
        return value + _BIAS_PULL * biases @ biases, np.concatenate(gradient)

    reach = None if documents >= _FEWEST_FOR_BIASES else 0
    bounds = [(1e-3, None)] * models + [(reach, reach)] * classes
    start = np.concatenate([_USUAL_SHARPNESS * priors, np.zeros(classes)])
    best = minimize(loss, start, jac=True, bounds=bounds, options={"ftol": 1e-6}).x
    return best[:models], best[models:]


def _smoothed(labels: Array, classes: int) -> Array:
    """Allow for one mistake more than was seen, so that a clean record gives no certainty."""
    doubt = 1 / (len(labels) + 2)
    if labels.ndim == 2:
        return np.where(labels, 1 - doubt, doubt / (classes - 1))
    wanted = np.full((len(labels), classes), doubt / (classes - 1))
    wanted[np.arange(len(labels)), labels] = 1 - doubt
    return wanted


def _log_loss(logits: Array, wanted: Array) -> tuple[float, Array]:
    """Give the cross-entropy and its slope along each logit."""
    shifted = logits - logits.max(axis=1, keepdims=True)
    odds = np.exp(shifted)
    totals = odds.sum(axis=1, keepdims=True)
    return float(np.log(totals).sum() - (wanted * shifted).sum()), odds / totals - wanted


def _log_loss_of_each(logits: Array, wanted: Array) -> tuple[float, Array]:
    """Do the same for labels that are each there or not."""
    odds = np.exp(logits.clip(max=500))
    totals = 1 + odds
    return float(np.log(totals).sum() - np.einsum("dc,dc", wanted, logits)), odds / totals - wanted
