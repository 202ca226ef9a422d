"""Tokens as integers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from lexloom.core.arrays import (
    Array,
    check_indices,
    check_offsets,
    check_vector,
    frozen,
    offsets_of,
    take_rows,
)
from lexloom.core.compiled import kernel, unsigned
from lexloom.core.phrases import Terms, spelled
from lexloom.core.stored import Stored, require
from lexloom.core.strings import Strings

Value = TypeVar("Value")

# Kinds of entries, beyond the plain 0.
JOINER = 1
"""A hyphen between letters. Dropping it leaves no gap."""
BLANK_LINE = 2
"""Never shown to the user: it only leaves a gap."""

# The reasons to hide an entry are bits, so that the order of the verbs does not matter.
DROPPED = 1
STOPWORD = 2


@dataclass(frozen=True, eq=False)
class Stream(Stored):
    """Every token of every document, as the number of an entry. An entry is a distinct token.

    Verbs that respell or drop tokens change only the arrays that have one value an entry.
    """

    ids: Array
    """The entry of each token."""
    offsets: Array
    """Cuts `ids` into documents."""
    forms: Terms
    """Each entry's current spelling. Several entries may share one."""
    originals: Strings | None
    """Each entry as it was typed; `None` for n-grams."""
    kinds: Array
    hidden: Array
    """Why each entry is dropped, or 0 if it is kept."""
    language: str
    lowered: bool = False
    word_counts: Array | None = None
    """For n-grams, the number of words in each document."""
    spans: Array | None = None
    """Each token's start and end in the bytes of the texts, if they were asked for."""

    unsaved = ("spans",)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def but(self, **changes: Any) -> "Stream":
        """Give a copy with some attributes changed."""
        return self._assemble(**{**self.__dict__, **changes})

    def hide(self, entries: Array, reason: int = DROPPED) -> "Stream":
        """Drop the entries where `entries` is true."""
        return self.but(hidden=self.hidden | entries * np.uint8(reason))

    def tally(self, entries: Array) -> Array:
        """Count each document's tokens of the entries where `entries` is true."""
        counts = np.empty(len(self), np.int64)
        _tally(frozen(self.ids), frozen(self.offsets), entries, counts)
        return counts

    def kept(self) -> tuple[Array, Array]:
        """Mark the tokens that are kept, and give the offsets that cut those into documents."""
        shown = self.hidden == 0
        return shown[self.ids], offsets_of(self.tally(shown))

    def to_lists(self) -> list[list[str]]:
        """Spell the kept tokens of each document."""
        return self.lists_of(spelled(self.forms).to_list())

    def lists_of(self, values: Sequence[Value]) -> list[list[Value]]:
        """List for each document its kept tokens' values, given one an entry."""
        kept, offsets = self.kept()
        flat = np.array(values, object)[self.ids[kept]]
        return [flat[start:end].tolist() for start, end in pairwise(offsets.tolist())]

    def take(self, rows: Array) -> "Stream":
        """Pick documents. The words of the others go too, so that a saved subset does not leak them."""
        positions, offsets = take_rows(self.offsets, rows)
        ids = self.ids[positions]
        used = np.zeros(len(self.forms), bool)
        used[ids] = True
        return self.with_entries(used.nonzero()[0]).but(
            ids=(used.cumsum(dtype=np.int32) - 1)[ids],
            offsets=offsets,
            word_counts=None if self.word_counts is None else self.word_counts[rows],
        )

    def with_entries(self, entries: Array) -> "Stream":
        """Pick entries. The caller then gives the ids that point to them."""
        return self.but(
            forms=self.forms.take(entries),
            originals=None if self.originals is None else self.originals.take(entries),
            kinds=self.kinds[entries],
            hidden=self.hidden[entries],
        )

    def _validate(self) -> None:
        check_vector(self.ids, np.int32)
        check_indices(self.ids, len(self.forms))
        check_offsets(self.offsets, len(self.ids))
        check_vector(self.kinds, np.uint8, len(self.forms))
        check_vector(self.hidden, np.uint8, len(self.forms))
        if self.originals is None:
            check_vector(self.word_counts, np.int64, len(self))
        else:
            require(len(self.originals) == len(self.forms) and self.word_counts is None)


@kernel
def _tally(ids: Array, offsets: Array, entries: Array, counts: Array) -> None:
    for row in range(len(counts)):
        total = 0
        for index in range(offsets[row], offsets[row + 1]):
            total += entries[unsigned(ids[unsigned(index)])]
        counts[row] = total
