"""Cutting long documents into pieces of about equal length."""

import numpy as np

from lexloom.core.compute.arrays import Array, frozen
from lexloom.core.compute.compiled import helper, kernel, unsigned
from lexloom.core.compute.threads import run_parts, split_rows
from lexloom.core.text.stream import BLANK_LINE, Source
from lexloom.core.text.strings import Strings, decode
from lexloom.language.shapes import word_characters
from lexloom.segment.scanner import BLOCK, find_spans
from lexloom.segment.tokenizer import style_automaton, tokenize
from lexloom.segment.unspaced import segmenter_for

LONGEST_SENTENCE = 1000
"""More words than this without an end are a list or a raw transcript, which may be cut anywhere."""


def find_chunks(
    texts: Strings, language: str, size: int, overlap: int = 0, sentences: Array | None = None
) -> tuple[Array, Array]:
    """Give the spans in `texts.data` of chunks of up to `size` words, and the document of each.

    A chunk starts at the last space before its first word, so an opening quote goes with it.
    Given the starts of `sentences`, it starts at one of those, and a longer sentence stays whole.
    """
    letters = word_characters()
    size, overlap = min(size, len(texts.data) + 1), min(overlap, len(texts.data))

    def cut_block(rows: tuple[int, int]) -> tuple[Array, Array]:
        block, bounds = texts.between(*rows), texts.offsets[list(rows)]
        edges, kinds, offsets = _tokens(block, language)
        own = bounds[:0] if sentences is None else sentences[slice(*sentences.searchsorted(bounds))]
        openings = np.append(own, bounds[1] + 1) - bounds[0]
        cuts, words = np.empty((len(kinds) + 1, 3), np.int64), np.zeros(len(block) + 1, np.int64)
        _find_words(block.data, edges, kinds, frozen(offsets), letters, openings, cuts, words)
        spans, counts = np.empty((words[-1], 2), np.int64), np.empty(len(block), np.int64)
        longest = 0 if sentences is None else max(LONGEST_SENTENCE, size)
        found = _pack(cuts, words, size, overlap, longest, spans, counts)
        return spans[:found] + bounds[0], counts

    blocks = split_rows(texts.offsets, 0, len(texts), len(texts.data) // (4 * BLOCK))
    spans, counts = map(np.concatenate, zip(*run_parts(cut_block, blocks), strict=True))
    return spans, np.arange(len(texts)).repeat(counts)


def _tokens(texts: Strings, language: str) -> tuple[Array, Array, Array]:
    if not (segmenter := segmenter_for(language)):
        return find_spans(texts, style_automaton("unicode"))
    stream = tokenize(Source(texts, "unicode", None, segmenter=segmenter), language, True)
    assert stream.spans is not None
    return stream.spans.flatten(), stream.kinds[stream.ids], stream.offsets


_START, _END, _MAY_OPEN = range(3)


@helper
def _is_word(data: Array, position: int, end: int, letters: Array) -> bool:
    while position < end:
        code, size = decode(data, position)
        if letters[unsigned(code)]:
            return True
        position += size
    return False


@kernel
def _find_words(
    data: Array,
    edges: Array,
    kinds: Array,
    offsets: Array,
    letters: Array,
    sentences: Array,
    cuts: Array,
    words: Array,
) -> None:
    """Write for each word where a chunk that it opens starts, where one that it closes ends, and
    whether it opens a sentence. `words` cuts those into texts; one of only symbols has one word.

    `edges`, `kinds` and `offsets` are the tokens of `data`. `sentences` ends beyond the data.
    """
    found = sentence = 0
    for row in range(len(offsets) - 1):
        last_end = first_start = cut_end = cut_start = -1
        opens = False
        for token in range(offsets[row], offsets[row + 1]):
            start, end = edges[unsigned(2 * token)], edges[unsigned(2 * token + 1)]
            if kinds[unsigned(token)] == BLANK_LINE:
                continue
            while sentences[unsigned(sentence)] < start:
                sentence += 1
            first_start = start if last_end < 0 else first_start
            if sentences[unsigned(sentence)] == start:
                cut_end, cut_start, opens = last_end, start, True
            elif start > last_end and not opens:
                cut_end, cut_start = last_end, start
            if _is_word(data, start, end, letters):
                if found > words[row]:
                    cuts[found - 1, _END] = cut_end if cut_start >= 0 else last_end
                cuts[found, _START] = cut_start if cut_start >= 0 else start
                cuts[found, _MAY_OPEN] = opens
                found, cut_start, opens = found + 1, -1, False
            last_end = end
        if last_end >= 0:
            found = max(found, words[row] + 1)
            cuts[words[row], _START], cuts[words[row], _MAY_OPEN] = first_start, True
            cuts[found - 1, _END] = last_end
        words[row + 1] = found


@kernel
def _pack(
    cuts: Array, words: Array, size: int, overlap: int, longest: int, spans: Array, counts: Array
) -> int:
    """Write each chunk's span and each text's number of chunks; give the number of all.

    Any word may open a chunk in a sentence of over `longest` words.
    """
    found = 0
    for row in range(len(counts)):
        first, last, before = words[row], words[row + 1], found
        opening = first
        for word in range(first + 1, last + 1):
            if word == last or cuts[word, _MAY_OPEN]:
                for inside in range(opening, word if word - opening > longest else opening):
                    cuts[inside, _MAY_OPEN] = True
                opening = word
        done = first
        while done < last:
            # A chunk has at least the next sentence, for which the overlap gives way.
            least = done + 1
            while least < last and not cuts[least, _MAY_OPEN]:
                least += 1
            start = min(max(done - overlap, least - size, first), done)
            while not cuts[start, _MAY_OPEN]:
                start += 1
            done = min(max(start + size, least), last)
            while done < last and not cuts[done, _MAY_OPEN]:
                done -= 1
            spans[found, 0], spans[found, 1] = cuts[start, _START], cuts[done - 1, _END]
            found += 1
        counts[row] = found - before
    return found
