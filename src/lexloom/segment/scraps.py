"""Dropping the ends of contractions, such as `ll`, where tokens are cut at apostrophes."""

from functools import lru_cache

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.text.stream import DROPPED, Source, Stream
from lexloom.core.text.strings import Strings
from lexloom.segment.tokenizer import located, tokenize

_IN_WORDS = np.array([chr(byte).isalnum() or byte >= 0x80 for byte in range(256)])


def without_scraps(stream: Stream, is_ending: Array) -> Stream:
    """Drop the marked entries' tokens where a word and an apostrophe stand right before them."""
    source, is_ending = stream.source, is_ending & (stream.hidden & DROPPED == 0)
    if not (
        source
        and is_ending.any()
        and _cuts_contractions(source.style, source.pattern, source.is_literal)
    ):
        return stream
    tokens, spans = np.flatnonzero(is_ending[stream.ids]), located(stream).spans
    assert spans is not None
    tokens = tokens[_follows_apostrophe(source.texts, spans[tokens, 0].astype(np.int64))]
    entries, numbers = np.unique(stream.ids[tokens], return_inverse=True)
    count, ids = len(stream.forms), stream.ids.copy()
    ids[tokens] = count + numbers
    stream = stream.with_entries(np.concatenate([np.arange(count), entries])).but(ids=ids)
    return stream.hide(np.arange(len(stream.forms)) >= count)


@lru_cache
def _cuts_contractions(style: str, pattern: str | None, is_literal: bool) -> bool:
    source = Source(Strings.from_list(["we'll"]), style, pattern, is_literal)
    return tokenize(source, "en").to_lists()[0][-1:] == ["ll"]


def _follows_apostrophe(texts: Strings, starts: Array) -> Array:
    openings = texts.offsets[texts.offsets.searchsorted(starts, "right") - 1]
    found = np.zeros(len(starts), bool)
    for mark in (b"'", "’".encode()):
        before = starts - len(mark) - 1
        matches = (before >= openings) & _IN_WORDS[texts.data.take(before, mode="clip")]
        for place, byte in enumerate(mark, 1):
            matches &= texts.data.take(before + place, mode="clip") == byte
        found |= matches
    return found
