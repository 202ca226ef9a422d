"""Estimating the classes' shares among texts from a classifier's probabilities."""

from dataclasses import dataclass

import numpy as np

from lexloom.core.compute.arrays import Array, check_memory
from lexloom.core.compute.intervals import wilson
from lexloom.learn.calibration import softmax

_DRAWS = 200
_MOST_RESAMPLED = 1000
_MOST_CELLS = 20_000_000
_ROUNDS, _SETTLED = 200, 1e-5
_CAUTION = 2.0  # Texts that are taken to be as the classifier says, which steadies a small group.
_SHARPENING, _DOUBT = 2.5, 0.5
_UNSEEN_ERRORS = 0.3  # Examples that each class is taken to have more, which look like any class.


def estimated_shares(logits: Array, sizes: Array) -> Array:
    """Give the shares under which these texts are likeliest (Saerens and others, 2002).

    The classifier learned from `sizes` examples of each class. From few, its calibration is too
    cautious and its errors are ill known, so the correction is kept smaller.
    """
    prior = sizes / sizes.sum()
    ratios = softmax((logits - np.log(prior)) * (1 + _SHARPENING / sizes.mean())) + 1e-12
    shares = plain = softmax(np.log(ratios * prior)).mean(axis=0)
    pulls = _CAUTION / len(logits) + _DOUBT / sizes
    for _ in range(_ROUNDS):
        likeliest = shares * ((1 / (ratios @ shares)) @ ratios) / len(logits)
        before, shares = shares, (likeliest + pulls * plain) / (1 + pulls)
        shares /= shares.sum()
        if np.abs(shares - before).max() < _SETTLED:
            break
    return shares


@dataclass(frozen=True)
class Confusions:
    """Draws of what a classifier's errors may be, given what it said of held-out texts."""

    inverses: Array
    """Each undoes one table of the mean probabilities that a class's texts get."""

    @classmethod
    def of(cls, chances: Array, targets: Array) -> Confusions:
        """Draw by the Bayesian bootstrap."""
        size, random = chances.shape[1], np.random.default_rng(0)
        classes = [chances[targets == place] for place in range(size)]
        means = np.array(
            [
                own.mean(axis=0) if len(own) else one
                for own, one in zip(classes, np.eye(size), strict=True)
            ]
        )
        draws = int(np.clip(_MOST_CELLS // size**2, 20, _DRAWS))
        check_memory(24 * draws * size**2, f"Shares of {size:,} classes", "Merge some classes.")
        tables = np.empty((draws, size, size))
        for place, own in enumerate(classes):
            weights = random.exponential(size=(draws, len(own)))
            unseen = random.gamma(_UNSEEN_ERRORS / size, size=(draws, size))
            unseen[:, place] += 1e-3
            totals = weights.sum(axis=1) + unseen.sum(axis=1)
            tables[:, place] = (weights @ own + unseen @ means) / totals[:, np.newaxis]
        # Noise keeps the tables invertible where classes cannot be told apart, and the intervals wide.
        return cls(np.linalg.inv(tables + random.normal(0, 1e-6, tables.shape)))

    def judged(self, chances: Array, shares: Array) -> tuple[Array, Array, Array]:
        """Give the estimated `shares` of the texts that got `chances`, with 95% intervals.

        A class that the draws say little about moves back toward its mean probability. The draws
        need no calibration. Their range is joined with the same range around the estimate, and
        with that of sampling alone.
        """
        random = np.random.default_rng(1)
        some = chances[random.permutation(len(chances))[:_MOST_RESAMPLED]]
        weights = random.dirichlet(np.ones(len(some)), len(self.inverses))
        noise = (weights @ some - some.mean(axis=0)) * np.sqrt(len(some) / len(chances))
        draws = np.einsum("dc,dck->dk", chances.mean(axis=0) + noise, self.inverses)
        # Draws far outside 0 to 1 show that these texts are not like the held-out ones.
        outside = np.median(draws - draws.clip(0, 1), axis=0)
        draws = draws.clip(min=0)
        draws /= draws.sum(axis=1, keepdims=True).clip(min=1e-12)
        low, middle, high = np.percentile(draws, [2.5, 50, 97.5], axis=0)
        doubt = ((high - low) / 4) ** 2 + outside**2 + ((shares - middle) / 2) ** 2
        plain = chances.mean(axis=0)
        expected = (
            np.minimum(plain * (1 - plain) / 2, 4 * np.minimum(plain, 1 - plain) ** 2) + 1e-12
        )
        shares = plain + (shares - plain) * expected / (expected + doubt)
        shares /= shares.sum()
        least, most = wilson(shares, len(chances))
        low = np.minimum.reduce([low, low + shares - middle, least])
        return (
            shares,
            low.clip(min=0),
            np.maximum.reduce([high, high + shares - middle, most]).clip(max=1),
        )
