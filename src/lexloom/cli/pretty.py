"""A table laid out for a reader at a terminal."""

import sys
from collections.abc import Iterable
from typing import Any

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from lexloom.cli.messages import say
from lexloom.core.messages.wording import shorten, visible
from lexloom.reading.arrow_columns import flat
from lexloom.reading.values import to_series
from lexloom.reading.writing import Piece

FIRST_ROWS = 30
MOST_ROWS = 2000
"""Even on request: a longer table takes seconds to lay out, and scrolls out of reach."""


def print_table(pieces: Iterable[Piece], *, whole: bool = False) -> None:
    """Print the first rows, and say how to get the rest."""
    most, heads, total = MOST_ROWS if whole else FIRST_ROWS, [], 0
    for piece in pieces:
        heads += [_shown(piece[: most - total])] if total < most else []
        total += len(piece)
    shown = pd.concat(heads)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for name, column in shown.items():
        numeric = pd.api.types.is_numeric_dtype(column)
        table.add_column(_cell(name), justify="right" if numeric else "left", overflow="fold")
    for row in shown.itertuples(index=False, name=None):
        table.add_row(*map(_cell, row))
    Console(file=sys.stdout).print(table)
    if len(shown) < total:
        say(f"The first {len(shown):,} of {total:,} rows. For all, add -o FILE or use a pipe.")


def _shown(piece: Piece) -> pd.DataFrame:
    if isinstance(piece, pd.DataFrame):
        return piece
    columns = [to_series(flat(column.combine_chunks())) for column in piece.columns]
    return pd.concat(columns, axis=1).set_axis(piece.column_names, axis=1)


def _cell(value: Any) -> Text:
    """Wrap a value in `Text`, which Rich never reads as markup."""
    if pd.isna(value):
        return Text()
    if isinstance(value, float):
        return Text(f"{value:.4f}" if abs(value) >= 0.0001 else f"{value:.2g}")
    return Text(visible(shorten(value, 250)))
