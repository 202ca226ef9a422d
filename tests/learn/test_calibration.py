import numpy as np
import pytest

from lexloom.learn.calibration import blend, blend_numbers, calibrate, softmax
from lexloom.learn.linear import class_scores

RANDOM = np.random.default_rng(0)
LOGITS, NOISE = (class_scores(2 * RANDOM.normal(size=(5000, 3))) for _ in range(2))
LABELS = (LOGITS + RANDOM.gumbel(size=LOGITS.shape)).argmax(axis=1)


@pytest.mark.parametrize("scale", [0.01, 300])
def test_true_probabilities_are_recovered(scale):
    chances = softmax(calibrate(scale * LOGITS, LABELS).logits(scale * LOGITS))
    assert np.abs(chances - softmax(LOGITS)).mean() < 0.01


def test_a_short_clean_record_gives_no_certainty():
    scores = np.array([[9.0, -9], [-9, 9]] * 3)
    assert 0.7 < softmax(calibrate(scores, scores.argmax(axis=1)).logits(scores)).max() < 0.95


def test_noise_gets_no_share():
    factors, _ = blend(np.stack([NOISE, LOGITS / 4]), LABELS, np.ones(2))
    assert factors.tolist() == [0, pytest.approx(4, rel=0.1)]
    factors, bias = blend_numbers(np.stack([NOISE[:, 0], LOGITS[:, 0]]), 2 * LOGITS[:, 0] + 7)
    np.testing.assert_allclose([*factors, *bias], [0, 2, 7], atol=0.01)
