"""One pass that tidies spaces, and removes digits, punctuation and given spans on its way."""

from functools import cache

import numpy as np

from lexloom.cleaning.rewriting import shrink
from lexloom.core.compute.arrays import Array, frozen
from lexloom.core.compute.compiled import helper, kernel, signed, unsigned
from lexloom.core.text.characters import CODE_POINTS, character_table
from lexloom.core.text.strings import Strings, decode
from lexloom.segment.styles import ALPHANUMERIC, DIGIT, MARK

# What becomes of a character. The kernel's fast loop takes those up to _SPACE.
_WORD, _OTHER, _SPACE, _BREAK, _KEPT_SPACE, _MARK, _REMOVED, _DIGIT, _APOSTROPHE, _SEPARATOR = (
    range(10)
)

# No-break spaces are spaces. A form feed and U+2029 are gaps to the tokenizer, so they stay.
_SPACES = "\t\x1c\x1d\x1e\x1f \x85\xa0\u1680\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
_BREAKS = "\n\r\v\u2028"
_APOSTROPHES = "'’‘`´·״"  # With the marks that Catalan and Hebrew write inside words.
_SEPARATORS = ".,:/-٫٬"
_PUNCTUATION = r"[\p{P}\p{Sm}\p{Sc}\p{Sk}--\p{Extended_Pictographic}]"
_BLANK, _NEWLINE, _RETURN = b" \n\r"
_NO_SPANS = frozen(np.empty(0, np.int64))


def tidy(
    texts: Strings,
    spans: Array | None = None,
    *,
    digits: bool = False,
    punctuation: bool = False,
    spaces: bool = True,
) -> Strings:
    """Leave one space between words, none at a line's ends, and at most one blank line in a row.

    `spans` holds alternating starts and ends in `texts.data`. What is removed leaves a space, and
    a line that it empties goes too, since a new blank line would end a sentence. Without
    `spaces`, the white space that is there stays as it is.
    """
    edges = _NO_SPANS if spans is None else frozen(spans)
    return shrink(texts, _tidy, _fates(digits, punctuation, spaces), edges)


@cache
def _fates(digits: bool, punctuation: bool, spaces: bool) -> Array:
    """Give what becomes of each code point."""
    fates = np.full(CODE_POINTS, _OTHER, np.uint8)

    def assign(characters: str, fate: int) -> None:
        fates[list(map(ord, characters))] = fate

    if punctuation:
        fates[character_table(_PUNCTUATION).view(bool)] = _REMOVED
        fates[character_table(ALPHANUMERIC).view(bool)] = _WORD
        assign(_APOSTROPHES, _APOSTROPHE)
    elif digits:
        assign(_SEPARATORS, _SEPARATOR)
    if digits:
        fates[character_table(rf"[{DIGIT}\p{{No}}--\p{{P}}]").view(bool)] = _DIGIT
    if digits or punctuation:
        fates[character_table(MARK).view(bool)] = _MARK
    assign(_SPACES, _SPACE if spaces else _KEPT_SPACE)
    assign(_BREAKS, _BREAK if spaces else _KEPT_SPACE)
    return frozen(fates)


@helper
def _fate_before(data: Array, position: int, start: int, fates: Array) -> int:
    """Give the fate of the last character before `position` that is not a mark."""
    while position > start:
        position -= 1
        if data[position] & 0xC0 != 0x80:
            fate = signed(fates[decode(data, position)[0]])
            if fate != _MARK:
                return fate
    return _SPACE


@helper
def _end_line(out: Array, start: int, written: int, emptied: bool) -> int:
    """End the last line of `out[start:written]`; give the new end."""
    if written > start and out[written - 1] == _BLANK:
        written -= 1
    if written == start:
        return written
    if out[written - 1] == _NEWLINE and (emptied or out[written - 2] == _NEWLINE):
        return written
    out[written] = _NEWLINE
    return written + 1


@kernel
def _tidy(data: Array, offsets: Array, out: Array, sizes: Array, fates: Array, edges: Array) -> int:
    """Do `tidy` for `shrink`. The spans in `edges` are in order, and each lies inside one text."""
    written = edge = 0
    trims = fates[_BLANK] == _SPACE
    for row in range(len(sizes)):
        position, end, start = offsets[row], offsets[row + 1], written
        spaced, emptied, removed_to = True, False, -1
        while position < end:
            while edge < len(edges) and edges[edge] < position:
                edge += 2
            stop = min(end, edges[edge]) if edge < len(edges) else end
            # Spaces come too irregularly to predict, so they cost no branch here.
            while position < stop:
                byte = data[unsigned(position)]
                if byte >= 0x80 or fates[byte] > _SPACE:
                    break
                space = fates[byte] == _SPACE
                out[unsigned(written)] = _BLANK if space else byte
                written += 1 - (space & spaced)
                spaced = space
                position += 1
            if position == end:
                break
            code, size = decode(data, position)
            fate = signed(fates[code])
            if position == stop:
                fate, size = _REMOVED, edges[edge + 1] - position
            elif fate == _MARK:
                fate = _REMOVED if position == removed_to else _OTHER
            elif fate >= _APOSTROPHE:
                sides = _WORD if fate == _APOSTROPHE else _DIGIT
                inside = (
                    position + size < end
                    and fates[decode(data, position + size)[0]] == sides
                    and _fate_before(data, position, offsets[row], fates) == sides
                )
                fate = _OTHER if inside == (fate == _APOSTROPHE) else _REMOVED
            if fate <= _OTHER or fate == _KEPT_SPACE:
                for step in range(size):
                    out[unsigned(written + step)] = data[unsigned(position + step)]
                written, spaced = written + size, fate == _KEPT_SPACE
            elif fate == _BREAK:
                size += code == _RETURN and position + 1 < end and data[position + 1] == _NEWLINE
                written, spaced, emptied = _end_line(out, start, written, emptied), True, False
            else:
                if not spaced:
                    out[written] = _BLANK
                    written, spaced = written + 1, True
                if fate != _SPACE:
                    emptied, removed_to = True, position + size
            position += size
        while (
            trims
            and written > start
            and (out[written - 1] == _BLANK or out[written - 1] == _NEWLINE)
        ):
            written -= 1
        sizes[row] = written - start
    return written
