"""The terms that set each group and each document apart."""

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array
from lexloom.core.messages.errors import listing
from lexloom.core.messages.wording import shorten
from lexloom.report.contrasts import key_terms
from lexloom.report.sections.similarity import MOST_ROWS as MOST_IN_A_HEATMAP
from lexloom.report.study import Study
from lexloom.report.views import (
    Chart,
    Evidence,
    Finding,
    Section,
    Table,
    listed,
    terms_by,
)

MOST_DOCUMENTS = 200
TERMS_OF_A_DOCUMENT = 6
TERMS_OF_A_GROUP = 12
GROUPS_TOLD = 3
OPENING_CHARACTERS = 110


def group_terms(study: Study) -> Section | None:
    sizes = study.group_sizes
    if study.groups is None or sizes.empty:
        return None
    # The groups that are not shown still belong to the rest, as the one group -1.
    numbers = sizes.index.get_indexer(study.groups.categories)[study.groups.codes]
    found = key_terms(study.counts, numbers, TERMS_OF_A_GROUP)
    terms = {
        name: [study.term(text, group=name) for text in found.terms.get(number, ())]
        for number, name in enumerate(sizes.index)
    }
    filled = np.bincount(numbers[study.filled] + 1, minlength=len(sizes) + 1)[1:]
    table = Table.of(
        "groups",
        ("Group", "name", sizes.index),
        ("Documents", "bar", sizes),
        ("Words", "count", np.bincount(numbers + 1, study.words.lengths)[1:].astype(int)),
        ("Key terms", "links", terms.values()),
        chart=Chart("bar", ["Documents"]),
    )
    parts: list[str | Evidence] = []
    for name in sizes.index[[it for it in found.terms if it >= 0][:GROUPS_TOLD]]:
        parts += ["; " * bool(parts), f"{study.group_name(name)}: ", *listed(terms[name][:2])]
    lone = listing([shorten(name, 30) for name in sizes.index[filled == 1]])
    notes = [
        f"The documents by “{shorten(study.label)}”. Key terms are those that a group uses more than "
        "the rest do, beyond chance, strongest first. What only one of its documents repeats does not count.",
        "There are no key terms: the groups differ no more than random ones would." * (not parts),
        f"Each of these groups is one document, so its key terms are only that document’s: {lone}."
        * bool((filled == 1).any()),
        study.describe_groups(),
    ]
    finding = Finding(
        "What sets groups apart",
        parts or ["No key terms: they differ no more than random groups would"],
    )
    code = f"key_terms = counts.keyness({study.by!r}, top={TERMS_OF_A_GROUP}){found.code}"
    return Section("Groups", notes, [table], [finding], code)


def document_terms(study: Study) -> Section | None:
    if len(study.filled) < 2:
        return None
    positions = study.selection(MOST_DOCUMENTS)
    best = study.weights.top_terms(TERMS_OF_A_DOCUMENT)
    terms = terms_by(best[best["document"].isin(study.names[positions])], "document")
    own_terms = [
        [study.term(text, document=row) for text in terms.get(study.names[row], ())]
        for row in positions.tolist()
    ]
    has_heatmap = len(study.filled) <= MOST_IN_A_HEATMAP
    table = Table.of(
        "documents",
        ("Document", "name", map(study.name, positions)),
        ("Group", "name", None if study.groups is None else study.groups[positions]),
        ("Words", "count", study.words.lengths.iloc[positions]),
        ("Distinctive terms", "links", own_terms),
        ("Begins", "text", [study.opening(row, OPENING_CHARACTERS) for row in positions]),
        ("Most similar", "text", None if has_heatmap else _closest(study, positions)),
    )
    notes = [
        "Distinctive terms are frequent in a document and rare in the others (TF-IDF), strongest first.",
        "Similarity is the cosine of mean word vectors."
        * (study.meanings is not None and not has_heatmap),
        study.describe_selection(len(positions)),
        f"“lexloom vectorize --top {TERMS_OF_A_DOCUMENT}” lists the terms of every document."
        * (len(positions) < len(study.filled)),
    ]
    code = f"distinctive_terms = counts.top_terms({TERMS_OF_A_DOCUMENT})"
    if not has_heatmap:
        code += "\nmost_similar = vectors.nearest(k=1)"
    return Section("Documents", notes, [table], code=code)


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
