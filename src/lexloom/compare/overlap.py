"""The Jaccard similarity of texts' sets of words or characters."""

import numpy as np

from lexloom.compare.cosine import all_products
from lexloom.core.compute.arrays import Array, lengths_of
from lexloom.core.text.phrases import distinct, spelled
from lexloom.core.text.stream import Source
from lexloom.core.text.strings import Strings
from lexloom.features.character_ngrams import character_ngrams
from lexloom.features.counting import Tally
from lexloom.language.shapes import is_word
from lexloom.segment.tokenizer import tokenize


def jaccard_table(texts: Strings, first_side: int, unit: str) -> Array:
    """Compare each of the first texts with each of the others. Two empty sets give 0."""
    if unit == "char":
        members, ids, offsets = character_ngrams(texts, 1, 1)
        width, places = len(members), np.arange(len(members), dtype=np.int32)
    else:
        stream = tokenize(Source(texts, "unicode", None), "en")
        words, places = distinct(stream.forms, is_word(spelled(stream.forms)))
        width, ids, offsets = len(words), stream.ids, stream.offsets
    sets = (
        Tally(ids, offsets, places, width).arrange(np.arange(width), width, True, np.float64).rows
    )
    shared = all_products(sets.between(0, first_side), sets.between(first_side, len(sets)))
    sizes = lengths_of(sets.offsets)
    either = sizes[:first_side, np.newaxis] - shared
    either += sizes[first_side:]
    return np.divide(shared, either, out=shared, where=either > 0)  # type: ignore[no-any-return]
