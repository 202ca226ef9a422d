"""Taking one short text through simple steps as a list of `str`.

Setting up a stream's arrays takes ten times as long as a query's few words do. The steps use the
same rules on either route, and a property test holds the two together.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from lexloom.core.rows import Counts, Rows
from lexloom.recipe.base import Step
from lexloom.recipe.matrix_steps import Count
from lexloom.recipe.token_steps import Tokenize, WordStep
from lexloom.segment.tokenizer import plain_tokens

LONGEST = 1200


def has_short_route(steps: Sequence[Step]) -> bool:
    """Tell whether steps tokenize plainly, then only respell or drop single words, then count."""
    first, middle, last = steps[0], steps[1:-1], steps[-1]
    is_plain = isinstance(first, Tokenize) and (first.style, first.pattern) == ("unicode", None)
    return (
        is_plain and isinstance(last, Count) and all(isinstance(step, WordStep) for step in middle)
    )


def count_short(steps: Sequence[Step], text: str) -> Counts:
    """Give what replaying `steps`, which have a short route, gives for one text."""
    first, *middle, last = steps
    assert isinstance(first, Tokenize)
    assert isinstance(last, Count)
    typed = Counter(plain_tokens(text))
    forms = {word: word for word in typed}
    for step in middle:
        forms = step.on_words(forms, first.language)  # type: ignore[attr-defined]
    return count_terms(last, list(forms.values()), map(typed.__getitem__, forms))


def count_terms(last: Count, terms: list[str], times: Iterable[int]) -> Counts:
    """Give the row of a text that has each of `terms` so many times."""
    counts: dict[int, int] = {}
    for column, number in zip(last.columns_of_words(terms), times, strict=True):
        counts[column] = counts.get(column, 0) + number
    length = sum(counts.values())
    counts.pop(-1, None)
    values = np.array([1] * len(counts) if last.binary else list(counts.values()), np.int64)
    rows = Rows(
        values, np.array(list(counts), np.int32), np.array((0, len(counts))), len(last.terms)
    )
    return Counts(rows, np.array((length,)))
