"""Word clouds.

Words are drawn as outlines by Matplotlib, which joins Arabic and Indic letters on every system and
takes each script from a font that has it.
"""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from lexloom.core.compute.arrays import Array
from lexloom.core.messages.errors import InputError
from lexloom.core.messages.options import k_or_top, whole_number
from lexloom.plot import inputs
from lexloom.plot.lettering import Font, Lettering
from lexloom.plot.sheet import COLOURS, Sheet

_MOST = 500
_SMALLEST = 0.16
_GAP = (0.16, 0.07)
_STEPS = 12_000
_INKS = (*COLOURS[:3], COLOURS[-1])


@k_or_top
def cloud(data: Any, *, top: int = 100, ax: Axes | None = None, font: Font = None) -> Axes:
    """Draw the most frequent terms, with a letter's area in proportion to the count.

    >>> [word.get_label() for word in lx.plot.cloud({"tea": 3, "black coffee": 9}).patches]
    ['black coffee', 'tea']
    """
    if whole_number("top", top) > _MOST:
        raise InputError(f"A cloud holds at most {_MOST} terms, so top cannot be {top:,}.")
    table, _ = inputs.term_counts("cloud", data)
    if len(inputs.groups_of(table)) > 1:
        raise InputError("The table holds several groups. Draw a cloud of one group's rows.")
    table = table.nlargest(top, "count")
    sheet = Sheet(ax, font, (8, 5))
    counts, words = table["count"].to_numpy(), sheet.lettering.spell(table["term"])
    sizes = np.maximum(np.sqrt(counts / counts[0]), _SMALLEST)
    outlines = [_outline(*pair, sheet.lettering) for pair in zip(words, sizes, strict=True)]
    halves = np.array([np.abs(corners).max(axis=0) for corners, _ in outlines])
    halves += np.outer(sizes, _GAP)
    centres = _packed(halves, sheet.room[0] / sheet.room[1])
    for rank, (corners, codes) in enumerate(outlines):
        path, ink = Path(corners + centres[rank], codes), _INKS[rank % len(_INKS)]
        sheet.ax.add_artist(PathPatch(path, facecolor=ink, linewidth=0, label=words[rank]))
    low, high = (centres - halves).min(axis=0), (centres + halves).max(axis=0)
    sheet.ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
    sheet.ax.set_axis_off()
    return sheet.ax


def _outline(word: str, size: float, lettering: Lettering) -> tuple[Array, Array]:
    """Give the corners of a word's outline around the origin, and Matplotlib's codes for them."""
    font = lettering.font_of(word, size)
    found = text_to_path.get_text_path(font, word, ismath=False)
    corners, codes = np.array(found[0], np.float64), np.array(found[1], np.uint8)
    if len(codes) < 2:
        return np.zeros((1, 2)), np.array([Path.MOVETO])
    is_inked = codes != Path.CLOSEPOLY
    corners -= (corners[is_inked].min(axis=0) + corners[is_inked].max(axis=0)) / 2
    corners[~is_inked] = 0
    return corners * size / text_to_path.FONT_SCALE, codes


def _packed(halves: Array, aspect: float) -> Array:
    """Put each box, given by half its width and height, on the first free spot of a spiral."""
    steps = np.arange(_STEPS)
    reach = 2 * np.sqrt(halves.prod(axis=1).sum() / aspect)
    spiral = reach * np.sqrt(steps / _STEPS) * np.exp(1j * np.pi * (3 - 5**0.5) * steps)
    across, up = spiral.real * aspect, spiral.imag
    centres = np.zeros_like(halves)
    for index in range(1, len(halves)):
        xs, ys = across, up
        for (x, y), (wide, high) in zip(centres, halves[:index] + halves[index], strict=False):
            is_free = (np.abs(xs - x) >= wide) | (np.abs(ys - y) >= high)
            xs, ys = xs[is_free], ys[is_free]
        below = (centres - halves)[:index, 1].min() - halves[index, 1]
        centres[index] = (xs[0], ys[0]) if len(xs) else (0, below)
    return centres
