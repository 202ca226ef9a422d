"""The model that finds people, organizations and places.

The network scores each token as the beginning, inside, end or whole of a name of each type, and
the best names that fit together are chosen. The sure ones then vote on their words' other uses in
the document, and the names are chosen again.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from lexloom.annotate import network
from lexloom.annotate.entities.name_lists import token_settings, word_facts
from lexloom.annotate.network import LONGEST, Network, Words, encode
from lexloom.core.compute.arrays import Array, frozen
from lexloom.core.compute.compiled import helper, kernel, signed, unsigned
from lexloom.core.compute.lanes import FEW_LANES, aligned_zeros
from lexloom.core.compute.threads import run_parts, share_rows
from lexloom.core.text.characters import count_characters
from lexloom.core.text.strings import Strings

TYPES = ("person", "organization", "place")
PERSON, ORGANIZATION, PLACE = range(3)
BEGIN, INSIDE, END, WHOLE = range(4)
LABELS = 4 * len(TYPES)
"""A label is four times a type plus a position. Its score is its lead over being in no name."""

SCALE = 4
"""A score is kept as this many times the natural logarithm of the odds."""

_TO_SCORE = np.float32(SCALE / network.ONE)
_NEVER_IN_NAMES = r'[()\[\]{}<>"“”|:;@=_*\n\r]'
_NEVER = -(1 << 30)


class Recognizer(NamedTuple):
    """The arrays that training makes."""

    network: Network
    names: Array
    """The table of `name_lists.py`."""
    sure: int
    """A name is sure if its type leads by this much."""
    vote: int
    """What a word's score gains if all its sure uses in a document agree."""

    @classmethod
    def of(cls, arrays: dict[str, Array]) -> Recognizer:
        """Take the arrays of a model's file."""
        return cls(Network.of(arrays), arrays["names"], int(arrays["sure"]), int(arrays["vote"]))


@cache
def shipped_recognizer() -> Recognizer:
    """Give the English model."""
    return Recognizer.of(network.model_file("entities"))


def find_names(
    words: Strings, ids: Array, sentences: Array, documents: Array, model: Recognizer
) -> tuple[Array, Array, Array]:
    """Give the names' first tokens, their ends and their places in `TYPES`.

    `ids` points into `words`. `sentences` cuts it apart, at least wherever `documents` does.
    """
    pieces, scores = network.in_pieces(sentences), np.empty((len(ids), LABELS), np.int8)
    hashes = np.zeros(len(words), np.int64)

    def score(first: int, own: Array, tokens: Array, used: Array, described: Words) -> None:
        hashes[used] = described.hashes
        profiles = network.profiles_of(model.network, described, word_facts(model.names, described))
        settings = token_settings(model.names, described, tokens, own)
        outputs = aligned_zeros(network.room_for(own), FEW_LANES)
        encoder = model.network.scratch(profiles, outputs)
        _score(encoder, tokens, settings, own, outputs, scores[first:])

    network.each_part("Finding names", words, ids, pieces, score)
    scores[np.flatnonzero((count_characters(words, _NEVER_IN_NAMES) > 0)[ids])] = -127
    distinct, folded = np.unique(hashes, return_inverse=True)
    sizes, types = np.zeros(len(ids), np.int16), np.zeros(len(ids), np.uint8)
    cuts = pieces.searchsorted(documents)

    def choose(rows: tuple[int, int]) -> None:
        votes = np.zeros((len(distinct), len(TYPES) + 1), np.int32)
        shared = (scores, frozen(ids), folded, pieces, cuts[rows[0] : rows[1] + 1])
        _choose(
            *shared, model.sure, model.vote, votes, np.empty((LONGEST, 2), np.int64), sizes, types
        )

    run_parts(choose, share_rows(documents))
    starts = np.flatnonzero(sizes)
    return starts, starts + sizes[starts], types[starts]


@kernel
def _score(
    encoder: tuple[Array, ...],
    tokens: Array,
    settings: Array,
    pieces: Array,
    outputs: Array,
    scores: Array,
) -> None:
    for piece in range(len(pieces) - 1):
        first, end = pieces[piece], pieces[piece + 1]
        encode(encoder, tokens[first:end], settings[first:end])
        for token in range(end - first):
            sums, own = outputs[token], scores[first + token]
            for label in range(LABELS):
                own[label] = np.rint(min(max(sums[label] * _TO_SCORE, -127), 127))


@helper
def _step(
    scores: Array, label: int, gain: int, token: int, closed: int, path: tuple[int, int]
) -> tuple[int, int, tuple[int, int]]:
    """Extend the best path that ends inside a name of one type: its score and the name's start.

    `closed` is the best score of the tokens before this one. Give the score and the start of the
    best name that ends here, and the extended path.
    """
    total, start = path
    whole, ended = closed + scores[label + WHOLE], total + scores[label + END]
    begun, inside = closed + scores[label + BEGIN], total + scores[label + INSIDE]
    path = (begun + gain, token) if begun > inside else (inside + gain, start)
    return (whole + gain, token, path) if whole > ended else (ended + gain, start, path)


@helper
def _best_names(
    scores: Array,
    ids: Array,
    folded: Array,
    votes: Array,
    vote: int,
    back: Array,
    sizes: Array,
    types: Array,
) -> None:
    """Write a sentence's names at their first tokens, by Viterbi's algorithm."""
    closed, people, groups, places = 0, (_NEVER, 0), (_NEVER, 0), (_NEVER, 0)
    for token in range(len(scores)):
        own, cast = scores[token], votes[folded[unsigned(ids[token])]]
        each = vote * 256 // cast[len(TYPES)] if cast[len(TYPES)] else 0
        person, first, people = _step(own, 0, cast[0] * each >> 8, token, closed, people)
        group, second, groups = _step(own, 4, cast[1] * each >> 8, token, closed, groups)
        place, third, places = _step(own, 8, cast[2] * each >> 8, token, closed, places)
        back[token, 0], sizes[token] = -1, 0
        for kind, total, start in ((0, person, first), (1, group, second), (2, place, third)):
            if total > closed:
                closed, back[token, 0], back[token, 1] = total, start, kind
    token = len(scores) - 1
    while token >= 0:
        start = back[token, 0]
        if start >= 0:
            sizes[start], types[start], token = token + 1 - start, back[token, 1], start
        token -= 1


@helper
def _lead(scores: Array, kind: int) -> int:
    """Give by how much a token is more likely in a name of one type than anything else."""
    own, other = -128, 0
    for label in range(LABELS):
        if label // 4 == kind:
            own = max(own, signed(scores[label]))
        else:
            other = max(other, signed(scores[label]))
    return own - other


@kernel
def _choose(
    scores: Array,
    ids: Array,
    folded: Array,
    pieces: Array,
    documents: Array,
    sure: int,
    vote: int,
    votes: Array,
    back: Array,
    sizes: Array,
    types: Array,
) -> None:
    """Write the size and the type of each name of some documents, which cut `pieces` apart.

    `votes` has a row of zeros for each of the `folded` words: a count for each type, and their sum.
    """
    for document in range(len(documents) - 1):
        first, last = documents[document], documents[document + 1]
        for is_final in (False, True):
            for piece in range(first, last):
                own = slice(pieces[piece], pieces[piece + 1])
                _best_names(
                    scores[own], ids[own], folded, votes, vote, back, sizes[own], types[own]
                )
            voters = 0
            for start in range(pieces[first], pieces[last]):
                if is_final:
                    votes[folded[unsigned(ids[start])]] = 0
                elif sizes[start] and (types[start] != PLACE or sizes[start] == 1):
                    # People go by any of their names, and organizations by their first word.
                    for token in range(
                        start, start + (sizes[start] if types[start] == PERSON else 1)
                    ):
                        if _lead(scores[token], types[start]) >= sure:
                            cast = votes[folded[unsigned(ids[token])]]
                            cast[types[start]] += 1
                            cast[len(TYPES)] += 1
                            voters += 1
            if not voters:
                break
