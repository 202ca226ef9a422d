"""What a report is made of, whether it becomes a page or a workbook."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import pandas as pd

Kind = Literal[
    "name", "text", "link", "links", "count", "bar", "decimal", "share", "negative", "positive"
]
"""What a column's cells are. A link is `Evidence`, and the last three are from 0 to 1."""
Column = tuple[str, Kind, Iterable[Any] | None]
SHARES = ("share", "negative", "positive")
NUMBERS = ("count", "bar", "decimal", *SHARES)


class Quote(NamedTuple):
    """Some of a document, which `source` describes. `match` is marked."""

    source: str
    before: str
    match: str = ""
    after: str = ""


@dataclass(frozen=True)
class Term:
    """A term as it was counted, in one group, one document (by position), or else anywhere."""

    text: str
    title: str
    """Its commonest spelling there."""
    group: str | None = None
    document: int | None = None
    across_gaps: bool | str = False


@dataclass(frozen=True)
class Excerpts:
    """Quotes that bear something out. Those of a `theme` come with its points on the map."""

    title: str
    caption: str
    quotes: tuple[Quote, ...]
    theme: int | None = None


Evidence = Term | Excerpts
"""What a reader can click on."""


@dataclass(frozen=True)
class Chart:
    """How a workbook draws some columns of a table against its first."""

    kind: Literal["bar", "stacked", "line"]
    headings: Sequence[str]


@dataclass(frozen=True)
class Table:
    """Rows that a reader can sort, search and download as `name`.csv. A cell may be None."""

    name: str
    columns: Sequence[tuple[str, Kind]]
    rows: Sequence[Sequence[Any]]
    title: str = ""
    chart: Chart | None = None

    @classmethod
    def of(
        cls,
        name: str,
        *columns: Column,
        title: str = "",
        chart: Chart | None = None,
    ) -> Table:
        """Make a table from headings, kinds and cells. A column without cells is left out."""
        given = [(head, kind, cells) for head, kind, cells in columns if cells is not None]
        filled = ([None if cell != cell else cell for cell in cells] for _, _, cells in given)
        rows = list(zip(*filled, strict=True))
        return cls(name, [(head, kind) for head, kind, _ in given], rows, title, chart)

    def column(self, heading: str) -> list[Any]:
        """Give the cells under a heading."""
        place = [head for head, _ in self.columns].index(heading)
        return [row[place] for row in self.rows]


@dataclass(frozen=True)
class Finding:
    """A plain statement, in parts so that some can be clicked on."""

    label: str
    parts: Sequence[str | Evidence]

    def __str__(self) -> str:
        return "".join(part if isinstance(part, str) else part.title for part in self.parts)


@dataclass(frozen=True)
class Section:
    """A workbook shows the notes and tables. A page's `template` may show `values` too."""

    heading: str
    notes: Sequence[str]
    """Sentences that say how to read it. Empty ones are passed over."""
    tables: Sequence[Table] = ()
    findings: Sequence[Finding] = ()
    code: str = ""
    """The Python that gives the section's figures, after that of the sections before it."""
    template: str = "tables.html"
    values: Mapping[str, Any] = field(default_factory=dict)

    @property
    def anchor(self) -> str:
        return self.heading.lower().replace(" ", "-")

    @property
    def note(self) -> str:
        return " ".join(filter(None, self.notes))


class Absent(NamedTuple):
    """A section that a reader may look for, and why the data do not suit it."""

    heading: str
    reason: str


def listed(
    items: Iterable[Evidence], details: Iterable[str] = (), between: str = ", "
) -> list[str | Evidence]:
    """Give the parts of a finding that list some things, each with its detail in brackets."""
    parts: list[str | Evidence] = []
    remaining = iter(details)
    for item in items:
        detail = next(remaining, "")
        parts += [item, f" ({detail})" if detail else "", between]
    return parts[:-1]


def percent(share: float) -> str:
    """Spell a share. Only none is 0%, and only all is 100%.

    >>> from lexloom.report.views import percent
    >>> percent(0.126), percent(0.001), percent(0)
    ('13%', '<1%', '0%')
    """
    return "<1%" if 0 < share <= 0.005 else ">99%" if 0.995 <= share < 1 - 1e-9 else f"{share:.0%}"


def terms_by(table: pd.DataFrame, key: str) -> dict[Hashable, list[str]]:
    """Gather a long table's terms under each value of `key`, in their order."""
    found: dict[Hashable, list[str]] = {}
    for name, term in zip(table[key], table["term"], strict=True):
        found.setdefault(name, []).append(term)
    return found
