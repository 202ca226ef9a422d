"""What the entity model is told before it reads a sentence: its capitals, and the listed names in it.

The lists are one table under the hashes of runs of words. Training runs this code too.
"""

import numpy as np

from lexloom.annotate.network import Words, look_up_all
from lexloom.annotate.tag_features import look_up, mix
from lexloom.core.compute.arrays import Array, frozen
from lexloom.core.compute.compiled import kernel, unsigned

GOES_ON = 1 << 7
"""The bit of an entry that a longer name starts with. The bits below it say which lists have a
word, or which kind a longer name is."""

FACT_ROWS = 1 + GOES_ON
KINDS = 4
SETTINGS = 4 * KINDS * 3
"""By the sentence's capitals, the kind of name that a token is in, and its place in that."""


def word_facts(names: Array, words: Words) -> Array:
    """Give each word's row of embeddings."""
    return 1 + look_up_all(names, words.hashes) % GOES_ON  # type: ignore[no-any-return]


def token_settings(names: Array, words: Words, tokens: Array, sentences: Array) -> Array:
    """Give each token's row of the network's settings."""
    settings, entries = np.empty(len(tokens), np.int32), look_up_all(names, words.hashes)
    _settings(frozen(names), entries, words.hashes, words.cases, tokens, sentences, settings)
    return settings


@kernel
def _settings(
    names: Array,
    entries: Array,
    hashes: Array,
    cases: Array,
    tokens: Array,
    sentences: Array,
    settings: Array,
) -> None:
    """Mark the longest names, from left to right."""
    for sentence in range(len(sentences) - 1):
        start, end = sentences[sentence], sentences[sentence + 1]
        small = capital = has_small = 0
        for token in range(start, end):
            case = cases[unsigned(tokens[token])]
            small, capital, has_small = small + (case == 1), capital + (case > 1), has_small | case
        casing = (capital > 0) + (capital > small) + (capital > 0 and not has_small & 1)
        while start < end:
            word = unsigned(tokens[start])
            key, entry, token, last, kind = hashes[word], entries[word], start, start, 0
            while entry & GOES_ON and token + 1 < end:
                token += 1
                key = mix(mix(key, 0), hashes[unsigned(tokens[token])])
                entry = look_up(names, key)
                if entry & KINDS - 1:
                    last, kind = token, entry & KINDS - 1
            for token in range(start, last + 1):
                place = (token > start) + (start < token == last)
                settings[token] = (casing * KINDS + kind) * 3 + place
            start = last + 1
