"""Each query's most similar strings, by RapidFuzz."""

import numpy as np
from rapidfuzz import fuzz, process

from lexloom.compare.neighbours import check_answer
from lexloom.core.compute.threads import thread_count
from lexloom.core.messages import progress
from lexloom.core.sparse.csr import Rows, stack_rows
from lexloom.core.sparse.ranking import best_of_table, where_true

SCORERS = {"whole": fuzz.ratio, "words": fuzz.token_sort_ratio, "part": fuzz.partial_ratio}

_CELLS_AT_ONCE = 1 << 23


def best_matches(queries: list[str], choices: list[str], k: int, least: float, scorer: str) -> Rows:
    """Give the `k` best choices that score above 0 and at least `least`. An empty text matches nothing."""
    check_answer(len(queries), min(k, len(choices)))
    queries, choices = list(map(_folded, queries)), list(map(_folded, choices))
    step, parts = max(_CELLS_AT_ONCE // max(len(choices), 1), 4 * thread_count()), []
    with progress.task("Matching", len(queries)) as advance:
        for first in range(0, max(len(queries), 1), step):
            some = queries[first : first + step]
            table = process.cdist(
                some, choices, scorer=SCORERS[scorer], dtype=np.float32, workers=thread_count()
            )
            table[[not query for query in some]] = 0
            best = best_of_table(table, k)
            scores = (best.values / 100).round(6)
            parts.append(where_true(best.with_values(scores), scores >= least))
            advance(len(some))
    return stack_rows(parts)


def _folded(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").split())
