"""Runs of neighbouring tokens."""

from typing import cast

import numpy as np

from lexloom.core.compute.arrays import Array, check_memory, frozen, offsets_of
from lexloom.core.compute.compiled import kernel, signed, unsigned
from lexloom.core.compute.threads import run_parts, share_rows
from lexloom.core.messages import progress
from lexloom.core.text.numbering import Numbering
from lexloom.core.text.phrases import WORD_ID, Phrases, Terms, distinct, spelled
from lexloom.core.text.stream import JOINER, STOPWORD, Stream

LONGEST = 32

# What a token is to an n-gram.
_SKIP, _WORD, _GAP = 0, 1, 2
_BLOCK = 1 << 14


def ngrams(stream: Stream, low: int, high: int, across_gaps: bool | str) -> Stream:
    """Give the n-grams in order of their first token, the shorter first."""
    phrases, ids, offsets, spans, _ = ngram_phrases(stream, low, high, across_gaps)
    words, forms = phrases.words, cast(Terms, phrases)
    if len(words) and (not words.sizes.all() or words.data.min() <= ord(" ")):
        forms = phrases.spelling  # Two tuples may be spelled alike, or sort unlike their spellings.
    return stream.made_of(forms, ids, offsets, spans)


def ngram_phrases(
    stream: Stream, low: int, high: int, across_gaps: bool | str
) -> tuple[Phrases, Array, Array, Array | None, Array]:
    """Give the distinct n-grams; their ids, offsets and spans; and each entry's word or -1."""
    words, places = distinct(stream.forms, stream.hidden == 0, ordered=True)
    word_ids = places.astype(WORD_ID).view(np.int32)
    lines, counts = lined_up(stream, word_ids, low, high, across_gaps)
    total = int(counts.sum())
    check_memory(16 * total, f"Making {total:,} n-grams", "Ask for fewer lengths of n-gram.")
    with progress.task("Making n-grams", total) as advance:
        first, *others = run_parts(
            lambda line: _number_windows(*line, low, high, total, advance), lines
        )
        vocabulary, new_ids = first.absorb(others)
    spans = None
    if stream.spans is not None:
        reach = np.concatenate([reach for _, reach in lines])
        spans = _spans(stream.spans[(stream.hidden == 0)[stream.ids]], reach, low, high)
    return Phrases(spelled(words), vocabulary.strings), new_ids, offsets_of(counts), spans, places


def lined_up(
    stream: Stream, word_ids: Array, low: int, high: int, across_gaps: bool | str
) -> tuple[list[tuple[Array, Array]], Array]:
    """Give, in one part a thread, the kept words and the longest n-gram that starts at each.

    Also give each document's number of n-grams.
    """
    roles = _roles(stream, across_gaps)
    ids, offsets = frozen(stream.ids), frozen(stream.offsets)
    counts = np.empty(len(stream), np.int64)

    def line_up(rows: tuple[int, int]) -> tuple[Array, Array]:
        size = offsets[rows[1]] - offsets[rows[0]]
        sequence, reach = np.empty(size + 1, np.int32), np.empty(size + 1, np.uint8)
        size = _line_up(ids, offsets, *rows, word_ids, roles, low, high, sequence, reach, counts)
        return sequence[:size], reach[:size]

    return run_parts(line_up, share_rows(offsets)), counts


def _roles(stream: Stream, across_gaps: bool | str) -> Array:
    kept = stream.hidden == 0
    if across_gaps is True:
        return kept.view(np.uint8)  # type: ignore[no-any-return]
    bridged = stream.kinds == JOINER
    if across_gaps == "stopwords":
        bridged |= stream.hidden & STOPWORD > 0
    return np.where(kept, _WORD, np.where(bridged, _SKIP, _GAP)).astype(np.uint8)


def _number_windows(
    sequence: Array, reach: Array, low: int, high: int, total: int, advance: progress.Advance
) -> Numbering:
    """Number each n-gram by the bytes of its word ids."""
    data = frozen(sequence.view(np.uint8))
    room = min(len(reach), _BLOCK) * (high - low + 1)
    edges, kinds = np.empty(2 * room, np.int64), np.zeros(room, np.uint8)
    numbering = Numbering(min(total, 1 << 16) + min(total // 8, 1 << 21), total)
    for first in range(0, len(reach), _BLOCK):
        found = _windows(reach[first : first + _BLOCK], first, WORD_ID.itemsize, low, edges)
        numbering.add(data, edges[: 2 * found], kinds[:found])
        advance(found)
    return numbering


def _spans(word_spans: Array, reach: Array, low: int, high: int) -> Array:
    edges = np.empty(2 * len(reach) * (high - low + 1), np.int64)
    edges = edges[: 2 * _windows(reach, 0, 1, low, edges)]
    return np.column_stack([word_spans[edges[::2], 0], word_spans[edges[1::2] - 1, 1]])


@kernel
def _line_up(
    ids: Array,
    offsets: Array,
    first: int,
    last: int,
    word_ids: Array,
    roles: Array,
    low: int,
    high: int,
    sequence: Array,
    reach: Array,
    counts: Array,
) -> int:
    """Write the kept words of some documents to `sequence`, and give their number.

    `reach` gets the length of the longest n-gram that starts at each word, and `counts` each
    document's number of n-grams. Both have one place to spare.
    """
    size = 0
    for row in range(first, last):
        start, gap = size, 0
        for index in range(offsets[row], offsets[row + 1]):
            entry = unsigned(ids[unsigned(index)])
            role = signed(roles[entry])
            sequence[unsigned(size)], reach[unsigned(size)] = word_ids[entry], gap
            size += role & _WORD
            gap = 0 if role & _WORD else gap | role
        run, total = 0, 0
        for step in range(size - start):
            place = unsigned(size - 1 - step)
            run += run < high
            total += run - low + 1 if run >= low else 0
            after_gap, reach[place] = reach[place], run
            run = 0 if after_gap else run
        counts[row] = total
    return size


@kernel
def _windows(reach: Array, first: int, unit: int, low: int, edges: Array) -> int:
    """Write the start and end of each n-gram, where a word is `unit` wide; give their number."""
    found = 0
    for index in range(len(reach)):
        start = (first + index) * unit
        for length in range(low, reach[index] + 1):
            edges[unsigned(found)], edges[unsigned(found + 1)] = start, start + length * unit
            found += 2
    return found // 2
