"""Telling differences from chance, where very many are looked at."""

from collections.abc import Sequence
from math import erfc, inf, sqrt

import numpy as np

from lexloom.core.compute.arrays import Array

LEVEL = 0.01
"""How often data without any difference may seem to have one."""
_MARGIN = 1.25  # A few shuffles do not show how far chance can go.


def least_beyond_chance(scores: Array, tests: int) -> float:
    """Give the lowest G² or z² that is beyond chance, or infinity, by Benjamini and Hochberg's rule.

    `scores` are the highest of so many `tests`, each of which asks whether something is commoner.
    """
    ranked = np.sort(scores[scores > 0])[::-1]
    chances = np.array([erfc(sqrt(score / 2)) / 2 for score in ranked])
    passed = ranked[chances <= LEVEL * np.arange(1, len(ranked) + 1) / max(tests, 1)]
    return float(passed[-1]) if len(passed) else inf


def least_beyond_shuffles(scores: Array, shuffled: Sequence[Array]) -> float:
    """Do as `least_beyond_chance` by the scores of shuffled data, where no formula holds."""
    ranked, by_chance = np.sort(scores)[::-1], np.sort(np.concatenate(shuffled)) * _MARGIN
    expected = (len(by_chance) - by_chance.searchsorted(ranked)) / len(shuffled)
    passed = ranked[expected <= LEVEL * np.arange(1, len(ranked) + 1)]
    return float(passed[-1]) if len(passed) else inf


def excesses(values: Array, groups: Array) -> Array:
    """Give each group's z² for each column, where its mean is higher beyond chance, and else 0.

    `values` has a row for each document. The spread is that of a group's mean under shuffling.
    """
    total, sizes = len(values), np.bincount(groups)[:, np.newaxis]
    sums = np.zeros((len(sizes), values.shape[1]))
    np.add.at(sums, groups, values)
    spreads = values.var(axis=0) * sizes * (total - sizes) / max(total - 1, 1)
    # Half a document less, as in Yates's correction, or a few rare values would prove too much.
    above = (sums - sizes * values.mean(axis=0) - values.max(axis=0) / 2).clip(0)
    scores = above**2 / spreads.clip(1e-12)
    return np.where(scores >= least_beyond_chance(scores.ravel(), scores.size), scores, 0)
