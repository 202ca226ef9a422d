"""Picking the sentences that cover most of what a text is about, and that do not repeat each other."""

import numpy as np

from lexloom.core.compute.arrays import Array, frozen
from lexloom.core.compute.compiled import kernel, unsigned
from lexloom.core.compute.threads import run_parts, share_rows
from lexloom.core.sparse.csr import Rows

_SHORTEST, _LONGEST = 6, 20
"""A sentence of fewer distinct terms gains nothing by being short, and one of more loses."""
_COVERED = 0.3
"""What a term is still worth once the summary has it."""
_REPEAT = 0.7
"""A sentence is a repeat if the summary has more than this share of its terms."""
_LEAD = 0.8
"""What a text's first sentence gains. Its next ones gain ever less."""


def best_sentences(terms: Rows, documents: Array, count: int, leads: bool) -> Array:
    """Mark up to `count` of each document's sentences, which are rows of `terms`.

    With `leads`, early sentences are preferred.
    """
    is_chosen, arrays = np.zeros(len(terms.offsets) - 1, bool), (terms.columns, terms.offsets)

    def choose(rows: tuple[int, int]) -> None:
        scratch = np.zeros(terms.width), np.zeros(terms.width, bool)
        own = frozen(documents[rows[0] : rows[1] + 1])
        _choose(
            frozen(arrays[0]), frozen(arrays[1]), own, count, _LEAD * leads, *scratch, is_chosen
        )

    run_parts(choose, share_rows(terms.offsets[documents]))
    return is_chosen


@kernel
def _choose(
    terms: Array,
    offsets: Array,
    documents: Array,
    count: int,
    lead: float,
    worth: Array,
    is_said: Array,
    is_chosen: Array,
) -> None:
    """A term is worth the root of the number of sentences that have it, as in SumBasic."""
    for document in range(len(documents) - 1):
        first, end = documents[document], documents[document + 1]
        everything = terms[offsets[first] : offsets[end]]
        for term in everything:
            worth[unsigned(term)] += 1
        for turn in range(min(count, end - first)):
            best, most = first if turn == 0 else -1, 0.0
            for sentence in range(first, end):
                gain, said, size = 0.0, 0, offsets[sentence + 1] - offsets[sentence]
                for term in terms[offsets[sentence] : offsets[sentence + 1]]:
                    is_old = is_said[unsigned(term)]
                    gain += (np.sqrt(worth[unsigned(term)]) - 0.7) * (_COVERED if is_old else 1)
                    said += is_old
                gain /= max(size, _SHORTEST) ** 0.75 * max(size / _LONGEST, 1)
                gain *= 1 + lead / (1 + (sentence - first) / 3)
                if gain > most and said <= _REPEAT * size:
                    best, most = sentence, gain
            if best < 0:
                break
            is_chosen[best] = True
            for term in terms[offsets[best] : offsets[best + 1]]:
                is_said[unsigned(term)] = True
        for term in everything:
            worth[unsigned(term)], is_said[unsigned(term)] = 0, False
