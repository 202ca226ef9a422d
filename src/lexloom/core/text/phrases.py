"""N-grams as tuples of word ids, which are spelled only when someone needs to read them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.text.sorting import sort_order
from lexloom.core.text.strings import Strings
from lexloom.core.text.vocabulary import Vocabulary

WORD_ID = np.dtype(">i4")
"""Most significant byte first, so that tuples sort by their bytes as their spellings would."""


@dataclass(frozen=True, eq=False)
class Phrases:
    """Distinct sequences of `words`, which are sorted and hold no space or control character."""

    words: Strings
    pool: Strings
    """The bytes of the word ids of these phrases, and maybe of others."""
    picks: Array | None = None
    """Where in `pool` each phrase is. Most picked phrases are never read, so they are not copied."""

    def __len__(self) -> int:
        return len(self.pool if self.picks is None else self.picks)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the spelling alone, since the pool holds phrases that were left out."""
        return self.spelling.__reduce__()

    def take(self, indices: Array) -> Phrases:
        """Pick phrases by position."""
        return Phrases(
            self.words, self.pool, indices if self.picks is None else self.picks[indices]
        )

    def tuples(self) -> Strings:
        """Give the bytes of each phrase's word ids."""
        return self.pool if self.picks is None else self.pool.take(self.picks)

    @cached_property
    def spelling(self) -> Strings:
        """Each phrase's words, joined by a space."""
        tuples = self.tuples()
        return self.words.join(tuples.data.view(WORD_ID), tuples.offsets >> 2, " ")


Terms = Strings | Phrases


def spelled(terms: Terms) -> Strings:
    """Give terms as strings."""
    return terms.spelling if isinstance(terms, Phrases) else terms


def term_order(terms: Terms) -> Array:
    """Give the positions of distinct terms in sorted order."""
    return sort_order(terms.tuples() if isinstance(terms, Phrases) else terms)


def subset(terms: Terms, wanted: Array) -> tuple[Terms, Array]:
    """Give the terms where `wanted` is true, and their positions."""
    chosen = wanted.nonzero()[0]
    return terms if len(chosen) == len(terms) else terms.take(chosen), chosen


def places_of(chosen: Array, size: int) -> Array:
    """Give each of `size` positions its place in `chosen`, or -1."""
    places = np.full(size, -1, np.int32)
    places[chosen] = np.arange(len(chosen), dtype=np.int32)
    return places


def distinct(forms: Terms, wanted: Array, *, ordered: bool = False) -> tuple[Terms, Array]:
    """Give the distinct forms where `wanted` is true, and each form's place among them or -1."""
    terms, chosen = subset(forms, wanted)
    if isinstance(terms, Strings):
        vocabulary, ids = Vocabulary.of(terms)
        terms = vocabulary.strings
    else:
        ids = np.arange(len(terms), dtype=np.int32)
    if ordered:
        order = term_order(terms)
        terms, ids = terms.take(order), places_of(order, len(order))[ids]
    if len(chosen) == len(forms):
        return terms, ids
    places = np.full(len(forms), -1, np.int32)
    places[chosen] = ids
    return terms, places
