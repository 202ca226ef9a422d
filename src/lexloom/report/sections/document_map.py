"""The map on which similar documents lie together."""

from typing import Any

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array
from lexloom.core.messages.wording import shorten
from lexloom.report.study import Study
from lexloom.report.views import Excerpts, Section

MOST_POINTS = 1500
FEWEST_POINTS = 10
MOST_KINDS = 20
MOST_NAMED = 80
_OTHERS = "(others)"


def document_map(study: Study) -> Section | None:
    subjects = study.subjects
    passages, counts = subjects.passages, subjects.counts
    mapped = counts.tfidf(tf="sublinear").filter(counts.lengths > 0).sample(MOST_POINTS)
    if len(mapped) < FEWEST_POINTS:
        return None
    spots = mapped.coordinates().to_numpy()
    if len(np.unique(spots, axis=0)) < FEWEST_POINTS:
        return None
    spots = 3 + 94 * (spots - spots.min(axis=0)) / np.maximum(np.ptp(spots, axis=0), 1e-9)
    rows = counts._documents.index.get_indexer(mapped._documents.index)
    owners, themes = passages.owners[rows], _themes(study, rows)
    titles = [[study.theme_titles[theme] for theme in own] for own in themes]
    colouring, kinds = _kinds(study, owners, pd.Series([own[0] if own else None for own in titles]))
    texts = [
        Excerpts(
            shorten(study.name(owner), 40),
            f"Theme: {'; '.join(own[:2])}." * bool(own),
            (study.quote(passages, row),),
        )
        for row, owner, own in zip(rows.tolist(), owners, titles, strict=True)
    ]
    points = list(zip(*spots.round(1).T.tolist(), kinds.codes, themes, texts, strict=True))
    is_named = (
        not passages.is_cut and len(rows) <= MOST_NAMED and study.names.dtype.kind not in "iu"
    )
    values = {
        "points": points,
        "kinds": list(kinds.categories) if colouring else [],
        "labels": [(x, y, text.title) for x, y, _, _, text in points]
        if is_named
        else _labels(spots, kinds),
    }
    notes = [
        f"Each mark is a {passages.noun}: click one to read it. Those that share terms lie "
        "together, and directions and wide gaps mean nothing.",
        f"Coloured by {shorten(colouring)}; click an entry of the key to pick it out."
        * bool(colouring),
        f"Shown: a random {len(rows):,} of the {passages.total:,} {passages.noun}s."
        * (len(rows) == MOST_POINTS),
    ]
    code = (
        f"{subjects.code}\n"
        * (subjects.themes is None)
        + "mapped = passage_counts.tfidf(tf='sublinear').filter(passage_counts.lengths > 0)\n"
        f"spots = mapped.sample({MOST_POINTS}).coordinates()"
    )
    return Section("Map", notes, code=code, template="map.html", values=values)


def _themes(study: Study, rows: Array) -> list[list[int]]:
    """List each passage's strongest theme, or all that tie for that."""
    if study.subjects.themes is None:
        return [[] for _ in rows]
    scores = study.subjects.themes.scores.to_numpy()[rows]
    return [np.flatnonzero((own == own.max()) & (own > 0)).tolist() for own in scores]


def _kinds(study: Study, owners: Array, themes: pd.Series) -> tuple[str, pd.Categorical[Any]]:
    """Choose what the colours stand for, and give each point's."""
    if study.groups is not None and len(study.groups.categories) > 1:
        return str(study.label), _largest(pd.Series(study.groups[owners]))
    if study.passages.is_cut and 1 < len(study.corpus) <= MOST_KINDS:
        return "document", _largest(pd.Series(map(study.name, owners)))
    if themes.notna().any():
        return "theme", _largest(themes.fillna(_OTHERS))
    return "", pd.Categorical([""] * len(owners))


def _largest(names: pd.Series) -> pd.Categorical[Any]:
    sizes = names.value_counts(sort=False)
    shown = sizes.index[sizes.index.isin(sizes[sizes > 0].nlargest(MOST_KINDS).index)].tolist()
    merged = names.astype(object).where(names.isin(shown), _OTHERS)
    order = [*(name for name in shown if name != _OTHERS), _OTHERS]
    return pd.Categorical(merged, order).remove_unused_categories()


def _labels(spots: Array, kinds: pd.Categorical) -> list[tuple[float, float, str]]:
    """Put each kind's name where its points are densest, so that colour is not the only clue."""
    labels = []
    for code, name in enumerate(kinds.categories):
        own = spots[kinds.codes == code]
        if name and name != _OTHERS:
            crowd = (np.linalg.norm(own[:, np.newaxis] - own, axis=2) < 6).sum(axis=1)
            x, y = own[crowd.argmax()].round(1)
            labels.append((x, y, name))
    return labels
