"""N-grams as tuples of word ids, which are spelled only when someone needs to read them."""

from dataclasses import dataclass

import numpy as np

from lexloom.core.arrays import Array
from lexloom.core.sorting import sort_order
from lexloom.core.stored import lazy
from lexloom.core.strings import Strings
from lexloom.core.vocabulary import Vocabulary

WORD_ID = np.dtype(">i4")
"""Most significant byte first, so that tuples sort by their bytes as their spellings would."""


@dataclass(frozen=True, eq=False)
class Phrases:
    """Distinct sequences of `words`, which are sorted and hold no space or control character."""

    words: Strings
    tuples: Strings
    """The bytes of each phrase's word ids."""

    def __len__(self) -> int:
        return len(self.tuples)

    def take(self, indices: Array) -> "Phrases":
        """Pick phrases by position."""
        return Phrases(self.words, self.tuples.take(indices))

    @lazy
    def spelling(self) -> Strings:
        """Each phrase's words, joined by a space."""
        return self.words.join(self.tuples.data.view(WORD_ID), self.tuples.offsets >> 2, " ")


Terms = Strings | Phrases


def spelled(terms: Terms) -> Strings:
    """Give terms as strings."""
    return terms.spelling if isinstance(terms, Phrases) else terms


def distinct(forms: Terms, wanted: Array, *, ordered: bool) -> tuple[Terms, Array]:
    """Give the distinct forms where `wanted` is true, and each form's place among them or -1."""
    chosen = wanted.nonzero()[0]
    terms = forms if len(chosen) == len(forms) else forms.take(chosen)
    if isinstance(terms, Strings):
        vocabulary, ids = Vocabulary.of(terms)
        terms = vocabulary.strings
    else:
        ids = np.arange(len(terms), dtype=np.int32)
    if ordered:
        order = sort_order(terms.tuples if isinstance(terms, Phrases) else terms)
        ranks = np.empty(len(order), np.int32)
        ranks[order] = np.arange(len(order), dtype=np.int32)
        terms, ids = terms.take(order), ranks[ids]
    if len(chosen) == len(forms):
        return terms, ids
    places = np.full(len(forms), -1, np.int32)
    places[chosen] = ids
    return terms, places
