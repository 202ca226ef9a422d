"""The terms that set each group and each document apart."""

from collections import defaultdict
from collections.abc import Collection, Hashable

from lexloom.matrix import TermMatrix
from lexloom.report.sections import Section
from lexloom.report.study import Study

MOST_DOCUMENTS = 500
TERMS_OF_A_DOCUMENT = 8
TERMS_OF_A_GROUP = 10
OPENING_CHARACTERS = 110


def group_terms(study: Study) -> Section | None:
    if study.groups is None or study.group_weights is None:
        return None
    terms = _top_terms(study.group_weights, TERMS_OF_A_GROUP, study.group_weights.names)
    sizes = study.groups.value_counts(sort=False)
    shown = set(study.group_weights.names)
    rows = [
        {"name": name, "documents": size, "terms": terms[name]}
        for name, size in sizes.items()
        if name in shown
    ]
    values = {"rows": rows, "label": study.label, "all": len(sizes)}
    return Section("Groups", "groups.html", values)


def document_terms(study: Study) -> Section | None:
    if len(study.filled) < 2:
        return None
    positions = study.selection(MOST_DOCUMENTS)
    names = study.corpus.meta.index[positions].tolist()
    terms = _top_terms(study.weights, TERMS_OF_A_DOCUMENT, names)
    groups = [None] * len(names) if study.groups is None else study.groups.iloc[positions].tolist()
    rows = [
        {
            "name": name,
            "group": group,
            "terms": terms[name],
            "opening": study.opening(name, OPENING_CHARACTERS),
        }
        for name, group in zip(names, groups, strict=True)
    ]
    values = {
        "rows": rows,
        "selection": study.describe_selection(len(rows)),
        "is_partial": len(rows) < len(study.filled),
        "count": TERMS_OF_A_DOCUMENT,
    }
    return Section("Distinctive terms", "documents.html", values)


def _top_terms(
    matrix: TermMatrix, count: int, names: Collection[Hashable]
) -> dict[Hashable, list[str]]:
    table = matrix.top_terms(count)
    table = table[table["document"].isin(names)]
    terms = defaultdict(list)
    for name, term in zip(table["document"], table["term"], strict=True):
        terms[name].append(term)
    return terms
