"""Finding the rows that are like earlier ones by a prefix filter, without trying every pair.

With columns in order from rare to common, a row's prefix is so many of its first ones that two
rows which reach the threshold must meet there. Lists of the rare columns then find the candidates.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np

from lexloom.core.compute.arrays import Array, check_memory, lengths_of, offsets_of
from lexloom.core.compute.compiled import helper
from lexloom.core.compute.threads import run_parts
from lexloom.core.messages import progress
from lexloom.core.messages.errors import InputError
from lexloom.core.messages.options import number
from lexloom.core.messages.spelling import instead, keyword
from lexloom.core.sparse.csr import Rows, stack_rows
from lexloom.core.text.numbering import renumber
from lexloom.core.text.phrases import places_of

ROUNDING = 1e-12
"""A score this close below the threshold reaches it."""

_ROWS_AT_ONCE = 2048
_MOST_BLOCKS = 48  # Each needs scratch for all rows.
_SAMPLE = 256
_FLUKES = 8  # So many of the sample may have hit a small group by chance.
_BYTES_A_PAIR = 96


class Duplicates(Protocol):
    """Documents with a measure of likeness and a threshold."""

    def pairs(self) -> Rows:
        """Give each document's earlier ones that reach the threshold, with the scores."""

    def leaders(self) -> Array:
        """Give each document's group, as the position of the one that is kept.

        In order, a document joins the first kept one that it is like, or else is kept itself.
        """


class Lists(NamedTuple):
    """For each column, the rows that have it in their prefix, in order, with their values."""

    starts: Array
    ends: Array
    rows: Array
    values: Array


class Found(NamedTuple):
    """Where a kernel writes each row's partners, their scores, and where each row's end."""

    partners: Array
    scores: Array
    ends: Array


class PrefixJoin:
    """`Duplicates` among sparse rows. A subclass knows one measure's prefixes and checks."""

    prefixes: Rows

    def pairs(self) -> Rows:
        count, budget = len(self.prefixes), PairBudget()
        by_column = self.prefixes.transposed()
        lists = Lists(
            by_column.offsets[:-1], by_column.offsets[1:], by_column.columns, by_column.values
        )
        if count > _ROWS_AT_ONCE:  # Spare a hopeless search its minutes and gigabytes.
            sample = self._parts(
                np.random.default_rng(0).integers(count, size=_SAMPLE), lists, False
            )
            sizes = np.sort(np.concatenate([lengths_of(part.offsets) for part in sample]))
            PairBudget().spend(int(sizes[:-_FLUKES].sum()) * count // _SAMPLE)

        def find(rows: Array) -> Rows:
            parts = []
            for part in self._parts(rows, lists, False):
                parts.append(part)
                budget.spend(len(part.values))
            advance(len(rows))
            return stack_rows(parts)

        with progress.task("Finding duplicates", count) as advance:
            return stack_rows(run_parts(find, self._blocks()))

    def leaders(self) -> Array:
        # Only the rows that are kept enter the lists, so a large group costs no more than its size.
        starts = offsets_of(self.prefixes.column_sizes())
        room = np.empty(starts[-1], np.int32), np.empty(starts[-1])
        lists = Lists(starts[:-1], starts[:-1].copy(), *room)
        parts: list[Rows] = []
        with progress.task("Finding duplicates", len(self.prefixes)) as advance:
            for rows in self._blocks():
                parts.extend(self._parts(rows, lists, True))
                advance(len(rows))
        found, leaders = stack_rows(parts), np.arange(len(self.prefixes))
        leaders[lengths_of(found.offsets) > 0] = found.columns
        return leaders

    def _search(self, rows: Array, lists: Lists, is_grouping: bool, found: Found) -> int:
        """Find the partners of `rows`, and give the number done before `found` might overflow.

        When grouping, find only the first partner, and enter a row that has none in the lists.
        """
        raise NotImplementedError

    def _blocks(self) -> list[Array]:
        count = len(self.prefixes)
        return np.array_split(np.arange(count), min(count // _ROWS_AT_ONCE + 1, _MOST_BLOCKS))

    def _parts(self, rows: Array, lists: Lists, is_grouping: bool) -> Iterator[Rows]:
        room = len(rows) + (1 if is_grouping else 4 * len(self.prefixes) + (1 << 16))
        while True:
            found = Found(
                np.empty(room, np.int32), np.empty(room), np.zeros(len(rows) + 1, np.int64)
            )
            done = self._search(rows, lists, is_grouping, found)
            size = found.ends[done]
            scores, partners = found.scores[:size].copy(), found.partners[:size].copy()
            yield Rows(scores, partners, found.ends[: done + 1], len(self.prefixes))
            if not len(rows := rows[done:]):
                return


class PairBudget:
    """Counts the pairs that all threads have found, and stops before memory runs out."""

    def __init__(self) -> None:
        self._sizes: list[int] = []

    def spend(self, pairs: int) -> None:
        """Note more pairs."""
        self._sizes.append(pairs)
        total = sum(self._sizes)
        remedy = instead(
            "Use duplicate_groups() or drop_duplicates(), which list no pairs.",
            "Use " + keyword("unique") + ", which lists no pairs.",
        )
        check_memory(_BYTES_A_PAIR * total, f"Listing some {total:,} pairs", remedy)


def checked_threshold(threshold: Any, meaning: str) -> float:
    """Require a threshold above 0 and up to 1."""
    if not number("threshold", threshold, 0, 1, f"It is {meaning}."):
        raise InputError("threshold must be above 0, since every pair reaches 0.")
    return float(threshold)


def rarest_first(rows: Rows) -> Rows:
    """Number the columns from the rarest to the commonest, and sort each row."""
    ranks = places_of(rows.column_sizes().argsort(kind="stable"), rows.width)
    ranked = Rows(rows.values.copy(), np.empty_like(rows.columns), rows.offsets, rows.width)
    renumber(rows.columns, ranks, ranked.columns)
    ranked.sort_in_place()
    return ranked


@helper
def enter(row: int, columns: Array, values: Array, lists: Lists) -> None:
    """Add a row's prefix to the lists."""
    for index in range(len(columns)):
        place = lists.ends[columns[index]]
        lists.rows[place], lists.values[place] = row, values[index]
        lists.ends[columns[index]] += 1
