"""Measures of each document: size, lexical diversity and reading ease."""

import re

import numpy as np

from lexloom.core.arrays import Array, frozen, lengths_of
from lexloom.core.compiled import kernel, unsigned
from lexloom.core.expansion import tally
from lexloom.core.phrases import distinct, spelled
from lexloom.core.stream import Stream
from lexloom.core.threads import run_parts, share_rows

WINDOW = 50

_VOWELS = re.compile(r"[aeiouyà-æè-ïò-öù-ü]+")
_SILENT = re.compile(
    r"(?:[^aeiouyl]|[aeiouyl]l)e$|(?:[^aeiouydtl]|[aeiouyl]l)ed$"
    r"|(?:[^aeiouyscxzghl]|[aeiouyl]l|th)es$|[aeiou][^aeiouy]e(?:ly|ments?|ful|less|ness)$|[gq]ue$"
)
_TWO_VOWELS = re.compile(
    r"(?<![cgst])i[aou](?!n)|(?<![cgst])ian|(?<![gq])ua|[aeiouy]ing|iet|ie(?:r|st)$"
    r"|sms?$|[^aeiou]n't$"
)


def syllables(word: str) -> int:
    """Estimate the syllables of a lower-case English word from its spelling.

    >>> [syllables(word) for word in "cake table wanted loved radio being didn't 42".split()]
    [1, 2, 2, 1, 3, 2, 2, 1]
    """
    return max(
        len(_VOWELS.findall(word)) + len(_TWO_VOWELS.findall(word)) - bool(_SILENT.search(word)), 1
    )


def document_statistics(words: Stream, sentences: Array) -> dict[str, Array]:
    """Measure documents, given their lower-cased words and their numbers of sentences."""
    terms, places = distinct(words.forms, words.hidden == 0)
    ids, offsets = map(frozen, words.kept())
    sizes = lengths_of(offsets)
    types, in_windows = np.empty((2, len(words)), np.int64)

    def measure(rows: tuple[int, int]) -> None:
        _diversity(ids, offsets, places, *rows, np.full(len(terms), -1), types, in_windows)

    run_parts(measure, share_rows(offsets))
    ease = np.full(len(words), np.nan)
    with np.errstate(divide="ignore", invalid="ignore"):
        diversity = np.where(sizes >= WINDOW, in_windows / (sizes - WINDOW + 1) / WINDOW, np.nan)
        if words.language == "en":
            beats = tally(
                ids, offsets, np.array([*map(syllables, spelled(terms).to_list()), 0])[places]
            )
            ease = 206.835 - 1.015 * sizes / sentences - 84.6 * beats / sizes
    return {
        "tokens": sizes,
        "types": types,
        "sentences": sentences,
        "diversity": diversity,
        "reading_ease": ease,
    }


@kernel
def _diversity(
    ids: Array,
    offsets: Array,
    terms: Array,
    first: int,
    last: int,
    seen: Array,
    types: Array,
    in_windows: Array,
) -> None:
    """Count each document's distinct terms, and add up those of each of its windows.

    A token adds one to each window in which it is the first of its term. `seen` starts as -1.
    """
    for row in range(first, last):
        start, end = offsets[row], offsets[row + 1]
        distinct_terms = total = 0
        for position in range(start, end):
            term = unsigned(terms[unsigned(ids[unsigned(position)])])
            distinct_terms += seen[term] < start
            earliest = max(seen[term] + 1, position - WINDOW + 1, start)
            total += max(min(position, end - WINDOW) - earliest + 1, 0)
            seen[term] = position
        types[row], in_windows[row] = distinct_terms, total
