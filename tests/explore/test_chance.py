import numpy as np
from scipy import stats

from lexloom.explore.chance import LEVEL, excesses, least_beyond_chance, least_beyond_shuffles


def test_the_rule_is_benjamini_and_hochbergs():
    scores = np.append(np.random.default_rng(0).chisquare(1, 500), np.linspace(6, 30, 40))
    passes = stats.false_discovery_control(stats.norm.sf(scores**0.5)) <= LEVEL
    assert least_beyond_chance(scores[scores > 3], len(scores)) == scores[passes].min()
    assert least_beyond_chance(np.array([9.0]), 1000) == np.inf


def test_a_score_must_be_clear_of_those_of_shuffles():
    assert least_beyond_shuffles(np.array([50.0, 21, 5]), [np.array([20.0]), np.array([9.0])]) == 50


def test_only_a_group_that_is_higher_has_an_excess():
    groups = np.arange(600) % 3
    values = np.random.default_rng(0).random((600, 2)) < np.outer(groups == 1, [0, 0.3]) + 0.2
    assert np.argwhere(excesses(values.astype(float), groups)).tolist() == [[1, 1]]
