"""Fitting several linear models, judging them on held-out rows, and adding them up to one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from lexloom.core.compute.arrays import Array, check_indices, check_memory, check_vector
from lexloom.core.compute.threads import run_parts
from lexloom.core.messages import progress
from lexloom.core.messages.spelling import instead, keyword
from lexloom.core.savable import Savable, require
from lexloom.core.sparse.csr import Rows
from lexloom.learn.calibration import Calibration, blend, blend_numbers, calibrate
from lexloom.learn.folds import deal_runs, strata_of
from lexloom.learn.linear import (
    SOLVERS,
    Linear,
    TrainingSet,
    as_outputs,
    class_scores,
    fit_linear,
    outputs_for,
)
from lexloom.learn.products import product, side_by_side
from lexloom.learn.voting import Voters

_FOLDS = 5
_ENOUGH_HELD_OUT = 2000
_MOST_HELD_OUT = 10_000
_MOST_LEARNED_FROM = 150_000
_FEWEST_FOR_DAMPING = 500
_MOST_SCORES = 500_000
_ENOUGH_SCORED = 1000


@dataclass(frozen=True)
class Member(Savable, saved_as="Member"):
    """One model on some blocks of features."""

    kind: str
    setting: float
    """Its C, alpha or k."""
    mix: tuple[float, ...] = (1.0,)
    """What each block's values are multiplied by. 0 leaves the block out."""
    factor: float = 1.0
    """What its scores are multiplied by. Before validation, how much is expected of it."""
    share: float = 1.0
    """Its part in the spread of the summed scores."""

    def _validate(self) -> None:
        require(self.kind in (*SOLVERS, "knn") and 0 < self.setting < np.inf and any(self.mix))
        require(np.isfinite([*self.mix, self.factor]).all())


@dataclass(frozen=True)
class Task:
    """Documents to learn from, with `targets` as in a `TrainingSet`."""

    features: Callable[[Array | None], Sequence[Rows]]
    """Gives the blocks for all documents, with nothing learned from those that it is passed."""
    targets: Array
    classes: int
    units: Array
    """A number for each document. Those that share one stay on one side of every fold."""
    copies: Array
    """A number that equal documents share. One is not scored while its copy is learned from."""
    is_dense: bool

    @property
    def outputs(self) -> int:
        """The number of scores that a model computes for a document."""
        return self.classes if self.targets.ndim == 2 else outputs_for(self.classes)

    def scores_of(self, outputs: Array) -> Array:
        """Give a score for each class or label, or the number."""
        return class_scores(outputs) if self.classes and self.targets.ndim == 1 else outputs

    def validation_folds(self) -> Iterator[tuple[Array, Array]]:
        """Yield rows to learn from and rows to hold out, until enough have been held out."""
        strata = strata_of(self.targets, self.classes)
        folds, total = deal_runs(self.units, strata, max(_FOLDS, len(strata) // _MOST_HELD_OUT)), 0
        for fold in range(folds.max() + 1):
            is_held = folds == fold
            # A class that would be left without an example stays on the side that is learned from.
            is_held &= np.isin(strata, strata[~is_held])
            is_held &= ~np.isin(self.units, self.units[~is_held])
            held = np.flatnonzero(is_held & ~np.isin(self.copies, self.copies[~is_held]))
            if len(held):
                total += len(held)
                yield _thinned(np.flatnonzero(~is_held), strata), held
            if total >= _ENOUGH_HELD_OUT:
                return

    def voters(self, rows: Rows, chosen: Array, k: float) -> Voters:
        """Keep the chosen rows for a nearest-neighbour model."""
        return Voters(rows.take(chosen), self.targets[chosen], self.classes, int(k), self.is_dense)


@dataclass(frozen=True, eq=False)
class HeldOut(Savable, saved_as="HeldOut"):
    """What a classifier said of training documents that it had not seen: the measure of its errors."""

    logits: Array
    targets: Array

    def _validate(self) -> None:
        require(self.logits.ndim == 2 and np.isfinite(self.logits).all())
        if self.targets.dtype == bool:
            require(self.targets.shape == self.logits.shape)
        else:
            check_vector(self.targets, np.int64, len(self.logits))
            check_indices(self.targets, self.logits.shape[1])


@dataclass(frozen=True)
class Validation:
    """What held-out documents showed."""

    members: list[Member]
    marks: list[float]
    """Each member's accuracy, or for numbers the root of its mean squared error."""
    biases: Array
    """What to add to the members' sum."""
    calibration: Calibration
    held_out: HeldOut | None = None


def held_out_scores(task: Task, members: Sequence[Member]) -> tuple[Array, Array]:
    """Give scores (members by documents by classes) from fits that never saw them, and the targets."""
    folds, width = list(task.validation_folds()), task.classes or 1
    scores, targets = [np.empty((len(members), 0, width))], [task.targets[:0]]
    with progress.task("Validating", len(folds) * len(members)) as advance:
        for chosen, held in folds:
            scored = held[:: max(len(held) // max(_MOST_SCORES // width, _ENOUGH_SCORED), 1)]
            score = partial(_held_out_scores, task, task.features(held), chosen, scored, advance)
            scores.append(np.stack(run_parts(score, members)))
            targets.append(task.targets[scored])
    return np.concatenate(scores, axis=1), np.concatenate(targets)


def weigh_members(task: Task, members: Sequence[Member], keep_shares: bool) -> Validation:
    """Find each member's factor, or with `keep_shares` only their common scale."""
    scores, targets = held_out_scores(task, members)
    given = np.array([member.factor for member in members])
    candidates = np.einsum("m,mdc->dc", given, scores)[np.newaxis] if keep_shares else scores
    if not task.classes:
        factors, biases = blend_numbers(candidates[:, :, 0], targets)
        errors = np.square(scores[:, :, 0] - targets)
    else:
        factors, biases = blend(candidates, targets, np.ones(1) if keep_shares else given)
        best = scores.argmax(axis=2)
        errors = best == targets if targets.ndim == 1 else targets[np.arange(len(targets)), best]
    factors = factors * given if keep_shares else factors
    spreads, marks = factors, np.full(len(members), np.nan)
    if len(targets):
        spreads = factors * (scores.std(axis=(1, 2)) + 1e-12)
        marks = errors.mean(axis=1) ** (1 if task.classes else 0.5)
    weighed = [
        replace(member, factor=float(factor), share=float(spread / spreads.sum()))
        for member, factor, spread in zip(members, factors, spreads, strict=True)
    ]
    if not task.classes:
        return Validation(weighed, marks.tolist(), biases, Calibration())
    summed, calibration = np.einsum("m,mdc->dc", factors, scores) + biases, Calibration()
    if targets.ndim == 1:
        summed, biases = summed - biases.mean(), as_outputs(biases)
        if len(targets) >= _FEWEST_FOR_DAMPING:
            calibration = calibrate(summed, targets)
    held_out = HeldOut(calibration.logits(summed).astype(np.float32), targets)
    return Validation(weighed, marks.tolist(), biases, calibration, held_out)


def calibrate_member(task: Task, member: Member) -> Validation:
    """Calibrate one model, and leave its answers as they are."""
    calibration, held_out = Calibration(), None
    if task.classes:
        (scores,), targets = held_out_scores(task, [member])
        calibration = calibrate(scores, targets)
        held_out = HeldOut(calibration.logits(scores).astype(np.float32), targets)
    return Validation([member], [np.nan], np.zeros(task.outputs), calibration, held_out)


def fit_members(
    task: Task, members: Sequence[Member], stops_early: bool
) -> tuple[list[Array], Array]:
    """Fit on all documents. Give the summed weights of each block, and the summed biases."""
    blocks, everything = task.features(None), np.arange(len(task.targets))
    outputs = task.outputs
    with progress.task("Training", len(members)) as advance:

        def fit(member: Member) -> Linear:
            fitted = _fit(task, member, side_by_side(blocks, member.mix), everything, stops_early)
            advance(1)
            return fitted

        fits = run_parts(fit, members)
    weights = [np.zeros((block.width, outputs), np.float32) for block in blocks]
    biases = np.zeros(outputs)
    for member, (table, bias) in zip(members, fits, strict=True):
        biases += member.factor * bias
        for total, mix in zip(weights, member.mix, strict=True):
            if mix:
                own, table = table[: len(total)], table[len(total) :]
                own *= np.float32(member.factor * mix)
                total += own
    return weights, biases


def _thinned(chosen: Array, strata: Array) -> Array:
    """Keep a random part of very many rows, with all strata in it."""
    if len(chosen) <= _MOST_LEARNED_FROM:
        return chosen
    is_kept = np.random.default_rng(0).random(len(chosen)) < _MOST_LEARNED_FROM / len(chosen)
    is_kept[np.unique(strata[chosen], return_index=True)[1]] = True
    return chosen[is_kept]


def _held_out_scores(
    task: Task,
    blocks: Sequence[Rows],
    chosen: Array,
    held: Array,
    advance: progress.Advance,
    member: Member,
) -> Array:
    if member.kind == "knn":
        outputs = task.voters(blocks[0], chosen, member.setting).outputs(blocks[0].take(held))
    else:
        rows = side_by_side(blocks, member.mix)
        weights, biases = _fit(task, member, rows, chosen, stops_early=True)
        outputs = product(rows, weights, held) + biases
    advance(1)
    return task.scores_of(outputs)


def _fit(task: Task, member: Member, rows: Rows, chosen: Array, stops_early: bool) -> Linear:
    check_memory(
        16 * (rows.width + len(rows)) * max(task.classes, 1),
        f"A model of {task.classes:,} classes and {rows.width:,} terms",
        "Check the label column, or keep fewer terms with "
        + instead("count(max_terms=...)", keyword("max_terms"))
        + ".",
    )
    examples = TrainingSet(rows, chosen, task.targets[chosen], task.classes, stops_early)
    return fit_linear(member.kind, examples, member.setting)
