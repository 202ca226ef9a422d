"""Choosing the documents that show best what a theme is, and the passage to quote of each."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from lexloom.compare.fingerprints import fingerprints
from lexloom.core.compute.arrays import Array, lengths_of, offsets_of
from lexloom.core.sparse.csr import Rows
from lexloom.core.sparse.dense_products import times_dense
from lexloom.core.text.strings import Strings
from lexloom.recipe.document_steps import Sentences

CANDIDATES = 100
"""So many of a theme's closest documents are looked at, beyond those that are asked for."""

_LONGEST_QUOTE = 240
_ENOUGH_WORDS = 8
_REPEAT = 0.6
_WORD = re.compile(r"[^\W\d]+")


def first_copies(texts: Strings) -> Array:
    """Mark the texts that repeat no earlier one, case and spacing aside."""
    return ~pd.Index(fingerprints(texts)).duplicated()


def quotes_of(
    texts: Strings,
    language: str,
    terms_in: Callable[[Strings], Rows],
    weights: Array,
    by_sentence: bool,
) -> tuple[list[str], Array]:
    """Quote each text: whole if it is short, or else its sentence with most of the terms' weight.

    Also give that sentence's weight.
    """
    sentences, owners = Sentences().apply((texts, language))
    rows = terms_in(sentences)
    scores = times_dense(rows.with_values(np.ones(len(rows.values))), weights[:, np.newaxis])[:, 0]
    scores = scores / np.sqrt(np.maximum(lengths_of(rows.offsets), _ENOUGH_WORDS))
    offsets, quotes = offsets_of(np.bincount(owners, minlength=len(texts))), []
    for text, start, end in zip(texts.to_list(), offsets, offsets[1:], strict=False):
        if (by_sentence or len(text) > _LONGEST_QUOTE) and end > start:
            text = sentences[int(start + scores[start:end].argmax())]
        line = " ".join(text[: 4 * _LONGEST_QUOTE].split())
        quotes.append(line if len(line) <= _LONGEST_QUOTE else f"{line[: _LONGEST_QUOTE - 1]}…")
    best = np.zeros(len(texts))
    np.maximum.at(best, owners, scores)
    return quotes, best


def most_telling(quotes: list[str], scores: Array, k: int) -> list[int]:
    """Pick up to `k` quotes by their scores. A very short one counts less, and none repeats another."""
    words = [set(_WORD.findall(quote.casefold())) or {quote} for quote in quotes]
    # Scripts without spaces have about a word in two characters, of three bytes each.
    sizes = [max(len(own), len(it.encode()) // 6) for own, it in zip(words, quotes, strict=True)]
    picks: list[int] = []
    for place in np.argsort(-scores * np.minimum(sizes, _ENOUGH_WORDS), kind="stable").tolist():
        own = words[place]
        if all(len(own & words[it]) <= _REPEAT * len(own | words[it]) for it in picks):
            picks.append(place)
        if len(picks) == k:
            break
    return sorted(picks)
