"""Axes to draw on, and the look that all plots share."""

from collections.abc import Sequence
from math import ceil
from typing import Any

from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.axis import Axis

from lexloom.core.messages.errors import InputTypeError
from lexloom.plot.lettering import Font, Lettering

# Okabe and Ito's colours, which colour-blind readers can tell apart, without the faint yellow.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#222222")
GREY = "#BBBBBB"
LABEL_SIZE = 9
_MARKERS = "os^DvPX*"


def look_of(series: int) -> dict[str, Any]:
    """Give a colour and a marker, so that colour is never the only sign. 56 pairs differ."""
    return {"color": COLOURS[series % len(COLOURS)], "marker": _MARKERS[series % len(_MARKERS)]}


def height_for(rows: int) -> float:
    """Give the inches of a figure with so many labelled rows."""
    return min(max(1.3 + 0.22 * rows, 2.4), 24)


class Sheet:
    """The user's axes or new ones, on which users' text is written as it is."""

    def __init__(self, ax: Axes | None, font: Font, size: tuple[float, float]) -> None:
        if ax is not None and not isinstance(ax, Axes):
            raise InputTypeError(f"ax must be one Matplotlib Axes, not {type(ax).__name__}.")
        self.lettering = Lettering(font)
        self.ax = pyplot.subplots(figsize=size, layout="constrained")[1] if ax is None else ax
        self.ax.spines[["top", "right"]].set_visible(False)
        self.ax.set_axisbelow(True)

    @property
    def room(self) -> tuple[float, float]:
        """The width and height of the axes, in points."""
        box = self.ax.get_position(original=True).transformed(self.ax.figure.transSubfigure)
        return box.width * 72 / self.ax.figure.dpi, box.height * 72 / self.ax.figure.dpi

    def titles(self, title: str = "", x: str = "", y: str = "") -> None:
        """Write the title and the names of the axes."""
        title, x, y = self.lettering.spell([title, x, y], 80)
        self.lettering.dress(
            [self.ax.set_title(title), self.ax.set_xlabel(x), self.ax.set_ylabel(y)]
        )

    def ticks(self, axis: Axis, names: Sequence[Any], places: Sequence[float] = ()) -> None:
        """Name the rows or columns, or as many of them as can be read. `places` must ascend."""
        places = places or range(len(names))
        is_across = axis is self.ax.xaxis
        start, end = axis.get_view_interval()
        least = abs(end - start) * LABEL_SIZE / self.room[not is_across]
        shown = spaced_out(places, least)
        labels = self.lettering.spell(names[index] for index in shown)
        axis.set_ticks([places[index] for index in shown], labels, fontsize=LABEL_SIZE)
        self.lettering.dress(axis.get_ticklabels())
        if is_across and max(map(len, labels)) * len(labels) * LABEL_SIZE > self.room[0]:
            angle, level = (45, "top") if len(labels) <= 25 else (90, "center")
            for label in axis.get_ticklabels():
                label.set(rotation=angle, rotation_mode="anchor", ha="right", va=level)

    def legend(
        self, handles: Sequence[Any], names: Sequence[Any], title: str = "", gap: float = 0.01
    ) -> None:
        """Put a legend beside the axes, where it hides nothing."""
        legend = self.ax.legend(
            handles,
            self.lettering.spell(names, 40),
            title=self.lettering.spell([title])[0],
            loc="upper left",
            bbox_to_anchor=(1 + gap, 1),
            frameon=False,
            fontsize=LABEL_SIZE,
            alignment="left",
            ncols=ceil(len(names) / 24),
        )
        self.lettering.dress([*legend.get_texts(), legend.get_title()])


def spaced_out(places: Sequence[float], least: float) -> list[int]:
    """Pick the first of some ascending places, and each that is `least` past the last one picked."""
    shown = [0]
    for index, place in enumerate(places):
        if place - places[shown[-1]] >= least:
            shown.append(index)
    return shown
