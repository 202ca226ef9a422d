"""Sets of documents that have almost the same wording."""

import numpy as np

from lexloom.compare.near_copies import OVERLAP
from lexloom.core.messages.wording import counted, shorten
from lexloom.report.study import Study
from lexloom.report.views import Finding, Section, Table, percent

MOST_SETS = 100
NAMES_OF_A_SET = 5
OPENING_CHARACTERS = 140
_WORTH_TELLING = 0.1


def near_duplicates(study: Study) -> Section | None:
    leaders = study.names.get_indexer(study.corpus.duplicate_groups())  # type: ignore[arg-type]
    sizes = np.bincount(leaders)
    sets = int(np.count_nonzero(sizes > 1))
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
    copies = len(leaders) - int(np.count_nonzero(sizes))
    notes = [
        f"{counted(copies, 'document')} {'repeats' if copies == 1 else 'repeat'} an earlier one, or "
        f"nearly (sharing {OVERLAP:.0%} or more of their runs of words), in {counted(sets, 'set')}. "
        "All are counted in this report.",
        f"Shown: the {len(shown)} largest sets." * (len(shown) < sets),
    ]
    share = copies / len(leaders)
    told = f"{percent(share)} of the texts repeat an earlier one, or nearly"
    findings = [Finding("Copies", [told])] if share >= _WORTH_TELLING else []
    code = "duplicates = corpus.duplicate_groups()"
    return Section("Near-duplicates", notes, [table], findings, code)
