"""Sets of documents that say almost the same."""

import numpy as np

from lexloom.core.wording import shorten
from lexloom.report.sections import Section
from lexloom.report.sections.similarity import MOST_DOCUMENTS
from lexloom.report.study import Study
from lexloom.report.tables import Table

THRESHOLD = 0.9
MOST_SETS = 100
NAMES_OF_A_SET = 5
OPENING_CHARACTERS = 140


def near_duplicates(study: Study) -> Section | None:
    if not _may_have_any(study):
        return None
    leaders = study.names.get_indexer(study.weights.duplicate_groups(THRESHOLD))  # type: ignore[arg-type]
    sizes = np.bincount(leaders)
    sets = np.count_nonzero(sizes > 1)
    if not sets:
        return None
    shown = np.argsort(-sizes, kind="stable")[: min(sets, MOST_SETS)]
    members = [np.flatnonzero(leaders == leader) for leader in shown]
    names = [
        ", ".join(shorten(study.name(row), 30) for row in rows[:NAMES_OF_A_SET])
        + (", …" if len(rows) > NAMES_OF_A_SET else "")
        for rows in members
    ]
    table = Table.of(
        "near-duplicates",
        ("The first begins", "text", [study.opening(row, OPENING_CHARACTERS) for row in shown]),
        ("Size", "count", sizes[shown]),
        ("Documents", "text", names),
    )
    values = {
        "table": table,
        "sets": sets,
        "copies": len(leaders) - np.count_nonzero(sizes),
        "threshold": THRESHOLD,
    }
    code = f"duplicates = counts.tfidf().duplicate_groups({THRESHOLD})"
    return Section("Near-duplicates", "duplicates.html", values, code)


def _may_have_any(study: Study) -> bool:
    """Look at all pairs of a small corpus, which spares a first run the compiling of the search."""
    if len(study.corpus) > MOST_DOCUMENTS:
        return True
    return bool((np.triu(study.weights.similarity(), 1) > THRESHOLD - 1e-4).any())
