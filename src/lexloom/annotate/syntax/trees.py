"""Questions about the trees of many sentences at once, each answered with a value for every token.

A token is its place in the arrays. `NONE` is the last place, where every mask is false.
"""

from collections.abc import Callable
from functools import cache, cached_property

import numpy as np

from lexloom.core.compute.arrays import Array, frozen
from lexloom.core.compute.compiled import kernel
from lexloom.core.compute.threads import run_parts, split_rows
from lexloom.core.text.annotations import DEEPEST, HEAD, RELATION
from lexloom.core.text.stream import Stream
from lexloom.core.text.vocabulary import Vocabulary
from lexloom.language.case import lower
from lexloom.language.dependencies import RELATIONS, among
from lexloom.language.lemmas import lemmas_of

NONE = -1
NOUNS, NAMES, VERBS = "NN NNS NNP NNPS", "NNP NNPS", "VB VBP VBZ VBD VBN VBG MD"

_BLOCK = 1 << 15
_KEEP, _PASS, _CUT = range(3)


class Trees:
    """The parsed tokens of whole sentences, from `first` to `end` of a stream."""

    def __init__(
        self, stream: Stream, first: int, end: int, lemmas: Callable[[str], Array]
    ) -> None:
        assert stream.tags is not None
        columns, self._tagset, self._lemmas = stream.annotations.columns, stream.tagset, lemmas
        distances, ids = columns[HEAD][first:end], stream.ids[first:end]
        # Each ends in a place that no mask marks.
        own = ids, columns[RELATION][first:end], stream.tags[ids]
        self._ids, self._relations, self._tags = (np.append(it.astype(np.intp), NONE) for it in own)
        self.tokens = np.append(np.arange(end - first), NONE)
        self.heads = np.append(np.where(distances, self.tokens[:-1] + distances, NONE), NONE)

    def related(self, relations: str) -> Array:
        """Mark the tokens that have one of some relations to their heads."""
        return _marks(RELATIONS, relations).take(self._relations)

    def tagged(self, tags: str) -> Array:
        """Mark the tokens that have one of some tags."""
        return _marks(self._tagset, tags).take(self._tags)

    def saying(self, lemmas: str) -> Array:
        """Mark the tokens that are a form of one of some words."""
        return self._lemmas(lemmas).take(self._ids)

    def child(self, mask: Array) -> Array:
        """Give each token's first child among `mask`."""
        children, found = np.flatnonzero(mask), np.full(len(mask), NONE)
        np.minimum.at(found.view(np.uint64), self.heads[children], children.view(np.uint64))
        found[NONE] = NONE
        return found

    def has(self, mask: Array) -> Array:
        """Mark the tokens that have a child among `mask`."""
        found = np.zeros(len(mask), bool)
        found[self.heads[np.flatnonzero(mask)]] = True
        found[NONE] = False
        return found

    def climbed(self, links: Array) -> Array:
        """Go from each token to its head for as long as it is among `links`."""
        tops, moving = self.tokens.copy(), np.flatnonzero(links)
        tops[moving] = self.heads[moving]
        for _ in range(DEEPEST.bit_length()):
            moving = moving[links[tops[moving]]]
            tops[moving] = tops[tops[moving]]
        return tops

    def handed_down(self, marks: Array, links: Array) -> Array:
        """Also mark each token among `links` whose head is marked, and so on down."""
        return marks[self.climbed(links & ~marks)]

    def edges(self, way: int, cuts: Array | None = None, inner: Array | None = None) -> Array:
        """Give the first (`way` -1) or last (1) token of each token's phrase.

        A phrase stops short of a child among `cuts`, and has no punctuation of its own at its edge.
        A child's phrase reaches as far as `inner` says, or else is found in the same way.
        """
        roles = self.related("punct").astype(np.uint8)
        if cuts is not None:
            roles[cuts] = _CUT
        edges = self.tokens.copy()
        _reach(frozen(self.heads), roles, way, edges if inner is None else inner, edges)
        return edges

    @cached_property
    def firsts(self) -> Array:
        """The first token of each whole phrase."""
        return self.edges(-1)


@cache
def _marks(known: tuple[str, ...], names: str) -> Array:
    return np.append(among(known, names), False)


def in_blocks(stream: Stream, find: Callable[[Trees], Array]) -> Array:
    """Stack the rows of tokens that `find` gives for each block, as places in the stream."""
    assert stream.originals is not None
    assert stream.tags is not None
    lemmas = lower(lemmas_of(stream.originals, stream.tags, stream.tagset), "en")
    vocabulary, numbers = Vocabulary.of(lemmas)
    cuts = stream.annotations.sentence_cuts(stream.offsets)

    @cache
    def entries(words: str) -> Array:
        is_listed = np.zeros(len(vocabulary) + 1, bool)
        is_listed[vocabulary.find_few(words.split())] = True
        return np.append(is_listed[numbers], False)

    def found(rows: tuple[int, int]) -> Array:
        first, end = cuts[list(rows)].tolist()
        tokens = find(Trees(stream, first, end, entries))
        return np.where(tokens == NONE, NONE, tokens + first)

    blocks = split_rows(cuts, 0, len(cuts) - 1, len(stream.ids) // _BLOCK + 1)
    return np.concatenate(run_parts(found, blocks))


@kernel
def _reach(heads: Array, roles: Array, way: int, inner: Array, edges: Array) -> None:
    """Visit the children on one side from the outside in, which comes after their own children."""
    size = len(heads) - 1
    for step in range(size):
        token = step if way < 0 else size - 1 - step
        head = heads[token]
        if head != NONE and (token - head) * way > 0:
            if roles[token] == _CUT:
                edges[head] = head
            elif roles[token] == _KEEP and edges[head] == head:
                edges[head] = inner[token]
