"""The geometry of the small line charts."""

from dataclasses import dataclass
from itertools import groupby
from math import ceil, floor, log10

import numpy as np
import pandas as pd

from lexloom.report.timeline import ends_of


@dataclass(frozen=True)
class Line:
    """A path in a box of 100 by 40 whose floor is zero, with what the axes say."""

    path: str
    """It breaks at a period without a value."""
    top: str
    readings: str
    """Each period's value, or nothing, with spaces between them."""
    peak: str
    peak_at: str
    first: str
    last: str


def line(values: pd.Series, unit: str = "") -> Line:
    """Draw values that are indexed by the names of all periods, the empty ones too."""
    numbers = values.to_numpy(np.float64)
    highest = float(np.nan_to_num(numbers).max())
    step = 10.0 ** floor(log10(highest or 1))
    top = step * ceil((highest or 1) / step - 1e-9)
    across = 100 * (np.arange(len(numbers)) + 0.5) / len(numbers)
    points = zip(across, 40 - 40 * numbers / top, strict=True)
    runs = (run for is_empty, run in groupby(points, lambda it: np.isnan(it[1])) if not is_empty)
    # With a round cap, the stroke of no length makes a dot of a lone period.
    path = "".join(f"M{' '.join(f'{x:.1f},{y:.1f}' for x, y in run)}h0" for run in runs)
    readings = ["" if np.isnan(number) else _rounded(number) + unit for number in numbers]
    peak = int(np.nan_to_num(numbers, nan=-1).argmax())
    times = values.index[peak], ends_of(values.index[0])[0], ends_of(values.index[-1])[-1]
    return Line(path, f"{top:,g}{unit}", " ".join(readings), readings[peak], *times)


def _rounded(number: float) -> str:
    return f"{number:,.0f}" if number >= 10 else f"{number:.2g}"
