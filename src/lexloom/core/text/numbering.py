"""Numbering tokens on several threads, with the ids that one thread would have given."""

from collections.abc import Sequence

import numpy as np

from lexloom.core.compute.arrays import Array, enlarged, frozen
from lexloom.core.compute.compiled import kernel, unsigned
from lexloom.core.compute.threads import run_parts, split_range
from lexloom.core.text.vocabulary import Vocabulary


class Numbering:
    """One thread's tokens so far, as ids in a vocabulary of its own."""

    def __init__(self, expected_entries: int, expected_tokens: int) -> None:
        self.vocabulary = Vocabulary(expected_entries)
        # A generous guess is cheap: memory that is never written to is never really taken.
        self.ids = np.empty(expected_tokens, np.int32)
        self.size = 0

    def add(self, data: Array, edges: Array, kinds: Array) -> None:
        """Append the tokens that `edges` marks in `data`."""
        self.vocabulary.number_spans(data, edges, kinds, self._extend(len(kinds)))

    def absorb(self, others: Sequence[Numbering]) -> tuple[Vocabulary, Array]:
        """Append the tokens of the other threads, and give the vocabulary and all the ids."""
        out = self._extend(sum(other.size for other in others))
        for other in others:
            mapping = self.vocabulary.add(other.vocabulary.strings, other.vocabulary.kinds)
            renumber(other.ids[: other.size], mapping, out[: other.size])
            out = out[other.size :]
        return self.vocabulary, self.ids[: self.size]

    def _extend(self, more: int) -> Array:
        start, self.size = self.size, self.size + more
        if self.size > len(self.ids):
            self.ids = enlarged(self.ids[:start], self.size + start)
        return self.ids[start : self.size]


def renumber(ids: Array, mapping: Array, out: Array) -> None:
    """Write `mapping[ids]` to `out`. NumPy would first copy the ids to 64 bits."""
    ids, mapping = frozen(ids), frozen(mapping)
    run_parts(lambda part: _renumber(ids[part], mapping, out[part]), split_range(len(ids)))


@kernel
def _renumber(ids: Array, mapping: Array, out: Array) -> None:
    for index in range(len(ids)):
        out[index] = mapping[unsigned(ids[index])]
