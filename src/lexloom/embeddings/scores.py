"""Reading the files by which word vectors are scored."""

import re
from collections.abc import Iterator

from lexloom.core.errors import InputError
from lexloom.core.files import PathLike, as_path
from lexloom.reading.decoding import Decoder, load


def read_pairs(path: PathLike) -> list[tuple[str, str, float]]:
    """Read lines of two words and how alike people find them, after any header."""
    pairs = []
    for position, (number, cells) in enumerate(_lines(path)):
        try:
            score = next(
                cell for cell in cells[2:] if not cell.isalpha()
            )  # SimLex has a tag between.
            pairs.append((cells[0], cells[1], float(score)))
        except (StopIteration, ValueError):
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
