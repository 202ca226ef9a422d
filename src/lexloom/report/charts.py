"""The geometry of the small line charts."""

from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Line:
    """Points in a box of 100 by 40 whose floor is zero, with what the axes say."""

    points: str
    peak: float
    peak_at: str
    first: str
    last: str


def line(values: pd.Series) -> Line:
    """Draw values that are indexed by periods or years."""
    index = values.index
    steps = index.astype("int64").to_numpy()
    across = 100 * (steps - steps[0]) / max(steps[-1] - steps[0], 1)
    down = 40 - 38 * values.to_numpy(np.float64) / (values.max() or 1)
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(across, down, strict=True))
    ends = (period_name(period) for period in (values.idxmax(), index[0], index[-1]))
    return Line(points, float(values.max()), *ends)


def period_name(period: object) -> str:
    """Spell a year or a period. A week is named by its first day."""
    return str(period).partition("/")[0]
