"""Sets of documents that have almost the same wording."""

import numpy as np

from lexloom.compare.near_copies import OVERLAP
from lexloom.core.messages.wording import shorten
from lexloom.report.sections import Section
from lexloom.report.study import Study
from lexloom.report.views import Table

MOST_SETS = 100
NAMES_OF_A_SET = 5
OPENING_CHARACTERS = 140


def near_duplicates(study: Study) -> Section | None:
    leaders = study.names.get_indexer(study.corpus.duplicate_groups())  # type: ignore[arg-type]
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
        "overlap": f"{OVERLAP:.0%}",
    }
    code = "duplicates = corpus.duplicate_groups()"
    return Section("Near-duplicates", "duplicates.html", values, code)
