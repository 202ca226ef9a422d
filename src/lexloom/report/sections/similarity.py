"""Heatmaps of the cosines between groups and between documents."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexloom.report.sections import Section
from lexloom.report.study import Study

MOST_DOCUMENTS = 72
MOST_WITH_NUMBERS = 20
"""Up to this many rows, the cells are large enough to print their values."""
SHADES = 10
"""The style sheet has one class for each."""
CLOSEST_PAIRS = 5
OPENING_CHARACTERS = 50


def group_similarity(study: Study) -> Section | None:
    if study.groups is None or study.group_weights is None or len(study.filled) <= MOST_DOCUMENTS:
        return None
    cosines = study.group_weights.similarity()
    if len(cosines) < 3:
        return None
    order = [name for name in study.groups.cat.categories if name in cosines.index]
    values = {
        "unit": "group",
        "by_meaning": False,
        "selection": "",
        "openings": {},
        **_heatmap(cosines.loc[order, order]),
    }
    code = f"by_group = counts.group({study.label!r})\n"
    if len(cosines) < study.groups.nunique():
        code += f"by_group = by_group.filter([str(name) in {order!r} for name in by_group.names])\n"
    code += "similar_groups = by_group.tfidf().similarity()"
    return Section("Similar groups", "heatmap.html", values, code if len(code) < 20_000 else "")


def document_similarity(study: Study) -> Section | None:
    if not 2 <= len(study.filled) <= MOST_DOCUMENTS:
        return None
    positions = study.filled
    order = study.names[positions]
    cosines = study.vectors.filter(study.mask(positions)).similarity().loc[order, order]
    groups = () if study.groups is None else study.groups.iloc[positions].tolist()
    selection = study.describe_selection(len(positions))
    numbered = positions.tolist() if pd.api.types.is_integer_dtype(order) else []
    values = {
        "unit": "document",
        "by_meaning": study.meanings is not None,
        "selection": selection,
        "openings": {study.names[row]: study.opening(row, OPENING_CHARACTERS) for row in numbered},
        **_heatmap(cosines, groups),
    }
    code = "similar_documents = vectors.filter(counts.lengths > 0).similarity()"
    return Section("Similar documents", "heatmap.html", values, code)


def _heatmap(cosines: pd.DataFrame, groups: Sequence[str] = ()) -> dict[str, object]:
    scores, names = cosines.to_numpy(), cosines.index.tolist()
    first, second = np.triu_indices(len(names), k=1)
    between = scores[first, second]
    low, high = _scale(between)
    shades = np.clip((scores - low) / (high - low) * SHADES, 0, SHADES - 1).astype(int)
    closest = np.argsort(-between, kind="stable")[:CLOSEST_PAIRS]
    return {
        "names": names,
        "scores": scores.tolist(),
        "shades": shades.tolist(),
        "bands": _bands(groups),
        "has_numbers": len(names) <= MOST_WITH_NUMBERS,
        "scale": {"low": low, "high": high, "shades": SHADES},
        "is_clipped": bool(between.max() > high),
        "pairs": [(names[first[i]], names[second[i]], between[i]) for i in closest if between[i]],
    }


def _scale(scores: NDArray[np.float64]) -> tuple[float, float]:
    """Spread the shades over the usual scores, or one pair of duplicates would pale all others."""
    if len(scores) < 10:
        return 0.0, 1.0  # So few scores have no usual range.
    low = float(np.floor(scores.min() * 20) / 20)
    high = float(np.ceil(np.quantile(scores, 0.99) * 20) / 20)
    low = min(low, 0.8)
    return low, min(max(high, low + 0.2), 1.0)


def _bands(groups: Sequence[str]) -> dict[int, tuple[str, int]]:
    """Map the first row of each group to its name and its number of rows."""
    bands, start = {}, 0
    for name, members in groupby(groups):
        bands[start] = (name, len(list(members)))
        start += bands[start][1]
    return bands if len(bands) > 1 else {}
