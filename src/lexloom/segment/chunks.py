"""Cutting long documents into pieces of equal length."""

from collections.abc import Callable

import numpy as np

from lexloom.core.arrays import Array, lengths_of, offsets_of, owners_of
from lexloom.core.phrases import spelled
from lexloom.core.stream import BLANK_LINE, Source
from lexloom.core.strings import Strings
from lexloom.core.threads import split_rows
from lexloom.segment.tokenizer import tokenize

_BLOCK = 1 << 21  # The spans of a text take many times its size.

WordTest = Callable[[Strings], Array]


def cut_chunks(texts: Strings, size: int, is_word: WordTest) -> tuple[Strings, Array]:
    """Give slices of `size` words, and the document of each.

    A chunk starts at the last space before its first word, so an opening quote goes with it.
    """
    chunks, owners = [], []
    for first, last in split_rows(texts.offsets, 0, len(texts), len(texts.data) // _BLOCK):
        pieces, rows = _cut_block(texts.take(np.arange(first, last)), size, is_word)
        chunks.append(pieces)
        owners.append(rows + first)
    return Strings.concat(chunks), np.concatenate(owners)


def _cut_block(texts: Strings, size: int, is_word: WordTest) -> tuple[Strings, Array]:
    stream = tokenize(Source(texts, "unicode", None), "en", with_spans=True)
    assert stream.spans is not None
    visible = (stream.kinds != BLANK_LINE)[stream.ids]
    starts, ends = stream.spans[visible].T
    offsets = offsets_of(visible)[stream.offsets]
    words = np.flatnonzero(is_word(spelled(stream.forms))[stream.ids[visible]])
    word_offsets = np.searchsorted(words, offsets)
    ordinals = np.arange(len(words)) - word_offsets[:-1].repeat(lengths_of(word_offsets))
    openers = np.flatnonzero((ordinals % min(size, len(words) + 1) == 0) & (ordinals > 0))
    spaced = np.flatnonzero(np.append(True, starts[1:] > ends[:-1]))
    after_space = spaced[np.searchsorted(spaced, words[openers], "right") - 1]
    cuts = np.where(after_space > words[openers - 1], after_space, words[openers])
    bounds = np.union1d(offsets, cuts)
    chunks = Strings.from_spans(texts.data, starts[bounds[:-1]], ends[bounds[1:] - 1])
    return chunks, owners_of(offsets)[bounds[:-1]]
