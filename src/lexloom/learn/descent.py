"""Dual coordinate descent (Hsieh and others, 2008) for linear SVMs and ridge regression.

It minimizes liblinear's objective, but fits 16 classes, or 64 of very many, in each pass over the rows.
"""

from dataclasses import dataclass

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.compiled import kernel, prefetch, unsigned
from lexloom.core.compute.lanes import aligned_zeros
from lexloom.core.compute.threads import run_parts
from lexloom.core.sparse.csr import Rows
from lexloom.learn.strips import Lanes, add_product, add_strip, solve_strip, sum_strips

_WIDEST = 16
_WIDEST_FOR_MANY = 64
MANY_CLASSES = 256
"""Above this, each class has so many others to learn from that less work does as well."""

_NOTHING = np.empty(0, np.float32)


@dataclass(frozen=True)
class Descent:
    """The settings of a fit."""

    cost: float
    is_hinge: bool = True
    """Whether targets are 1 or -1, and going past them is free. Otherwise the loss is squared."""
    tolerance: float = 0.1
    """Stop once no row's gradient is steeper than this."""
    passes: int = 1000

    def fit(
        self, rows: Rows, chosen: Array, targets: Array, scales: Array | None = None
    ) -> tuple[Array, Array, bool]:
        """Give the weights (columns by outputs), the biases, and whether the fit converged.

        `rows` holds float32, and only the `chosen` ones count. `targets` has a row for each of
        those. `scales`, shaped like the weights, divides each weight's penalty.
        """
        outputs = targets.shape[1]
        weights = np.empty((rows.width, outputs), np.float32)
        biases, widest = np.empty(outputs), _WIDEST_FOR_MANY if outputs > MANY_CLASSES else _WIDEST

        def fit_strip(first: int) -> bool:
            part = slice(first, first + widest)
            own = None if scales is None else scales[:, part]
            weights[:, part], biases[part], done = self._fit(rows, chosen, targets[:, part], own)
            return done

        return weights, biases, all(run_parts(fit_strip, range(0, outputs, widest)))

    def _fit(
        self, rows: Rows, chosen: Array, targets: Array, scales: Array | None
    ) -> tuple[Array, Array, bool]:
        outputs = targets.shape[1]
        width = next(it for it in (1, 4, _WIDEST, _WIDEST_FOR_MANY) if it >= outputs)
        weights, biases = aligned_zeros(rows.width, width), np.zeros(width, np.float32)
        wanted, duals, curvatures = (aligned_zeros(len(chosen), width) for _ in range(3))
        wanted[:, :outputs] = targets
        factors, room, lanes = _NOTHING, np.empty(width, np.float32), (0,) * width
        if scales is not None:
            padded = aligned_zeros(rows.width, width)
            padded[:, :outputs] = scales
            factors = padded.reshape(-1)
        data = (rows.values, rows.columns, rows.offsets, chosen.astype(np.int64), factors)
        _measure(*data, curvatures, lanes)
        ridge, slopes = np.float32(0.5 / self.cost), np.empty(width, np.float32)
        curvatures += 1 + ridge
        state = (wanted, curvatures, duals, weights.reshape(-1), biases, room, slopes)
        random = np.random.default_rng(0)
        for _ in range(self.passes):
            slopes.fill(0)
            _descend(*data, random.permutation(len(chosen)), *state, ridge, self.is_hinge, lanes)
            if slopes.max() <= self.tolerance**2:
                return weights[:, :outputs], biases[:outputs], True
        return weights[:, :outputs], biases[:outputs], False


@kernel
def _measure(
    values: Array,
    columns: Array,
    offsets: Array,
    chosen: Array,
    scales: Array,
    curvatures: Array,
    lanes: Lanes,
) -> None:
    """Write each chosen row's squared length, as each output's `scales` stretch it if there are any."""
    for place in range(len(chosen)):
        start, end = offsets[chosen[place]], offsets[chosen[place] + 1]
        if len(scales):
            sum_strips(
                scales, columns[start:end], values[start:end], True, curvatures[place], lanes
            )
            continue
        total = 0.0
        for index in range(start, end):
            total += values[unsigned(index)] * values[unsigned(index)]
        for lane in range(len(lanes)):
            curvatures[place, lane] = total


@kernel
def _descend(
    values: Array,
    columns: Array,
    offsets: Array,
    chosen: Array,
    scales: Array,
    order: Array,
    targets: Array,
    curvatures: Array,
    duals: Array,
    weights: Array,
    biases: Array,
    steps: Array,
    slopes: Array,
    ridge: np.float32,
    is_hinge: bool,
    lanes: Lanes,
) -> None:
    """Solve for each row's duals in turn, and raise `slopes` to the squares of the gradients.

    A dual has its target's sign. The bias is the weight of a column of ones.
    """
    for turn, place in enumerate(order):
        # Rows come in random order, so short ones would spend their time waiting for memory.
        soon = order[min(turn + 2, len(order) - 1)]
        prefetch(values, offsets[chosen[soon]])
        prefetch(columns, offsets[chosen[soon]])
        prefetch(targets[soon], 0)
        prefetch(curvatures[soon], 0)
        prefetch(duals[soon], 0)
        start, end = offsets[chosen[place]], offsets[chosen[place] + 1]
        sum_strips(weights, columns[start:end], values[start:end], False, steps, lanes)
        has_moved = solve_strip(
            targets[place],
            curvatures[place],
            duals[place],
            biases,
            steps,
            slopes,
            ridge,
            is_hinge,
            lanes,
        )
        if has_moved and len(scales):
            for index in range(start, end):
                at = unsigned(index)
                add_product(weights, scales, columns[at], steps, values[at], lanes)
        elif has_moved:
            for index in range(start, end):
                at = unsigned(index)
                add_strip(weights, columns[at], steps, 0, values[at], lanes)
