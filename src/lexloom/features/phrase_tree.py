"""Counting known n-grams in new text, without numbering or spelling the unknown ones."""

import numpy as np

from lexloom.core.compute.arrays import Array, frozen, offsets_of
from lexloom.core.compute.threads import run_parts
from lexloom.core.sparse.csr import Counts
from lexloom.core.text.phrases import spelled
from lexloom.core.text.stream import Stream
from lexloom.core.text.strings import Strings
from lexloom.core.text.vocabulary import Vocabulary
from lexloom.features.counting import Tally
from lexloom.features.ngrams import LONGEST, lined_up

_BLOCK = 1 << 14
_EDGES = np.arange(0, 8 * _BLOCK + 1, 8).repeat(2)[1:-1]
_KINDS = np.zeros(_BLOCK, np.uint8)


class PhraseTree:
    """Terms as paths of words. A phrase is a pair: the phrase without its last word, and that word."""

    def __init__(self, terms: Strings) -> None:
        spaces = np.flatnonzero(terms.data == ord(" "))
        cuts = spaces.searchsorted(terms.offsets)
        starts = np.insert(spaces + 1, cuts[:-1], terms.offsets[:-1])
        ends = np.insert(spaces, cuts[1:], terms.offsets[1:])
        self._words = Vocabulary()
        words = self._words.add(Strings.from_spans(terms.data, starts, ends))
        sizes, firsts = np.diff(cuts) + 1, cuts[:-1] + np.arange(len(terms))
        self._width = len(terms)
        self._pairs: list[Vocabulary] = []
        self._entries: list[Array] = []
        """For each length, each phrase's column plus 1, or 0. Last comes a 0 for the unknown."""
        columns, nodes, known = np.arange(len(terms)), words[firsts], len(self._words)
        for length in range(1, min(sizes.max(initial=1), LONGEST) + 1):
            if length > 1:
                self._pairs.append(pairs := Vocabulary(len(nodes)))
                nodes = _number(pairs, nodes, words[firsts[columns] + length - 1], adding=True)
                known = len(pairs)
            is_whole = sizes[columns] == length
            self._entries.append(np.zeros(known + 1, np.int32))
            self._entries[-1][nodes[is_whole]] = columns[is_whole] + 1
            columns, nodes = columns[~is_whole], nodes[~is_whole]
        self._columns = np.arange(-1, len(terms), dtype=np.int32)

    def count(
        self, stream: Stream, low: int, high: int, across_gaps: bool | str, binary: bool
    ) -> Counts | None:
        """Count the terms among the n-grams, or give `None` if a token has a space of its own."""
        forms, is_kept = spelled(stream.forms), stream.hidden == 0
        spaces = np.flatnonzero(forms.data == ord(" "))
        lengths = range(low, min(high, len(self._entries)) + 1)
        if not lengths or is_kept[forms.offsets.searchsorted(spaces, "right") - 1].any():
            return None
        lines, totals = lined_up(stream, self._words.find(forms), low, high, across_gaps)
        starts = offsets_of(np.array([len(words) for words, _ in lines]))
        entries = np.empty((starts[-1], len(lengths)), np.int32)
        run_parts(
            lambda part: self._find(
                *lines[part], lengths, entries[starts[part] : starts[part + 1]]
            ),
            range(len(lines)),
        )
        offsets = offsets_of(stream.tally(is_kept)) * len(lengths)
        tally = Tally(entries.reshape(-1), offsets, self._columns, self._width)
        return Counts(tally.arrange(self._columns[1:], self._width, binary).rows, totals)

    def _find(self, words: Array, reach: Array, lengths: range, entries: Array) -> None:
        """Write the entry of the n-gram of each length that starts at each word."""
        for first in range(0, len(words), _BLOCK):
            block = slice(first, first + _BLOCK)
            nodes = words[block]
            for length in range(1, lengths.stop):
                if length > 1:
                    alive = np.flatnonzero((nodes >= 0) & (reach[block] >= length))
                    following = words[first + length - 1 :][alive]
                    found = _number(self._pairs[length - 2], nodes[alive], following, adding=False)
                    nodes = np.full(len(nodes), -1, np.int32)
                    nodes[alive] = found
                if length in lengths:
                    entries[block, length - lengths.start] = self._entries[length - 1].take(nodes)


def _number(table: Vocabulary, firsts: Array, seconds: Array, adding: bool) -> Array:
    """Give the id of each pair of numbers."""
    pairs, ids = np.empty((len(firsts), 2), np.int32), np.empty(len(firsts), np.int32)
    pairs[:, 0], pairs[:, 1] = firsts, seconds
    for first in range(0, len(ids), _BLOCK):
        own = ids[first : first + _BLOCK]
        data = frozen(pairs[first : first + _BLOCK].reshape(-1).view(np.uint8))
        table.number_spans(data, _EDGES[: 2 * len(own)], _KINDS[: len(own)], own, adding)
    return ids
