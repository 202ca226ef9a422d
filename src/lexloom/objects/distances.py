"""Comparing texts as strings. Each function takes two texts, or two collections of them."""

import re
from typing import Any

import numpy as np
import pandas as pd
from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein, Hamming, Levenshtein

from lexloom.compare.cosine import check_table
from lexloom.compare.fuzzy import SCORERS, best_matches
from lexloom.compare.overlap import jaccard_table
from lexloom.core.compute.arrays import owners_of
from lexloom.core.compute.threads import thread_count
from lexloom.core.messages.errors import InputError
from lexloom.core.messages.options import flag, k_or_top, number, one_of, whole_number
from lexloom.core.sparse.ranking import ranks_in
from lexloom.core.text.inputs import Texts, as_strings, is_missing
from lexloom.core.text.normalizing import normalized
from lexloom.core.text.strings import Strings
from lexloom.objects.corpus import Corpus

_UNSEEN = dict.fromkeys(map(ord, "\xad\u200b\u200e\u200f\u2060\ufeff")) | {0xA0: " ", 0x202F: " "}
_HAS_UNSEEN = re.compile(f"[{''.join(map(chr, _UNSEEN))}]")
_REMEDY = "Use lx.match, or a term matrix's nearest(k=10), for each text's closest ones."


def _composed(text: str) -> str:
    """Spell alike what looks alike, such as an é that was typed as one character or as two."""
    if text.isascii():
        return text
    return normalized(_HAS_UNSEEN.sub(lambda it: it[0].translate(_UNSEEN), text))


def jaccard(a: Texts, b: Texts, *, unit: str = "word") -> Any:
    """Give the share of their words, or with `unit="char"` characters, that two texts have in common.

    Case counts, and repeats do not. Two collections give a table.

    >>> lx.jaccard("I like NLP", "I like advanced NLP")
    0.75
    """
    unit = one_of("unit", unit, ("word", "char"))
    (left, left_names), (right, right_names) = _listed(a), _listed(b)
    check_table(len(left), 2 * len(right), _REMEDY)
    table = jaccard_table(Strings.from_list(left + right), len(left), unit)
    return (
        float(table[0, 0])
        if _is_one(a) and _is_one(b)
        else pd.DataFrame(table, left_names, right_names, copy=False)
    )


def levenshtein(a: Texts, b: Texts, *, transpositions: bool = False) -> Any:
    """Count the insertions, deletions and replacements that turn one text into the other.

    With `transpositions`, swapping two neighbours is one edit. Two collections give a table.

    >>> lx.levenshtein("rain", "shine"), lx.levenshtein("form", "from", transpositions=True)
    (3, 1)
    """
    distance = (
        DamerauLevenshtein if flag("transpositions", transpositions) else Levenshtein
    ).distance
    if isinstance(a, str) and isinstance(b, str):
        return distance(_composed(a), _composed(b))
    return _distances(a, b, _listed(a), _listed(b), distance)


def hamming(a: Texts, b: Texts) -> Any:
    """Count the places at which two texts of one length differ. Two collections give a table.

    >>> lx.hamming("karolin", "kathrin")
    3
    """
    if (
        isinstance(a, str)
        and isinstance(b, str)
        and len(left := _composed(a)) == len(right := _composed(b))
    ):
        return Hamming.distance(left, right)
    sides = _listed(a), _listed(b)
    lengths = sorted({len(text) for texts, _ in sides for text in texts})
    if len(lengths) > 1:
        raise InputError(
            f"The Hamming distance needs texts of one length, but these have {lengths[0]:,} and "
            f"{lengths[-1]:,} characters. lx.levenshtein works for any lengths."
        )
    return _distances(a, b, *sides, Hamming.distance)


@k_or_top
def match(
    queries: Texts, choices: Texts, *, k: int = 1, min_score: float = 0, scorer: str = "whole"
) -> pd.DataFrame:
    """Look up each query among `choices`, forgiving typos and case: `query, rank, match, score, choice`.

    `score` is from 0 to 1, and `choice` is the match's name or position. The scorer "whole"
    compares whole texts, "words" ignores the order of words, and "part" finds one inside the other.

    >>> lx.match("new yrok", ["Newark", "New York"])
          query  rank     match  score  choice
    0  new yrok     1  New York  0.875       1
    """
    (asked, _), (offered, names) = _listed(queries, str), _listed(choices, str)
    settings = (
        whole_number("k", k),
        number("min_score", min_score, 0, 1),
        one_of("scorer", scorer, SCORERS),
    )
    best = best_matches(list(map(_composed, asked)), list(map(_composed, offered)), *settings)
    columns = {
        "query": pd.array(asked, str).take(owners_of(best.offsets)),
        "rank": ranks_in(best),
        "match": pd.array(offered, str).take(best.columns),
        "score": best.values,
        "choice": names[best.columns],
    }
    return pd.DataFrame(columns)


def _is_one(texts: Texts) -> bool:
    return isinstance(texts, str) or is_missing(texts)


def _listed(texts: Texts, convert: Any = _composed) -> tuple[list[str], pd.Index]:
    if isinstance(texts, Corpus):
        return list(map(convert, texts.to_list())), texts._index()
    listed = as_strings([texts] if _is_one(texts) else texts).to_list()
    return list(map(convert, listed)), pd.RangeIndex(len(listed))


def _distances(
    a: Texts,
    b: Texts,
    left: tuple[list[str], pd.Index],
    right: tuple[list[str], pd.Index],
    distance: Any,
) -> Any:
    check_table(len(left[0]), len(right[0]), _REMEDY, cell_bytes=4)
    # Given one list twice, RapidFuzz works out only half of the table.
    choices = left[0] if a is b else right[0]
    workers = thread_count() if len(left[0]) * len(choices) > 1000 else 1
    table = process.cdist(left[0], choices, scorer=distance, dtype=np.int32, workers=workers)
    return (
        int(table[0, 0])
        if _is_one(a) and _is_one(b)
        else pd.DataFrame(table, left[1], right[1], copy=False)
    )
