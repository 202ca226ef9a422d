"""The part of a document that best shows why it matched."""

import re

import numpy as np

from lexloom.core.compute.arrays import Array

_WORD_CUT = re.compile(r"^\S{0,20}\s")


def snippet(
    text: str, spans: Array, terms: Array, weights: Array, marks: tuple[str, str], width: int
) -> str:
    """Give about `width` characters around the matches, each between `marks`.

    `spans` are the matches in order, `terms` says which term each is, and `weights` what each
    term is worth. The stretch with the most valuable set of terms wins.
    """
    first, last = _best_stretch(spans, terms, weights, width) if len(spans) else (0, 0)
    start, end = (int(spans[first, 0]), int(spans[last - 1, 1])) if last else (0, 0)
    lead = max(min(start - (width - end + start) // 2, len(text) - width, start), 0)
    tail = min(max(lead + width, end), len(text))
    if lead and (space := _WORD_CUT.match(text[lead - 1 : start])):
        lead += space.end() - 1
    if tail < len(text) and (space := _WORD_CUT.match(text[end : tail + 1][::-1])):
        tail -= space.end() - 1
    pieces, position = ["…" if lead else ""], lead
    for match_start, match_end in spans[(spans[:, 0] >= lead) & (spans[:, 1] <= tail)].tolist():
        if match_start < position:  # N-grams overlap.
            continue
        if match_start == position and len(pieces) > 1:  # Matches that touch share their marks.
            pieces[-2] += text[match_start:match_end]
        else:
            pieces += [text[position:match_start], marks[0], text[match_start:match_end], marks[1]]
        position = match_end
    return " ".join(
        "".join([*pieces, text[position:tail], "…" if tail < len(text) else ""]).split()
    )


def _best_stretch(spans: Array, terms: Array, weights: Array, width: int) -> tuple[int, int]:
    firsts = np.arange(len(spans))
    lasts = np.maximum(
        np.maximum.accumulate(spans[:, 1]).searchsorted(spans[:, 0] + width, "right"), firsts + 1
    )
    worth = (lasts - firsts) * 1e-6  # More matches only break a tie.
    for term in np.unique(terms):
        places = np.flatnonzero(terms == term)
        worth += weights[term] * (places.searchsorted(lasts) > places.searchsorted(firsts))
    best = int(worth.argmax())
    return best, int(lasts[best])
