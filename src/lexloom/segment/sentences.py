"""Cutting texts into sentences."""

import re
from collections.abc import Iterable

import numpy as np

from lexloom.core.compute.arrays import Array, offsets_of
from lexloom.core.compute.threads import SMALLEST_PART, run_parts, share_rows
from lexloom.core.messages.errors import InputTypeError
from lexloom.core.messages.options import word_list
from lexloom.core.text.strings import Strings
from lexloom.language.codes import language_code
from lexloom.segment.boundaries import Tables, find_boundaries
from lexloom.segment.sentence_rules import tables, tables_without_citations, word_table

_BLANK_LINE = re.compile(rb"\n\r?\n")


def find_sentences(
    texts: Strings, language: str, abbreviations: tuple[str, ...] = (), citations: bool = True
) -> tuple[Array, Array, Array]:
    """Give the sentences' starts and ends in `texts.data`, and the offsets that group them by text.

    Sentences have no white space at their edges, and every other character lies in exactly one.
    """
    words = _words(language, abbreviations)
    rules = tables() if citations else tables_without_citations()
    pieces = _cut_long_texts(texts)
    counts = np.zeros(len(pieces) - 1, np.int64)

    def split_part(rows: tuple[int, int]) -> Array:
        first, last = rows
        size = int(pieces[last] - pieces[first]) + 32 * (last - first)
        return _find_edges(
            texts.data, pieces[first : last + 1], size, (*rules, words), counts[first:last]
        )

    parts = run_parts(split_part, share_rows(pieces))
    starts, ends = (np.concatenate([edges[side::2] for edges in parts]) for side in (0, 1))
    offsets = offsets_of(counts)
    if len(pieces) > len(texts.offsets):
        offsets = offsets[np.searchsorted(pieces, texts.offsets)]
    return starts, ends, offsets


def split_sentences(
    text: str, language: str = "en", abbreviations: Iterable[str] = ()
) -> list[str]:
    """Cut one text into sentences.

    >>> split_sentences("Dr. Lee left at 5 p.m. She took bus no. 7.")
    ['Dr. Lee left at 5 p.m.', 'She took bus no. 7.']
    """
    if not isinstance(text, str):
        raise InputTypeError(
            f"text must be one str, not {type(text).__name__}. "
            "For many texts, use lx.Corpus(texts).sentences()."
        )
    try:
        encoded = text.encode()
    except UnicodeEncodeError:
        encoded = Strings.from_list([text]).data.tobytes()
    data, pieces = np.frombuffer(encoded, np.uint8), np.array((0, len(encoded)), np.int64)
    words, counts = _words(language, abbreviations), np.empty(1, np.int64)
    edges = iter(_find_edges(data, pieces, len(encoded), (*tables(), words), counts).tolist())
    return [encoded[start : next(edges)].decode() for start in edges]


def _words(language: str, abbreviations: Iterable[str]) -> Array:
    usual = isinstance(abbreviations, tuple) and not abbreviations
    return word_table(
        language if isinstance(language, str) else language_code(language),
        () if usual else word_list("abbreviations", abbreviations),
    )


def _find_edges(data: Array, pieces: Array, size: int, rules: Tables, counts: Array) -> Array:
    """Give alternating starts and ends. Only very short sentences need a second pass for room."""
    room = size // 32 + 16
    while True:
        edges = np.empty(2 * room, np.int64)
        found = find_boundaries(data, pieces, *rules, edges, counts)
        if found <= room:
            return edges[: 2 * found]
        room = found


def _cut_long_texts(texts: Strings) -> Array:
    """Add offsets at blank lines of long texts, so that one huge text uses all cores."""
    cuts = []
    for row in np.flatnonzero(texts.sizes >= 2 * SMALLEST_PART):
        position, end = texts.offsets[row : row + 2].tolist()
        while blank := _BLANK_LINE.search(texts.data.data, position + SMALLEST_PART, end):
            position = blank.start()
            cuts.append(position)
    return np.insert(texts.offsets, np.searchsorted(texts.offsets, cuts), cuts)
