import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.svm import LinearSVC

from lexloom.core.sparse.csr import Rows
from lexloom.learn.descent import Descent

MATRIX = sparse.random(120, 40, density=0.15, format="csr", dtype=np.float32, random_state=0)
ROWS, CHOSEN = Rows.from_scipy(MATRIX), np.arange(20, 120)


def signs(classes):
    labels = np.arange(100) % classes
    return labels, np.where(labels[:, None] == np.arange(classes), 1.0, -1.0)


@pytest.mark.parametrize("classes", [2, 3, 7, 19])
def test_the_weights_are_liblinears(classes):
    labels, targets = signs(classes)
    peer = LinearSVC(C=0.7, tol=1e-8, max_iter=10_000).fit(MATRIX[CHOSEN], labels)
    targets = targets[:, -len(peer.coef_) :]
    weights, biases, converged = Descent(0.7, tolerance=1e-4).fit(ROWS, CHOSEN, targets)
    assert converged
    np.testing.assert_allclose(weights.T, peer.coef_, atol=1e-3)
    np.testing.assert_allclose(biases, peer.intercept_, atol=1e-3)


def test_scales_act_as_scaled_columns_for_each_class():
    targets = signs(5)[1]
    ratios = np.random.default_rng(0).uniform(0.1, 2, (40, 5))
    weights = Descent(1, tolerance=1e-4).fit(ROWS, CHOSEN, targets, ratios**2)[0]
    for own, ratio, target in zip(weights.T, ratios.T, targets.T, strict=True):
        peer = LinearSVC(tol=1e-8, max_iter=10_000).fit(MATRIX[CHOSEN].toarray() * ratio, target)
        np.testing.assert_allclose(own, peer.coef_[0] * ratio, atol=1e-3)


def test_a_squared_loss_is_ridge_regression():
    targets = np.random.default_rng(0).normal(size=(100, 1))
    weights, biases, _ = Descent(0.25, is_hinge=False, tolerance=1e-4).fit(ROWS, CHOSEN, targets)
    with_ones = np.c_[MATRIX[CHOSEN].toarray(), np.ones(100)]
    peer = Ridge(2, fit_intercept=False).fit(with_ones, targets[:, 0])
    np.testing.assert_allclose(np.r_[weights[:, 0], biases], peer.coef_, atol=1e-3)


def test_running_out_of_passes_is_reported():
    assert not Descent(1, passes=1).fit(ROWS, CHOSEN, signs(3)[1])[2]
