"""Scoring word vectors against files of rated pairs and of analogies."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from lexloom.compare.dense import DenseSpace, unit_vectors
from lexloom.core.compute.arrays import Array, owners_of
from lexloom.core.files.paths import PathLike, as_path
from lexloom.core.messages.errors import InputError
from lexloom.reading.decoding import Decoder, load

_CANDIDATES = 10  # Enough to get past the three given words in all their spellings.


def correlations(left: Array, right: Array, ratings: Array) -> dict[str, float]:
    """Tell how well the cosines of pairs of vectors follow people's ratings."""
    cosines = pd.Series((unit_vectors(left) * unit_vectors(right)).sum(axis=1))
    given = pd.Series(ratings)
    return {"spearman": cosines.corr(given, "spearman"), "pearson": cosines.corr(given)}


def analogy_targets(first: Array, second: Array, third: Array) -> Array:
    """Give the directions that are to `third` as `second` is to `first`. All are rows of length 1."""
    return unit_vectors(second - first + third)


def analogy_accuracy(space: DenseSpace, spellings: Array, questions: Array) -> float:
    """Give the share of `questions`, rows of four words of `space`, whose last word is found.

    Words with the same number in `spellings` count as one. The three given words are no answer.
    """
    targets = analogy_targets(*(space.matrix[questions[:, place]] for place in range(3)))
    best = space.nearest(DenseSpace(targets), _CANDIDATES)
    owners, answers, wanted = owners_of(best.offsets), spellings[best.columns], spellings[questions]
    is_new = (answers[:, np.newaxis] != wanted[owners, :3]).all(axis=1)
    answered, firsts = np.unique(owners[is_new], return_index=True)
    return float((answers[is_new][firsts] == wanted[answered, 3]).sum() / len(questions))


def read_pairs(path: PathLike) -> list[tuple[str, str, float]]:
    """Read lines of two words and how alike people find them, after any header."""
    pairs = []
    for position, (number, cells) in enumerate(_lines(path)):
        try:
            # SimLex has a tag between the words and their score.
            score = next(cell for cell in cells[2:] if not cell.isalpha())
            pairs.append((cells[0], cells[1], float(score)))
        except StopIteration, ValueError:
            if position:
                raise InputError(
                    f"Line {number:,} of {path} is not two words and a number."
                ) from None
    return pairs


def read_analogies(path: PathLike) -> list[tuple[str, ...]]:
    """Read lines of four words. A line that starts with a colon names a section."""
    questions = []
    for number, cells in _lines(path):
        if not cells[0].startswith(":"):
            if len(cells) != 4:
                raise InputError(f"Line {number:,} of {path} is not four words.")
            questions.append(tuple(cells))
    return questions


def _lines(path: PathLike) -> Iterator[tuple[int, list[str]]]:
    name, decoder = str(as_path(path)), Decoder()
    lines = decoder.text(load(name), name).splitlines()
    decoder.report()
    for number, line in enumerate(lines, 1):
        between = next((mark for mark in "\t;," if mark in line), None)
        cells = [cell.strip(' "') for cell in line.split(between)]
        if any(cells) and not line.startswith("#"):
            yield number, [re.sub(r"^(\d+),(\d+)$", r"\1.\2", cell) for cell in cells]
