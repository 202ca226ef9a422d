"""Scoring an index's rankings against the documents that are known to be relevant."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from lexloom.core.messages.errors import InputError, InputTypeError, listing, warn
from lexloom.core.messages.options import number
from lexloom.core.messages.wording import counted

type Grades = dict[str, float]
"""How relevant each document is. Names are compared as text, since files spell 12 either way."""


def grades_of(relevant: Any, queries: pd.Index) -> list[Grades]:
    """Take a user's judgements: in the queries' order, by their names, or as a table."""
    if isinstance(relevant, pd.DataFrame):
        if relevant.shape[1] not in (2, 3):
            raise InputError(
                "A table of relevant documents has two or three columns: "
                "the query's name, the document's, and perhaps a grade."
            )
        rows, relevant = relevant.itertuples(index=False), {}
        for query, document, *grade in rows:
            relevant.setdefault(query, {})[document] = grade[0] if grade else 1
    if isinstance(relevant, Mapping):
        named = {_spelled(query): own for query, own in relevant.items()}
        relevant = [named.get(_spelled(query), ()) for query in queries]
    if isinstance(relevant, str) or not isinstance(relevant, Iterable):
        raise InputTypeError('relevant lists documents for each query, as in [["a", "b"], ["c"]].')
    found = list(map(_grades, relevant))
    if len(found) != len(queries):
        raise InputError(
            f"relevant has {counted(len(found), 'item')}, and there are {len(queries):,} queries. "
            "Give a list of documents for each query."
        )
    if not any(found):
        raise InputError(f"No query has a relevant document. Their names: {listing(queries, 5)}.")
    return found


def scored(
    grades: list[Grades], labels: pd.Series, search: Callable[[int], pd.DataFrame], k: int
) -> pd.Series:
    """Give the means over the judged queries. `labels` has the name by which each hit is judged.

    `search` gives so many hits for each query, with positions in the place of names.
    """
    codes, known = pd.factorize(labels)
    names = list(map(_spelled, known))
    wanted = {name for own in grades for name in own}
    if missing := sorted(wanted - set(names)):
        problem = (
            f"{len(missing):,} of the {len(wanted):,} relevant documents, such as {missing[0]}"
        )
        if len(missing) == len(wanted):
            raise InputError(f"The index lacks {problem}. Its own: {listing(names, 5)}.")
        warn(f"The index lacks {problem}. They count as not found.")
    depth = k if len(known) == len(labels) else 4 * k
    while True:  # Several hits may be chunks of one document.
        hits = search(depth)
        firsts = hits.assign(code=codes[hits["document"]]).drop_duplicates(["query", "code"])
        rankings = firsts[firsts["code"] >= 0].groupby("query")["code"].agg(list).to_dict()
        cut_short = hits["query"][hits["rank"] == depth]
        if all(len(rankings.get(query, ())) >= k for query in cut_short):
            break
        depth *= 4
    scores = [
        _scores([own.get(names[code], 0) for code in rankings.get(query, ())[:k]], own, k)
        for query, own in enumerate(grades)
        if own
    ]
    return pd.Series([*np.mean(scores, axis=0), len(scores)], ["ndcg", "recall", "mrr", "queries"])


def _scores(gains: list[float], grades: Grades, k: int) -> tuple[float, float, float]:
    found, best = np.flatnonzero(gains), sorted(grades.values(), reverse=True)[:k]
    own, ideal = (sum(it / np.log2(np.arange(len(it)) + 2)) for it in (gains, best))
    return own / ideal, len(found) / len(grades), 1 / (found[0] + 1) if len(found) else 0


def _grades(given: Any) -> Grades:
    if pd.api.types.is_scalar(given):
        given = () if pd.isna(given) else [given]
    pairs = given.items() if isinstance(given, Mapping) else ((name, 1) for name in given)
    grades = {_spelled(name): number("A grade", grade, -np.inf) for name, grade in pairs}
    return {name: grade for name, grade in grades.items() if grade > 0}


def _spelled(name: object) -> str:
    return str(int(name) if isinstance(name, float) and name.is_integer() else name)
