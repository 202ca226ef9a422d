"""What the templates show: tables, and terms that open their context."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

Kind = Literal["name", "text", "term", "terms", "count", "bar", "decimal"]


@dataclass(frozen=True)
class Term:
    """A term, quoted from one group, one document (by position), or else the whole corpus."""

    text: str
    group: str | None = None
    document: int | None = None


@dataclass(frozen=True)
class Table:
    """Rows that a reader can sort, search and download as `name`.csv."""

    name: str
    columns: Sequence[tuple[str, Kind]]
    rows: Sequence[Sequence[Any]]

    @classmethod
    def of(cls, name: str, *columns: tuple[str, Kind, Iterable[Any] | None]) -> Table:
        """Make a table from headings, kinds and cells. A column without cells is left out."""
        given = [(head, kind, cells) for head, kind, cells in columns if cells is not None]
        rows = list(zip(*(cells for _, _, cells in given), strict=True))
        return cls(name, [(head, kind) for head, kind, _ in given], rows)

    def column(self, heading: str) -> list[Any]:
        """Give the cells under a heading."""
        place = [head for head, _ in self.columns].index(heading)
        return [row[place] for row in self.rows]


def terms_by(table: pd.DataFrame, key: str) -> dict[Hashable, list[str]]:
    """Gather a long table's terms under each value of `key`, in their order."""
    found: dict[Hashable, list[str]] = {}
    for name, term in zip(table[key], table["term"], strict=True):
        found.setdefault(name, []).append(term)
    return found
