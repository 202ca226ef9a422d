"""Heatmaps of the cosines between groups and between documents."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexloom.report.study import Study
from lexloom.report.views import Section, Table

MOST_ROWS = 80
MOST_WITH_NUMBERS = 20
"""Up to this many rows, the cells are large enough to print their values."""
SHADES = 10
"""The style sheet has one class for each."""
CLOSEST_PAIRS = 8
OPENING_CHARACTERS = 50
_BY_TERMS = (
    "use more of the same terms: the cosine of their TF-IDF weights, from 0 (none shared) to 1."
)
_BY_MEANING = "are closer in meaning: the cosine of their mean word vectors, up to 1."


def group_similarity(study: Study) -> Section | None:
    sizes = study.group_sizes
    if study.groups is None or len(sizes) < 3 or len(study.filled) <= MOST_ROWS:
        return None
    weights = study.counts.group(np.asarray(study.groups).tolist()).tfidf()
    cosines = weights.filter(weights._documents.index.isin(sizes.index)).similarity()
    cosines = cosines.loc[sizes.index, sizes.index]
    drawn = sizes.index.isin(sizes.nlargest(MOST_ROWS).index)
    notes = [
        f"Groups with a higher score {_BY_TERMS}",
        study.describe_groups(),
        f"The heatmap has the {MOST_ROWS} largest, and the closest pairs are of all {len(sizes):,}."
        * (not drawn.all()),
    ]
    code = f"similar_groups = counts.group({study.by!r}).tfidf().similarity()"
    tables = _closest(cosines, sizes.index.tolist(), "group")
    values = _heatmap(cosines.loc[drawn, drawn])
    return Section("Similar groups", notes, tables, (), code, "heatmap.html", values)


def document_similarity(study: Study) -> Section | None:
    if not 2 <= len(study.filled) <= MOST_ROWS:
        return None
    positions = study.filled
    order = study.names[positions]
    cosines = study.vectors.filter(study.mask(positions)).similarity().loc[order, order]
    groups = () if study.groups is None else study.groups[positions].tolist()
    names = list(map(study.name, positions))
    if pd.api.types.is_integer_dtype(order):
        names = [f"{study.name(it)}: {study.opening(it, OPENING_CHARACTERS)}" for it in positions]
    tables = _closest(cosines, names, "document")
    notes = [
        f"Documents with a higher score {_BY_TERMS if study.meanings is None else _BY_MEANING}",
        study.describe_selection(len(positions)),
        "No two of these documents share a term." * (not tables),
    ]
    code = "similar_documents = vectors.filter(counts.lengths > 0).similarity()"
    values = _heatmap(cosines.set_axis(names), groups)
    return Section("Similar documents", notes, tables, (), code, "heatmap.html", values)


def _closest(cosines: pd.DataFrame, names: list[str], noun: str) -> list[Table]:
    first, second = np.triu_indices(len(names), k=1)
    between = cosines.to_numpy()[first, second]
    best = [it for it in np.argsort(-between, kind="stable")[:CLOSEST_PAIRS] if between[it]]
    table = Table.of(
        f"closest-{noun}s",
        (noun.title(), "name", [names[it] for it in first[best]]),
        ("And", "name", [names[it] for it in second[best]]),
        ("Score", "decimal", between[best]),
        title="The closest pairs",
    )
    return [table] if best else []


def _heatmap(cosines: pd.DataFrame, groups: Sequence[str] = ()) -> dict[str, object]:
    scores, names = cosines.to_numpy(), cosines.index.tolist()
    between = scores[np.triu_indices(len(names), k=1)]
    low, high = _scale(between)
    shades = np.clip((scores - low) / (high - low) * SHADES, 0, SHADES - 1).astype(int)
    return {
        "names": names,
        "scores": scores.tolist(),
        "shades": shades.tolist(),
        "bands": _bands(groups),
        "has_numbers": len(names) <= MOST_WITH_NUMBERS,
        "scale": {"low": low, "high": high, "shades": SHADES},
        "is_clipped": bool(between.max() > high),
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
