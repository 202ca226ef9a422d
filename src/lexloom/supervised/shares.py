"""The table of a classifier's shares."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.intervals import wilson
from lexloom.core.messages.errors import InputError, warn
from lexloom.core.messages.spelling import option
from lexloom.core.messages.wording import counted
from lexloom.core.metadata.groups import Groups
from lexloom.learn.calibration import softmax
from lexloom.learn.committee import HeldOut
from lexloom.learn.prevalence import Confusions, estimated_shares
from lexloom.supervised.familiarity import is_unfamiliar

_USUAL_LIMIT = 0.05
_TOO_MANY_UNFAMILIAR = 0.2


@dataclass(frozen=True)
class Estimator:
    """Estimates the shares of classes that exclude each other."""

    sizes: Array | None
    """Their examples in training. Without any, predictions can only be counted."""
    held_out: HeldOut | None

    @cached_property
    def _confusions(self) -> Confusions | None:
        held = self.held_out
        if held is None or not len(held.targets):
            return None
        return Confusions.of(softmax(held.logits.astype(np.float64)), held.targets)

    @property
    def knows_errors(self) -> bool:
        """Whether its intervals allow for the classifier's errors."""
        return self._confusions is not None

    def estimate(self, logits: Array) -> Array:
        """Give each class's share, low and high among texts."""
        if self.sizes is None:
            shares = np.bincount(logits.argmax(axis=1), minlength=logits.shape[1]) / len(logits)
        else:
            shares = estimated_shares(logits, self.sizes)
        if self._confusions is None:
            return np.column_stack([shares, *wilson(shares, len(logits))])
        return np.column_stack(self._confusions.judged(softmax(logits), shares))


@dataclass(frozen=True)
class LabelEstimator:
    """Does the same for labels that a text may have several of, each against its absence."""

    each: list[Estimator]

    @classmethod
    def of(cls, sizes: Array, examples: int, held: HeldOut) -> LabelEstimator:
        """Take each label's number of training texts, that of all, and the held-out answers."""
        columns = zip(sizes, held.logits.T, held.targets.T, strict=True)
        return cls(
            [
                Estimator(np.array([max(examples - size, 1), size]), HeldOut(_two(logits), marks))
                for size, logits, marks in columns
            ]
        )

    @property
    def knows_errors(self) -> bool:
        """Whether its intervals allow for the classifier's errors."""
        return self.each[0].knows_errors

    def estimate(self, logits: Array) -> Array:
        """Give each label's share, low and high among texts."""
        return np.array(
            [it.estimate(_two(own))[1] for it, own in zip(self.each, logits.T, strict=True)]
        )


def share_table(
    estimator: Estimator | LabelEstimator,
    classes: pd.Index,
    judged: tuple[Array, Array, Array | None],
    groups: Groups | None,
    least: float | None,
) -> pd.DataFrame:
    """Give a row for each group and label, from the texts' logits, known marks and familiarity."""
    logits, known, familiarity = judged
    if not known.any():
        raise InputError("No text has a known term, so there are no shares. Check the text column.")
    _warn_of_limits(estimator, known, familiarity if least is None else None)
    is_apart = np.broadcast_to(is_unfamiliar(familiarity, least), known.shape)
    order, offsets = groups.members() if groups else (np.arange(len(known)), [0, len(known)])
    members = [rows[known[rows]] for rows in np.split(order, offsets[1:-1])]
    labels = classes if least is None else pd.Index([*classes, None], dtype=object)
    figures = np.full((len(members), len(labels), 3), np.nan)
    for own, rows in zip(figures, members, strict=True):
        if len(familiar := rows[~is_apart[rows]]):
            own[: len(classes)] = estimator.estimate(logits[familiar])
        if least is not None and len(rows):
            _set_apart(own, len(rows) - len(familiar), len(rows), least)
    places = np.arange(len(members)).repeat(len(labels))
    table = pd.DataFrame(figures.reshape(-1, 3), columns=["share", "low", "high"])
    table.insert(0, "label", labels[np.tile(np.arange(len(labels)), len(members))])
    table["documents"] = np.array(list(map(len, members)))[places]
    return groups.before(table, places) if groups else table


def _set_apart(figures: Array, apart: int, size: int, least: float) -> None:
    """Fill the last row, and scale the others. The share `least` of familiar texts is apart too."""
    seen = np.array([apart / size, *wilson(apart / size, size)])
    figures[-1] = share, low, high = ((seen - least) / max(1 - least, 1e-9)).clip(0, 1)
    figures[:-1] = np.where(np.isnan(figures[:-1]), [0, 0, 1], figures[:-1]) * [
        1 - share,
        1 - high,
        1 - low,
    ]


def _warn_of_limits(
    estimator: Estimator | LabelEstimator, known: Array, familiarity: Array | None
) -> None:
    if not known.all():
        warn(
            f"Left out {counted(int((~known).sum()), 'text')} of {len(known):,} with no known term."
        )
    if not estimator.knows_errors:
        warn(
            "This model has no record of its own errors, so low and high allow only for sampling. "
            "Train it on several examples a class, with this release."
        )
    if familiarity is not None:
        share = (familiarity[known] < _USUAL_LIMIT).mean()
        if wilson(share, known.sum())[0] > _TOO_MANY_UNFAMILIAR:
            warn(
                f"{share:.0%} of these texts are unlike the training texts, and are counted under "
                "its labels all the same. To set them apart, pass "
                + option("min_familiarity", _USUAL_LIMIT)
                + "."
            )


def _two(logits: Array) -> Array:
    return np.column_stack([np.zeros_like(logits), logits])
