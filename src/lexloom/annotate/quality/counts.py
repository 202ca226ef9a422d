"""The two passes that count for the quality signals: one over a text's lines, one over its words."""

from functools import cache

import numpy as np

from lexloom.core.compute.arrays import Array, frozen, lengths_of
from lexloom.core.compute.compiled import helper, kernel, signed, unsigned
from lexloom.core.compute.threads import run_parts, share_rows
from lexloom.core.text.characters import character_table, count_characters
from lexloom.core.text.hashes import hash_span, mask_for, slot_of
from lexloom.core.text.stream import Stream
from lexloom.core.text.strings import Strings, decode
from lexloom.language.shapes import is_word, word_characters

LINE_COUNTS = (
    "characters", "hashes", "ellipses", "symbol_runs", "bullet_lines", "ellipsis_lines",
    "lines", "repeated_lines", "repeated_line_characters",
    "paragraphs", "repeated_paragraphs", "repeated_paragraph_characters",
)  # fmt: skip
TOP_ORDERS, REPEATED_ORDERS = range(2, 5), range(5, 11)
WORD_COUNTS = (
    "words", "letters", "alphabetic_words", "stop_words", "stop_tokens",
    *(f"top_{order}grams" for order in TOP_ORDERS),
    *(f"repeated_{order}grams" for order in REPEATED_ORDERS),
)  # fmt: skip

_WORD, _SPACE, _LINE_END, _BULLET, _DASH = (1 << bit for bit in range(5))
_HASH, _FULL_STOP, _ELLIPSIS, _RETURN, _LINE_FEED = map(ord, "#.…\r\n")
_LAST_TOP, _LAST_ORDER = TOP_ORDERS[-1], REPEATED_ORDERS[-1]


def line_counts(texts: Strings) -> dict[str, Array]:
    """Count `LINE_COUNTS`. A line is taken without the spaces around it, and a blank one is none."""
    counts = np.zeros((len(texts), len(LINE_COUNTS)), np.int64)

    def count(rows: tuple[int, int]) -> None:
        offsets = texts.offsets[rows[0] : rows[1] + 1]
        room = int(lengths_of(offsets).max(initial=0)) // 2 + 1
        scratch = np.empty((2, room, 2), np.int64), np.empty(4 * room, np.int64)
        _count_lines(texts.data, offsets, _classes(), *scratch, counts[slice(*rows)])

    run_parts(count, share_rows(texts.offsets))
    return dict(zip(LINE_COUNTS, counts.T, strict=True))


def word_counts(stream: Stream, stop_words: Array) -> dict[str, Array]:
    """Count `WORD_COUNTS`, given each entry's number among the stop words, or -1.

    The n-grams' counts are characters: of the commonest if it repeats, and of all repeats.
    """
    assert stream.originals is not None
    sizes = count_characters(stream.originals) * is_word(stream.originals)
    is_alphabetic = count_characters(stream.originals, r"\p{L}") > 0
    entries = np.column_stack([sizes, is_alphabetic, stop_words + 1]).astype(np.int32)
    counts, ids = np.zeros((len(stream), len(WORD_COUNTS)), np.int64), frozen(stream.ids)

    def count(rows: tuple[int, int]) -> None:
        offsets = frozen(stream.offsets[rows[0] : rows[1] + 1])
        room = int(lengths_of(offsets).max(initial=0)) + 1
        stamps = np.zeros(stop_words.max(initial=0) + 2, np.int64)
        scratch = np.empty((5, room), np.int64), np.empty((4 * room, 2), np.int64)
        _count_words(ids, offsets, entries, stamps, *scratch, counts[slice(*rows)])

    run_parts(count, share_rows(stream.offsets))
    return dict(zip(WORD_COUNTS, counts.T, strict=True))


@cache
def _classes() -> Array:
    sets = {_SPACE: r"\s", _LINE_END: r"[\n\r\f\x85\u2028\u2029]", _DASH: "[-*]"}
    sets[_BULLET] = "[•‣⁃◦▪▫●○■□►▶◆◇·・]"
    return frozen(word_characters() + sum(character_table(it) * bit for bit, it in sets.items()))


@helper
def _count_repeats(pieces: Array, table: Array, counts: Array) -> None:
    """Count pieces, each a hash and a size; those that an earlier one equals; and their size."""
    mask, counts[0] = mask_for(len(pieces)), len(pieces)
    for slot in range(mask + 1):
        table[slot] = 0
    for index in range(len(pieces)):
        key = pieces[index, 0] | 1
        slot = slot_of(key, mask)
        while table[slot] and table[slot] != key:
            slot = (slot + 1) & mask
        counts[1] += table[slot] == key
        counts[2] += pieces[index, 1] * (table[slot] == key)
        table[slot] = key


@kernel
def _count_lines(
    data: Array, offsets: Array, classes: Array, pieces: Array, table: Array, counts: Array
) -> None:
    """Fill a row of `counts` for each text. `pieces` is scratch for its lines and its paragraphs."""
    lines, paragraphs = pieces[0], pieces[1]
    for row in range(len(counts)):
        position, end, own = offsets[row], offsets[row + 1], counts[row]
        line = paragraph = 0
        is_new_paragraph = True
        while position < end:
            # `stop` is the end of the line's last sign, and `run` the classes since the last space.
            start = stop = size = length = stops = run = hashes = ellipses = symbols = 0
            code, ends_in_ellipsis = 0, False
            while position < end:
                code, width = decode(data, position)
                kind = signed(classes[unsigned(code)])
                position += width
                if kind & _LINE_END:
                    break
                is_sign = not kind & _SPACE
                start = start if stop else position - width
                size += is_sign | (stop > 0)
                stops = (stops + 1) * (code == _FULL_STOP)
                hashes += code == _HASH
                ellipses += (stops == 3) | (code == _ELLIPSIS)
                symbols += (not is_sign) & (run == _SPACE)
                run = (run | kind & _WORD | _SPACE) * is_sign
                stop, length = position if is_sign else stop, size if is_sign else length
                ends_in_ellipsis = (
                    (stops > 2) | (code == _ELLIPSIS) if is_sign else ends_in_ellipsis
                )
            position += code == _RETURN and position < end and data[position] == _LINE_FEED
            own[0] += size + (position < end)
            if not stop:
                is_new_paragraph = True
                continue
            code, width = decode(data, start)
            is_spaced = start + width < stop and data[start + width] <= ord(" ")
            own[1], own[2] = own[1] + hashes, own[2] + ellipses
            own[3] += symbols + (run == _SPACE)
            own[4] += classes[code] & (_BULLET | _DASH * is_spaced) > 0
            own[5] += ends_in_ellipsis
            lines[line, 0], lines[line, 1] = signed(hash_span(data, start, stop)), length
            if is_new_paragraph:
                paragraphs[paragraph, 0], paragraphs[paragraph, 1] = 0, -1
                paragraph, is_new_paragraph = paragraph + 1, False
            latest = paragraphs[paragraph - 1]
            latest[0], latest[1] = latest[0] * 31 + lines[line, 0], latest[1] + length + 1
            line += 1
        for level in range(2):
            found = pieces[level, : paragraph if level else line]
            _count_repeats(found, table, own[6 + 3 * level :])


@kernel
def _count_words(
    ids: Array,
    offsets: Array,
    entries: Array,
    stamps: Array,
    scratch: Array,
    table: Array,
    counts: Array,
) -> None:
    """Fill a row of `counts` for each text. An entry has its size if it is a word, whether it has
    a letter, and its number among the stop words from 1.

    An n-gram is known by the place where it first occurs. Only one that repeats is made longer.
    """
    words, ends, firsts, times, places = scratch[0], scratch[1], scratch[2], scratch[3], scratch[4]
    for row in range(len(counts)):
        own, size = counts[row], 0
        ends[0] = alphabetic = kinds = stops = 0
        for index in range(offsets[row], offsets[row + 1]):
            entry = unsigned(ids[unsigned(index)])
            at, stop = unsigned(size), unsigned(entries[entry, 2])
            words[at], firsts[at], places[at] = entry, entry, size
            ends[unsigned(size + 1)] = ends[at] + entries[entry, 0]
            size += entries[entry, 0] > 0
            alphabetic += entries[entry, 1]
            kinds += (stop > 0) & (stamps[stop] <= row)
            stamps[stop], stops = row + 1, stops + (stop > 0)
        own[0], own[1], own[2], own[3], own[4] = size, ends[size], alphabetic, kinds, stops
        left = size
        for order in range(2, _LAST_ORDER + 1):
            left -= left > 0 and places[left - 1] + order > size
            mask = mask_for(left)
            for slot in range(mask + 1):
                table[slot, 0] = -1
            for index in range(left):
                place = places[unsigned(index)]
                key = firsts[unsigned(place)] << 32 | words[unsigned(place + order - 1)]
                slot = slot_of(key, mask)
                while table[unsigned(slot), 0] >= 0 and table[unsigned(slot), 0] != key:
                    slot = (slot + 1) & mask
                first = table[unsigned(slot), 1] if table[unsigned(slot), 0] == key else place
                table[unsigned(slot), 0], table[unsigned(slot), 1] = key, first
                firsts[unsigned(place)], times[unsigned(place)] = first, 0
                times[unsigned(first)] += 1
            kept = 0
            for index in range(left):
                place = places[unsigned(kept)] = places[unsigned(index)]
                kept += times[unsigned(firsts[unsigned(place)])] > 1
            left, most, done = kept, 0, 0
            for place in places[:left]:
                letters = ends[place + order] - ends[place]
                if order <= _LAST_TOP and times[place] > most:
                    most, own[3 + order] = times[place], times[place] * (letters + order - 1)
                elif order > _LAST_TOP and firsts[place] < place >= done:
                    done, own[3 + order] = place + order, own[3 + order] + letters
