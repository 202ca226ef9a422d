"""The terms that set each group and each document apart."""

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array
from lexloom.core.messages.errors import gathering_warnings, listing
from lexloom.core.messages.wording import shorten
from lexloom.report.sections import Section
from lexloom.report.sections.similarity import MOST_DOCUMENTS as MOST_IN_A_HEATMAP
from lexloom.report.study import Study
from lexloom.report.views import Table, Term, terms_by

MOST_DOCUMENTS = 200
TERMS_OF_A_DOCUMENT = 6
TERMS_OF_A_GROUP = 12
OPENING_CHARACTERS = 110


def group_terms(study: Study) -> Section | None:
    if study.groups is None or study.group_weights is None:
        return None
    sizes = study.groups.value_counts(sort=False)
    sizes = sizes[sizes.index.isin(study.group_weights.names)]
    # The groups that are not shown still belong to the rest, as the one group -1.
    numbers = sizes.index.astype(str).get_indexer(pd.Index(study.groups.astype(str)))
    with gathering_warnings():  # The page names the groups of one document.
        terms = terms_by(study.counts.keyness(numbers, top=TERMS_OF_A_GROUP), "group")
    filled = np.bincount(numbers[study.filled] + 1, minlength=len(sizes) + 1)[1:]
    words = np.bincount(numbers + 1, study.words.lengths)[1:].astype(int)
    key_terms = [
        [Term(term, group=name) for term in terms.get(number, ())]
        for number, name in enumerate(sizes.index)
    ]
    table = Table.of(
        "groups",
        ("Group", "name", sizes.index),
        ("Documents", "count", sizes),
        ("Words", "count", words),
        ("Key terms", "terms", key_terms),
    )
    values = {
        "table": table,
        "label": study.label,
        "all": study.groups.nunique(),
        "lone": listing([shorten(name, 30) for name in sizes.index[filled == 1]]),
    }
    code = f"key_terms = counts.keyness({study.label!r}, top={TERMS_OF_A_GROUP})"
    return Section("Groups", "groups.html", values, code)


def document_terms(study: Study) -> Section | None:
    if len(study.filled) < 2:
        return None
    positions = study.selection(MOST_DOCUMENTS)
    best = study.weights.top_terms(TERMS_OF_A_DOCUMENT)
    terms = terms_by(best[best["document"].isin(study.names[positions])], "document")
    own_terms = [
        [Term(term, document=row) for term in terms.get(study.names[row], ())]
        for row in positions.tolist()
    ]
    has_heatmap = len(study.filled) <= MOST_IN_A_HEATMAP
    table = Table.of(
        "documents",
        ("Document", "name", map(study.name, positions)),
        ("Group", "name", None if study.groups is None else study.groups.iloc[positions]),
        ("Words", "count", study.words.lengths.iloc[positions]),
        ("Distinctive terms", "terms", own_terms),
        ("Begins", "text", [study.opening(row, OPENING_CHARACTERS) for row in positions]),
        ("Most similar", "text", None if has_heatmap else _closest(study, positions)),
    )
    values = {
        "table": table,
        "selection": study.describe_selection(len(positions)),
        "is_partial": len(positions) < len(study.filled),
        "by_meaning": study.meanings is not None and not has_heatmap,
        "count": TERMS_OF_A_DOCUMENT,
    }
    code = f"distinctive_terms = counts.top_terms({TERMS_OF_A_DOCUMENT})"
    if not has_heatmap:
        code += "\nmost_similar = vectors.nearest(k=1)"
    return Section("Documents", "documents.html", values, code)


def _closest(study: Study, positions: Array) -> list[str]:
    """Describe each document's nearest neighbour in the whole corpus."""
    found = study.vectors.nearest(study.vectors.filter(study.mask(positions)), k=2)
    found = found[found["query"] != found["document"]].drop_duplicates("query")
    rows = study.names.get_indexer(pd.Index(found["document"])).tolist()
    described = {
        query: f"{score:.2f} · {shorten(study.name(row), 30)}: {study.opening(row, 50)}"
        for query, row, score in zip(found["query"], rows, found["score"], strict=True)
    }
    return [described.get(name, "") for name in study.names[positions]]
