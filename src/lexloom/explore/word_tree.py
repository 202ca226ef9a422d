"""Walking a tree of phrases along tokens."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lexloom.core.compute.arrays import Array, frozen, offsets_of, owners_of
from lexloom.core.compute.compiled import helper, kernel, unsigned
from lexloom.core.compute.threads import run_parts, split_rows
from lexloom.core.text.stream import JOINER, Stream

_BLOCK = 1 << 18


@dataclass(frozen=True)
class Matches:
    """The first and last token of each match, and its pattern; by position, the longest first."""

    firsts: Array
    lasts: Array
    patterns: Array

    def take(self, chosen: Array) -> Matches:
        """Pick matches."""
        return Matches(self.firsts[chosen], self.lasts[chosen], self.patterns[chosen])

    def owners(self, offsets: Array) -> Array:
        """Give the document of each match. They must still be in order."""
        return owners_of(self.firsts.searchsorted(offsets))


Reduce = Callable[[Matches, int, Array], Array]
"""Takes a block's matches, the number of its first document, and its documents' offsets."""


class WordTree:
    """Paths of numbered words, each of which spells one of the numbered patterns."""

    def __init__(self, paths: Sequence[Sequence[int]], patterns: Sequence[int], words: int) -> None:
        children: dict[int, int] = {}
        ends = []
        for path in paths:
            node = 0
            for word in path:
                node = children.setdefault(node * words + word, len(children) + 1)
            ends.append(node)
        keys = np.fromiter(children, np.int64, len(children))
        order = keys.argsort()
        parents, edge_words = np.divmod(keys[order], max(words, 1))
        self._roots = np.zeros(words, np.int64)
        self._roots[edge_words[parents == 0]] = order[parents == 0] + 1
        self._edges = (
            offsets_of(np.bincount(parents, minlength=len(keys) + 1)),
            edge_words,
            order + 1,
        )
        self._endings = (
            offsets_of(np.bincount(np.array(ends, np.int64), minlength=len(keys) + 1)),
            np.array(patterns, np.int64)[np.argsort(ends, kind="stable")],
        )

    def find(
        self,
        stream: Stream,
        words: Array,
        starts: Array,
        groups: Array,
        alone: Array,
        reduce: Reduce,
    ) -> Array:
        """Find the matches that start inside no earlier match of a pattern of the same group.

        Entry i of the stream can be any of `words[starts[i] : starts[i + 1]]`, and `alone` marks
        which of those may be a whole match. Each block's matches go through `reduce`, and what it gives
        is put end to end.
        """
        opens = np.zeros(len(stream.forms), bool)
        opens[owners_of(starts)[self._roots[words] > 0]] = True
        entries: Any = (starts, words, opens, stream.kinds == JOINER, alone)
        tree: Any = (self._roots, *self._edges, *self._endings, groups)
        ids, room = frozen(stream.ids), len(self._edges[0]) + len(self._endings[1])

        def walk(rows: tuple[int, int]) -> Array:
            offsets = frozen(stream.offsets[rows[0] : rows[1] + 1])
            size = int(offsets[-1] - offsets[0])
            while True:
                found, busy = np.empty((3, size), np.int64), np.full(groups.max(initial=0) + 1, -1)
                waiting, ended = np.empty((2, room, 2), np.int64)
                size = _walk(ids, offsets, *(*entries, *tree, waiting, ended, busy, found))
                if size <= found.shape[1]:
                    return reduce(Matches(*found[:, :size]), rows[0], offsets)

        blocks = split_rows(stream.offsets, 0, len(stream), len(ids) // _BLOCK)
        return np.concatenate(run_parts(walk, blocks), axis=-1)


@helper
def _child(node: int, word: int, roots: Array, edges: Array, words: Array, nodes: Array) -> int:
    """Give the node that a word leads to, or 0."""
    if node == 0:
        return roots[unsigned(word)]  # type: ignore[no-any-return]
    low, high = edges[node], edges[node + 1]
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if words[middle] < word else (low, middle)
    return nodes[low] if low < edges[node + 1] and words[low] == word else 0


@helper
def _insert(ended: Array, count: int, last: int, pattern: int) -> None:
    """Add a match to those of one start, which are kept longest first, then by pattern."""
    while count and (ended[count - 1, 0], pattern) < (last, ended[count - 1, 1]):
        ended[count, 0], ended[count, 1] = ended[count - 1, 0], ended[count - 1, 1]
        count -= 1
    ended[count, 0], ended[count, 1] = last, pattern


@kernel
def _walk(
    ids: Array,
    offsets: Array,
    starts: Array,
    words: Array,
    opens: Array,
    is_joiner: Array,
    alone: Array,
    roots: Array,
    edges: Array,
    edge_words: Array,
    edge_nodes: Array,
    endings: Array,
    patterns: Array,
    groups: Array,
    waiting: Array,
    ended: Array,
    busy: Array,
    found: Array,
) -> int:
    """Count the matches, and write as many as fit to the columns of `found`.

    A token can be several words, so `waiting` has the nodes still to try, with their next token.
    `busy` has the last token of each group's latest match, and starts as -1. An entry's words are
    distinct, so one start reaches a node at most once: `waiting` needs a row for each node, and
    `ended` one for each ending.
    """
    size = 0
    for row in range(len(offsets) - 1):
        limit = offsets[row + 1]
        for first in range(offsets[row], limit):
            if not opens[unsigned(ids[unsigned(first)])]:
                continue
            waiting[0, 0], waiting[0, 1], depth, count = 0, first, 1, 0
            while depth:
                depth -= 1
                parent, last = waiting[depth, 0], waiting[depth, 1]
                entry = ids[unsigned(last)]
                for place in range(starts[entry], starts[entry + 1]):
                    node = _child(parent, words[place], roots, edges, edge_words, edge_nodes)
                    if node and (last > first or alone[place]):
                        for ending in range(endings[node], endings[node + 1]):
                            _insert(ended, count, last, patterns[ending])
                            count += 1
                    if node and edges[node + 1] > edges[node] and last + 1 < limit:
                        following = last + 1 + is_joiner[ids[last + 1]]
                        waiting[depth, 0], waiting[depth, 1] = node, following
                        depth += following < limit
            for index in range(count):
                last, pattern = ended[index, 0], ended[index, 1]
                if busy[groups[pattern]] < first:
                    busy[groups[pattern]] = last
                    if size < found.shape[1]:
                        found[0, size], found[1, size], found[2, size] = first, last, pattern
                    size += 1
    return size
