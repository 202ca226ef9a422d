"""Taking one short text through simple steps as a list of `str`.

Setting up a stream's arrays takes ten times as long as a query's few words do. The steps use the
same rules on either route, and a property test holds the two together.
"""

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Any

import numpy as np

from lexloom.core.rows import Counts, Rows
from lexloom.recipe.base import Step
from lexloom.recipe.matrix_steps import Count
from lexloom.recipe.token_steps import Tokenize, WordStep
from lexloom.segment.tokenizer import encoded_tokens, nfc

LONGEST = 4000

_NO_COLUMN, _DROPPED = -1, -2
_MOST_REMEMBERED = 50_000


def has_short_route(steps: Sequence[Step]) -> bool:
    """Tell whether steps tokenize plainly, then only respell or drop single words, then count."""
    first, middle, last = steps[0], steps[1:-1], steps[-1]
    is_plain = isinstance(first, Tokenize) and first.style == "unicode" and first.pattern is None
    return is_plain and isinstance(last, Count) and all(map(isinstance, middle, repeat(WordStep)))


def count_short(steps: Sequence[Step], text: str) -> Counts:
    """Give what replaying `steps`, which have a short route, gives for one text."""
    count = steps[-1]
    assert isinstance(count, Count)
    tokens, remembered = encoded_tokens(text), count.remembered
    columns = list(map(remembered.get, tokens))
    if None in columns:
        new = _columns_of(
            {token for token, column in zip(tokens, columns, strict=True) if column is None}, steps
        )
        columns = list(map(new.get, tokens, columns))
        if len(remembered) > _MOST_REMEMBERED:
            remembered.clear()
        remembered.update(new)
    counts: dict[Any, int] = dict.fromkeys(columns, 0)
    for column in columns:  # A Counter takes longer to set up than this does to finish.
        counts[column] += 1
    counts.pop(_DROPPED, 0)
    return _row(count, counts)


def count_terms(count: Count, terms: list[str], times: Iterable[int]) -> Counts:
    """Give the row of a text that has each of `terms` so many times."""
    counts: dict[int, int] = {}
    for column, number in zip(count.columns_of_words(terms), times, strict=True):
        counts[column] = counts.get(column, 0) + number
    return _row(count, counts)


def _row(count: Count, counts: dict[int, int]) -> Counts:
    length = sum(counts.values())
    counts.pop(_NO_COLUMN, 0)
    size = len(counts)
    values = (
        np.ones(size, np.int64) if count.binary else np.fromiter(counts.values(), np.int64, size)
    )
    rows = Rows(
        values, np.fromiter(counts, np.int32, size), np.array((0, size)), len(count.frequency)
    )
    return Counts(rows, np.array((length,)))


def _columns_of(tokens: set[bytes], steps: Sequence[Step]) -> dict[bytes, int]:
    first, *middle, count = steps
    assert isinstance(first, Tokenize)
    assert isinstance(count, Count)
    words = {token: nfc(token.decode()) for token in tokens}
    # A blank line is no token.
    forms = {word: word for word in words.values() if not word.isspace()}
    for step in middle:
        assert isinstance(step, WordStep)
        forms = step.on_words(forms, first.language)
    columns = dict(zip(forms, count.columns_of_words(list(forms.values())), strict=True))
    return {token: columns.get(word, _DROPPED) for token, word in words.items()}
