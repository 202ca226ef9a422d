"""Base noun phrases: a noun with the words before it that modify it, and the rest of its name."""

import numpy as np

from lexloom.annotate.syntax.trees import NAMES, NOUNS, Trees, in_blocks
from lexloom.core.compute.arrays import Array
from lexloom.core.text.annotations import Layer
from lexloom.core.text.stream import Stream

TYPES = ("noun", "name", "pronoun")

_BEFORE = "det det:predet amod compound nummod nmod:poss nmod:desc goeswith punct"
_AFTER = "flat nummod compound goeswith punct"


def noun_phrases(stream: Stream) -> tuple[Layer, Array]:
    """Give the phrases of a parsed stream, none inside another, and each one's head."""
    assert stream.tags is not None
    firsts, lasts, heads = in_blocks(stream, _phrases).T
    of_tags = [1 if tag in NAMES.split() else 2 if tag == "PRP" else 0 for tag in stream.tagset]
    labels = np.array(of_tags, np.uint8)[stream.tags[stream.ids[heads]]]
    return Layer.of(firsts, lasts + 1, stream.offsets, labels, TYPES), heads


def _phrases(trees: Trees) -> Array:
    is_head = trees.tagged(f"{NOUNS} PRP") | (
        trees.tagged("$") & trees.has(trees.related("nummod"))
    )
    heads = np.flatnonzero(is_head & ~trees.related("flat fixed goeswith expl punct case"))
    firsts = trees.edges(-1, ~trees.related(_BEFORE), trees.firsts)[heads]
    lasts = trees.edges(1, ~trees.related(_AFTER))[heads]
    order = np.lexsort([-lasts, firsts])
    is_outermost = firsts[order] > np.maximum.accumulate(np.append(-1, lasts[order]))[:-1]
    return np.column_stack([firsts, lasts, heads])[order[is_outermost]]
