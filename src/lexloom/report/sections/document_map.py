"""The map on which similar documents lie together."""

from typing import Any

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array
from lexloom.report.charts import period_name
from lexloom.report.passages import sample_mask
from lexloom.report.sections import Section
from lexloom.report.study import Study, opening

MOST_POINTS = 1500
FEWEST_POINTS = 10
MOST_KINDS = 20
MOST_NAMED = 80
ERAS = 5
OPENING_CHARACTERS = 80
_OTHERS = "(others)"


def document_map(study: Study) -> Section | None:
    is_cut = len(study.filled) < 2 * FEWEST_POINTS and study.passages.is_cut
    # Colours by topic are known only for the passages in which topics were sought.
    of_passages = is_cut or not study.passages.is_cut
    counts = study.passages.counts if of_passages else study.counts
    corpus = study.passages.corpus if of_passages else study.corpus
    owners = study.passages.owners if of_passages else np.arange(len(corpus))
    mask = counts.lengths.to_numpy() > 0
    source = "passage_counts" if of_passages else "counts"
    code = f"{study.passages.code}\n" if of_passages and study.topics is None else ""
    code += f"mapped = {source}.tfidf(tf='sublinear').filter({source}.lengths > 0)"
    if mask.sum() < FEWEST_POINTS:
        return None
    if mask.sum() > MOST_POINTS:
        mask[mask], mask_code = sample_mask(int(mask.sum()), MOST_POINTS)
        code += f"\nmapped = mapped.filter({mask_code})"
    rows = np.flatnonzero(mask)
    spots = counts.tfidf(tf="sublinear").filter(mask).coordinates().to_numpy()
    if len(np.unique(spots, axis=0)) < FEWEST_POINTS:
        return None
    spots = 3 + 94 * (spots - spots.min(axis=0)) / np.maximum(np.ptp(spots, axis=0), 1e-9)
    colouring, kinds = _kinds(study, owners[rows], rows if of_passages else None, is_cut)
    points = [
        (x, y, kind, study.name(owners[row]), opening(corpus, int(row), OPENING_CHARACTERS))
        for (x, y), kind, row in zip(spots.round(1).tolist(), kinds.codes, rows, strict=True)
    ]
    is_named = not is_cut and len(rows) <= MOST_NAMED and study.names.dtype.kind not in "iu"
    values = {
        "points": points,
        "kinds": list(kinds.categories) if colouring else [],
        "is_ordered": kinds.ordered,
        "colouring": colouring,
        "labels": [(x, y, name) for x, y, _, name, _ in points]
        if is_named
        else _labels(spots, kinds),
        "noun": "passage" if is_cut else "document",
        "total": study.passages.total if of_passages else len(corpus),
        "is_sample": len(rows) == MOST_POINTS,
    }
    code += "\nspots = mapped.coordinates()"
    return Section("Map", "map.html", values, code)


def _kinds(
    study: Study, owners: Array, passages: Array | None, is_cut: bool
) -> tuple[str, pd.Categorical[Any]]:
    """Choose what the colours stand for, and give each point's."""
    if study.groups is not None and study.groups.nunique() > 1:
        return str(study.label), _largest(study.groups.iloc[owners])
    if is_cut and len(study.corpus) > 1:
        return "document", _largest(pd.Series(map(study.name, owners)))
    if study.timeline and study.timeline.periods.iloc[owners].notna().all():
        return study.timeline.column, _eras(study.timeline.periods.iloc[owners])
    if passages is not None and study.topics is not None:
        topics = study.topics.assignments.iloc[passages].map(study.topics.labels)
        return "strongest topic", _largest(topics.fillna(_OTHERS))
    return "", pd.Categorical([""] * len(owners))


def _largest(names: pd.Series) -> pd.Categorical[Any]:
    sizes = names.value_counts(sort=False)
    shown = sizes.index[sizes.index.isin(sizes[sizes > 0].nlargest(MOST_KINDS).index)].tolist()
    merged = names.astype(object).where(names.isin(shown), _OTHERS)
    order = [*(name for name in shown if name != _OTHERS), _OTHERS]
    return pd.Categorical(merged, order).remove_unused_categories()


def _eras(periods: pd.Series) -> pd.Categorical[Any]:
    ranks, known = pd.factorize(periods, sort=True)
    eras = np.array_split(np.arange(len(known)), min(ERAS, len(known)))
    codes = np.searchsorted([era[-1] for era in eras], ranks)
    names = [f"from {period_name(known[era[0]])}" for era in eras]
    return pd.Categorical.from_codes(codes.tolist(), pd.Index(names), ordered=True)


def _labels(spots: Array, kinds: pd.Categorical) -> list[tuple[float, float, str]]:
    """Put each kind's name where its points are densest, so that colour is not the only clue."""
    labels = []
    for code, name in enumerate(kinds.categories):
        own = spots[kinds.codes == code]
        if name and name != _OTHERS and not kinds.ordered:
            crowd = (np.linalg.norm(own[:, np.newaxis] - own, axis=2) < 6).sum(axis=1)
            x, y = own[crowd.argmax()].round(1)
            labels.append((x, y, name))
    return labels
