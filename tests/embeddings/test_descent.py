import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from lexloom.core.compute.compiled import kernel
from lexloom.embeddings.descent import GROUP, RUNAWAY, STRIP, add_scaled, descend


@kernel
def step(weights, strips, source, sink, targets, rates):
    descend(weights, strips, source, sink, targets, rates)


@kernel
def add(weights, strips, source, sink, factor):
    add_scaled(weights, strips, source, sink, factor)


@given(st.integers(0, 999), st.integers(1, 5), st.sampled_from([0, 1]), st.floats(0.1, 1.5))
def test_a_step_follows_the_gradient(seed, strips, sink, scale):
    random, width = np.random.default_rng(seed), strips * STRIP
    table = random.normal(0, scale, (12, width)).astype(np.float32)
    rows = 2 + random.permutation(10)[:GROUP]
    rates = random.choice([0.1, -0.1, 0], STRIP).astype(np.float32)
    scores = table[rows] @ table[0]
    errors = abs(rates[:GROUP]) * ((rates[:GROUP] > 0) - expit(scores)) * (abs(scores) < RUNAWAY)
    expected = table.copy()
    expected[rows] += np.outer(errors, table[0])
    expected[sink] += errors @ table[rows]
    step(table.ravel(), strips, 0, sink * width, rows * width, rates)
    np.testing.assert_allclose(table, expected, atol=1e-3 * scale)


def test_a_repeated_target_moves_each_time():
    table = np.zeros((2, STRIP), np.float32)
    table[0] = 1
    step(table.ravel(), 1, 0, 0, np.full(GROUP, STRIP), np.full(STRIP, -1, np.float32))
    assert table[1].tolist() == [-GROUP / 2] * STRIP


def test_add_scaled():
    table = np.arange(6 * STRIP, dtype=np.float32).reshape(3, -1)
    expected = [table[0] + table[2] / 2, *table[1:].copy()]
    add(table.ravel(), 2, 4 * STRIP, 0, 0.5)
    np.testing.assert_array_equal(table, expected)
