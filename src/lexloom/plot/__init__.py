"""Pictures of lexloom's objects and tables.

Each takes `ax=` and `font=` and gives Matplotlib axes, but for `entities` and `arcs`, which give HTML.
"""

from lexloom.plot.bars import frequencies, keyness
from lexloom.plot.clouds import cloud
from lexloom.plot.grids import confusion, heatmap
from lexloom.plot.markup import arcs, entities
from lexloom.plot.opinions import aspects
from lexloom.plot.scatter import map
from lexloom.plot.trends import trend

__all__ = [
    "arcs",
    "aspects",
    "cloud",
    "confusion",
    "entities",
    "frequencies",
    "heatmap",
    "keyness",
    "map",
    "trend",
]
