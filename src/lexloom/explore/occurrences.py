"""Where terms stand, by the very rule that counted them, and how they are spelled there."""

from collections import Counter
from functools import cached_property

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.text.phrases import distinct, spelled
from lexloom.core.text.stream import JOINER, Stream
from lexloom.core.text.strings import Strings
from lexloom.explore.sampling import evenly_spaced
from lexloom.features.ngrams import LONGEST, lined_up
from lexloom.language.shapes import is_alphabetic
from lexloom.segment.unspaced import UNSPACED_LANGUAGES

_LOOKED_AT = 500
_AROUND = np.arange(-6, 7)
_MIXERS = np.random.default_rng(0).integers(1, 1 << 40, len(_AROUND))


class Occurrences:
    """An index of the kept tokens. `spellings` has the way to show each entry.

    A match is a row with the positions of its first and its last token.
    """

    def __init__(self, stream: Stream, spellings: Strings) -> None:
        self._stream, self._spellings, is_kept = stream, spellings, stream.hidden == 0
        words, self._word_of_entry = distinct(stream.forms, is_kept, ordered=True)
        self._numbers = {word: number for number, word in enumerate(spelled(words).to_list())}
        self._positions = np.flatnonzero(is_kept[stream.ids])
        self._words = self._word_of_entry[stream.ids[self._positions]]
        keys = np.sort(self._words.astype(np.int64) << 32 | np.arange(len(self._words)))
        self._order, self._edges = (
            keys & 0xFFFFFFFF,
            keys.searchsorted(np.arange(len(words) + 1) << 32),
        )
        self._reaches: dict[bool | str, Array] = {}

    def find(self, term: str, across_gaps: bool | str = False) -> Array:
        """Give the matches of a kept word, or of an n-gram of them."""
        words = [
            self._numbers.get(it) for it in ([term] if term in self._numbers else term.split(" "))
        ]
        if (first := words[0]) is None or None in words:
            return np.empty((0, 2), np.int64)
        starts = self._order[self._edges[first] : self._edges[first + 1]]
        if len(words) > 1:
            starts = starts[self._reach(across_gaps)[starts] >= len(words)]
        for step, word in enumerate(words[1:], 1):
            starts = starts[self._words[starts + step] == word]
        return self._positions.take(np.column_stack([starts, starts + len(words) - 1]))

    def owners(self, matches: Array) -> Array:
        """Give the document of each match."""
        return self._stream.offsets.searchsorted(matches[:, 0], "right") - 1

    def spellings(self, matches: Array) -> list[str]:
        """List the ways in which matches are spelled, the commonest first."""
        some = matches[evenly_spaced(len(matches), _LOOKED_AT)]
        ends = self._stream.ids[some].astype(np.int64)
        _, firsts, counts = np.unique(ends[:, 0] << 32 | ends[:, 1], True, return_counts=True)
        found = Counter[str]()
        for (first, last), count in zip(some[firsts].tolist(), counts.tolist(), strict=True):
            found[self._spelling(first, last)] += count
        return sorted(found, key=lambda spelling: (-found[spelling], len(spelling)))

    def varied(self, matches: Array, most: int) -> Array:
        """Pick matches, evenly spread, no two of which stand among the same words."""
        some = matches[evenly_spaced(len(matches), _LOOKED_AT)]
        offsets, owners = self._stream.offsets, self.owners(some)[:, np.newaxis]
        around = (some[:, :1] + _AROUND).clip(offsets[owners], offsets[owners + 1] - 1)
        contexts = self._wording[self._stream.ids[around]] @ _MIXERS
        firsts = np.sort(np.unique(contexts, return_index=True)[1])
        return some[firsts[evenly_spaced(len(firsts), most)]]

    @cached_property
    def _wording(self) -> Array:
        """A number for each entry's word. Figures and codes, which a template fills in, share one."""
        forms = spelled(self._stream.forms)
        return distinct(forms, is_alphabetic(forms))[1].astype(np.int64)

    def _reach(self, across_gaps: bool | str) -> Array:
        """Give the number of words in the longest n-gram that starts at each kept token."""
        if across_gaps not in self._reaches:
            lines, _ = lined_up(self._stream, self._word_of_entry, 1, LONGEST, across_gaps)
            self._reaches[across_gaps] = np.concatenate([reach for _, reach in lines])
        return self._reaches[across_gaps]

    def _spelling(self, first: int, last: int) -> str:
        stream, text, between = self._stream, "", ""
        is_unspaced = stream.language in UNSPACED_LANGUAGES
        for entry in stream.ids[first : last + 1].tolist():
            word = self._spellings[entry]
            if not stream.hidden[entry]:
                is_tight = is_unspaced and not (text[-1:] + word[:1]).isascii()
                text, between = text + ("" if is_tight else between) + word, " "
            elif stream.kinds[entry] == JOINER:
                between = word
        return text
