"""Cutting long documents into pieces of equal length."""

import numpy as np

from lexloom.core.compute.arrays import Array, frozen
from lexloom.core.compute.compiled import helper, kernel, unsigned
from lexloom.core.compute.threads import run_parts, split_rows
from lexloom.core.text.stream import BLANK_LINE
from lexloom.core.text.strings import Strings, decode
from lexloom.segment.scanner import BLOCK, find_spans
from lexloom.segment.tokenizer import style_automaton


def cut_chunks(texts: Strings, size: int, word_characters: Array) -> tuple[Strings, Array]:
    """Give slices of `size` words, and the document of each. A word has one of `word_characters`.

    A chunk starts at the last space before its first word, so an opening quote goes with it.
    """
    automaton, size = style_automaton("unicode"), min(size, len(texts.data) + 1)

    def cut_block(rows: tuple[int, int]) -> tuple[Array, Array]:
        block = texts.between(*rows)
        edges, kinds, offsets = find_spans(block, automaton)
        spans = np.empty((len(block) + len(kinds) // size, 2), np.int64)
        counts = np.empty(len(block), np.int64)
        found = _cut(
            block.data, edges, kinds, frozen(offsets), word_characters, size, spans, counts
        )
        return spans[:found] + texts.offsets[rows[0]], counts

    blocks = split_rows(texts.offsets, 0, len(texts), len(texts.data) // BLOCK)
    spans, counts = map(np.concatenate, zip(*run_parts(cut_block, blocks), strict=True))
    return Strings.from_spans(texts.data, *spans.T), np.arange(len(texts)).repeat(counts)


@helper
def _is_word(data: Array, position: int, end: int, word_characters: Array) -> bool:
    while position < end:
        code, size = decode(data, position)
        if word_characters[unsigned(code)]:
            return True
        position += size
    return False


@kernel
def _cut(
    data: Array,
    edges: Array,
    kinds: Array,
    offsets: Array,
    word_characters: Array,
    size: int,
    spans: Array,
    counts: Array,
) -> int:
    """Write each chunk's span and each text's number of chunks; give the number of all.

    `edges`, `kinds` and `offsets` are the tokens of `data`, as `find_spans` gives them.
    """
    found = 0
    for row in range(len(counts)):
        first, words, last_end = found, 0, -1
        cut_end = cut_start = -1  # Around the last space since the last word.
        for token in range(offsets[row], offsets[row + 1]):
            start, end = edges[unsigned(2 * token)], edges[unsigned(2 * token + 1)]
            if kinds[unsigned(token)] == BLANK_LINE:
                continue
            if last_end < 0:
                spans[found, 0] = start
            if start > last_end:
                cut_end, cut_start = last_end, start
            if _is_word(data, start, end, word_characters):
                if words == size:
                    spans[found, 1] = cut_end if cut_start >= 0 else last_end
                    found, words = found + 1, 0
                    spans[found, 0] = cut_start if cut_start >= 0 else start
                words, cut_start = words + 1, -1
            last_end = end
        if last_end >= 0:
            spans[found, 1] = last_end
            found += 1
        counts[row] = found - first
    return found
