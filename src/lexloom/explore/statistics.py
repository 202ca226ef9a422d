"""Measures of each document: size, lexical diversity and reading ease."""

import numpy as np
import pyarrow.compute as pc

from lexloom.core.compute.arrays import Array, frozen, lengths_of
from lexloom.core.compute.compiled import kernel, unsigned
from lexloom.core.compute.threads import run_parts, share_rows
from lexloom.core.text.expansion import tally
from lexloom.core.text.phrases import distinct, spelled
from lexloom.core.text.stream import Stream
from lexloom.core.text.strings import Strings, decode

WINDOW = 50

_IS_VOWEL = np.isin(np.arange(256), list(map(ord, "aeiouyàáâãäåæèéêëìíîïòóôõöùúûü")))
_SILENT = (
    r"(?:[^aeiouyl]|[aeiouyl]l)e$|(?:[^aeiouydtl]|[aeiouyl]l)ed$"
    r"|(?:[^aeiouyscxzghl]|[aeiouyl]l|th)es$|[aeiou][^aeiouy]e(?:ly|ments?|ful|less|ness)$|[gq]ue$"
)
_TWO_IN_THE_STEM = r"(?:^|[^cgst])i(?:[aou](?:[^n]|$)|an)|(?:^|[^gq])ua|iet"
_TWO_IN_THE_ENDING = r"[aeiouy]ing|ie(?:r|st)$|sms?$|[^aeiou]n't$"


def syllables(words: Strings) -> Array:
    """Estimate the syllables of lower-case English words from their spelling.

    >>> words = Strings.from_list("cake table wanted loved radio being didn't 42".split())
    >>> syllables(words).tolist()
    [1, 2, 2, 1, 3, 2, 2, 1]
    """

    def having(pattern: str) -> Array:
        return np.asarray(pc.match_substring_regex(words.to_arrow(), pattern))

    runs = np.empty(len(words), np.int64)
    _count_vowel_runs(words.data, words.offsets, _IS_VOWEL, runs)
    stem, ending, silent = map(having, (_TWO_IN_THE_STEM, _TWO_IN_THE_ENDING, _SILENT))
    return np.maximum(runs + stem + ending - silent, 1)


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
            beats = tally(ids, offsets, np.append(syllables(spelled(terms)), 0)[places])
            ease = 206.835 - 1.015 * sizes / sentences - 84.6 * beats / sizes
    return {
        "tokens": sizes,
        "types": types,
        "sentences": sentences,
        "diversity": diversity,
        "reading_ease": ease,
    }


@kernel
def _count_vowel_runs(data: Array, offsets: Array, is_vowel: Array, runs: Array) -> None:
    """Count the runs of vowels in each string of valid UTF-8. `is_vowel` goes by code point."""
    for row in range(len(runs)):
        position, count, inside = offsets[row], 0, False
        while position < offsets[row + 1]:
            code, size = decode(data, position)
            vowel = code < len(is_vowel) and is_vowel[unsigned(code)]
            count, inside, position = count + (vowel and not inside), vowel, position + size
        runs[row] = count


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
