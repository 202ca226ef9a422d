"""The wording of texts as shingles: a hash of each run of three words.

Two marks stand before a text and two after it, so that its first and last words are in as many
shingles as any other. A hash depends on its text alone, so shingles can be made batch by batch.
"""

from typing import Any, NamedTuple

import numpy as np

from lexloom.compare.fingerprints import whole_hashes
from lexloom.core.compute.arrays import Array, lengths_of, offsets_of
from lexloom.core.compute.compiled import helper, kernel, unsigned
from lexloom.core.compute.threads import run_parts, share_rows
from lexloom.core.text.characters import count_characters
from lexloom.core.text.hashes import mask_for, slot_of
from lexloom.core.text.stream import Source
from lexloom.core.text.strings import Strings
from lexloom.language.shapes import is_word
from lexloom.segment.styles import UNSPACED
from lexloom.segment.tokenizer import nfc, tokenize

_MULTIPLIER: Any = np.uint64(0x9E3779B97F4A7C15)
_PADDING = 2
EDGE_SHINGLES = 2 * _PADDING
"""So many have a mark in them, and are lost where a text stands inside another."""
_PROSE_MARKS = r"""[\p{Terminal_Punctuation}\p{Quotation_Mark}…¿¡]"""

# What a token is. Words and characters make shingles; a text's symbols and their places are its end mark.
_BLANK, _PROSE_MARK, _SYMBOL, _WORD = range(4)


class Shingles(NamedTuple):
    """Each text's shingles, in order and with repeats. A blank text has none."""

    hashes: Array
    offsets: Array
    fingerprints: Array
    """Equal for texts that have the same words and symbols in the same order."""

    @classmethod
    def of(cls, texts: Strings) -> Shingles:
        """Cut texts into words, whatever their case, spacing and sentence punctuation."""
        stream = tokenize(Source(texts, "unicode", None), "en")
        assert stream.originals is not None
        tokens = stream.originals
        kinds = np.select(
            [stream.hidden > 0, is_word(tokens), count_characters(tokens, _PROSE_MARKS) > 0],
            [_BLANK, _WORD, _PROSE_MARK],
            _SYMBOL,
        ).astype(np.uint8)
        is_character = count_characters(tokens, UNSPACED) > 0
        values = whole_hashes(tokens.map_non_ascii(_caseless)) * _MULTIPLIER
        values = (values ^ values >> 32) << 1 | is_character
        is_filled = lengths_of(stream.offsets) > stream.tally(kinds == _BLANK)
        offsets = offsets_of((stream.tally(kinds == _WORD) + _PADDING) * is_filled)
        made = cls(np.empty(offsets[-1], np.uint64), offsets, np.zeros(len(texts), np.uint64))

        def cut(rows: tuple[int, int]) -> None:
            longest = lengths_of(offsets[rows[0] : rows[1] + 1]).max(initial=0)
            words = np.zeros(longest + _PADDING, np.uint64)
            _cut(stream.ids, stream.offsets, values, kinds, *rows, words, *made)

        run_parts(cut, share_rows(stream.offsets))
        return made

    def sets(self, threshold: float) -> Shingles:
        """Give what texts are compared by at a threshold, with no repeats within a text."""
        if threshold == 1:
            return self.whole()
        hashes, offsets = np.empty_like(self.hashes), np.zeros_like(self.offsets)
        table = np.empty(4 * lengths_of(self.offsets).max(initial=0) + 2, np.uint64)
        _drop_repeats(self.hashes, self.offsets, table, hashes, offsets)
        return Shingles(hashes[: offsets[-1]], offsets, self.fingerprints)

    def as_strings(self) -> Strings:
        """Give each hash as a string, for a `Vocabulary` to number."""
        return Strings(self.hashes.view(np.uint8), 8 * np.arange(len(self.hashes) + 1))

    def whole(self) -> Shingles:
        """Give each text as one shingle, which only its exact copies share."""
        is_filled = lengths_of(self.offsets) > 0
        return Shingles(self.fingerprints[is_filled], offsets_of(is_filled), self.fingerprints)


def _caseless(token: str) -> str:
    """Going through capitals also joins the spellings that they hide: ß and ss, ı and i."""
    return nfc(token.upper().casefold().replace("i\u0307", "i")).replace("’", "'")


@kernel
def _drop_repeats(hashes: Array, offsets: Array, table: Array, kept: Array, ends: Array) -> None:
    size = 0
    for row in range(len(offsets) - 1):
        mask = mask_for(offsets[row + 1] - offsets[row])
        for slot in range(mask + 1):
            table[slot] = 0
        for index in range(offsets[row], offsets[row + 1]):
            value = kept[unsigned(size)] = hashes[unsigned(index)]
            slot = slot_of(value, mask)
            while table[unsigned(slot)] and table[unsigned(slot)] != value:
                slot = (slot + 1) & mask
            size += not table[unsigned(slot)]
            table[unsigned(slot)] = value
        ends[row + 1] = size


@helper
def _then(total: int, value: int) -> int:
    product = (total ^ value) * _MULTIPLIER
    return product ^ product >> unsigned(32)  # type: ignore[no-any-return]


@kernel
def _cut(
    ids: Array,
    token_offsets: Array,
    values: Array,
    kinds: Array,
    first: int,
    last: int,
    words: Array,
    hashes: Array,
    offsets: Array,
    fingerprints: Array,
) -> None:
    """Write the shingles of some texts. An odd value is a character of a script without spaces.

    `words` is scratch for one text with its marks, and starts with zeros.
    """
    for row in range(first, last):
        tokens, size = ids[token_offsets[row] : token_offsets[row + 1]], _PADDING
        own = hashes[offsets[row] : offsets[row + 1]]
        if not len(own):
            continue
        # A text without words has only its punctuation to go by.
        least, end = _SYMBOL if len(own) > _PADDING else _PROSE_MARK, unsigned(1)
        for index in range(len(tokens)):
            kind, value = kinds[unsigned(tokens[index])], values[unsigned(tokens[index])]
            words[unsigned(size)] = value
            size += kind == _WORD
            if least <= kind < _WORD:
                end = _then(end, value + unsigned(size))
        words[size] = words[size + 1] = end << unsigned(1)
        whole = unsigned(0)
        for index in range(len(own)):
            one, two, three = words[index], words[index + 1], words[index + 2]
            shingle = _then(_then(one * _MULTIPLIER, two), three)
            if one & two & three & unsigned(1):  # Five characters say about as much as three words.
                shingle = _then(_then(shingle, words[index + 3]), words[index + 4])
            own[index] = shingle
            whole = whole * _MULTIPLIER + shingle
        fingerprints[row] = whole
