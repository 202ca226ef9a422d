"""The English dependency parser: greedy transitions, scored by a hidden layer over the network."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from lexloom.annotate import network
from lexloom.annotate.network import Network, Words, activation, encode
from lexloom.annotate.syntax.transitions import (
    LEFT,
    SHIFT,
    SLOTS,
    STATE,
    STATE_ROWS,
    attach,
    describe_state,
    is_allowed,
)
from lexloom.core.compute.arrays import Array, frozen
from lexloom.core.compute.compiled import helper, kernel, unsigned
from lexloom.core.compute.lanes import (
    LANES,
    aligned_zeros,
    weighted_sum,
)
from lexloom.core.compute.tiles import multiply_row, tiled
from lexloom.core.text.strings import Strings
from lexloom.language.dependencies import RELATIONS, ROOT


class Parser(NamedTuple):
    """The arrays that training makes. The network gives each token a hidden row for each slot."""

    network: Network
    states: Array
    """The hidden rows that describe a state apart from its words."""
    moves: Array
    labels: Array
    """From the hidden layer to the relations, of a left and of a right arc."""

    @classmethod
    def of(cls, arrays: dict[str, Array]) -> Parser:
        """Take the arrays of a model's file."""
        labels = frozen(np.stack(list(map(tiled, arrays["labels"]))))
        return cls(
            Network.of(arrays), network.as_sums(arrays["states"]), tiled(arrays["moves"]), labels
        )


@cache
def shipped_parser() -> Parser:
    """Give the English model, with the relations of Universal Dependencies."""
    return Parser.of(network.model_file("parser"))


def parse_ids(
    words: Strings, tags: Array, ids: Array, sentences: Array, parser: Parser
) -> tuple[Array, Array]:
    """Give how many tokens after each one its head is, which is 0 for a root, and its relation.

    `ids` points into `words` and their `tags`, and `sentences` cuts it apart.
    """
    heads, relations = np.zeros(len(ids), np.int32), np.zeros(len(ids), np.uint8)
    pieces, hidden = network.in_pieces(sentences), parser.states.shape[1]

    def parse(first: int, own: Array, tokens: Array, used: Array, described: Words) -> None:
        profiles = network.profiles_of(parser.network, described, 1 + tags[used])
        size = network.room_for(own)
        rows = aligned_zeros(STATE_ROWS + size * SLOTS, hidden)
        rows[:STATE_ROWS] = parser.states
        encoder = parser.network.scratch(profiles, rows[STATE_ROWS:].reshape(size, -1))
        tables = (rows.reshape(-1), parser.moves, parser.labels, len(RELATIONS))
        scratch: Any = (
            np.zeros(size, np.int32),
            np.empty(size, np.int64),
            np.empty((size, 4), np.int64),
            np.empty(STATE, np.int64),
            np.ones(STATE, np.float32),
            aligned_zeros(1, hidden)[0],
            np.empty((1, hidden), np.int16),
            aligned_zeros(1, LANES),
        )
        _parse(encoder, *tables, tokens, own, *(*scratch, heads[first:], relations[first:]))

    network.each_part("Parsing", words, ids, pieces, parse)
    if len(pieces) > len(np.unique(sentences)):
        _join_pieces(heads, relations, sentences, RELATIONS.index("parataxis"))
    return heads, relations


def _join_pieces(heads: Array, relations: Array, sentences: Array, relation: int) -> None:
    """Hang the later pieces of a long sentence on the root of its first."""
    roots = np.flatnonzero(heads == 0)
    firsts = roots[roots.searchsorted(sentences[sentences.searchsorted(roots, "right") - 1])]
    heads[roots] = firsts - roots
    relations[roots[roots != firsts]] = relation


@helper
def _fire(rows: Array, places: Array, ones: Array, sums: Array, hidden: Array) -> None:
    """Sum a state's rows, and activate that."""
    for place in range(STATE):
        places[place] *= len(sums)
    for strip in range(0, len(sums), LANES):
        weighted_sum(rows[strip:], places, ones, 0, STATE, sums, strip)
    for unit in range(len(sums)):
        hidden[unit] = activation(sums[unit])


@kernel
def _parse(
    encoder: tuple[Array, ...],
    rows: Array,
    moves: Array,
    labels: Array,
    relation_count: int,
    tokens: Array,
    pieces: Array,
    settings: Array,
    stack: Array,
    children: Array,
    places: Array,
    ones: Array,
    sums: Array,
    hidden: Array,
    scores: Array,
    heads: Array,
    relations: Array,
) -> None:
    """Write the arcs of some pieces, but leave each root as it is."""
    for piece in range(len(pieces) - 1):
        first, front, end, depth = pieces[piece], 0, pieces[piece + 1] - pieces[piece], 0
        encode(encoder, tokens[first : first + end], settings)
        children[:end] = 0
        while front < end or depth > 1:
            move = SHIFT
            if depth:
                describe_state(stack, depth, front, end, children, places)
                _fire(rows, places, ones, sums, hidden[0])
                multiply_row(hidden, moves, 3, scores)
                move = -1
                for other in range(3):
                    if is_allowed(other, depth, front, end) and (
                        move < 0 or scores[0, other] > scores[0, unsigned(move)]
                    ):
                        move = other
            if move == SHIFT:
                stack[depth], depth, front = front, depth + 1, front + 1
                continue
            multiply_row(hidden, labels[move - LEFT], relation_count, scores)
            relation, best = ROOT + 1, scores[0, ROOT + 1]
            for other in range(ROOT + 2, relation_count):
                if scores[0, other] > best:
                    relation, best = other, scores[0, other]
            word = stack[depth - 1]
            heads[first + word] = attach(move, relation, stack, depth, front, children) - word
            relations[first + word], depth = relation, depth - 1
