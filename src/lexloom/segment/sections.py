"""Cutting texts where a user's pattern matches."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.text.strings import Strings

Match = re.Match[str]


def cut_sections(
    texts: Strings, pattern: re.Pattern[str], keep_match: bool
) -> tuple[Strings, Array, dict[str, list[str | None]]]:
    """Give the pieces, the text of each, and what each named group holds for each."""
    pieces, owners = [], []
    columns: dict[str, list[str | None]] = {name: [] for name in pattern.groupindex}
    for row in range(len(texts)):
        for piece, match in _sections(texts[row], pattern, keep_match):
            values = [(match[name] or "").strip() if match else "" for name in columns]
            if piece or any(values):
                pieces.append(piece)
                owners.append(row)
                for column, value in zip(columns.values(), values, strict=True):
                    column.append(value or None)
    return Strings.from_list(pieces), np.array(owners, np.int64), columns


def _sections(
    text: str, pattern: re.Pattern[str], keep_match: bool
) -> Iterator[tuple[str, Match | None]]:
    """Yield what stands before the first match, and then each match with its piece."""
    for match, following in pairwise(chain([None], pattern.finditer(text), [None])):
        start = 0 if match is None else match.start() if keep_match else match.end()
        yield text[start : following.start() if following else None].strip(), match
